#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <wits/grid/geometry.hpp>
#include <wits/grid/search.hpp>

#include "work.hpp"

namespace wits {
namespace {

using detail::GridWork;

constexpr unsigned restarts_within_budget = 3;
constexpr unsigned max_restarts = restarts_within_budget + 32;  // by then any budget is unlimited

std::uint32_t budget_after(unsigned restarts, std::uint32_t budget) {
  const unsigned doublings = restarts - math::smaller(restarts, restarts_within_budget);
  return static_cast<std::uint32_t>(
      math::smaller<std::uint64_t>(std::uint64_t{budget} << doublings, GridSearch::unlimited));
}

std::size_t usual_path_size(const Grid& grid) {
  return 2 * static_cast<std::size_t>(grid.width() + grid.height());
}

PathReason obstacle(const Grid& grid, GridCell from, GridCell to) {
  if (!grid.contains(from)) return PathReason::start_outside;
  if (!grid.is_walkable(from)) return PathReason::start_blocked;
  if (!grid.contains(to)) return PathReason::goal_outside;
  if (!grid.is_walkable(to)) return PathReason::goal_blocked;
  return grid.are_connected(from, to) ? PathReason::none : PathReason::disconnected;
}

struct Method {
  void (*begin)(const Grid&, GridWork&);
  bool (*run)(const Grid&, GridWork&, std::uint32_t);
};

Method steps_of(GridMethod method) {
  if (method == GridMethod::jps) return {detail::begin_jps, detail::run_jps};
  if (method == GridMethod::indexed) return {detail::begin_indexed, detail::run_indexed};
  return {detail::begin_astar, detail::run_astar};
}

std::pair<GridMethod, GridFallback> choose_method(const Grid& grid, const GridPathOptions& options) {
  if (options.method == GridMethod::astar) return {GridMethod::astar, GridFallback::none};
  if (!options.diagonal) return {GridMethod::astar, GridFallback::four_way};
  if (!grid.is_uniform()) return {GridMethod::astar, GridFallback::unequal_costs};
  if (options.method == GridMethod::indexed && !grid.has_index())
    return {GridMethod::jps, GridFallback::no_index};
  return {options.method, GridFallback::none};
}

/// Returns whether there is anything to search for.
bool begin(const Grid& grid, const detail::GridRequest& request, GridMethod method, GridWork& work) {
  work.method = method;
  work.request = request;
  work.grid_hash = grid.hash();
  work.expansions = 0;
  work.goal = request.to;
  work.corners.clear();
  work.corners.reserve(usual_path_size(grid));
  work.reason = obstacle(grid, request.from, request.to);
  if (work.reason != PathReason::none) {
    if (!request.options.partial || !grid.is_walkable(request.from)) return false;
    work.goal = *nearest_reachable(grid, request.from, request.to);
  }
  steps_of(method).begin(grid, work);
  return true;
}

/// Writes each line in whole batches and lets the next overwrite the excess, which saves many branches.
void list_cells(const Vector<GridCell>& corners, std::size_t moves, Vector<GridCell>& cells) {
  constexpr int batch = 8;
  cells.resize(moves + batch);
  GridCell* out = cells.data();
  const auto line = [&](GridCell at, GridCell end) {
    const GridCell step{detail::sign_of(end.x - at.x), detail::sign_of(end.y - at.y)};
    GridCell* const last = out + math::larger(std::abs(end.x - at.x), std::abs(end.y - at.y));
    // Both coordinates in one word. A borrow between them spoils only the excess.
    auto word = std::bit_cast<std::uint64_t>(at);
    const std::uint64_t stride = std::bit_cast<std::uint64_t>(GridCell{1 + step.x, 1 + step.y}) -
                                 std::bit_cast<std::uint64_t>(GridCell{1, 1});
    do {
      for (int lane = 0; lane < batch; ++lane, word += stride)
        std::memcpy(static_cast<void*>(out++), &word, sizeof(word));
    } while (out < last);
    out = last;
  };
  for (std::size_t leg = corners.size() - 1; leg > 0; --leg) {
    const GridCell bend = detail::bend_between(corners[leg], corners[leg - 1]);
    line(corners[leg], bend);
    line(bend, corners[leg - 1]);
  }
  *out = corners.front();
  cells.resize(moves + 1);
}

double cost_of(const Grid& grid, const Vector<GridCell>& cells) {
  std::array<double, 2> sums{};
  for (std::size_t at = 1; at < cells.size(); ++at)
    sums[cells[at].x != cells[at - 1].x && cells[at].y != cells[at - 1].y ? 1 : 0] += grid.cost(cells[at]);
  return sums[0] + sums[1] * detail::root_two;
}

void keep_turns(Vector<GridCell>& cells) {
  std::size_t kept = 1;
  for (std::size_t at = 1; at < cells.size(); ++at) {
    const GridCell straight_on{2 * cells[at].x - cells[at - 1].x, 2 * cells[at].y - cells[at - 1].y};
    if (at + 1 == cells.size() || cells[at + 1] != straight_on) cells[kept++] = cells[at];
  }
  cells.resize(kept);
}

void write_path(const Grid& grid, const GridWork& work, GridPath& path) {
  int moves = 0;
  int diagonals = 0;
  for (std::size_t leg = 1; leg < work.corners.size(); ++leg) {
    const int dx = std::abs(work.corners[leg].x - work.corners[leg - 1].x);
    const int dy = std::abs(work.corners[leg].y - work.corners[leg - 1].y);
    moves += math::larger(dx, dy);
    diagonals += math::smaller(dx, dy);
  }
  path.cells.reserve(usual_path_size(grid));
  list_cells(work.corners, static_cast<std::size_t>(moves), path.cells);
  path.length = (moves - diagonals) + diagonals * detail::root_two;
  path.cost =
      grid.is_uniform() ? path.length * detail::Internals::storage(grid).cheapest : cost_of(grid, path.cells);
  path.status = work.reason == PathReason::none ? PathStatus::found : PathStatus::partial;
  if (work.request.options.corners_only) keep_turns(path.cells);
}

}  // namespace

GridWork& detail::GridWorkHolder::get() {
  if (!work_) work_ = make_shared_object<GridWork>();
  return *work_;
}

void GridSearch::clear_path(PathStatus status) {
  path_.cells.clear();
  path_ = {.status = status, .cells = std::move(path_.cells)};
}

void GridSearch::start_over() {
  if (is_searching() && path_.expansions > 0 && restarts_ < max_restarts) ++restarts_;
  clear_path(PathStatus::searching);
}

// The count takes no room while it is 0, so that a search that meets no edit is stored as it always was.
void GridSearch::progress_fields(Archive& archive) {
  if (!archive.is_validating()) {
    auto both = static_cast<std::uint8_t>(restarts_ * 2 + (started_ ? 1 : 0));
    archive.value(both);
    if (!archive.is_loading()) return;
    started_ = both % 2 != 0;
    restarts_ = static_cast<std::uint8_t>(both / 2);
    return;
  }
  archive.field("started", started_);
  if (archive.is_loading()) restarts_ = 0;
  if (archive.is_loading() || restarts_ > 0)
    archive.field("restarts", restarts_, Limits::between(0, max_restarts).optional());
}

void GridSearch::start(GridCell from, GridCell to, const GridPathOptions& options) {
  started_ = true;
  restarts_ = 0;
  request_ = {from, to, options};
  grid_hash_ = {};
  clear_path(PathStatus::searching);
}

void GridSearch::cancel() {
  start({}, {});
  started_ = false;
  clear_path(PathStatus::unreachable);
}

const GridPath& GridSearch::resume(const Grid& grid, std::uint32_t budget) {
  if (!started_) return path_;
  const std::array hash{static_cast<std::uint32_t>(grid.hash() >> 32U),
                        static_cast<std::uint32_t>(grid.hash())};
  const auto [method, fallback] = choose_method(grid, request_.options);
  if (hash != grid_hash_ || (is_searching() && method != path_.method)) start_over();
  grid_hash_ = hash;
  if (!is_searching()) return path_;
  path_.method = method;
  path_.fallback = fallback;

  GridWork& work = work_.get();
  const bool can_go_on = work.is_live && work.method == method && work.request == request_ &&
                         work.grid_hash == grid.hash() && work.expansions <= path_.expansions;
  work.is_live = can_go_on || begin(grid, request_, method, work);
  path_.reason = work.reason;
  if (!work.is_live) {
    path_.status = PathStatus::unreachable;
    restarts_ = 0;
    return path_;
  }
  const std::uint32_t limit =
      path_.expansions + math::smaller(budget_after(restarts_, budget), unlimited - path_.expansions);
  work.is_live = !steps_of(method).run(grid, work, limit);
  path_.expansions = work.expansions;
  if (work.is_live) return path_;
  restarts_ = 0;
  write_path(grid, work, path_);
  return path_;
}

}  // namespace wits
