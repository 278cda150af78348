#include "tile_job.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <utility>

#include "solids.hpp"

namespace wits::detail::navmesh {
namespace {

using TriangleBits = std::array<std::uint32_t, 9>;

Vector<TriangleBits> closed_triangles(const TriangleMesh& mesh, std::span<const std::uint8_t> is_closed) {
  Vector<TriangleBits> closed;
  for (std::size_t index = 0; index < is_closed.size(); ++index) {
    const auto& [a, b, c] = mesh.triangles[index];
    if (is_closed[index] != 0)
      closed.push_back(
          std::bit_cast<TriangleBits>(std::array{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}));
  }
  std::ranges::sort(closed);
  return closed;
}

/// A hole in a solid, or the mending of one, changes the ground under all of the rest of it.
void add_opened_solids(BakeOrder& order, std::span<const std::uint8_t> is_closed) {
  const TriangleMesh& old = order.old_level->mesh;
  Vector<TriangleBits> differing;
  std::ranges::set_symmetric_difference(closed_triangles(old, find_closed_surfaces(old)),
                                        closed_triangles(order.level->mesh, is_closed),
                                        std::back_inserter(differing));
  for (const TriangleBits& bits : differing) {
    const auto [a, b, c] = std::bit_cast<std::array<Vec3, 3>>(bits);
    NavBounds& box = order.areas.emplace_back(NavBounds{a, a});
    box.include(b);
    box.include(c);
  }
}

class TileJob final : public SurfaceJob {
 public:
  TileJob(Baker baker, NavMeshOptions options, const BakeOrder& order)
      : baker_(std::move(baker)), options_(std::move(options)) {
    const auto [lowest, highest] = reach_of(baker_.bounds(), options_);
    for (const NavBounds& area : order.areas) {
      // A tile also reads the triangles that only touch its border.
      const auto [first, last] = reach_of(grown(area, options_.cell_size / 2), options_);
      for (std::int32_t x = math::larger(first.x, lowest.x); x <= math::smaller(last.x, highest.x); ++x) {
        for (std::int32_t z = math::larger(first.z, lowest.z); z <= math::smaller(last.z, highest.z); ++z)
          waiting_.push_back({x, z});
      }
    }
    sort_columns(waiting_);
    if (!order.old_surface) return;
    for (const BakedColumn& old : static_cast<const TileSurface&>(*order.old_surface).columns) {
      const NavTile at = old.column;
      const bool is_in_level = at.x >= lowest.x && at.x <= highest.x && at.z >= lowest.z && at.z <= highest.z;
      if (is_in_level && !std::ranges::binary_search(waiting_, at)) made_.columns.push_back(old);
    }
  }

  void work(std::uint32_t shares) override {
    for (std::size_t count = (waiting_.size() + shares - 1) / shares; count > 0 && status_; --count) {
      status_ = bake(waiting_.back());
      waiting_.pop_back();
    }
  }

  Result<Shared<const Surface>> finish() override {
    work(1);
    WITS_TRY(status_);
    std::ranges::sort(made_.columns, {}, &BakedColumn::column);
    made_.own_bytes += made_.columns.size() * sizeof(BakedColumn);
    return Shared<const Surface>(share(std::move(made_)));
  }

 private:
  Result<void> bake(NavTile column) {
    Result<std::string> data = baker_.bake(column);
    WITS_TRY(data);
    if (data->empty()) return {};
    WITS_TRY(read_tile(*data, options_));
    made_.own_bytes += data->size();
    made_.columns.push_back({column, share(std::move(*data))});
    return {};
  }

  Baker baker_;
  NavMeshOptions options_;
  Vector<NavTile> waiting_;
  TileSurface made_;
  Result<void> status_;
};

}  // namespace

void sort_columns(Vector<NavTile>& columns) {
  std::ranges::sort(columns);
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
}

const std::string* TileSurface::find(NavTile column) const {
  const auto found = std::ranges::lower_bound(columns, column, {}, &BakedColumn::column);
  return found != columns.end() && found->column == column ? found->data.get() : nullptr;
}

Result<Shared<SurfaceJob>> begin_tile_job(BakeOrder order, const NavMeshOptions& options) {
  Result<Baker> baker = Baker::make(order.level, options);
  WITS_TRY(baker);
  if (!order.old_surface) {
    order.areas = {baker->bounds()};
  } else if (options.method == NavMeshMethod::fitted) {
    add_opened_solids(order, baker->is_closed());
  }
  return Shared<SurfaceJob>(make_shared_object<TileJob>(std::move(*baker), options, order));
}

}  // namespace wits::detail::navmesh
