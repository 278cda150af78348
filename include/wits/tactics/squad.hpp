#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/tactics/formation.hpp>
#include <wits/tactics/pack.hpp>

namespace wits {

/// Each becomes orders whose `name` is the command's, and whose tier is `Order::squad_tier`.
enum class SquadCommand : std::uint8_t {
  follow,      ///< the rest follow the leader in formation; the leader goes to the squad's goal, if any
  attack,      ///< all attack the shared target
  hold,        ///< each holds where it stands, or in cover nearby
  retreat,     ///< all flee from where the enemy was last known
  cover_me,    ///< the rest hold and fire, while the leader moves up
  spread_out,  ///< the leader holds, and the rest move to separate points round it
};
constexpr std::array<std::string_view, 6> enum_names(SquadCommand /*command*/) {
  return {"follow", "attack", "hold", "retreat", "cover_me", "spread_out"};
}

/// Times are seconds, 0 to 10⁶, and lengths are metres, 0 to 10⁶.
struct SquadOptions {
  bool gives_orders = true;      ///< false for a pack, which only shares its target and its alert
  double outnumber_ratio = 1.5;  ///< 1 to 1,000
  double panic_morale = -0.7;    ///< -1 to 1: at this mean or less, it retreats
  double interval = 0.5;         ///< between assessments
  double commitment = 3;         ///< that a fighting command stands before any but a retreat replaces it
  double target_lifetime = 10;   ///< that the shared target and each known enemy last after a report
  double confidence = 0.8;       ///< 0 to 1, of the shared target
  double alert_duration = PackAlert::default_duration;
  float radius = 6.25F;  ///< of the ring that it spreads to, of a holder's cover, and of a leader's bound
  Formation formation{};
  double advance_morale = -0.1;  ///< -1 to 1: under this mean, it holds where it would have moved up
  float contact_range = 12.5F;   ///< a marching squad that meets an enemy this near holds before it moves up

  void fields(Archive& archive) {
    constexpr Limits amount = Limits::between(0, 1e6);
    archive.field("gives_orders", gives_orders);
    archive.field("outnumber_ratio", outnumber_ratio, Limits::between(1, 1000));
    archive.field("panic_morale", panic_morale, Limits::between(-1, 1));
    archive.field("interval", interval, amount);
    archive.field("commitment", commitment, amount);
    archive.field("target_lifetime", target_lifetime, amount);
    archive.field("confidence", confidence, limits::fraction);
    archive.field("alert_duration", alert_duration, amount);
    archive.field("radius", radius, amount);
    archive.field("formation", formation);
    const auto list_if_set = [&](std::string_view key, auto& value, auto usual, const Limits& limits) {
      if (archive.is_authored() || archive.seldom(key, value != usual))
        return archive.field(key, value, limits);
      if (archive.is_loading()) value = usual;
    };
    list_if_set("advance_morale", advance_morale, SquadOptions{}.advance_morale, Limits::between(-1, 1));
    list_if_set("contact_range", contact_range, SquadOptions{}.contact_range, amount);
  }
};

struct SquadSituation {
  std::uint32_t size = 1;  ///< with the leader
  std::uint32_t enemies = 0;
  double morale = 0;  ///< the mean, -1 to 1
  bool leader_in_cover = false;

  void fields(Archive& archive) {
    archive.field("size", size);
    archive.field("enemies", enemies);
    archive.field("morale", morale, Limits::between(-1, 1));
    archive.field("leader_in_cover", leader_in_cover);
  }
};

struct SquadAssessment {
  SquadCommand command = SquadCommand::follow;
  std::string_view reason{};
};

constexpr SquadAssessment assess_situation(const SquadSituation& situation,
                                           const SquadOptions& options = {}) {
  const double ours = situation.size;
  const double theirs = situation.enemies;
  if (situation.morale <= options.panic_morale) return {SquadCommand::retreat, "morale_broken"};
  if (situation.enemies == 0) return {SquadCommand::follow, "no_enemies"};
  if (theirs > options.outnumber_ratio * ours) return {SquadCommand::retreat, "outnumbered"};
  if (theirs >= ours) return {SquadCommand::hold, "evenly_matched"};
  if (ours > options.outnumber_ratio * theirs) return {SquadCommand::attack, "outnumbering"};
  if (situation.leader_in_cover) return {SquadCommand::cover_me, "leader_in_cover"};
  return {SquadCommand::spread_out, "leader_exposed"};
}

/// Word of an enemy that a squad shares.
struct SharedTarget {
  EntityId target{};  ///< null for something that was only heard
  Vec3 position{};
  double time = 0;  ///< game time of the report
  double confidence = 0.8;

  /// Whether it is no more than `lifetime` seconds old.
  [[nodiscard]] bool is_fresh(double now, double lifetime) const {
    return time_reached(time + lifetime, now);
  }

  void fields(Archive& archive) {
    archive.field("target", target);
    archive.field("position", position, limits::coordinate);
    archive.field("time", time, limits::duration);
    archive.field("confidence", confidence, limits::fraction);
  }
};

struct SquadMember {
  EntityId entity{};
  double morale = 0;  ///< -1 to 1, as last reported
  bool in_cover = false;
  std::uint32_t slot = 0;   ///< in the formation or the ring; unused for the leader
  bool needs_order = true;  ///< it has not yet taken the present command

  void fields(Archive& archive) {
    archive.field("entity", entity, limits::name);
    archive.field("morale", morale, Limits::between(-1, 1));
    archive.field("in_cover", in_cover);
    archive.field("slot", slot);
    archive.field("needs_order", needs_order);
  }
};

/// A squad of soldiers or a pack of monsters, as a `SquadSystem` keeps it.
struct Squad {
  static constexpr std::size_t max_members = 64;
  static constexpr std::size_t max_enemies = 128;  ///< beyond this, the stalest is forgotten

  Name name{};
  SquadOptions options{};
  Vector<SquadMember> members{};  ///< the leader, and then the rest as they joined

  std::optional<SharedTarget> target{};  ///< the latest shared, while it is fresh
  Vector<SharedTarget> enemies{};        ///< all that are known, in id order
  PackAlert alert{};
  PackLevel level = PackLevel::none;  ///< that of `alert` now

  SquadSituation situation{};  ///< at the last assessment
  SquadCommand command = SquadCommand::follow;
  Name reason{};           ///< `assess_situation`'s, "contact", "shaken" or "commanded"
  bool is_forced = false;  ///< the game gave the command, and assessments leave it alone
  double commanded_at = 0;
  double next_assessment = 0;
  EntityId ordered_target{};  ///< whom the members' orders name

  std::optional<Vec3> goal{};  ///< where the leader takes it when it follows
  Vec3 facing{0, 0, 1};        ///< of the formation
  float pace = 1;              ///< the share of its speed at which the leader lets the rest keep up

  /// Null if it has no members.
  [[nodiscard]] EntityId leader() const { return members.empty() ? EntityId{} : members.front().entity; }

  void fields(Archive& archive);
};

}  // namespace wits
