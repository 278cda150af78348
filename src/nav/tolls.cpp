#include <cmath>
#include <cstddef>
#include <span>
#include <wits/nav/detail/tolls.hpp>

namespace wits {
namespace {

/// Seen from above.
double squared_off_center(const NavToll& toll, Vec3 point) {
  const double x = double{point.x} - toll.center.x;
  const double z = double{point.z} - toll.center.z;
  return x * x + z * z;
}

bool toll_holds(const NavToll& toll, Vec3 point) {
  return squared_off_center(toll, point) < double{toll.radius} * toll.radius &&
         std::abs(double{point.y} - toll.center.y) <= NavToll::reach;
}

}  // namespace

bool NavToll::is_entered_by(Vec3 from, Vec3 to) const {
  const double x = double{from.x} - center.x;
  const double y = double{from.y} - center.y;
  const double z = double{from.z} - center.z;
  const double way_x = double{to.x} - from.x;
  const double way_y = double{to.y} - from.y;
  const double way_z = double{to.z} - from.z;
  const double closing = -(x * way_x + z * way_z);
  if (toll_holds(*this, from)) return closing > 0;
  if (toll_holds(*this, to)) return true;

  // The shares of the leg between which it is on the disc's floor.
  double first = 0;
  double last = std::abs(y) <= reach ? 1 : -1;
  if (way_y != 0) {
    const double below = (-reach - y) / way_y;
    const double above = (reach - y) / way_y;
    first = math::larger(math::smaller(below, above), 0.0);
    last = math::smaller(math::larger(below, above), 1.0);
  }
  if (!(first <= last)) return false;
  const double share =
      closing > 0 ? math::clamp(closing / (way_x * way_x + way_z * way_z), first, last) : first;
  const double off_x = x + way_x * share;
  const double off_z = z + way_z * share;
  return off_x * off_x + off_z * off_z < double{radius} * radius;
}

namespace detail {

void Tolls::set(std::span<const NavToll> tolls, Vec3 start) {
  // Metres by which a shrunk disc misses the start, so that rounding cannot put it back in.
  const float spare = 0.005F + math::larger(std::abs(start.x), std::abs(start.z)) * 0x1p-21F;
  all_ = 0;
  for (std::size_t index = 0; index < tolls.size(); ++index) {
    NavToll& toll = tolls_[index] = tolls[index];
    if (toll_holds(toll, start))
      toll.radius = static_cast<float>(math::sqrt(squared_off_center(toll, start)) * (1 - 0x1p-22) - spare);
    if (toll.radius > 0 && toll.cost > 0) all_ |= only(index);
  }
}

Tolls::Set Tolls::holding(Vec3 point) const {
  return where(every, [&](const NavToll& toll) { return toll_holds(toll, point); });
}

Tolls::Set Tolls::within(Vec3 point, float metres, Set among) const {
  return where(among, [&](const NavToll& toll) {
    const double most = double{toll.radius} + metres;
    return squared_off_center(toll, point) < most * most;
  });
}

Tolls::Set Tolls::entered(Vec3 from, Vec3 to, Set among) const {
  return where(among,
               [&](const NavToll& toll) { return !toll_holds(toll, from) && toll.is_entered_by(from, to); });
}

Tolls::Set Tolls::entered_on_leg(Vec3 from, const RoutePoint& to) const {
  if (to.ends_link() && to.via == LinkKind::teleporter) return holding(to.position) & ~holding(from);
  return entered(from, to.position);
}

double Tolls::cost_of(Set set) const {
  double cost = 0;
  for_each(set, [&](std::size_t index) { cost += tolls_[index].cost; });
  return cost;
}

double Tolls::cost_of(std::span<const RoutePoint> route) const {
  double cost = 0;
  for (std::size_t index = 1; index < route.size(); ++index)
    cost += cost_of(entered_on_leg(route[index - 1].position, route[index]));
  return cost;
}

}  // namespace detail
}  // namespace wits
