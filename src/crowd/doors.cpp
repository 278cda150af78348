// Doors: whom they open for, and how they hold back those who walk or fly at a doorway without its link.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "crowd.hpp"

namespace wits::detail {
namespace {

constexpr float door_range = 3;         // metres from which an automatic door opens
constexpr float leaf_reach = 0.05F;     // metres; no centre comes nearer to a shut leaf
constexpr float door_stand_off = 0.5F;  // metres that one keeps from a door that is held closed

/// A body, as a door sees it. The heights are in metres from its position.
struct Caller {
  float radius = 0;
  float below = 0;
  float above = Zone::headroom;
};

Caller caller_of(const Walker& walker, float radius) {
  return walker.flies() ? Caller{radius, radius, radius} : Caller{radius};
}

/// A door's leaf as an upright rectangle, against one body.
class Leaf {
 public:
  Leaf(const Zone& zone, const Caller& caller)
      : zone_(zone), caller_(caller), normal_(direction_of_yaw(zone.yaw)) {}

  [[nodiscard]] const Name& door() const { return zone_.tag; }
  /// Its middle, at the height of a place near it.
  [[nodiscard]] Vec3 foot(Vec3 near) const { return {zone_.center.x, near.y, zone_.center.z}; }
  [[nodiscard]] float half_width() const { return zone_.half_size.x; }
  [[nodiscard]] Leaf widened(float radius) const { return {zone_, {radius, caller_.below, caller_.above}}; }

  /// Whether the body stands in the doorway, by more than a touch.
  [[nodiscard]] bool holds(Vec3 position) const {
    return std::abs(across(position)) < 0.9F * reach() && spans(position, position);
  }

  /// The share of a move after which it presses on the leaf. One that is in it already may get no deeper.
  [[nodiscard]] std::optional<float> contact(Vec3 from, Vec3 to) const {
    const float before = std::abs(across(from));
    const float after = across(from) < 0 ? -across(to) : across(to);
    const float least = math::smaller(before, reach());
    if (after >= least) return {};
    const float share = (before - least) / (before - after);
    const float deepest = math::smaller(before / (before - after), 1.0F);
    if (!spans(from + (to - from) * share, from + (to - from) * deepest)) return {};
    return share;
  }

  /// Where a move that makes contact ends, if it slides along the leaf.
  [[nodiscard]] Vec3 deflect(Vec3 from, Vec3 to) const {
    const float skin = 1e-3F + math::larger(std::abs(from.x), std::abs(from.z)) * 0x1p-21F;
    const float least = math::smaller(std::abs(across(from)), reach()) + skin;
    return to + normal_ * ((across(from) < 0 ? -least : least) - across(to));
  }

 private:
  [[nodiscard]] float reach() const { return math::larger(caller_.radius, leaf_reach); }
  [[nodiscard]] float across(Vec3 point) const { return dot(point - zone_.center, normal_); }

  /// Whether a stretch comes within the leaf's width and height.
  [[nodiscard]] bool spans(Vec3 from, Vec3 to) const {
    const Vec3 side{normal_.z, 0, -normal_.x};
    const float first = dot(from - zone_.center, side);
    const float last = dot(to - zone_.center, side);
    return math::smaller(first, last) < zone_.half_size.x && math::larger(first, last) > -zone_.half_size.x &&
           math::smaller(from.y, to.y) - caller_.below < zone_.center.y + zone_.half_height &&
           math::larger(from.y, to.y) + caller_.above > zone_.center.y - zone_.half_height;
  }

  const Zone& zone_;
  Caller caller_;
  Vec3 normal_;
};

/// Visits at least the leaves that a body touches on a straight move.
template <class Visit>
void for_each_leaf(const NavMap* map, const Caller& caller, Vec3 from, Vec3 to, Visit visit) {
  const Vec3 down{0, caller.below, 0};
  const float reach = caller.radius + leaf_reach;
  if (map == nullptr) return;
  const ZoneSet& leaves = map->swinging_leaves();
  if (!leaves.has_active() || !leaves.sweep(from - down, to - down, reach)) return;
  for (const Zone& zone : leaves.all()) {
    if (ground_distance(from, zone.center) < ground_distance(from, to) + zone.half_size.x + reach)
      visit(Leaf(zone, caller));
  }
}

/// Visits each leaf on the next `door_range` metres of a trip, or on a link that begins within them, with the
/// metres to it.
template <class Visit>
void for_each_leaf_ahead(const NavMap* map, const Walker& walker, const Caller& caller, Vec3 from,
                         Visit visit) {
  const NavAgent& agent = walker.agent;
  float metres = 0;
  for (std::size_t index = agent.route_index; metres < door_range; ++index) {
    const RoutePoint* point = index < agent.route.size() ? &agent.route[index] : nullptr;
    const bool is_last = index + 1 >= agent.route.size();
    const bool is_link = point != nullptr && index > agent.route_index && point->ends_link();
    if (is_link && (point->via == LinkKind::teleporter || point->via == LinkKind::lift)) return;
    Vec3 to =
        point == nullptr || (is_last && walker.route_end == RouteEnd::goal) ? agent.goal : point->position;
    to.y = point == nullptr || walker.flies() ? from.y : point->position.y;
    if (!is_link) to = from + truncate(to - from, door_range - metres);
    for_each_leaf(map, caller, from, to, [&](const Leaf& leaf) {
      if (const std::optional<float> share = leaf.contact(from, to))
        visit(leaf, metres + *share * ground_distance(from, to));
    });
    if (is_last) return;
    metres += distance(from, to) + 1e-3F;
    from = to;
  }
}

}  // namespace

Door& Crowd::door(const Name& link) {
  const auto at = std::ranges::lower_bound(doors, link, {}, &Door::link);
  return at != doors.end() && at->link == link ? *at : *doors.insert(at, {link});
}

const Door* Crowd::find_door(std::string_view link) const {
  const auto at =
      std::ranges::lower_bound(doors, link, {}, [](const Door& each) { return each.link.view(); });
  return at != doors.end() && at->link == link ? &*at : nullptr;
}

float Crowd::door_openness(std::string_view link) const {
  const Door* found = find_door(link);
  return found != nullptr ? found->openness : 0;
}

bool Crowd::is_held_closed(std::string_view link) const {
  const Door* found = find_door(link);
  return found != nullptr && found->mode == DoorMode::closed;
}

bool Crowd::admits(std::string_view link, bool is_in_doorway) const {
  const Door* found = find_door(link);
  return found != nullptr && found->openness == 1 && (found->mode != DoorMode::closed || is_in_doorway);
}

bool Crowd::has_door_leaves() const {
  return std::ranges::any_of(nav.maps(),
                             [](const auto& map) { return !map.value->swinging_leaves().all().empty(); });
}

const NavMap* Crowd::map_round(const Walker& walker, Vec3 position) const {
  if (nav.maps().empty() || !walker.flies()) return map_of(walker, position);
  return nav.find_map(walker.agent.options.map.empty() ? nav.map_at(position) : walker.agent.options.map);
}

/// No door shuts on one that is in it, but one that is held closed opens for nobody.
void Crowd::want_door(const Name& link, bool is_in_doorway) {
  doors.reserve(nav.links().all().size());
  Door& wanted = door(link);
  wanted.is_wanted =
      wanted.is_wanted || wanted.mode != DoorMode::closed || (is_in_doorway && wanted.openness == 1);
}

void Crowd::want_linked_door(const Walker& walker, Vec3 position) {
  const NavAgent& agent = walker.agent;
  if (const Detour& detour = walker.conduct.detour;
      detour.nears_link() && detour.via == LinkKind::door &&
      distance(position, detour.ahead().front()) < door_range &&
      (detour.makes_way() || walker.conduct.turn != Turn::waiting)) {
    if (const NavLink* link = link_of_detour(walker, position)) want_door(link->id, false);
  }
  const bool is_near =
      walker.nears_link() && distance(position, agent.route[agent.route_index].position) < door_range;
  if (agent.link.empty() && !is_near) return;
  const NavLink* link =
      nav.links().find(!agent.link.empty() ? agent.link : agent.route[agent.route_index + 1].link);
  if (link == nullptr || link->kind != LinkKind::door) return;
  doors.reserve(nav.links().all().size());
  if (!agent.link.empty()) {
    door(link->id).is_wanted = true;
  } else if (!link->locked) {
    want_door(link->id, false);
  }
}

void Crowd::want_doors_ahead(const Walker& walker, const Vehicle& body) {
  if (!body.active) return;
  const NavAgent& agent = walker.agent;
  const Vec3 here = body.position;
  const NavMap* map = map_round(walker, here);
  const Caller caller = caller_of(walker, radius_of(body));
  const bool is_crossing = walker.passage == Passage::crossing;
  if (is_crossing && walker.crossing->kind == LinkKind::teleporter) return;
  const std::span<const Vec3> detour = walker.conduct.detour.ahead();
  const bool has_way = walker.is_under_way() && !is_crossing && detour.empty() && !agent.options.paused &&
                       !agent.options.remote;
  if (has_way)
    for_each_leaf_ahead(map, walker, caller, here,
                        [&](const Leaf& leaf, float /*metres*/) { want_door(leaf.door(), false); });

  // One with no route shows where it is going by how it moves, or by the way that it faces as it is steered.
  Vec3 motion = agent.order == MoveOrder::drive ? agent.goal : body.velocity;
  if (!detour.empty()) motion = detour.front() - here;
  if (agent.order == MoveOrder::let_go) motion += body.heading * leaf_reach;
  const Vec3 ahead =
      is_crossing ? walker.crossing->exit : here + truncate(on_ground(motion), has_way ? 0 : door_range);
  for_each_leaf(map, caller, here, ahead, [&](const Leaf& leaf) {
    if (leaf.holds(here) || leaf.contact(here, ahead))
      want_door(leaf.door(), is_crossing || leaf.holds(here));
  });
}

void Crowd::want_doors() {
  if (nav.links().all().empty()) return;
  const bool has_leaves = has_door_leaves();
  for (const Member& member : roster_) {
    if (!stage.entities().contains(member.entity)) continue;
    want_linked_door(*member.walker, body_of(member.entity).position);
    if (has_leaves) want_doors_ahead(*member.walker, body_of(member.entity));
  }
  if (!has_leaves) return;
  bystanders.for_each(stage.entities(), [&](EntityId entity, const Bystander& /*bystander*/) {
    const Vehicle& body = body_of(entity);
    if (!body.active) return;
    const Vec3 here = body.position;
    const Vec3 ahead = here + truncate(on_ground(body.velocity), door_range);
    for_each_leaf(nav.find_map(nav.map_at(here)), {radius_of(body)}, here, ahead, [&](const Leaf& leaf) {
      if (leaf.holds(here) || leaf.contact(here, ahead)) want_door(leaf.door(), leaf.holds(here));
    });
  });
}

void Crowd::swing_doors(float dt) {
  const float swing = options.door_seconds > 0 ? dt / options.door_seconds : 1;
  for (Door& each : doors) {
    const bool opens = std::exchange(each.is_wanted, false) || each.mode == DoorMode::open;
    each.openness = math::clamp(each.openness + (opens ? swing : -swing), 0.0F, 1.0F);
  }
  std::erase_if(doors, [&](const Door& each) {
    return (each.mode == DoorMode::automatic && each.openness == 0) || nav.links().find(each.link) == nullptr;
  });
}

bool Crowd::is_door_between(const Walker& walker, Vec3 from, Vec3 to) const {
  bool is_barred = false;
  for_each_leaf(map_round(walker, from), {}, from, to, [&](const Leaf& leaf) {
    is_barred = is_barred || (leaf.contact(from, to) && !admits(leaf.door(), false));
  });
  return is_barred;
}

void Crowd::wait_at_doors(Walker& walker, Mover& mover, Vec3 from) {
  if (!walker.is_under_way() || walker.conduct.detour.kind != DetourKind::none) return;
  const Caller body = caller_of(walker, mover.radius);
  // A route that only brushes a leaf slides along it.
  const Caller center{0, body.below, body.above};
  const NavMap* map = map_round(walker, from);
  for_each_leaf_ahead(map, walker, center, from, [&](const Leaf& leaf, float metres) {
    if (admits(leaf.door(), leaf.widened(mover.radius).holds(from))) return;
    const bool is_held = is_held_closed(leaf.door());
    const float gap = math::larger(metres - mover.radius - (is_held ? door_stand_off : 0), 0.0F);
    mover.wanted = truncate(mover.wanted, math::sqrt(mover.acceleration * gap));
    if (gap >= mover.radius) return;
    walker.progress.wait_at_door();
    if (is_held) holdups.note_closed_door(leaf.door(), leaf.foot(from), leaf.half_width());
  });
}

Vec3 Crowd::slide_along_doors(const Walker& walker, float radius, Vec3 from, Vec3 to,
                              FunctionRef<Vec3(Vec3)> past_walls) const {
  const auto deflected = [&](Vec3 end) {
    std::optional<Vec3> turned_to;
    for_each_leaf(map_round(walker, from), caller_of(walker, radius), from, end, [&](const Leaf& leaf) {
      if (leaf.contact(from, end) && !admits(leaf.door(), leaf.holds(from)))
        turned_to = leaf.deflect(from, end);
    });
    return turned_to;
  };
  const std::optional<Vec3> along = deflected(to);
  if (!along) return to;
  const Vec3 end = past_walls(*along);
  return deflected(end) ? from : end;
}

void Crowd::approach_doors(float dt) {
  for (std::uint32_t index = 0; index < roster_.size(); ++index) {
    Mover& mover = movers_[index];
    if (!mover.is_present || mover.is_pinned || mover.footing.map == nullptr) continue;
    wait_at_doors(*roster_[index].walker, mover, mover.position);
    const float reach =
        2 * mover.radius + math::larger(mover.top_speed, length(mover.velocity)) * dt + leaf_reach;
    mover.minds_doors = true;
    mover.room = math::smaller(
        mover.room,
        math::larger(mover.footing.map->swinging_leaves().obstacle_distance(mover.position, reach) -
                         mover.radius - leaf_reach,
                     0.0F));
  }
}

}  // namespace wits::detail
