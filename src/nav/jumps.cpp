// Finds jumps and drops. Each tile of a lattice that is fixed in the world depends only on the level near it,
// so finding a changed area again gives what finding everything would.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>
#include <wits/nav/map.hpp>

#include "barriers.hpp"

namespace wits {
namespace detail {

namespace {

/// An arc is tested as this many straight pieces.
constexpr int arc_pieces = 10;

Vec3 end_of_arc_piece(Vec3 from, Vec3 to, int piece) {
  const float progress = static_cast<float>(piece) / arc_pieces;
  Vec3 feet = from + (to - from) * progress;
  feet.y += leap_rise(distance(from, to), to.y - from.y, progress);
  return feet;
}

}  // namespace

class JumpFinder {
 public:
  static constexpr float tile_size = 2;  // metres
  static constexpr double most_tiles = 1 << 20;

  JumpFinder(const NavMap& map, const TriangleTree& level, const JumpOptions& options)
      : map_(map), level_(level), options_(options) {}

  /// Metres from a tile within which the level can affect it.
  [[nodiscard]] float reach() const {
    return 0.5F * (longest_walk(longest_leap() + options_.down) + longest_leap()) + options_.radius + 3;
  }

  void find_in(std::int32_t x, std::int32_t z, Vector<NavMap::FoundJump>& found) {
    leaps_.clear();
    for (int sample = 0; sample < 16; ++sample) {
      const int row = sample / 4;
      sample_column(static_cast<float>(x) * tile_size + (static_cast<float>(sample % 4) + 0.5F) * spacing,
                    static_cast<float>(z) * tile_size + (static_cast<float>(row) + 0.5F) * spacing);
    }
    std::ranges::sort(leaps_, {}, [](const Leap& leap) { return std::pair(leap.span, leap.order); });
    settled_.clear();
    int count = 0;
    for (const Leap& leap : leaps_) {
      if (std::ranges::any_of(settled_, [&](const Leap& other) { return are_alike(leap, other); })) continue;
      if (gap_of(leap) > options_.across) continue;
      settled_.push_back(leap);
      if (has_short_walk(leap.from, leap.to)) continue;
      found.push_back({x,
                       z,
                       {.id = concat("jump ", x, ',', z, ' ', count++),
                        .kind = LinkKind::jump,
                        .from = leap.from,
                        .to = leap.to,
                        .bidirectional = leap.from.y - leap.to.y <= level_within,
                        .cost = distance(leap.from, leap.to) + effort,
                        .snap_distance = 0.5F,
                        .max_radius = options_.radius}});
    }
  }

 private:
  static constexpr float spacing = tile_size / 4;
  static constexpr float level_within = 0.5F;  // metres between two floors that are jumped both ways
  static constexpr float effort = 1;           // metres of plain ground that a jump costs beyond its length
  static constexpr float slant = 0.70710678F;
  /// A jump on the level is looked for only in the first four, because it serves both ways.
  static constexpr std::array<std::array<float, 2>, 8> ways{
      {{1, 0}, {0, 1}, {slant, slant}, {slant, -slant}, {-1, 0}, {0, -1}, {-slant, -slant}, {-slant, slant}}};

  struct Leap {
    Vec3 from{};
    Vec3 to{};
    float span = 0;  ///< metres over the ground
    std::size_t order = 0;
  };

  struct Step {
    float estimate = 0;  ///< metres of the whole walk
    float walked = 0;
    std::array<int, 3> key{};
    Vec3 place{};

    friend bool operator>(const Step& a, const Step& b) {
      return std::tie(a.estimate, a.key, a.walked) > std::tie(b.estimate, b.key, b.walked);
    }
  };

  [[nodiscard]] float longest_leap() const { return options_.across + 2 * options_.radius + 1.5F; }
  static float longest_walk(float leap) { return math::smaller(2 * leap + 2, leap + 8); }

  [[nodiscard]] bool has_room(Vec3 feet) const { return map_.surface_is_clear(feet, feet, options_.radius); }

  void sample_column(float x, float z) {
    constexpr float least_storey = 1.5F;
    const float near_edge = options_.radius + 1.5F * spacing;
    for (float under = map_.bounds().high.y + least_storey;;) {
      const std::optional<float> floor = map_.height({x, under, z});
      if (!floor || *floor >= under + least_storey - 0.1F) return;
      const Vec3 feet{x, *floor, z};
      if (map_.surface_clearance(feet, near_edge) < near_edge && has_room(feet)) {
        for (std::size_t way = 0; way < ways.size(); ++way) look_over_edge(feet, way);
      }
      under = *floor - least_storey;
    }
  }

  void look_over_edge(Vec3 feet, std::size_t way) {
    constexpr float stride = 0.25F;
    const Vec3 direction{ways[way][0], 0, ways[way][1]};
    const NavHit edge = map_.surface_line(feet, feet + direction * (1.5F * spacing), options_.radius);
    if (edge.fraction == 1 || dot(edge.normal, direction) > -0.5F * length(edge.normal)) return;
    const Vec3 from = edge.point - direction * 0.05F;
    const Vec3 head = from + Vec3{0, 0.9F * options_.height, 0};
    if (!has_room(from) || !level_.is_visible(head, head + direction * (options_.radius + spacing))) return;
    std::optional<float> reached;  // the height of the last landing that was found
    for (int strides = 2; static_cast<float>(strides) * stride <= longest_leap(); ++strides) {
      const float span = static_cast<float>(strides) * stride;
      Vec3 to = from + direction * span;
      const std::optional<float> floor = map_.height(to);
      if (!floor || (reached && std::abs(*floor - *reached) <= level_within)) continue;
      to.y = *floor;
      const float drop = from.y - to.y;
      const bool is_wanted = drop > level_within ? drop <= options_.down + 0.1F
                                                 : drop >= -level_within && way < 4 && options_.across > 0;
      if (!is_wanted || !has_room(to) || !is_arc_clear(from, to)) continue;
      leaps_.push_back({from, to, span, leaps_.size()});
      reached = to.y;
    }
  }

  /// Sweeps the body, as a stack of balls, and its feet along the arc that the crowd will take.
  [[nodiscard]] bool is_arc_clear(Vec3 from, Vec3 to) const {
    constexpr float floor_error = 0.15F;  // A baked floor may lie below the real one.
    const float ball = math::clamp(0.9F * options_.radius, 0.02F, math::larger(options_.height / 2, 0.02F));
    const float lowest = ball + floor_error;
    const float stack = math::larger(options_.height - ball - lowest, 0.0F);
    const int balls = 1 + static_cast<int>(math::smaller(stack / ball, 15.0F));
    Vec3 last = from;
    for (int piece = 1; piece <= arc_pieces; ++piece) {
      const Vec3 next = end_of_arc_piece(from, to, piece);
      if (!level_.is_visible(last + Vec3{0, piece == 1 ? floor_error : 0, 0},
                             next + Vec3{0, piece == arc_pieces ? floor_error : 0, 0}))
        return false;
      for (int index = 0; index <= balls; ++index) {
        const Vec3 up{0, lowest + stack * static_cast<float>(index) / static_cast<float>(balls), 0};
        if (level_.cast_ball(last + up, next + up, ball)) return false;
      }
      last = next;
    }
    return true;
  }

  /// Metres between the real edges of the two floors, to within a tenth. A bake's edges fall short of those.
  [[nodiscard]] float gap_of(const Leap& leap) const {
    constexpr float stride = 0.05F;
    const auto floor_beyond = [&](Vec3 start, Vec3 end) {
      const Vec3 direction = unit(on_ground(end - start));
      const Vec3 up{0, level_within, 0};
      float metres = 0;
      for (Vec3 at = start; metres < leap.span && !level_.is_visible(at + up, at - up);) {
        metres += stride;
        at = start + direction * metres;
      }
      return metres;
    };
    return leap.span - floor_beyond(leap.from, leap.to) - floor_beyond(leap.to, leap.from);
  }

  [[nodiscard]] bool are_alike(const Leap& one, const Leap& other) const {
    const float radius = options_.radius / 2;
    return map_.surface_is_clear(one.from, other.from, radius) &&
           map_.surface_is_clear(one.to, other.to, radius) && std::abs(one.to.y - other.to.y) <= level_within;
  }

  /// A* over the bare surface. The map's own search would go by links and zones, which come and go.
  bool has_short_walk(Vec3 from, Vec3 to) {
    const float limit = longest_walk(distance(from, to));
    const float radius = options_.radius / 2;
    open_.assign(1, {distance(from, to), 0, {}, from});
    closed_.clear();
    while (!open_.empty()) {
      std::ranges::pop_heap(open_, std::greater{});
      const Step step = open_.back();
      open_.pop_back();
      const auto at = std::ranges::lower_bound(closed_, step.key);
      if (at != closed_.end() && *at == step.key) continue;
      closed_.insert(at, step.key);
      if (distance(step.place, to) < 3 * spacing && map_.surface_is_clear(step.place, to, radius))
        return true;
      for (int side = 0; side < 9; ++side) {
        if (side != 4) walk_on(step, {side % 3 - 1, side / 3 - 1}, from.y, to, limit);
      }
    }
    return false;
  }

  void walk_on(const Step& step, std::array<int, 2> move, float first_height, Vec3 to, float limit) {
    const Vec3 way = Vec3{move[0], 0, move[1]} * spacing;
    if (step.walked + length(way) + ground_distance(step.place + way, to) > limit) return;
    const NavHit hit = map_.surface_line(step.place, step.place + way, options_.radius / 2);
    const float walked = step.walked + distance(step.place, hit.point);
    const float estimate = walked + distance(hit.point, to);
    if (hit.fraction < 1 || estimate > limit) return;
    const auto storey = static_cast<int>(std::floor(hit.point.y - first_height + 0.5F));
    open_.push_back({estimate, walked, {step.key[0] + move[0], step.key[1] + move[1], storey}, hit.point});
    std::ranges::push_heap(open_, std::greater{});
  }

  const NavMap& map_;
  const TriangleTree& level_;
  JumpOptions options_;
  Vector<Leap> leaps_;
  Vector<Leap> settled_;
  Vector<Step> open_;
  Vector<std::array<int, 3>> closed_;
};

bool bars_found_jump(const ZoneSet& zones, const NavLink& jump, float radius) {
  Vec3 last = jump.from;
  for (int piece = 1; piece <= arc_pieces; ++piece) {
    const Vec3 next = end_of_arc_piece(jump.from, jump.to, piece);
    if (zones.sweep(last, next, 0.9F * radius)) return true;
    last = next;
  }
  return false;
}

bool bars_given_jump(const ZoneSet& zones, const NavLink& jump) {
  const Vec3 head{0, Zone::headroom, 0};
  const float top = math::larger(jump.from.y, jump.to.y) + Zone::headroom;
  return zones.cast_ray(jump.from + head, jump.to + head) ||
         zones.cast_ray({jump.from.x, top, jump.from.z}, {jump.to.x, top, jump.to.z});
}

}  // namespace detail

Result<void> NavMap::find_jumps(const JumpOptions& options) {
  using detail::JumpFinder;
  WITS_TRY(validate(options));
  if (options == jump_options_) return {};
  if (options.finds_any() && triangles() == nullptr) {
    return Error(ErrorCode::unsupported, "jumps",
                 "this map was not made from triangles, so a gap cannot be told from a wall");
  }
  const Vec3 tiles = (bounds().high - bounds().low) / JumpFinder::tile_size;
  if (options.finds_any() && double{tiles.x} * tiles.z > JumpFinder::most_tiles)
    return Error(ErrorCode::limit_exceeded, "jumps", "are found only on a map of up to 4 square kilometres");
  catch_up();
  jump_options_ = options;
  refind_jumps(bounds());
  lay_given(false);
  return {};
}

void NavMap::refind_jumps(const NavBounds& area) {
  using detail::JumpFinder;
  jumps_.links_.clear();
  if (!jump_options_.finds_any() || !is_ready() || triangles() == nullptr) return found_jumps_.clear();
  JumpFinder finder(*this, *triangles(), jump_options_);
  const NavBounds whole = bounds();
  // A map that has grown has other cells, and so rounds otherwise everywhere.
  const bool is_regrown = std::exchange(jump_bounds_, whole) != whole;
  if (is_regrown) found_jumps_.clear();
  const NavBounds stale = is_regrown ? whole : area;
  const auto tiles_along = [&](int axis) {
    const auto tile_at = [&](float metres) {
      return static_cast<std::int32_t>(
          std::floor(math::clamp(metres, whole.low[axis], whole.high[axis]) / JumpFinder::tile_size));
    };
    return std::pair(tile_at(stale.low[axis] - finder.reach()), tile_at(stale.high[axis] + finder.reach()));
  };
  const std::pair xs = tiles_along(0);
  const std::pair zs = tiles_along(2);
  std::erase_if(found_jumps_, [&](const FoundJump& jump) {
    return jump.x >= xs.first && jump.x <= xs.second && jump.z >= zs.first && jump.z <= zs.second;
  });
  for (std::int32_t z = zs.first; z <= zs.second; ++z) {
    for (std::int32_t x = xs.first; x <= xs.second; ++x) finder.find_in(x, z, found_jumps_);
  }
  for (const FoundJump& jump : found_jumps_) jumps_.links_.push_back(jump.link);
  std::ranges::sort(jumps_.links_, {}, &NavLink::id);
}

}  // namespace wits
