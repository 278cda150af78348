#include "column_job.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace wits::detail {

Result<BakePlan> plan_bake(const NavBakeOptions& options, const NavBounds& bounds) {
  const double size = options.cell_size.value_or(options.kind == NavMapKind::waypoint ? 1 : 0.5F);
  const auto columns = [&](float low, float high) {
    return math::larger(std::ceil((double{high} - low) / size - 1e-3), 1.0);
  };
  const double width = columns(bounds.low.x, bounds.high.x);
  const double depth = columns(bounds.low.z, bounds.high.z);
  if (width > Grid::max_side || depth > Grid::max_side || width * depth > 0x1p24) {
    return Error(ErrorCode::limit_exceeded, "cell_size",
                 concat("the bounds need ", width, " by ", depth, " columns; the limits are ", Grid::max_side,
                        " a side and 16777216 in all"));
  }
  double farthest = 0;
  for (int axis = 0; axis < 3; axis += 2)
    farthest = math::larger<double>(farthest, math::larger(-bounds.low[axis], bounds.high[axis]));
  if (farthest > size * 0x1p18) {
    return Error(ErrorCode::limit_exceeded, "bounds",
                 concat("reach ", farthest, " m from the origin, where floats are too coarse for cells of ",
                        static_cast<float>(size), " m"));
  }
  return BakePlan{
      options,
      bounds,
      {bounds.low.x, bounds.low.z, size, static_cast<std::int32_t>(width), static_cast<std::int32_t>(depth)},
      math::cos(options.max_slope) - 1e-6};
}

Shared<const BakedSurface> blank_surface(const BakePlan& plan) {
  BakedSurface blank;
  blank.plan = plan;
  blank.floors.frame = plan.frame;
  blank.floors.starts.resize(
      static_cast<std::size_t>(plan.frame.width) * static_cast<std::size_t>(plan.frame.depth) + 1);
  if (plan.frame.has_true_walls) {
    blank.floors.walls = no_walls_yet(plan);
    blank.floors.walls.starts.resize(static_cast<std::size_t>(blank.floors.walls.blocks_in_row) *
                                         static_cast<std::size_t>(plan.frame.depth) +
                                     1);
  }
  return share(std::move(blank));
}

Vector<CellRect> columns_in(const BakePlan& plan, std::span<const NavBounds> areas) {
  if (areas.empty()) return {{{0, 0}, {plan.frame.width - 1, plan.frame.depth - 1}}};
  // A face on the area's edge can fill the column beyond it.
  const Vec3 rim{static_cast<float>(plan.frame.size)};
  Vector<CellRect> columns;
  for (const NavBounds& area : areas)
    columns.push_back({plan.frame.nearest_cell(area.low - rim), plan.frame.nearest_cell(area.high + rim)});
  return columns;
}

ColumnJob::ColumnJob(BakePlan plan, Shared<const BakedSurface> old, const Vector<CellRect>& columns,
                     FunctionRef<Shared<Sampler>(const BakePlan&)> make_sampler)
    : plan_(std::move(plan)), old_(std::move(old)), job_(plan_, old_->floors, columns, make_sampler(plan_)) {
  BakeJob::for_each_row(plan_, columns, [&](std::uint64_t work) { work_left_ += work; });
}

std::uint32_t ColumnJob::updates_for(const BakePlan& plan, std::span<const CellRect> columns) {
  if (plan.options.spread == 0) return 0;
  std::uint32_t updates = 0;
  std::uint64_t spent = plan.options.spread;
  BakeJob::for_each_row(plan, columns, [&](std::uint64_t work) {
    if (spent >= plan.options.spread) {
      ++updates;
      spent = 0;
    }
    spent += work;
  });
  return updates;
}

void ColumnJob::work(std::uint32_t shares) {
  work_left_ -= math::smaller(work_left_, job_.run(math::larger<std::uint64_t>(work_left_ / shares, 1)));
}

Shared<const BakedSurface> ColumnJob::finish_columns() {
  job_.run(UINT64_MAX);
  return share(job_.take());
}

}  // namespace wits::detail
