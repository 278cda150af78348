#include "lookout.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "route_walk.hpp"

namespace wits::detail {
namespace {

constexpr std::int32_t marks_in_sight = 24;  // with no stretch among them
constexpr std::int32_t marks_behind = 4;
/// One that is this many times as wide looks out for itself.
constexpr float widest_heeded = 4;

/// One that has been pushed into a notch in the wall of a wide passage is in no narrow place.
constexpr std::int32_t marks_in_notch = 4;

bool opens_out(const Footing& footing, Vec3 place, Vec3 direction, float radius, float metres) {
  const Vec3 side = left_of(direction);
  return footing.is_clear(place, place + (direction + side) * metres, 0.97F * radius) ||
         footing.is_clear(place, place + (direction - side) * metres, 0.97F * radius);
}

}  // namespace

std::int32_t Lookout::end_of_stretch() const {
  std::int32_t end = first_narrow - apron;
  for (std::int32_t mark = first_narrow; mark >= math::larger(end, farthest); --mark) {
    if (code_at(mark) != wide) end = mark - apron;
  }
  return math::larger(end, farthest);
}

void Lookout::look(const Footing& footing, Vec3 position, std::span<const RoutePoint> route, float left,
                   float radius, float widest) {
  const std::int32_t here = mark_at(left, radius);
  if (here > nearest + marks_behind || here < farthest - 1) {
    nearest = here;
    farthest = here + 1;
  }
  nearest = math::smaller(nearest, here + marks_behind);
  const bool knew_narrow = std::exchange(first_narrow, -1) >= 0;
  std::int32_t last = here - marks_in_sight;
  const auto note = [&](std::int32_t mark) {
    if (code_at(mark) == wide) return;
    first_narrow = math::larger(first_narrow, mark);
    last = math::smaller(last, mark - apron);
  };
  // It is not through a stretch until its whole body is.
  for (std::int32_t mark = math::smaller(here + 1, nearest); knew_narrow && mark >= farthest; --mark)
    note(mark);

  const float needed = breadth_to_pass(radius, math::clamp(widest, radius, widest_heeded * radius));
  RouteWalk walk(position, route);
  while (farthest > math::larger(last, 0) && nearest - farthest + 1 < capacity) {
    const std::int32_t mark = farthest - 1;
    walk.go_to(left - static_cast<float>(mark) * spacing(radius));
    std::uint8_t code = code_at(farthest);
    if (walk.target().ends_link()) {
      code = walk.target().via == LinkKind::lift ? wide : 0;
    } else {
      const Vec3 direction = unit(on_ground(walk.direction()));
      const std::optional<Footing::Breadth> found =
          footing.breadth(walk.position(), direction, radius, needed);
      if (found)
        code =
            found->whole() < 0.999F * needed ? static_cast<std::uint8_t>(16 * found->whole() / radius) : wide;
      if (code != wide && mark > here - marks_in_notch &&
          opens_out(footing, walk.position(), direction, radius, needed))
        code = wide;
    }
    breadths[static_cast<std::size_t>(mark % capacity)] = code;
    note(--farthest);
  }
  if (is_blank()) *this = {};
}

void Lookout::fields(Archive& archive) {
  constexpr Limits mark = Limits::between(-1, 2e9);
  archive.field("nearest", nearest, mark);
  archive.field("farthest", farthest, Limits::between(0, 2e9));
  archive.field("first_narrow", first_narrow, mark);
  archive.require(nearest - farthest < capacity, "nearest", "is too far from \"farthest\"");
  if (!archive.ok()) return;
  bool has_narrow = false;
  for (std::int32_t each = farthest; each <= nearest && !has_narrow; ++each)
    has_narrow = code_at(each) != wide;
  if (archive.is_loading()) breadths.fill(wide);
  if (!archive.seldom("breadths", has_narrow)) return;
  archive.member("breadths", limits::any, [&] {
    archive.as_tuple(static_cast<std::size_t>(math::larger(nearest - farthest + 1, 0)),
                     [&](std::size_t index) {
                       archive.value(breadths[(static_cast<std::size_t>(farthest) + index) % capacity]);
                     });
  });
}

}  // namespace wits::detail
