#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "jump_scan.hpp"
#include "work.hpp"

// Jump point search with its scans done beforehand, and an estimate sharpened by landmarks.
namespace wits {
namespace detail {

struct GridIndex {
  static constexpr GridCell no_goal{-1, -1};

  explicit GridIndex(const Grid& grid)
      : corners(grid),
        landmarks(place_landmarks(detail::Internals::storage(grid), corners)),
        first_jump(1, 0) {
    const GridStorage& storage = detail::Internals::storage(grid);
    Vector<GridJump> room(scan_capacity(storage));
    for (std::uint32_t corner = 0; corner < corners.count(); ++corner) {
      const GridCell cell = corners.cell_of(corner);
      for (unsigned arrival = 0; arrival < 4; ++arrival) {
        if (storage.jumps.is_marked(storage.jumps.position(cell, arrival)) &&
            grid.is_walkable(stepped(cell, arrival, -1))) {
          const auto found =
              scan(storage, cell, onward_moves[arrival][storage.moves[storage.slot(cell)]], room);
          jumps.insert(jumps.end(), found.begin(), found.end());
        }
        WITS_ASSERT(jumps.size() <= UINT32_MAX, "the grid has too many corners to index");
        first_jump.push_back(static_cast<std::uint32_t>(jumps.size()));
      }
    }
    jumps.shrink_to_fit();
    first_jump.shrink_to_fit();
  }

  /// Every jump point is a corner.
  std::span<const GridJump> scan(const GridStorage& storage, GridCell cell, unsigned moves,
                                 Vector<GridJump>& room) const {
    const std::span<GridJump> found = scan_jumps(storage, cell, moves, no_goal, room.data());
    for (GridJump& jump : found) jump.entry += 4 * corners.corner_at(unpack_cell(jump.cell));
    return found;
  }

  [[nodiscard]] std::span<const GridJump> jumps_after(std::uint32_t entry) const {
    return {jumps.data() + first_jump[entry], jumps.data() + first_jump[entry + 1]};
  }

  GridCorners corners;
  Vector<LandmarkPrices> landmarks;
  Vector<std::uint32_t> first_jump;  ///< by entry, and one more
  Vector<GridJump> jumps;
};

namespace {

/// Whether the way that takes its diagonal moves first is free.
bool is_direct(const GridStorage& storage, GridCell from, GridCell to) {
  const GridCell bend = bend_between(from, to);
  const unsigned diagonal = direction_of(to.x < from.x ? -1 : 1, to.y < from.y ? -1 : 1);
  for (; from.x != bend.x; from = stepped(from, diagonal)) {
    if ((storage.moves[storage.slot(from)] & 1U << diagonal) == 0) return false;
  }
  const unsigned straight = direction_of(to.x - bend.x, to.y - bend.y);
  const std::uint32_t end = storage.jumps.position(to, straight);
  for (std::uint32_t bit = storage.jumps.position(bend, straight);;) {
    const StopLines::Run run = storage.jumps.run_from(bit);
    bit += static_cast<std::uint32_t>(run.steps);
    if (bit > end) return true;
    if (run.marks == 0) return false;
  }
}

LandmarkPrices landmarks_of_goal(const GridStorage& storage, const GridIndex& index, GridWork& work) {
  if (index.corners.is_corner(work.goal)) return index.landmarks[index.corners.corner_at(work.goal)];
  index.corners.find_links(storage, work.goal, work.goal_links);
  LandmarkPrices least;
  least.to.fill(LandmarkPrices::dearest);
  for (const GridCell cell : work.goal_links) {
    const LandmarkPrices& onward = index.landmarks[index.corners.corner_at(cell)];
    const std::int32_t leg = LandmarkPrices::cut(uniform_prices.between(cell, work.goal));
    for (std::size_t column = 0; column < LandmarkPrices::count; ++column)
      least.to[column] = math::smaller(least.to[column] - leg, onward.to[column]) + leg;
  }
  return least;
}

WITS_INLINE std::uint64_t estimate(const GridIndex& index, const GridWork& work, GridJump jump) {
  const LandmarkPrices& own = index.landmarks[jump.entry / 4];
  std::int32_t bound = 0;
  for (std::size_t column = 0; column < LandmarkPrices::count; ++column)
    bound = math::larger(bound, std::abs(own.to[column] - work.goal_landmarks.to[column]));
  return math::larger(static_cast<std::uint64_t>(bound),
                      uniform_prices.between(unpack_cell(jump.cell), work.goal));
}

WITS_INLINE void follow(const GridIndex& index, GridWork& work, std::uint32_t parent,
                        std::span<const GridJump> jumps) {
  const GridCell cell = unpack_cell(work.visits[parent].cell);
  const std::uint64_t before = work.visits[parent].price;
  for (const GridJump jump : jumps) {
    WITS_PREFETCH(&index.landmarks[jump.entry / 4]);
    WITS_PREFETCH(&work.labels[jump.entry / 4]);
    WITS_PREFETCH(&index.first_jump[jump.entry]);
  }
  for (const GridJump jump : jumps) {
    const std::uint64_t price = before + uniform_prices.between(cell, unpack_cell(jump.cell));
    if (price >= work.labels[jump.entry / 4].price()) continue;
    work.labels[jump.entry / 4] = {price, 0};
    WITS_PREFETCH(index.jumps_after(jump.entry).data());
    work.visit({price, jump.cell, parent, jump.entry}, estimate(index, work, jump));
  }
}

}  // namespace

void begin_indexed(const Grid& grid, GridWork& work) {
  const GridStorage& storage = detail::Internals::storage(grid);
  const GridIndex& index = *storage.index;
  const GridCell from = work.request.from;
  work.prepare_jumps(storage, index.corners.count());
  if (is_direct(storage, from, work.goal)) {
    work.corners.assign({work.goal, from});
    return;
  }
  work.goal_landmarks = landmarks_of_goal(storage, index, work);
  const auto first_jumps = index.scan(storage, from, storage.moves[storage.slot(from)], work.scan_room);
  std::uint64_t least = UINT64_MAX;
  for (const GridJump jump : first_jumps)
    least = math::smaller(least,
                          uniform_prices.between(from, unpack_cell(jump.cell)) + estimate(index, work, jump));
  work.open.reset(least, jump_bucket_shift);
  work.visits.push_back({.price = work.base, .cell = pack_cell(from)});
  follow(index, work, 0, first_jumps);
}

bool run_indexed(const Grid& grid, GridWork& work, std::uint32_t limit) {
  if (!work.corners.empty()) return true;
  const GridStorage& storage = detail::Internals::storage(grid);
  const GridIndex& index = *storage.index;
  while (work.expansions < limit) {
    const std::uint32_t current = work.open.pop();
    const GridVisit visit = work.visits[current];
    if (visit.price > work.labels[visit.node / 4].price()) continue;
    ++work.expansions;
    // A free way to the goal costs just the estimate, so nothing left in the list can beat it.
    const GridCell cell = unpack_cell(visit.cell);
    if (work.open.key() == visit.price - work.base + uniform_prices.between(cell, work.goal) &&
        is_direct(storage, cell, work.goal)) {
      work.corners.push_back(work.goal);
      return work.trace_visits(current);
    }
    follow(index, work, current, index.jumps_after(visit.node));
  }
  return false;
}

}  // namespace detail

void Grid::build_index() {
  if (!has_index()) storage_.index = make_shared_object<detail::GridIndex>(*this);
}

std::size_t Grid::index_bytes() const {
  if (!has_index()) return 0;
  const auto bytes = [](const auto& items) { return items.capacity() * sizeof(items[0]); };
  const detail::GridIndex& index = *storage_.index;
  return index.corners.bytes() + bytes(index.landmarks) + bytes(index.first_jump) + bytes(index.jumps);
}

}  // namespace wits
