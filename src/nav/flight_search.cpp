// Routes through free space. Space is an octree that is worked out only where the search goes: a cube is
// whole where the ball fits everywhere in it, and the smallest cubes stand for their centres, pushed clear of
// solids. That push is what finds an opening barely wider than the ball, at any angle to the cubes.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>

#include "airspace.hpp"

namespace wits {
namespace detail {

/// Searches from both ends in turn, so a goal in a shut room is soon given up.
class FlightSearcher {
 public:
  void begin() {
    steps_ = 0;
    side_ = 0;
  }

  /// As `NavSearcher::run`.
  void run(const Airspace& air, const NavQuery& query, std::uint32_t limit, NavPath& path) {
    air_ = &air;
    while (path.status == PathStatus::searching && steps_ * step_charge < limit) {
      if (steps_++ == 0) {
        open(query, path);
      } else {
        step(path);
      }
    }
    path.expansions = steps_ * step_charge;
    air_ = nullptr;
  }

 private:
  static constexpr std::uint32_t step_charge = 8;  // expansions, which cost about as much
  static constexpr std::uint32_t most_steps = 1'000'000;
  static constexpr std::uint32_t none = UINT32_MAX;
  static constexpr int most_levels = 19;
  static constexpr int most_bends = 3;
  /// In radii. With cubes this small, any place where the ball fits has a centre within the ball.
  static constexpr float finest_side = 1.15F;
  static constexpr float first_side = 0.55F;  // metres; a small flier tries a coarser search first
  static constexpr float greed = 1.5F;

  using Corner = std::array<std::int32_t, 3>;

  enum class Fill : std::uint8_t { unknown, free, split, solid };

  struct Cube {
    Corner low{};
    std::int32_t size = 1;  ///< in smallest cubes
    Fill fill = Fill::unknown;
    std::uint32_t children = none;
    Vec3 place{};
    std::array<std::uint32_t, 2> parent{none, none};  ///< from each end; itself if that is the end
  };

  struct Lead {
    float estimate = 0;
    float cost = 0;
    std::uint32_t cube = 0;
    std::uint32_t parent = 0;
  };

  static bool is_later(const Lead& one, const Lead& other) {
    return std::tie(one.estimate, one.cube, one.parent) > std::tie(other.estimate, other.cube, other.parent);
  }

  void open(const NavQuery& query, NavPath& path) {
    start_ = air_->off_floor(query.from);
    const std::optional<Vec3> from = air_->settle(start_);
    const Vec3 wanted = air_->off_floor(query.to);
    const std::optional<Vec3> to = air_->settle(wanted);
    if (!to || !air_->is_visible(wanted, *to))
      return path.reset(PathStatus::unreachable, PathReason::goal_blocked);
    ends_ = {from && !air_->ray(start_, *from) ? *from : start_, *to};
    box_ = air_->bounds(ends_[0], ends_[1]);
    points_.assign({start_, ends_[0], ends_[1]});
    if (!air_->sweep(ends_[0], ends_[1])) return finish(path);
    side_ = finest_side * air_->radius();
    while (side_ < first_side) side_ *= 2;
    lay_out();
  }

  void lay_out() {
    Corner cells{};
    for (int axis = 0; axis < 3; ++axis) {
      const float count = std::ceil((box_.high[axis] - box_.low[axis]) / side_);
      cells[static_cast<std::size_t>(axis)] =
          static_cast<std::int32_t>(math::clamp(count, 1.0F, static_cast<float>(1 << most_levels)));
    }
    cells_ = cells;
    cubes_.clear();
    cubes_.push_back({.size = static_cast<std::int32_t>(
                          std::bit_ceil(static_cast<std::uint32_t>(std::ranges::max(cells))))});
    for (std::size_t end = 0; end < 2; ++end) {
      leads_[end].clear();
      Corner low{};
      Corner high{};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const float at = (ends_[end] - box_.low)[static_cast<int>(axis)] / side_;
        low[axis] = static_cast<std::int32_t>(math::smaller(at, static_cast<float>(cells[axis]))) - 1;
        high[axis] = low[axis] + 3;
      }
      for_each_free(0, low, high, [&](std::uint32_t cube) { offer(end, cube, cube, ends_[end], 0); });
    }
  }

  void examine(std::uint32_t index) {
    Cube cube = cubes_[index];
    const float side = side_ * static_cast<float>(cube.size);
    bool is_within = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      cube.place[static_cast<int>(axis)] = side_ * static_cast<float>(cube.low[axis]) + 0.5F * side;
      is_within = is_within && 2 * cube.low[axis] + cube.size <= 2 * cells_[axis];
    }
    cube.place += box_.low;
    if (cube.size == 1) {
      const std::optional<Vec3> place = air_->settle(cube.place);
      cube.fill = place && place->y >= box_.low.y ? Fill::free : Fill::solid;
      cube.place = place.value_or(cube.place);
    } else if (is_within && (air_->is_exact() || cube.size <= 4) &&
               !air_->nearest(cube.place, 0.87F * side + air_->radius())) {
      cube.fill = Fill::free;
    } else {
      cube.fill = Fill::split;
      cube.children = static_cast<std::uint32_t>(cubes_.size());
      const std::int32_t half = cube.size / 2;
      for (std::int32_t child = 0; child < 8; ++child) {
        cubes_.push_back({{cube.low[0] + child % 2 * half, cube.low[1] + child / 2 % 2 * half,
                           cube.low[2] + child / 4 * half},
                          half});
      }
    }
    cubes_[index] = cube;
  }

  /// Visits the free cubes under `index` that overlap a block of smallest ones, which ends before `high`.
  template <class Visit>
  void for_each_free(std::uint32_t index, const Corner& low, const Corner& high, const Visit& visit) {
    const Cube& cube = cubes_[index];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int32_t at = cube.low[axis];
      if (at >= high[axis] || at >= cells_[axis] || at + cube.size <= low[axis]) return;
    }
    if (cube.fill == Fill::unknown) examine(index);
    if (cubes_[index].fill == Fill::free) visit(index);
    const std::uint32_t first = cubes_[index].children;
    for (std::uint32_t child = 0; first != none && child < 8; ++child)
      for_each_free(first + child, low, high, visit);
  }

  void offer(std::size_t end, std::uint32_t cube, std::uint32_t parent, Vec3 from, float cost) {
    if (cubes_[cube].parent[end] != none) return;
    const Vec3 place = cubes_[cube].place;
    cost += distance(from, place);
    leads_[end].push_back({cost + greed * distance(place, ends_[1 - end]), cost, cube, parent});
    std::ranges::push_heap(leads_[end], is_later);
  }

  /// Whether the ball can go from one place to the other, bending round an edge if it must. Appends the
  /// points that follow `from`.
  bool join(Vec3 from, Vec3 to, int bends = most_bends) {
    if (!air_->sweep(from, to)) {
      points_.push_back(to);
      return true;
    }
    if (bends == 0 || !air_->is_visible(from, to)) return false;
    const std::optional<Vec3> middle = air_->settle((from + to) * 0.5F);
    return middle && join(from, *middle, bends - 1) && join(*middle, to, bends - 1);
  }

  [[nodiscard]] Vec3 place_before(std::size_t end, std::uint32_t cube, std::uint32_t parent) const {
    return parent == cube ? ends_[end] : cubes_[parent].place;
  }

  void step(NavPath& path) {
    const std::size_t end = steps_ % 2;
    Vector<Lead>& leads = leads_[end];
    if (leads.empty() && side_ > 1.01F * finest_side * air_->radius()) {
      side_ /= 2;
      return lay_out();
    }
    if (leads.empty() || steps_ > most_steps)
      return path.reset(PathStatus::unreachable, PathReason::disconnected);
    Lead lead;
    do {
      std::ranges::pop_heap(leads, is_later);
      lead = leads.back();
      leads.pop_back();
    } while (!leads.empty() && cubes_[lead.cube].parent[end] != none);
    const Cube cube = cubes_[lead.cube];
    points_.clear();
    if (cube.parent[end] != none || !join(place_before(end, lead.cube, lead.parent), cube.place)) return;
    cubes_[lead.cube].parent[end] = lead.parent;
    if (cube.parent[1 - end] != none) return trace(lead.cube, path);

    for (std::size_t face = 0; face < 6; ++face) {
      Corner low = cube.low;
      Corner high{low[0] + cube.size, low[1] + cube.size, low[2] + cube.size};
      low[face / 2] += face % 2 == 0 ? -1 : cube.size;
      high[face / 2] = low[face / 2] + 1;
      for_each_free(0, low, high,
                    [&](std::uint32_t next) { offer(end, next, lead.cube, cube.place, lead.cost); });
    }
  }

  /// Lists the points from the start, through the cube where the two searches met, to the goal.
  void trace(std::uint32_t meeting, NavPath& path) {
    points_.clear();
    for (std::size_t end = 0; end < 2; ++end) {
      for (std::uint32_t cube = meeting, last = none; cube != last; cube = cubes_[last = cube].parent[end]) {
        const auto first = static_cast<std::ptrdiff_t>(points_.size());
        join(place_before(end, cube, cubes_[cube].parent[end]), cubes_[cube].place);
        std::reverse(points_.begin() + first, points_.end());
      }
      points_.push_back(ends_[end]);
      if (end > 0) break;
      points_.push_back(start_);
      std::ranges::reverse(points_);
    }
    finish(path);
  }

  /// Drops each point that a straight flight can skip.
  void finish(NavPath& path) {
    constexpr std::size_t look_ahead = 48;
    path.status = PathStatus::found;
    path.points.push_back({points_.front()});
    for (std::size_t at = 0; at + 1 < points_.size();) {
      std::size_t next = math::smaller(at + look_ahead, points_.size() - 1);
      while (next > at + 1 && air_->sweep(points_[at], points_[next], 0.5F * air_->margin())) --next;
      path.points.push_back({points_[next]});
      at = next;
    }
    path.measure();
    path.cost = path.length;
  }

  const Airspace* air_ = nullptr;  ///< while it runs
  std::uint32_t steps_ = 0;
  Vec3 start_{};
  std::array<Vec3, 2> ends_{};
  NavBounds box_;
  float side_ = 0;  ///< metres, of the smallest cubes
  Corner cells_{};  ///< how many of those fill the box
  Vector<Cube> cubes_;
  std::array<Vector<Lead>, 2> leads_;
  Vector<Vec3> points_;
};

}  // namespace detail

const NavPath& NavSearch::advance_in_air(const NavMap* map, const ZoneSet& zones, std::uint64_t hash,
                                         std::uint32_t budget) {
  if (!work_.flight) work_.flight = make_shared_object<detail::FlightSearcher>();
  keep_to(hash);
  // A search that was loaded has its work to do again, as has one whose level has changed.
  if (path_.expansions == 0 || !work_.is_flying) work_.flight->begin();
  work_.is_flying = true;
  const std::uint32_t limit = path_.expansions + math::smaller(budget, unlimited - path_.expansions);
  path_.reset(PathStatus::searching);
  work_.flight->run({map, zones, query_.from, query_.profile.radius}, query_, limit, path_);
  return path_;
}

}  // namespace wits
