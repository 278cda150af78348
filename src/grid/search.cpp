#include <wits/grid/geometry.hpp>
#include <wits/grid/search.hpp>

#include "work.hpp"

namespace wits {
namespace {

using detail::GridWork;

PathReason obstacle(const Grid& grid, GridCell from, GridCell to) {
  if (!grid.contains(from)) return PathReason::start_outside;
  if (!grid.is_walkable(from)) return PathReason::start_blocked;
  if (!grid.contains(to)) return PathReason::goal_outside;
  if (!grid.is_walkable(to)) return PathReason::goal_blocked;
  return grid.are_connected(from, to) ? PathReason::none : PathReason::disconnected;
}

/// Returns whether there is anything to search for.
bool begin(const Grid& grid, const detail::GridRequest& request, GridWork& work) {
  work.request = request;
  work.grid_hash = grid.hash();
  work.expansions = 0;
  work.goal = request.to;
  work.corners.clear();
  work.reason = obstacle(grid, request.from, request.to);
  if (work.reason != PathReason::none) {
    if (!request.options.partial || !grid.is_walkable(request.from)) return false;
    work.goal = *nearest_reachable(grid, request.from, request.to);
  }
  detail::begin_astar(grid, work);
  return true;
}

double cost_of_leg(const Grid& grid, GridCell from, GridCell step, int count) {
  double cost = 0;
  for (int taken = 1; taken <= count; ++taken)
    cost += grid.cost({from.x + step.x * taken, from.y + step.y * taken});
  return step.x != 0 && step.y != 0 ? cost * detail::root_two : cost;
}

void write_path(const Grid& grid, const GridWork& work, GridPath& path) {
  std::array<std::int64_t, 2> moves{};  // straight, diagonal
  GridCell heading;
  path.cells.assign(1, work.corners.back());
  path.cost = 0;
  for (std::size_t leg = work.corners.size() - 1; leg-- > 0;) {
    const GridCell from = work.corners[leg + 1];
    const GridCell to = work.corners[leg];
    const GridCell step{detail::sign_of(to.x - from.x), detail::sign_of(to.y - from.y)};
    const int count = math::larger(std::abs(to.x - from.x), std::abs(to.y - from.y));
    moves[step.x != 0 && step.y != 0 ? 1 : 0] += count;
    if (!grid.is_uniform()) path.cost += cost_of_leg(grid, from, step, count);
    if (work.request.options.corners_only) {
      if (step == heading) path.cells.pop_back();
      path.cells.push_back(to);
      heading = step;
    } else {
      for (int taken = 1; taken <= count; ++taken)
        path.cells.push_back({from.x + step.x * taken, from.y + step.y * taken});
    }
  }
  path.length = static_cast<double>(moves[0]) + static_cast<double>(moves[1]) * detail::root_two;
  if (grid.is_uniform()) path.cost = path.length * grid.storage().cheapest;
  path.status = work.reason == PathReason::none ? PathStatus::found : PathStatus::partial;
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

void GridSearch::start(GridCell from, GridCell to, const GridPathOptions& options) {
  started_ = true;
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
  if (hash != grid_hash_) clear_path(PathStatus::searching);
  grid_hash_ = hash;
  if (!is_searching()) return path_;

  GridWork& work = work_.get();
  const bool can_go_on = work.is_live && work.request == request_ && work.grid_hash == grid.hash() &&
                         work.expansions <= path_.expansions;
  work.is_live = can_go_on || begin(grid, request_, work);
  path_.reason = work.reason;
  if (!work.is_live) {
    path_.status = PathStatus::unreachable;
    return path_;
  }
  const std::uint32_t limit = path_.expansions + math::smaller(budget, unlimited - path_.expansions);
  work.is_live = !detail::run_astar(grid, work, limit);
  path_.expansions = work.expansions;
  if (!work.is_live) write_path(grid, work, path_);
  return path_;
}

}  // namespace wits
