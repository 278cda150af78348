#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "conduct.hpp"
#include "footing.hpp"

namespace wits::detail {

/// Finds short walks by feeling its way: it slides a disc in eight directions from each place that it has
/// reached. So it works on every kind of ground, and follows a passage at any angle. It keeps only scratch.
class Scout {
 public:
  struct Place {
    Vec3 at{};
    float metres = 0;  ///< walked from the start
    float cost = 0;    ///< the same with the tolls
    std::uint32_t parent = 0;
    std::uint8_t hop = 0;  ///< one more than the index of the hop that leads here; 0 for a walk
  };

  /// One way over a link.
  struct Hop {
    Vec3 entrance{};
    Vec3 exit{};
    LinkKind kind = LinkKind::ramp;
  };

  /// What is sought. Costs are in metres, and an infinite one forbids.
  class Quest {
   public:
    Quest() = default;
    Quest(const Quest&) = delete;
    Quest& operator=(const Quest&) = delete;
    virtual ~Quest() = default;

    /// Of one step, beyond its length.
    [[nodiscard]] virtual float toll(const Place& /*from*/, Vec3 /*to*/) const { return 0; }
    /// Of ending the walk here. Places are offered in the order of their cost with the estimate.
    [[nodiscard]] virtual float end_cost(const Place& place) = 0;
    /// No walk from here ends for less.
    [[nodiscard]] virtual float estimate(Vec3 /*at*/) const { return 0; }
  };

  struct Range {
    std::uint32_t places = 0;  ///< that it may look round from
    float cost = math::infinity;
    std::span<const Hop> hops{};  ///< that it may take
  };

  static constexpr std::uint32_t usual_places = 800;
  static constexpr std::uint32_t most_places = 6000;
  static constexpr std::size_t most_hops = 16;

  /// Metres in one step.
  static float stride(float radius) { return 1.25F * math::larger(radius, 0.2F); }

  /// The cheapest walk, with no kind. One that ran out of places is cut at the most promising of them.
  /// None if there is no walk within the cost.
  std::optional<Detour> search(const Footing& footing, float radius, Vec3 start, Quest& quest, Range range);
  /// The place that one was reached from, during a search. The start gives itself.
  [[nodiscard]] const Place& before(const Place& place) const { return places_[place.parent]; }
  /// Gets the memory for a search with this range. Returns how many places that may keep.
  std::size_t make_room(std::uint32_t places);
  /// Places looked round from, since this was last called.
  std::uint32_t take_work() { return std::exchange(work_, 0); }

 private:
  struct Cell {
    std::uint64_t key = 0;
    std::uint32_t search = 0;
    std::uint32_t place = 0;
    bool is_closed = false;
  };

  struct Open {
    float rank;
    std::uint32_t place;

    friend bool operator<(Open a, Open b) { return a.rank != b.rank ? a.rank > b.rank : a.place > b.place; }
  };

  Cell& cell_at(Vec3 point);
  void offer(const Place& place, const Quest& quest);
  void look_round(std::uint32_t index, const Quest& quest);
  void hop_from(std::uint32_t index, const Quest& quest);
  Detour trace(std::uint32_t end, const Quest& quest);

  const Footing* footing_ = nullptr;
  std::span<const Hop> hops_;
  float radius_ = 0;
  std::uint32_t search_ = 0;
  std::uint32_t work_ = 0;
  Vector<Cell> cells_;
  Vector<Place> places_;
  Vector<Open> open_;
  Vector<std::uint32_t> trail_;
};

}  // namespace wits::detail
