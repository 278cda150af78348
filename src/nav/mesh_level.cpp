#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <wits/nav/detail/mesh_level.hpp>

#include "areas.hpp"
#include "box_tree.hpp"

namespace wits::detail {
namespace {

using CornerBits = std::array<std::uint32_t, 3>;
using TriangleKey = std::pair<std::array<CornerBits, 3>, std::uint8_t>;

TriangleKey key_of(const LevelTriangle& triangle) {
  return {std::bit_cast<std::array<CornerBits, 3>>(triangle.corners), triangle.area};
}

LevelTriangle triangle_at(const TriangleMesh& mesh, std::span<const std::uint8_t> areas, std::size_t index) {
  const auto& [a, b, c] = mesh.triangles[index];
  return {{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]},
          areas.empty() ? std::uint8_t{0} : areas[index]};
}

/// The same for a triangle however an exporter wrote it: from any corner, and with 0 or -0.
LevelTriangle plainly(LevelTriangle triangle) {
  for (Vec3& corner : triangle.corners) corner += Vec3{};
  std::ranges::rotate(triangle.corners, std::ranges::min_element(triangle.corners, {}, [](Vec3 corner) {
                        return std::bit_cast<CornerBits>(corner);
                      }));
  return triangle;
}

Vector<std::pair<TriangleKey, std::uint32_t>> sorted_keys(const TriangleMesh& mesh,
                                                          std::span<const std::uint8_t> areas) {
  Vector<std::pair<TriangleKey, std::uint32_t>> keys;
  keys.reserve(mesh.triangles.size());
  for (std::uint32_t index = 0; index < mesh.triangles.size(); ++index)
    keys.emplace_back(key_of(plainly(triangle_at(mesh, areas, index))), index);
  std::ranges::sort(keys);
  return keys;
}

void append_triangles(std::span<const LevelTriangle> triangles, TriangleMesh& mesh) {
  for (const LevelTriangle& triangle : triangles) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), triangle.corners.begin(), triangle.corners.end());
    mesh.triangles.push_back({first, first + 1, first + 2});
  }
}

Vector<NavBounds> areas_between(const MeshChange& one, const MeshChange& other) {
  Vector<LevelTriangle> differing;
  for (const auto list : {&MeshChange::removed, &MeshChange::added}) {
    std::ranges::set_symmetric_difference(one.*list, other.*list, std::back_inserter(differing), {}, key_of,
                                          key_of);
  }
  Vector<NavBounds> areas;
  for (const auto& [corners, area] : differing)
    add_area(areas, box_round(corners[0], corners[1], corners[2]));
  return areas;
}

std::uint64_t hash_mesh(const TriangleMesh& mesh, std::span<const std::uint8_t> areas) {
  const std::array parts{hash_bytes(std::as_bytes(std::span(mesh.vertices))),
                         hash_bytes(std::as_bytes(std::span(mesh.triangles))),
                         hash_bytes(std::as_bytes(areas))};
  return hash_bytes(std::as_bytes(std::span(parts)));
}

Result<void> check_marked(const TriangleMesh& mesh, std::span<const std::uint8_t> areas) {
  WITS_TRY(check_mesh(mesh));
  if (areas.empty() || areas.size() == mesh.triangles.size()) return {};
  return Error(ErrorCode::invalid_value, "areas",
               concat("has ", areas.size(), " numbers, but there are ", mesh.triangles.size(), " triangles"));
}

/// What a triangle of a change takes, with its share of the tree.
constexpr std::size_t bytes_in_triangle = 160;

}  // namespace

void MarkedMesh::fields(Archive& archive) {
  archive.field("vertices", mesh.vertices, limits::coordinate);
  archive.field("triangles", mesh.triangles);
  archive.field("areas", areas);
}

void MeshChange::fields(Archive& archive) {
  archive.field("removed", removed);
  archive.field("added", added);
  if (!archive.is_validating()) return;
  archive.require(std::ranges::is_sorted(removed, {}, key_of), "removed",
                  "must be in the order that was saved");
  archive.require(std::ranges::is_sorted(added, {}, key_of), "added", "must be in the order that was saved");
}

Result<Shared<MeshLevel>> MeshLevel::create(NavMap& map, SurfaceBaker& baker, MarkedMesh first,
                                            Shared<const TriangleMesh> source, std::uint64_t options_hash) {
  WITS_TRY(check_marked(first.mesh, first.areas));
  Shared<MeshLevel> level = make_shared_object<MeshLevel>(map, baker);
  level->first_hash_ = hash_mesh(first.mesh, first.areas) + options_hash;
  level->first_ = share(Version{.hash = hash_of(MeshChange{}), .tree = *TriangleTree::create(first.mesh)});
  level->latest_ = level->first_;
  level->set_source(std::move(source), first.areas);
  level->first_mesh_ = share(std::move(first));
  WITS_TRY(level->bake(level->first_));
  return level;
}

void MeshLevel::set_source(Shared<const TriangleMesh> source, Vector<std::uint8_t> areas) {
  source_ = std::move(source);
  source_areas_ = std::move(areas);
}

void MeshLevel::sort_first() {
  if (!first_order_.empty()) return;
  for (const auto& [key, index] : sorted_keys(first_mesh_->mesh, first_mesh_->areas))
    first_order_.push_back(index);
}

LevelTriangle MeshLevel::first_triangle(std::uint32_t index) const {
  return plainly(triangle_at(first_mesh_->mesh, first_mesh_->areas, index));
}

MeshChange MeshLevel::change_to(const TriangleMesh& mesh, std::span<const std::uint8_t> areas) {
  sort_first();
  MeshChange change;
  auto old = first_order_.begin();
  for (const auto& [key, index] : sorted_keys(mesh, areas)) {
    for (; old != first_order_.end() && key_of(first_triangle(*old)) < key; ++old)
      change.removed.push_back(first_triangle(*old));
    if (old != first_order_.end() && key_of(first_triangle(*old)) == key) {
      ++old;
    } else {
      change.added.push_back(triangle_at(mesh, areas, index));
    }
  }
  for (; old != first_order_.end(); ++old) change.removed.push_back(first_triangle(*old));
  std::ranges::sort(change.added, {}, key_of);
  return change;
}

MeshLevel::Held MeshLevel::version_of(const MeshChange& change) {
  hashed_change_.capture(change);
  const std::uint64_t hash = hashed_change_.hash();
  for (const Held* held : {&first_, &latest_, &shown_}) {
    if (*held && (*held)->hash == hash) return *held;
  }
  if (Held kept = versions_.find(hash)) return kept;
  Version version{.change = change, .hash = hash};
  sort_first();
  auto old = first_order_.begin();
  for (const LevelTriangle& gone : change.removed) {
    old = std::partition_point(old, first_order_.end(), [&](std::uint32_t index) {
      return key_of(first_triangle(index)) < key_of(gone);
    });
    // A patch may have taken it from the level already.
    if (old != first_order_.end() && key_of(first_triangle(*old)) == key_of(gone))
      version.removed.push_back(*old++);
  }
  std::ranges::sort(version.removed);
  TriangleMesh added;
  append_triangles(change.added, added);
  version.tree = first_->tree.changed(version.removed, added);
  Held made = share(std::move(version));
  versions_.add(hash, made, (change.added.size() + change.removed.size()) * bytes_in_triangle);
  return made;
}

/// Any two triangles have one order in every version, so a bake of some areas agrees with a bake of all.
Shared<const MarkedMesh> MeshLevel::mesh_of(const Held& version) const {
  if (version == first_) return first_mesh_;
  MarkedMesh made{{first_mesh_->mesh.vertices}};
  auto gone = version->removed.begin();
  for (std::uint32_t index = 0; index < first_mesh_->mesh.triangles.size(); ++index) {
    if (gone != version->removed.end() && *gone == index) {
      ++gone;
      continue;
    }
    made.mesh.triangles.push_back(first_mesh_->mesh.triangles[index]);
    made.areas.push_back(first_mesh_->areas.empty() ? std::uint8_t{0} : first_mesh_->areas[index]);
  }
  append_triangles(version->change.added, made.mesh);
  for (const LevelTriangle& triangle : version->change.added) made.areas.push_back(triangle.area);
  return share(std::move(made));
}

Shared<const Surface> MeshLevel::kept_surface(const Held& version) {
  if (shown_ && version->hash == shown_->hash && surface_) return surface_;
  return version == first_ ? first_surface_ : surfaces_.find(version->hash);
}

Result<void> MeshLevel::begin_job(const Held& version) {
  if (job_ && job_hash_ == version->hash) return {};
  BakeOrder order{.level = mesh_of(version)};
  if (surface_) {
    order.old_surface = surface_;
    order.old_level = mesh_of(shown_);
    order.areas = areas_between(shown_->change, version->change);
  }
  Result<Shared<SurfaceJob>> job = baker_.begin_bake(std::move(order));
  WITS_TRY(job);
  job_ = std::move(*job);
  job_hash_ = version->hash;
  return {};
}

Result<Shared<const Surface>> MeshLevel::surface_of(const Held& version) {
  if (Shared<const Surface> kept = kept_surface(version)) return kept;
  WITS_TRY(begin_job(version));
  Result<Shared<const Surface>> surface = std::exchange(job_, nullptr)->finish();
  WITS_TRY(surface);
  if (version == first_) {
    first_surface_ = *surface;
  } else {
    surfaces_.add(version->hash, *surface, (*surface)->bytes());
  }
  return surface;
}

void MeshLevel::show(const Held& version, const Shared<const Surface>& surface, bool is_news) {
  const Held old = std::exchange(shown_, version);
  if (old && version && old->hash == version->hash && surface == surface_) return;
  const std::uint64_t old_hash = map().hash();
  surface_ = surface;
  const std::optional<NavBounds> floors = baker_.show(surface_);
  if (version == first_) unchanged_hash_ = map().hash();
  Vector<NavBounds> areas =
      old && version ? areas_between(old->change, version->change) : Vector<NavBounds>{};
  if (areas.empty()) areas.push_back(map().bounds());
  if (floors) areas.push_back(*floors);
  if (is_news && old) add_news(box_round(areas), old_hash);
  tell_map(box_round(areas));
}

void MeshLevel::set_latest(const Held& version, bool is_news) {
  const Held old = std::exchange(latest_, version);
  if (old->hash == version->hash) return;
  const NavBounds area = box_round(areas_between(old->change, version->change));
  if (is_news) add_news(area, map().hash());
  tell_map(area);
}

/// While one bake is being spread, this only checks the next.
Result<void> MeshLevel::bake(const Held& version) {
  if (shown_ && shown_->hash == version->hash) return {};
  const bool is_first = !shown_ && !baking_;
  const Result<std::uint32_t> updates = baker_.updates_for(
      is_first ? Vector<NavBounds>{} : areas_between((shown_ ? shown_ : baking_)->change, version->change));
  WITS_TRY(updates);
  if (baking_) return {};
  if (*updates > 0) {
    baking_ = version;
    updates_left_ = *updates;
    return {};
  }
  const Result<Shared<const Surface>> surface = surface_of(version);
  WITS_TRY(surface);
  show(version, *surface, true);
  return {};
}

Result<void> MeshLevel::change_level(const TriangleMesh& mesh, std::span<const std::uint8_t> areas) {
  const std::uint64_t key = hash_mesh(mesh, areas);
  Held version = versions_by_mesh_.find(key);
  if (!version) {
    WITS_TRY(check_marked(mesh, areas));
    WITS_TRY(baker_.vet(mesh, areas));
    version = version_of(change_to(mesh, areas));
    const MeshChange& change = version->change;
    versions_by_mesh_.add(key, version, (change.added.size() + change.removed.size()) * bytes_in_triangle);
  }
  WITS_TRY(bake(version));
  status_ = {};
  set_latest(version, true);
  return {};
}

Result<void> MeshLevel::rebake(const NavBounds& /*area*/) {
  if (!source_) return {};
  if (source_areas_.empty() || source_areas_.size() == source_->triangles.size())
    return change_level(*source_, source_areas_);
  return Error(ErrorCode::conflict, "areas", "no longer fit the mesh; give both to `change_level`");
}

bool MeshLevel::update() {
  if (!baking_) return false;
  if (--updates_left_ > 0) {
    if (!kept_surface(baking_) && begin_job(baking_)) job_->work(updates_left_ + 1);
    return true;
  }
  const Held done = std::exchange(baking_, nullptr);
  const Result<Shared<const Surface>> surface = surface_of(done);
  if (!surface) status_ = surface.error();
  show(done, surface ? *surface : surface_, true);
  if (Result<void> next = bake(latest_); !next) status_ = std::move(next);
  return baking_ != nullptr;
}

void MeshLevel::version_value(Archive& archive, Held& version) {
  if (!archive.is_loading()) return archive.value(const_cast<MeshChange&>(version->change));
  archive.value(loaded_);
  if (archive.ok()) version = version_of(loaded_);
}

void MeshLevel::change_fields(Archive& archive) {
  Held latest = latest_;
  Held shown = shown_;
  Held baking = baking_;
  std::uint32_t updates_left = updates_left_;
  archive.member("triangles", limits::any, [&] { version_value(archive, latest); });
  archive.field("updates_left", updates_left);
  if (updates_left > 0) {
    archive.member("baking", limits::any, [&] { version_value(archive, baking); });
    archive.member("baked", limits::any, [&] {
      if (archive.present(shown != nullptr)) return version_value(archive, shown);
      shown = nullptr;
    });
  }
  if (!archive.is_loading() || !archive.ok()) return;
  if (updates_left == 0) shown = latest;
  const Result<Shared<const Surface>> surface = shown ? surface_of(shown) : Shared<const Surface>{};
  if (!surface) return archive.refuse(surface.error().code, "triangles", surface.error().message);
  baking_ = updates_left > 0 ? baking : nullptr;
  updates_left_ = updates_left;
  if (shown || shown_) show(shown, *surface, false);
  set_latest(latest, false);
}

void MeshLevel::undo_changes() {
  const Result<Shared<const Surface>> surface = surface_of(first_);
  if (!surface) status_ = surface.error();
  baking_ = nullptr;
  updates_left_ = 0;
  show(first_, surface ? *surface : nullptr, false);
  set_latest(first_, false);
}

}  // namespace wits::detail
