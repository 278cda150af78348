#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <wits/nav/detail/level.hpp>

namespace wits::detail {

/// Valid triangles, and the game's number for each. `areas` is empty if all are 0.
struct MarkedMesh {
  TriangleMesh mesh{};
  Vector<std::uint8_t> areas{};

  void fields(Archive& archive);
};

/// A bake under way.
class SurfaceJob {
 public:
  virtual ~SurfaceJob() = default;

  /// Does one of this many shares of what remains.
  virtual void work(std::uint32_t shares) = 0;
  /// Does all that remains.
  virtual Result<Shared<const Surface>> finish() = 0;
};

/// What a bake is to make.
struct BakeOrder {
  Shared<const MarkedMesh> level{};
  Shared<const Surface> old_surface{};   ///< null to bake the whole level
  Shared<const MarkedMesh> old_level{};  ///< what that was baked from
  Vector<NavBounds> areas{};             ///< these hold every triangle that differs
};

/// All that a kind of map supplies for its triangles to be changed, rewound, saved and recorded.
class SurfaceBaker {
 public:
  virtual ~SurfaceBaker() = default;

  /// False if the triangles are only where one may walk, and so hide nothing.
  [[nodiscard]] virtual bool is_level_solid() const { return true; }
  /// Refuses valid triangles that are beyond this kind's limits.
  [[nodiscard]] virtual Result<void> vet(const TriangleMesh& /*mesh*/,
                                         std::span<const std::uint8_t> /*areas*/) const {
    return {};
  }
  /// How many calls of `update` a bake of these areas is spread over; 0 bakes at once. It must depend on
  /// nothing but them and the options. No areas is the whole level. A refusal refuses the change.
  [[nodiscard]] virtual Result<std::uint32_t> updates_for(std::span<const NavBounds> areas) const = 0;
  /// The job leaves the map alone, and makes the surface that a bake of the whole level would.
  [[nodiscard]] virtual Result<Shared<SurfaceJob>> begin_bake(BakeOrder order) const = 0;
  /// Has queries use one of this baker's surfaces, or none. `surface_changes` goes up if the hash changes.
  /// Returns a box round every floor that differs from before, if any does.
  virtual std::optional<NavBounds> show(const Shared<const Surface>& surface) = 0;
};

/// A triangle by value, as a change holds it.
struct LevelTriangle {
  std::array<Vec3, 3> corners{};
  std::uint8_t area = 0;

  void fields(Archive& archive) {
    archive.field("corners", corners, limits::coordinate);
    archive.field("area", area);
  }
};

/// How a level differs from the one that was first made. Both lists are sorted.
struct MeshChange {
  Vector<LevelTriangle> removed{};
  Vector<LevelTriangle> added{};

  void fields(Archive& archive);
};

/// The level of a map that is baked from triangles. Rays follow a change at once, and the surface when its
/// bake ends.
class MeshLevel final : public KeptLevel {
 public:
  /// Begins the first bake. `rebake` reads `source` again; it may be null. The baker must outlive the level.
  static Result<Shared<MeshLevel>> create(NavMap& map, SurfaceBaker& baker, MarkedMesh first,
                                          Shared<const TriangleMesh> source, std::uint64_t options_hash);
  MeshLevel(NavMap& map, SurfaceBaker& baker)
      : KeptLevel(map), baker_(baker), is_solid_(baker.is_level_solid()) {}

  using KeptLevel::change_level;
  Result<void> change_level(const TriangleMesh& mesh, std::span<const std::uint8_t> areas) override;
  Result<void> rebake(const NavBounds& area) override;
  [[nodiscard]] const TriangleTree* triangles() const override {
    return is_solid_ ? &latest_->tree : nullptr;
  }
  [[nodiscard]] Geometry geometry() const override { return {.mesh = first_mesh_}; }
  [[nodiscard]] bool is_ready() const override { return shown_ != nullptr; }
  bool update() override;
  [[nodiscard]] std::uint64_t first_hash() const override { return first_hash_; }

  [[nodiscard]] const MarkedMesh& first_mesh() const { return *first_mesh_; }
  /// Has `rebake` read this mesh from now on, with these areas.
  void set_source(Shared<const TriangleMesh> source, Vector<std::uint8_t> areas);
  /// Why the last bake that was spread over frames kept the old surface, if it did.
  [[nodiscard]] const Result<void>& status() const { return status_; }

 private:
  struct Version {
    MeshChange change{};
    std::uint64_t hash = 0;
    TriangleTree tree{};
    Vector<std::uint32_t> removed{};  ///< indices into the first mesh
  };
  using Held = Shared<const Version>;

  [[nodiscard]] bool is_changed() const override { return latest_->hash != first_->hash || baking_; }
  void change_fields(Archive& archive) override;
  void undo_changes() override;
  [[nodiscard]] std::uint64_t unchanged_hash() const override { return unchanged_hash_; }

  void version_value(Archive& archive, Held& version);
  [[nodiscard]] LevelTriangle first_triangle(std::uint32_t index) const;
  void sort_first();
  [[nodiscard]] MeshChange change_to(const TriangleMesh& mesh, std::span<const std::uint8_t> areas);
  Held version_of(const MeshChange& change);
  [[nodiscard]] Shared<const MarkedMesh> mesh_of(const Held& version) const;
  Shared<const Surface> kept_surface(const Held& version);
  Result<void> begin_job(const Held& version);
  Result<Shared<const Surface>> surface_of(const Held& version);
  Result<void> bake(const Held& version);
  void show(const Held& version, const Shared<const Surface>& surface, bool is_news);
  void set_latest(const Held& version, bool is_news);

  SurfaceBaker& baker_;
  bool is_solid_;
  Shared<const MarkedMesh> first_mesh_;
  Shared<const TriangleMesh> source_;
  Vector<std::uint8_t> source_areas_;
  std::uint64_t first_hash_ = 0;
  Held first_;

  Held latest_;  ///< what rays meet
  Held shown_;   ///< what the surface is of; null until the first bake ends
  Held baking_;  ///< null unless a bake is being spread
  std::uint32_t updates_left_ = 0;

  // The rest can be worked out again.
  Shared<const Surface> surface_;
  Shared<const Surface> first_surface_;
  std::uint64_t unchanged_hash_ = 0;
  Vector<std::uint32_t> first_order_;  ///< the first mesh's triangles, sorted by value
  Shared<SurfaceJob> job_;
  std::uint64_t job_hash_ = 0;
  Recent<const Version> versions_;
  Recent<const Version> versions_by_mesh_;
  Recent<const Surface> surfaces_;
  MeshChange loaded_;
  Checkpoint hashed_change_;
  Result<void> status_;
};

}  // namespace wits::detail
