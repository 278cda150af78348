#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/grid/geometry.hpp>

#include "cell_map.hpp"
#include "grid_level.hpp"

namespace wits {
namespace {

using detail::Node;

/// Reads the grid at each query, so an edit never leaves it stale.
class PlainMap final : public detail::CellMap {
 public:
  explicit PlainMap(Shared<const Grid> grid)
      : edits_(make_shared_object<detail::GridLevel>(*this, std::move(grid))), grid_(edits_->grid()) {
    keep_level(edits_);
  }

  [[nodiscard]] std::string_view kind() const override { return "grid"; }
  [[nodiscard]] std::uint64_t hash() const override { return grid_->hash(); }
  [[nodiscard]] std::uint64_t surface_changes() const override { return edits_->changes(); }
  [[nodiscard]] const Grid* plain_grid() const override { return grid_.get(); }
  [[nodiscard]] Value contents() const override { return edits_->contents(); }

  [[nodiscard]] NavBounds bounds() const override {
    return {grid_->placement().origin, frame().point_in({grid_->width(), grid_->height()}, 0, level())};
  }

  [[nodiscard]] detail::CellFrame frame() const override {
    const GridPlacement& placement = grid_->placement();
    return {placement.origin.x, placement.origin.z, placement.cell_size, grid_->width(), grid_->height()};
  }
  [[nodiscard]] std::size_t node_count() const override { return node_of({0, grid_->height()}); }
  [[nodiscard]] detail::NodeRange nodes_in(GridCell cell) const override {
    return {node_of(cell), node_of(cell) + (grid_->is_walkable(cell) ? 1 : 0)};
  }
  [[nodiscard]] GridCell cell_of(Node node) const override {
    return {static_cast<std::int32_t>(node) % grid_->width(),
            static_cast<std::int32_t>(node) / grid_->width()};
  }
  [[nodiscard]] float floor_of(Node /*node*/, double /*inset*/) const override { return level(); }
  [[nodiscard]] bool are_joined(Node a, Node b) const override {
    return grid_->are_connected(cell_of(a), cell_of(b));
  }

  [[nodiscard]] std::array<Node, 8> neighbours(Node node) const override {
    const GridCell cell = cell_of(node);
    std::array<Node, 8> around{};
    for (std::size_t move = 0; move < 8; ++move) {
      const GridCell next{cell.x + detail::cell_moves[move].x, cell.y + detail::cell_moves[move].y};
      const bool cuts_corner =
          move >= 4 && (around[move % 4] == detail::no_node || around[(move + 1) % 4] == detail::no_node);
      around[move] = !cuts_corner && grid_->is_walkable(next) ? node_of(next) : detail::no_node;
    }
    return around;
  }

  [[nodiscard]] float room_at(Node node, bool on_corner, float limit) const override {
    if (!on_corner && 2 * limit <= grid_->cell_size()) return limit;
    const double inset = on_corner ? 0 : 0.5;
    return wall_distance(cell_of(node), inset, inset, limit);
  }

  [[nodiscard]] std::optional<float> height(Vec3 point) const override {
    return grid_->is_walkable(grid_->cell_at(point)) ? std::optional(level()) : std::nullopt;
  }

  [[nodiscard]] float surface_clearance(Vec3 point, float limit) const override {
    const GridCell cell = grid_->cell_at(point);
    if (!grid_->is_walkable(cell)) return 0;
    const detail::CellFrame cells = frame();
    return wall_distance(cell, (point.x - cells.origin_x) / cells.size - cell.x,
                         (point.z - cells.origin_z) / cells.size - cell.y, limit);
  }

  [[nodiscard]] bool surface_is_clear(Vec3 from, Vec3 to, float radius) const override {
    return line_of_sight(*grid_, from, to, radius);
  }

  [[nodiscard]] NavHit surface_line(Vec3 from, Vec3 to, float radius) const override {
    from.y = to.y = level();
    if (line_of_sight(*grid_, from, to, radius)) return {true, 1, to};
    if (!is_in_world(to) || !line_of_sight(*grid_, from, from, radius)) return {.point = from};
    // The disc stops no later than its centre's ray. Each halving tests only the stretch still in doubt.
    const float whole = distance(from, to);
    const std::optional<GridHit> ray = raycast(*grid_, from, to - from, whole);
    const float tolerance = grid_->cell_size() / 1024 / whole;
    float clear = 0;
    float blocked = ray ? ray->distance / whole : 1;
    const auto at = [&](float fraction) { return from + (to - from) * fraction; };
    for (int halving = 0; halving < 24 && blocked - clear > tolerance; ++halving) {
      const float middle = (clear + blocked) / 2;
      (line_of_sight(*grid_, at(clear), at(middle), radius) ? clear : blocked) = middle;
    }
    return {false, clear, at(clear), radius == 0 && ray ? ray->normal : away_from_walls(at(clear), radius)};
  }

  [[nodiscard]] std::optional<Vec3> surface_walk(Vec3 from, Vec3 to, float radius) const override {
    return line_of_sight(*grid_, from, to, radius) ? std::optional(Vec3{to.x, level(), to.z}) : std::nullopt;
  }

  [[nodiscard]] std::optional<RayHit> surface_ray(Vec3 from, Vec3 to, bool any) const override {
    if (any) return wits::is_visible(*grid_, from, to) ? std::nullopt : std::optional(RayHit{});
    const std::optional<GridHit> hit = cast_sight(*grid_, from, to);
    return hit ? std::optional(RayHit{hit->distance, hit->point, hit->normal}) : std::nullopt;
  }

  [[nodiscard]] Vec3 surface_slide(Vec3 from, Vec3 to, float radius) const override {
    from.y = to.y = level();
    Vec3 end = wits::slide(*grid_, from, to, radius);
    // Being pushed off a corner can lengthen a move, and an agent must not gain speed by it.
    const float wanted = distance(from, to);
    for (int retry = 0; retry < 3 && end != to && distance(from, end) > 1.01F * wanted; ++retry) {
      if (!line_of_sight(*grid_, from, from, radius)) break;
      to = from + (to - from) * (wanted / distance(from, end));
      end = wits::slide(*grid_, from, to, radius);
    }
    return end;
  }

  /// One rectangle for each run of walkable cells in a row.
  void for_each_polygon(FunctionRef<void(std::span<const Vec3>)> visit) const override {
    for_each_run([&](std::int32_t first, std::int32_t end, std::int32_t y) {
      visit(std::array{corner(first, y), corner(first, y + 1), corner(end, y + 1), corner(end, y)});
    });
  }

  void for_each_edge(FunctionRef<void(Vec3, Vec3, Vec3)> visit) const override {
    for_each_run([&](std::int32_t first, std::int32_t end, std::int32_t y) {
      visit(corner(first, y), corner(first, y + 1), {-1, 0, 0});
      for (std::int32_t x = first; x < end; ++x) {
        const std::int32_t from = x;
        while (x < end && !grid_->is_walkable({x, y + 1})) ++x;
        if (x > from) visit(corner(from, y + 1), corner(x, y + 1), {0, 0, 1});
      }
      visit(corner(end, y + 1), corner(end, y), {1, 0, 0});
      for (std::int32_t x = end; x > first; --x) {
        const std::int32_t from = x;
        while (x > first && !grid_->is_walkable({x - 1, y - 1})) --x;
        if (x < from) visit(corner(from, y), corner(x, y), {0, 0, -1});
      }
    });
  }

  /// The walls, each straight stretch as one line.
  void draw(DebugDraw& draw) const override {
    for (const bool along_x : {true, false}) {
      const auto cell = [&](std::int32_t along, std::int32_t across) {
        return along_x ? GridCell{along, across} : GridCell{across, along};
      };
      const GridCell size = cell(grid_->width(), grid_->height());
      for (std::int32_t across = 0; across <= size.y; ++across) {
        for (std::int32_t along = 0; along < size.x; ++along) {
          const std::int32_t first = along;
          while (grid_->is_walkable(cell(along, across)) != grid_->is_walkable(cell(along, across - 1)))
            ++along;
          if (along == first) continue;
          draw.line(frame().point_in(cell(first, across), 0, level()),
                    frame().point_in(cell(along, across), 0, level()), {"map", 0x46A758});
        }
      }
    }
  }

 private:
  [[nodiscard]] Vec3 corner(std::int32_t x, std::int32_t y) const {
    return frame().point_in({x, y}, 0, level());
  }

  /// Each stretch of walkable cells in a row.
  void for_each_run(FunctionRef<void(std::int32_t first, std::int32_t end, std::int32_t y)> visit) const {
    for (std::int32_t y = 0; y < grid_->height(); ++y) {
      for (std::int32_t x = 0; x < grid_->width(); ++x) {
        const std::int32_t first = x;
        while (grid_->is_walkable({x, y})) ++x;
        if (x > first) visit(first, x, y);
      }
    }
  }

  [[nodiscard]] float level() const { return grid_->placement().origin.y; }
  [[nodiscard]] Node node_of(GridCell cell) const {
    return static_cast<Node>(cell.y * grid_->width() + cell.x);
  }

  /// From a place in a cell, given in cells from its low corner.
  [[nodiscard]] float wall_distance(GridCell cell, double x, double z, float limit) const {
    const double most = double{limit} / grid_->cell_size();
    double least_squared = most * most;
    // The cells lie inside a border of blocked ones, which ends each scan.
    const detail::GridStorage& cells = detail::Internals::storage(*grid_);
    const auto scan = [&](std::int32_t down, double off_z) {
      const float* middle = &cells.costs[cells.slot({cell.x, cell.y + down})];
      if (*middle <= 0 && down != 0) {
        least_squared = off_z * off_z;
        return;
      }
      const double reach = math::sqrt(least_squared - off_z * off_z);
      for (const std::int32_t way : {-1, 1}) {
        const double first = way < 0 ? x : 1 - x;
        const auto count =
            static_cast<std::int32_t>(math::smaller<double>(reach - first + 1, cells.width + 1));
        std::int32_t step = 1;
        while (step <= count && middle[std::ptrdiff_t{way} * step] > 0) ++step;
        const double off_x = way < 0 ? x - (1 - step) : x - step;
        if (step <= count) least_squared = math::smaller(least_squared, off_x * off_x + off_z * off_z);
      }
    };
    scan(0, 0);
    for (std::int32_t down = 1; (z - down) * (z - down) < least_squared; ++down) scan(down, z - down);
    for (std::int32_t down = -1; (z - (down + 1)) * (z - (down + 1)) < least_squared; --down)
      scan(down, z - (down + 1));
    return least_squared < most * most ? static_cast<float>(math::sqrt(least_squared) * grid_->cell_size())
                                       : limit;
  }

  /// The slope of the clearance, for a disc that touches a wall.
  [[nodiscard]] Vec3 away_from_walls(Vec3 point, float radius) const {
    const float step = grid_->cell_size() / 32;
    const auto rise = [&](Vec3 way) {
      return surface_clearance(point + way, radius + 4 * step) -
             surface_clearance(point - way, radius + 4 * step);
    };
    return unit({rise({step, 0, 0}), 0, rise({0, 0, step})});
  }

  Shared<detail::GridLevel> edits_;
  const Shared<const Grid>& grid_;
};

}  // namespace

Shared<NavMap> make_nav_map(Shared<const Grid> grid) {
  WITS_ASSERT(grid, "the grid is null");
  return make_shared_object<PlainMap>(std::move(grid));
}

}  // namespace wits
