#pragma once

#include <cstdint>
#include <span>
#include <wits/nav/detail/mesh_level.hpp>

#include "bake_job.hpp"

namespace wits::detail {

/// The options must be valid.
Result<BakePlan> plan_bake(const NavBakeOptions& options, const NavBounds& bounds);

/// With no floors, and the hash 0.
Shared<const BakedSurface> blank_surface(const BakePlan& plan);

/// The columns that changes in these areas can affect. No areas is every column.
Vector<CellRect> columns_in(const BakePlan& plan, std::span<const NavBounds> areas);

/// A `BakeJob` with all that it refers to.
class ColumnJob final : public SurfaceJob {
 public:
  /// The old surface has the plan's frame.
  ColumnJob(BakePlan plan, Shared<const BakedSurface> old, const Vector<CellRect>& columns,
            FunctionRef<Shared<Sampler>(const BakePlan&)> make_sampler);

  /// How many updates the plan's `spread` makes of a bake of these columns.
  static std::uint32_t updates_for(const BakePlan& plan, std::span<const CellRect> columns);

  void work(std::uint32_t shares) override;
  Result<Shared<const Surface>> finish() override { return Shared<const Surface>(finish_columns()); }
  Shared<const BakedSurface> finish_columns();

 private:
  BakePlan plan_;
  Shared<const BakedSurface> old_;
  BakeJob job_;
  std::uint64_t work_left_ = 0;
};

}  // namespace wits::detail
