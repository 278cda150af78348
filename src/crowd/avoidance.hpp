#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <wits/core/jobs.hpp>

#include "kernels.hpp"
#include "mover.hpp"

namespace wits::detail {

/// Moves bodies for one short step: round each other, never through, and within their walls. It keeps only
/// scratch memory.
class Avoidance {
 public:
  /// Two movers, by index, that may touch in the step.
  struct Contact {
    std::uint32_t first;
    std::uint32_t second;
    Vec2 offset;  ///< from the first to the second, before the step
    float least;  ///< metres between their centres after it
    float share;  ///< of a push, that the first takes
  };

  explicit Avoidance(std::uint32_t max_lanes) : kernel_(choose_crowd_kernel(max_lanes)) {}

  /// Where a mover's move ends once doors have had their say, given where its footing lets it end.
  using PastDoors = FunctionRef<Vec3(std::size_t index, Vec3 end)>;

  void step(std::span<Mover> movers, float dt, const ParallelFor& parallel_for, PastDoors past_doors);
  /// Makes `for_each_near` find them before a step.
  void sort(std::span<Mover> movers, float dt, const ParallelFor& parallel_for);

  /// Those of the last step, in an order that depends only on the movers.
  template <class Visit>
  void for_each_contact(Visit visit) const {
    for (const Band& band : std::span(bands_).first(band_count_)) {
      for (const Contact& contact : band.inner) visit(contact);
      for (const Contact& contact : band.crossing) visit(contact);
    }
  }

  /// Visits, by index and once each, the movers of the last step whose bodies come within `reach` metres of a
  /// point, seen from above, and some others.
  template <class Visit>
  void for_each_near(Vec3 point, float reach, Visit visit) const {
    // They have moved since they were sorted.
    const double range = reach + 2.0 * widest_;
    const CellOrder::Cell low = cells_.cell_of(point.x - range, point.z - range);
    const CellOrder::Cell high = cells_.cell_of(point.x + range, point.z + range);
    const std::int64_t columns = high.column - low.column + 1;
    const std::int64_t rows = high.row - low.row + 1;
    if (rows > cells_.key_count() || (rows - 1) * cells_.stride() + columns > cells_.key_count()) {
      for (const std::uint32_t index : cells_.order()) visit(index);
      return;
    }
    for (std::int64_t row = low.row; row <= high.row; ++row) {
      const std::int64_t keys =
          row < high.row ? math::smaller<std::int64_t>(columns, cells_.stride()) : columns;
      for (const auto [begin, end] :
           cells_.runs(cells_.key_of({low.column, row}), static_cast<std::uint32_t>(keys))) {
        for (const std::uint32_t index : cells_.order().subspan(begin, end - begin)) visit(index);
      }
    }
  }
  /// The greatest radius in the last step, in metres.
  [[nodiscard]] float widest() const { return widest_; }

 private:
  /// The contacts of one run of the cell order. Bands work on their inner contacts at the same time.
  struct Band {
    Vector<Contact> inner;
    Vector<Contact> crossing;
    Vector<Contact> staggered;    ///< `inner` in a quicker order; empty until it has needed a few sweeps
    Vector<std::uint32_t> waves;  ///< by inner contact; those of one wave share no body
    Vector<std::uint32_t> wave_starts;
    float deepest = 0;  ///< overlap at the last sweep, as a share of the least distance
  };

  /// Where a mover is going in this step.
  struct Stride {
    Vec2 move{};
    Vec2 wall_normal{};    ///< zero until it has met a wall
    float wall_limit = 0;  ///< the least that `move` may have along that normal
    bool is_deflected = false;
    bool is_followed = false;  ///< along its whole way, as a fast one is
    bool is_confined = false;  ///< `end` is where its footing lets `move` take it
    Vec3 end{};
    std::uint32_t free_wave = 0;  ///< the first after those that have a contact of its own
  };

  void thin_out_piles();
  void fill_view(std::size_t begin, std::size_t end);
  void list_contacts(Band& band, std::size_t begin, std::size_t end);

  void set_off(std::size_t index);
  bool confine(std::size_t index);
  template <std::size_t together>
  float sweep(std::span<const Contact> contacts, int number);
  float sweep_waves(const Band& band, int number);
  void stagger(Band& band);
  bool separate(int round);
  void hold_back();
  void finish(std::size_t index);

  // impacts.cpp
  /// Whether it could step over another.
  [[nodiscard]] bool is_fast(std::size_t index) const {
    const Vec2 move = strides_[index].move;
    const float radius = movers_[index].radius;
    return move.x * move.x + move.y * move.y > radius * radius && radius > 0;
  }
  bool stop_at_impact(std::uint32_t first, std::uint32_t second, bool stops_dead);
  void stop_fast_movers();

  CrowdKernel kernel_;
  std::span<Mover> movers_;
  float dt_ = 0;
  float easing_ = 0;
  float widest_ = 0;
  bool has_walls_ = false;
  std::atomic<bool> has_fast_ = false;
  const ParallelFor* parallel_for_ = nullptr;
  const PastDoors* past_doors_ = nullptr;

  CellOrder cells_;
  CrowdView view_;
  Vector<float> columns_;
  Vector<Passer> passers_;
  Vector<Touchable> touchable_;
  Vector<Swerve> swerves_;
  Vector<std::uint32_t> sorted_at_;  ///< by mover
  Vector<Stride> strides_;
  Vector<Band> bands_;
  Vector<std::uint32_t> stopped_;
  Vector<std::pair<float, std::uint32_t>> fast_;  ///< with the least x that each covers
  std::size_t band_count_ = 0;
};

}  // namespace wits::detail
