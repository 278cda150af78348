#include "baked_map.hpp"

namespace wits {
namespace detail {

BakedMap::BakedMap(BakePlan plan, MakeSampler make_sampler)
    : plan_(std::move(plan)),
      make_sampler_(std::move(make_sampler)),
      slack_(plan_.frame.slack() / plan_.frame.size),
      knee_((plan_.options.max_step + plan_.options.agent_height) / 2) {
  surface_.floors.frame = plan_.frame;
  surface_.floors.starts.resize(
      static_cast<std::size_t>(plan_.frame.width) * static_cast<std::size_t>(plan_.frame.depth) + 1);
}

Result<void> BakedMap::rebake(const NavBounds& area) {
  WITS_TRY(validate("area", area));
  if (!area.overlaps(plan_.bounds)) return {};
  // A face on the area's edge can fill the column beyond it.
  const Vec3 rim{static_cast<float>(plan_.frame.size)};
  Vector<CellRect> areas = waiting_areas_;
  areas.push_back({plan_.frame.nearest_cell(area.low - rim), plan_.frame.nearest_cell(area.high + rim)});
  const Result<Shared<Sampler>> sampler = make_sampler_(plan_, areas);
  WITS_TRY(sampler);
  waiting_areas_ = std::move(areas);
  waiting_sampler_ = *sampler;
  if (plan_.options.spread == 0) update();
  return {};
}

bool BakedMap::update() {
  if (!job_ && waiting_sampler_)
    job_.emplace(plan_, floors_, std::exchange(waiting_areas_, {}), std::exchange(waiting_sampler_, {}));
  if (job_ && job_->run(plan_.options.spread > 0 ? plan_.options.spread : UINT64_MAX)) {
    const std::uint64_t before = hash();
    surface_ = job_->take();
    job_.reset();
    if (changes_ == 0 || hash() != before) ++changes_;
  }
  return job_ || waiting_sampler_;
}

}  // namespace detail

namespace {

using detail::BakedMap;
using detail::BakePlan;

Result<BakePlan> plan_bake(const NavBakeOptions& options, const NavBounds& bounds) {
  const double size = options.cell_size.value_or(options.kind == NavMapKind::waypoint ? 1 : 0.5F);
  const auto columns = [&](float low, float high) {
    return math::larger(std::ceil((double{high} - low) / size - 1e-3), 1.0);
  };
  const double width = columns(bounds.low.x, bounds.high.x);
  const double depth = columns(bounds.low.z, bounds.high.z);
  if (width > Grid::max_side || depth > Grid::max_side || width * depth > 0x1p24) {
    return Error(ErrorCode::limit_exceeded, "cell_size",
                 detail::concat("the bounds need ", width, " by ", depth, " columns; the limits are ",
                                Grid::max_side, " a side and 16777216 in all"));
  }
  double farthest = 0;
  for (int axis = 0; axis < 3; axis += 2)
    farthest = math::larger<double>(farthest, math::larger(-bounds.low[axis], bounds.high[axis]));
  if (farthest > size * 0x1p18) {
    return Error(
        ErrorCode::limit_exceeded, "bounds",
        detail::concat("reach ", farthest, " m from the origin, where floats are too coarse for cells of ",
                       static_cast<float>(size), " m"));
  }
  return BakePlan{
      options,
      bounds,
      {bounds.low.x, bounds.low.z, size, static_cast<std::int32_t>(width), static_cast<std::int32_t>(depth)},
      math::cos(options.max_slope) - 1e-6};
}

}  // namespace

Result<Shared<NavMap>> detail::bake_from(const NavBakeOptions& options, const NavBounds& bounds,
                                         BakedMap::MakeSampler make_sampler) {
  Result<BakePlan> plan = plan_bake(options, bounds);
  WITS_TRY(plan);
  Shared<NavMap> map = make_shared_object<BakedMap>(std::move(*plan), std::move(make_sampler));
  WITS_TRY(map->rebake(bounds));
  return map;
}

Result<Shared<NavMap>> bake_nav_map(Shared<const TriangleMesh> mesh, const NavBakeOptions& options) {
  WITS_TRY(validate(options));
  if (!mesh) return Error(ErrorCode::invalid_value, "mesh", "must not be null");
  WITS_TRY(detail::check_mesh(*mesh));
  std::optional<NavBounds> bounds = options.bounds;
  if (!bounds && mesh->triangles.empty())
    return Error(ErrorCode::invalid_value, "bounds", "must be given for a mesh with no triangles");
  if (!bounds) {
    const Vec3 first = mesh->vertices[mesh->triangles[0][0]];
    bounds = {first, first};
    for (const auto& corners : mesh->triangles) {
      for (const std::uint32_t corner : corners) bounds->include(mesh->vertices[corner]);
    }
    bounds->low.y -= options.max_step;
    bounds->high.y += options.agent_height;
  }
  return detail::bake_from(
      options, *bounds,
      [mesh = std::move(mesh)](const BakePlan& plan,
                               std::span<const detail::CellRect> areas) -> Result<Shared<detail::Sampler>> {
        WITS_TRY(detail::check_mesh(*mesh));
        return detail::make_mesh_sampler(*mesh, plan, areas);
      });
}

Result<Shared<NavMap>> bake_nav_map(const LevelRays& level, const NavBakeOptions& options) {
  WITS_TRY(validate(options));
  if (!level.raycast && !level.terrain)
    return Error(ErrorCode::invalid_value, "level", "needs a raycast or a terrain");
  if (!options.bounds) return Error(ErrorCode::missing_key, "bounds", "must be given for a bake from rays");
  return detail::bake_from(options, *options.bounds,
                           [level](const BakePlan& plan, std::span<const detail::CellRect>) {
                             return detail::make_ray_sampler(level, plan);
                           });
}

}  // namespace wits
