#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "claims.hpp"
#include "scout.hpp"
#include "throng.hpp"

namespace wits::detail {

class Crowd;

/// Settles who goes first wherever there is no room to pass. It runs in rounds, a few each second, and keeps
/// only scratch memory: what lasts is in each agent's `Conduct`.
///
/// In order of seniority, each agent claims its way through the narrow stretch ahead, or waits if that would
/// meet an earlier claim head on. Then whoever stands on a claim is sent to a place clear of it, and claims
/// that walk in turn, so that priority passes down the line. One with nowhere to go has the other give way.
class Traffic {
 public:
  explicit Traffic(Crowd& crowd) : crowd_(crowd) {}

  /// `seconds` have passed since the last round.
  void run_round(const Throng& throng, float seconds);
  /// For each of the `parts` steps from one round to the next, but the round's own.
  static void look_out_early(const Throng& throng, std::uint32_t part, std::uint32_t parts);

  Scout scout;

 private:
  class RefugeQuest;
  static constexpr std::uint32_t nobody = UINT32_MAX;

  enum class Role : std::uint8_t { none, goes, waits, makes_way };

  /// One agent in this round.
  struct Part {
    std::uint32_t round = 0;
    Role role = Role::none;
    bool may_go = false;      ///< it has a way to claim, and is near enough to be given the turn
    bool is_settled = false;  ///< nobody else may send it anywhere in this round
    bool is_due = false;      ///< it has waited for so long that nobody new may go against it
    bool is_in_open = false;  ///< it insists, with no narrow place near
    bool is_wedged = false;
    std::uint8_t neighbours = 0;       ///< who are close by and on a trip, if it is held up
    std::uint8_t mark = 0;             ///< in following a line of blockers
    std::uint32_t rank = nobody;       ///< the lower goes first; those who are pushed along share it
    std::uint32_t blocker = nobody;    ///< whom it waits for, by index
    std::uint32_t pressed = nobody;    ///< the body that holds it up
    std::uint32_t listed_by = nobody;  ///< the last on whose way it was found
    std::uint32_t first_stander = 0;
    std::uint32_t end_stander = 0;
  };

  struct Entrant {
    std::uint8_t grade =
        0;  ///< on a link, having the turn, or asking for it from inside the stretch or outside
    double since = 0;
    std::uint32_t index = 0;

    friend auto operator<=>(const Entrant&, const Entrant&) = default;
  };

  /// One who is on a claim.
  struct Stander {
    std::uint32_t index;
    std::uint32_t claim;
  };

  /// A demand that one agent get out of another's way.
  struct Demand {
    std::uint32_t index;
    std::uint32_t pusher;
    std::uint32_t root;  ///< whose turn it is
  };

  Part& part(std::uint32_t index) {
    if (parts_[index].round != round_) parts_[index] = {.round = round_};
    return parts_[index];
  }
  [[nodiscard]] Part peek(std::uint32_t index) const {
    return parts_[index].round == round_ ? parts_[index] : Part{};
  }

  // traffic.cpp
  void make_room(std::size_t bodies);
  /// Returns whether the agent knows of a narrow place ahead.
  static bool look_out(const Throng& throng, std::uint32_t index);
  void look_out();
  void note_crowding();
  void pass_time(std::uint32_t index);
  void finish_detour(std::uint32_t index);
  void rejoin_route(std::uint32_t index);
  /// None if the round's work is used up, or there is no such walk.
  std::optional<Detour> find_detour(std::uint32_t index, Scout::Quest& quest, Scout::Range range);
  /// On foot if there is such a walk, and otherwise over the links nearby.
  std::optional<Detour> find_detour_by_links(std::uint32_t index, Scout::Quest& quest,
                                             std::uint32_t places = Scout::usual_places);
  [[nodiscard]] bool may_search(std::uint32_t index) const;

  // blockers.cpp
  void heed_blocker(std::uint32_t index);
  std::uint32_t find_blocker(std::uint32_t index);
  [[nodiscard]] bool is_milling(std::uint32_t index, std::uint32_t other) const;
  bool pass_waypoint(std::uint32_t index, std::uint32_t blocker);
  void go_past(std::uint32_t index, std::uint32_t blocker);
  [[nodiscard]] bool is_wedged_behind(std::uint32_t index) const;
  void loosen_wedges();
  void share_hope(std::uint32_t index);
  void judge(std::uint32_t index);
  [[nodiscard]] bool queues_behind(std::uint32_t index, std::uint32_t other) const;

  // turns.cpp
  void enter(std::uint32_t index);
  void lay_way(std::uint32_t index);
  void lay_detour(std::uint32_t index);
  void claim_way(std::uint32_t index);
  [[nodiscard]] std::uint32_t find_opponent(std::uint32_t index, bool has_turn) const;
  [[nodiscard]] bool is_making_for(std::uint32_t index, std::uint32_t other) const;
  void decide_turn(std::uint32_t index, std::uint32_t rank, bool has_turn);
  void give_turns();

  // making_way.cpp
  [[nodiscard]] bool must_move(const Stander& stander, std::uint32_t root) const;
  void demand_way(std::uint32_t pusher, std::uint32_t root);
  void make_way(const Demand& demand);
  bool find_refuge(const Demand& demand);
  bool let_home(const Demand& demand);
  [[nodiscard]] EntityId beneficiary(const Demand& demand) const;
  bool change_places(const Demand& demand, float seconds);
  void break_out(const Demand& demand);
  void send_aside(const Demand& demand, Detour detour, DetourKind kind);
  void keep_distance(std::uint32_t index);
  void clear_ways();

  // returning.cpp
  void come_home(std::uint32_t index);
  void strand(std::uint32_t index, std::uint32_t blocker, float seconds);
  void watch_stranded(std::uint32_t index);
  [[nodiscard]] std::uint32_t find_home_blocker(std::uint32_t index) const;
  [[nodiscard]] bool may_impose(std::uint32_t index) const;
  void try_next_way_home(std::uint32_t index, std::uint32_t blocker);
  bool plan_way_round(std::uint32_t index);
  void watch_return(std::uint32_t index);
  void plan_return(std::uint32_t index);
  bool is_way_home_needed(std::uint32_t index);
  [[nodiscard]] bool is_ahead_of_time(std::uint32_t index) const;
  void return_to_posts();

  Crowd& crowd_;
  Throng throng_;
  float seconds_ = 0;
  std::uint32_t round_ = 0;
  std::int64_t places_left_ = 0;
  Vector<Part> parts_;
  Vector<std::uint32_t> involved_;
  Vector<Entrant> entrants_;
  Vector<std::uint32_t> goers_;  ///< in order of rank
  Vector<std::uint32_t> line_;
  Vector<std::uint32_t> insisters_;
  Vector<Claim> way_;  ///< of the agent at hand
  Vector<Stander> standers_;
  Vector<Demand> demands_;
  Vector<Scout::Hop> hops_;
  Claims claims_;
};

/// Whether a claim leaves no room for one of this radius to pass.
inline bool is_tight(const Claim& claim, float radius) {
  return claim.breadth < breadth_to_pass(claim.radius, radius);
}

/// Ends at a place, and keeps off the bodies that cannot be moved, or the idle ones too.
class PlaceQuest final : public Scout::Quest {
 public:
  PlaceQuest(const Throng& throng, std::uint32_t own, Vec3 place, bool shuns_idle = false)
      : throng_(throng), own_(own), place_(place), shuns_idle_(shuns_idle) {}

  [[nodiscard]] float toll(const Scout::Place& from, Vec3 to) const override;
  [[nodiscard]] float end_cost(const Scout::Place& place) override;
  [[nodiscard]] float estimate(Vec3 at) const override { return ground_distance(at, place_); }
  /// Ends a walk that was found on the place itself.
  void finish(Detour& detour) const;
  /// Whether a search has got there, though its walk may be cut.
  [[nodiscard]] bool has_found() const { return has_found_; }

 private:
  const Throng& throng_;
  std::uint32_t own_;
  Vec3 place_;
  bool shuns_idle_;
  bool has_found_ = false;
};

/// Whether a step takes one body into another, or deeper.
inline bool runs_into(Vec3 from, Vec3 to, float radius, const Mover& other) {
  const Vec3 center{other.position.x, from.y, other.position.z};
  const float nearest = ground_distance(closest_point_on_segment(center, from, to), center);
  return nearest < 0.98F * math::smaller(radius + other.radius, ground_distance(from, center));
}

}  // namespace wits::detail
