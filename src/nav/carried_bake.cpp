// A baked map travels as its triangles, or as what the game's rays answered, and is baked again from that.
#include <cstdint>
#include <optional>
#include <utility>

#include "carried_maps.hpp"
#include "ray_level.hpp"

namespace wits::detail {
namespace {

struct CarriedMesh {
  NavBakeOptions options;
  MarkedMesh level;

  void fields(Archive& archive) {
    archive.field("options", options);
    archive.field("level", level);
  }
};

struct CarriedRays {
  NavBakeOptions options;
  std::optional<ColumnChange> columns;  ///< none while the first bake is being spread

  void fields(Archive& archive) {
    archive.field("options", options);
    archive.field("columns", columns);
    archive.require(options.bounds.has_value(), "options", "must have bounds");
  }
};

/// The first form of `CarriedRays`, which both kinds had. It lists every column, and its floors no ceiling.
struct CarriedColumns {
  NavBakeOptions options;
  Vector<Vector<float>> columns;

  void fields(Archive& archive) {
    archive.field("options", options);
    archive.field("columns", columns, Limits::between(-1e10, 1e10));
  }

  [[nodiscard]] CarriedRays migrated() const {
    CarriedRays rays{options, ColumnChange{}};
    for (std::uint32_t column = 0; column < columns.size(); ++column) {
      Vector<float> floors;
      for (const float number : columns[column]) {
        if (floors.size() % ColumnFloors::numbers_in_floor == 3) floors.push_back(ColumnFloors::no_ceiling);
        floors.push_back(number);
      }
      rays.columns->columns.push_back({column, std::move(floors)});
    }
    return rays;
  }
};

}  // namespace

Value BakedMap::contents() const {
  if (mesh_level_ != nullptr)
    return Value::object({{"mesh", to_value(CarriedMesh{first_plan_.options, mesh_level_->first_mesh()})}});
  const CarriedRays carried{first_plan_.options, ray_level_->first_columns()};
  return Value::object({{"rays", to_value(carried)}});
}

Result<Shared<NavMap>> rebuild_mesh(const Value& contents) {
  Result<CarriedMesh> carried = from_value<CarriedMesh>(contents);
  WITS_TRY(carried);
  return BakedMap::from_mesh(std::move(carried->level), nullptr, carried->options);
}

Result<Shared<NavMap>> rebuild_rays(const Value& contents) {
  const Result<CarriedRays> carried = from_value<CarriedRays>(contents);
  WITS_TRY(carried);
  return BakedMap::from_rays({}, carried->options, carried->columns, true);
}

Result<Shared<NavMap>> rebuild_columns(const Value& contents) {
  const Result<CarriedColumns> carried = from_value<CarriedColumns>(contents);
  WITS_TRY(carried);
  const CarriedRays rays = carried->migrated();
  WITS_TRY(validate(rays));
  return BakedMap::from_rays({}, rays.options, rays.columns, false);
}

}  // namespace wits::detail
