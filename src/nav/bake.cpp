#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "areas.hpp"
#include "box_tree.hpp"
#include "ray_level.hpp"

namespace wits {
namespace detail {
namespace {

/// Holds every floor that triangles in this box can make.
NavBounds with_headroom(NavBounds box, const NavBakeOptions& options) {
  box.low.y -= options.max_step;
  box.high.y += options.agent_height;
  return box;
}

/// The mesh has triangles.
NavBounds box_of(const TriangleMesh& mesh) {
  const Vec3 first = mesh.vertices[mesh.triangles[0][0]];
  NavBounds box{first, first};
  for (const auto& corners : mesh.triangles) {
    for (const std::uint32_t corner : corners) box.include(mesh.vertices[corner]);
  }
  return box;
}

/// Visits the walls of each block in which two surfaces of one frame differ.
void for_each_unlike_wall(const Floors& one, const Floors& other, FunctionRef<void(const TrueWall&)> visit) {
  const auto visit_those_lacking = [&](std::span<const TrueWall> walls, std::span<const TrueWall> in) {
    for (const TrueWall& wall : walls) {
      if (std::ranges::find(in, wall) == in.end()) visit(wall);
    }
  };
  for (std::int32_t z = 0; z < one.frame.depth && one.frame.has_true_walls; ++z) {
    for (std::int32_t x = 0; x < one.frame.width; x += TrueWalls::block) {
      const std::span<const TrueWall> ours = one.walls.in(z, x, x);
      const std::span<const TrueWall> theirs = other.walls.in(z, x, x);
      if (std::ranges::equal(ours, theirs)) continue;
      visit_those_lacking(ours, theirs);
      visit_those_lacking(theirs, ours);
    }
  }
}

std::optional<NavBounds> area_unlike(const BakedSurface& one, const BakedSurface& other) {
  const CellFrame& frame = other.plan.frame;
  NavBounds whole = one.plan.bounds;
  whole.include(other.plan.bounds);
  const auto is_wider = [&](const NavBounds& box) {
    return !box.covers(whole.low) || !box.covers(whole.high);
  };
  if (is_wider(one.plan.bounds) || is_wider(other.plan.bounds)) return whole;
  const auto is_alike = [](const Floor& a, const Floor& b) {
    return a.x == b.x && a.sample.height == b.sample.height && a.sample.rise_x == b.sample.rise_x &&
           a.sample.rise_z == b.sample.rise_z;
  };
  std::optional<NavBounds> area;
  const auto note = [&](GridCell cell, float height) {
    const NavBounds box{frame.point_in(cell, -0.5, height), frame.point_in(cell, 1.5, height)};
    if (!area) area = box;
    area->include(box);
  };
  for (std::int32_t z = 0; z < frame.depth; ++z) {
    const auto row_of = [&](const Floors& floors) {
      const Node first = floors.in({0, z}).first;
      return std::span(floors.nodes).subspan(first, floors.in({frame.width - 1, z}).end - first);
    };
    std::span<const Floor> ours = row_of(one.floors);
    std::span<const Floor> theirs = row_of(other.floors);
    while (!ours.empty() || !theirs.empty()) {
      if (!ours.empty() && !theirs.empty() && is_alike(ours.front(), theirs.front())) {
        ours = ours.subspan(1);
        theirs = theirs.subspan(1);
        continue;
      }
      const auto rank = [](const Floor& floor) { return std::pair(floor.x, floor.sample.height); };
      auto& first =
          theirs.empty() || (!ours.empty() && rank(ours.front()) < rank(theirs.front())) ? ours : theirs;
      note({first.front().x, first.front().z}, first.front().sample.height);
      first = first.subspan(1);
    }
  }
  for_each_unlike_wall(one.floors, other.floors,
                       [&](const TrueWall& wall) { note({wall.x, wall.z}, wall.height); });
  return area;
}

}  // namespace

BakedMap::BakedMap(BakePlan plan) : first_plan_(std::move(plan)), knee_(first_plan_.knee()) { show(nullptr); }

Result<Shared<NavMap>> BakedMap::from_mesh(MarkedMesh level, Shared<const TriangleMesh> source,
                                           const NavBakeOptions& options) {
  WITS_TRY(validate(options));
  WITS_TRY(check_mesh(level.mesh));
  if (!options.bounds && level.mesh.triangles.empty())
    return Error(ErrorCode::invalid_value, "bounds", "must be given for a mesh with no triangles");
  const NavBounds bounds = options.bounds ? *options.bounds : with_headroom(box_of(level.mesh), options);
  NavBakeOptions settled = options;
  if (options.kind == NavMapKind::multi_level && !options.cell_size) {
    // Coarser cells close ordinary doors and stairs, so they are only for a level too large for these.
    settled.cell_size = 0.25F;
    if (!plan_bake(settled, bounds)) settled.cell_size.reset();
  }
  Result<BakePlan> plan = plan_bake(settled, bounds);
  WITS_TRY(plan);
  plan->frame.has_true_walls = options.kind == NavMapKind::multi_level;
  const Shared<BakedMap> map = make_shared_object<BakedMap>(std::move(*plan));
  const Result<Shared<MeshLevel>> kept =
      MeshLevel::create(*map, *map, std::move(level), std::move(source), hash_of(settled));
  WITS_TRY(kept);
  map->mesh_level_ = kept->get();
  map->keep_level(*kept);
  return Shared<NavMap>(map);
}

Result<Shared<NavMap>> BakedMap::from_rays(const LevelRays& rays, const NavBakeOptions& options,
                                           const std::optional<ColumnChange>& first, bool asks_game) {
  if (!options.bounds) return Error(ErrorCode::missing_key, "bounds", "must be given for a bake from rays");
  Result<BakePlan> plan = plan_bake(options, *options.bounds);
  WITS_TRY(plan);
  const Shared<BakedMap> map = make_shared_object<BakedMap>(std::move(*plan));
  const Shared<RayLevel> kept = make_shared_object<RayLevel>(*map, rays, asks_game);
  map->ray_level_ = kept.get();
  map->keep_level(kept);
  kept->start(first);
  return Shared<NavMap>(map);
}

/// Bounds that the game did not give grow with the level, and never shrink below the first.
Result<BakePlan> BakedMap::plan_holding(const NavBounds& triangles) const {
  if (first_plan_.options.bounds) return first_plan_;
  NavBounds grown = first_plan_.bounds;
  grown.include(with_headroom(triangles, first_plan_.options));
  Result<BakePlan> plan = plan_bake(first_plan_.options, grown);
  if (plan) plan->frame.has_true_walls = first_plan_.frame.has_true_walls;
  return plan;
}

Result<std::uint32_t> BakedMap::updates_for(std::span<const NavBounds> areas) const {
  const Result<BakePlan> plan = areas.empty() ? first_plan_ : plan_holding(box_round(areas));
  WITS_TRY(plan);
  return ColumnJob::updates_for(*plan,
                                columns_in(*plan, plan->frame == first_plan_.frame ? areas : areas.first(0)));
}

Result<Shared<SurfaceJob>> BakedMap::begin_bake(BakeOrder order) const {
  const TriangleMesh& mesh = order.level->mesh;
  const Result<BakePlan> plan = mesh.triangles.empty() ? first_plan_ : plan_holding(box_of(mesh));
  WITS_TRY(plan);
  Shared<const BakedSurface> old = std::static_pointer_cast<const BakedSurface>(order.old_surface);
  if (old && old->plan.frame == plan->frame && !order.areas.empty()) {
    add_regrouped_shells(order.old_level->mesh, mesh, order.areas);
  } else {
    old = blank_surface(*plan);
    order.areas.clear();
  }
  const Vector<CellRect> columns = columns_in(*plan, order.areas);
  return Shared<SurfaceJob>(make_shared_object<ColumnJob>(
      *plan, std::move(old), columns,
      [&](const BakePlan& kept) { return make_mesh_sampler(mesh, kept, columns); }));
}

std::optional<NavBounds> BakedMap::show(const Shared<const Surface>& surface) {
  const Shared<const BakedSurface> old = surface_;
  surface_ = surface ? std::static_pointer_cast<const BakedSurface>(surface) : blank_surface(first_plan_);
  floors_ = &surface_->floors;
  plan_ = surface_->plan;
  waypoints_ = surface_->waypoints;
  slack_ = plan_.frame.slack() / plan_.frame.size;
  if (!old || old->hash == surface_->hash) return {};
  ++changes_;
  // A rollback goes back and forth between the same few surfaces.
  const std::uint64_t pair = old->hash + surface_->hash;
  if (const auto kept = unlike_areas_.find(pair)) return *kept;
  const std::optional<NavBounds> area = area_unlike(*old, *surface_);
  unlike_areas_.add(pair, share(area), sizeof(area));
  return area;
}

std::optional<RayHit> BakedMap::surface_ray(Vec3 from, Vec3 to, bool any) const {
  return ray_level_ != nullptr && ray_level_->can_cast() ? ray_level_->cast(from, to)
                                                         : NavMap::surface_ray(from, to, any);
}

}  // namespace detail

Result<Shared<NavMap>> bake_nav_map(TriangleMesh mesh, const NavBakeOptions& options) {
  return detail::BakedMap::from_mesh({std::move(mesh)}, nullptr, options);
}

Result<Shared<NavMap>> bake_nav_map(Shared<const TriangleMesh> mesh, const NavBakeOptions& options) {
  if (!mesh) return Error(ErrorCode::invalid_value, "mesh", "must not be null");
  detail::MarkedMesh copy{*mesh};
  return detail::BakedMap::from_mesh(std::move(copy), std::move(mesh), options);
}

Result<Shared<NavMap>> bake_nav_map(const LevelRays& level, const NavBakeOptions& options) {
  WITS_TRY(validate(options));
  if (!level.raycast && !level.terrain)
    return Error(ErrorCode::invalid_value, "level", "needs a raycast or a terrain");
  return detail::BakedMap::from_rays(level, options, {}, true);
}

}  // namespace wits
