// One step: from the bodies, through what each agent wants and what the others allow, back to the bodies.
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "crowd.hpp"
#include "following.hpp"

namespace wits::detail {
namespace {

/// A longer step is taken in parts, and what is left after the most parts in as many longer ones.
constexpr double longest_part = 0.0501;  // seconds
constexpr double most_parts = 1200;
constexpr std::size_t agents_a_job = 512;

/// The most steps, as a power of two, that take no longer than this.
std::uint32_t steps_within(float seconds, float dt) {
  return std::bit_floor(static_cast<std::uint32_t>(math::clamp(seconds / dt, 1.0F, 64.0F)));
}

/// Whether its own order takes it out of bounds, or it is leaving where it should not be by a way that goes
/// deeper.
bool means_to_trespass(const Walker& walker, const Mover& mover, float dt) {
  const NavAgent& agent = walker.agent;
  const Footing& footing = mover.footing;
  if (mover.wanted == Vec3{} || !footing.trespasses(mover.position, mover.position + mover.wanted * dt))
    return false;
  if (!agent.has_goal()) return walker.conduct.detour.kind == DetourKind::none;
  if (!walker.is_under_way() || walker.conduct.detour.kind != DetourKind::none) return false;
  const NavProfile& profile = *footing.bounded;
  const auto is_out = [&](Vec3 place) { return !math::is_finite(footing.zones().cost_at(place, profile)); };
  if (agent.order != MoveOrder::follow_route)
    return is_out(footing.map != nullptr ? mover.position : agent.goal);
  const Vec3 waypoint = agent.route[agent.route_index].position;
  return is_out(waypoint) ||
         footing.trespasses(
             agent.route_index > 0 ? agent.route[agent.route_index - 1].position : mover.position, waypoint);
}

/// Near enough to log₂, and the same everywhere.
float doublings(float mass) {
  return static_cast<float>(std::bit_cast<std::int32_t>(mass) - 0x3F800000) * 0x1p-23F;
}

bool is_flat(const NavMap& map) { return map.kind() == "grid" && map.bounds().low.y == map.bounds().high.y; }

WITS_INLINE void prefetch_route(const NavAgent& agent) {
  if (agent.route_index >= agent.route.size()) return;
  const std::size_t points = math::smaller<std::size_t>(agent.route.size() - agent.route_index, 2);
  prefetch_bytes(&agent.route[agent.route_index], points * sizeof(RoutePoint));
}

/// Clears what the last part of a step left in the mover.
WITS_INLINE void begin_part(Walker& walker, const Vehicle& body, const NavMap* map, Mover& mover, float dt) {
  const NavAgent& agent = walker.agent;
  const bool is_held = agent.options.paused || (map != nullptr && !map->is_ready());
  mover.radius = radius_of(body);
  mover.top_speed = body.max_speed;
  const bool turns_by_rolling =
      walker.style->family == StyleFamily::vehicle && walker.passage != Passage::crossing;
  mover.most_turn = agent.options.paused || turns_by_rolling ? 0 : body.max_turn_rate * dt;
  mover.has_facing = agent.facing.has_value();
  walker.has_moved = !agent.options.remote;
  mover.is_pinned = agent.options.remote || is_held;
  mover.footing = {};
  mover.bearing = {};
  mover.room = mover.climb = 0;
  mover.gear = {};
  mover.is_finishing = mover.minds_doors = mover.travels = mover.is_idle = mover.is_at_link = false;
  mover.is_settled = !walker.is_under_way() || agent.options.paused;
  mover.has_dealings =
      !agent.options.remote && (walker.has_dealings() || walker.passage == Passage::crossing);
  mover.needs_serial = !agent.options.remote && (walker.flies() || walker.passage != Passage::none);
}

/// What its dealings with the others do to its wish and to its standing among them.
WITS_INLINE void heed_conduct(const Walker& walker, Mover& mover) {
  const bool makes_way = walker.conduct.detour.makes_way();
  if (walker.is_under_way() || !walker.agent.has_goal() || makes_way) mover.bearing = unit(mover.wanted);
  mover.stalled = walker.progress.stalled;
  if (mover.bearing == Vec3{} || walker.conduct.detour.kind == DetourKind::back)
    mover.standing += tuning::idle_standing;
  if (walker.conduct.backs_off > 0 && (mover.travels || mover.is_idle)) {
    mover.wanted *= -tuning::backing_pace;
    mover.standing += 2 * tuning::idle_standing;
    mover.gear = {};
  } else if (walker.conduct.speed_limit < mover.top_speed && mover.gear.stroke == 0) {
    mover.wanted = truncate(mover.wanted, walker.conduct.speed_limit);
  }
  if (makes_way || walker.conduct.turn == Turn::going) mover.yielding = 0;
  if (makes_way && mover.bearing != Vec3{}) mover.standing += tuning::aside_standing;
  if (!makes_way && walker.is_under_way()) {
    const float lost = walker.progress.least_left - walker.progress.record;
    mover.standing += math::clamp(tuning::swept_standing * lost, 0.0F, tuning::most_swept_standing);
  }
}

/// Keeps what a part of a step has found, and turns the body.
void conclude(Walker& walker, Mover& mover) {
  walker.swerve = mover.swerve;
  walker.urge = mover.urge;
  walker.favour = mover.favour;
  walker.yielding = mover.yielding;
  walker.has_company = mover.has_company;
  walker.has_scraped = walker.has_scraped || mover.has_scraped;
  if (mover.is_idle && !walker.agent.has_goal() && !walker.post && !mover.is_moved_by_game &&
      mover.velocity == Vec3{})
    walker.post = mover.position;
  if (mover.most_turn == 0) return;
  // One that is jostled goes on facing the way that it means to go.
  Vec3 direction = mover.wanted == Vec3{} ? Vec3{} : mover.velocity + mover.wanted * 0.5F;
  if (mover.has_facing && walker.agent.facing) direction = on_ground(*walker.agent.facing - mover.position);
  if (length_squared(direction) > 1e-8F)
    mover.heading = turned(mover.heading, unit(direction), mover.most_turn);
}

}  // namespace

void Crowd::refresh_roster() {
  if (!std::exchange(roster_is_stale_, false)) return;
  roster_.clear();
  walkers.for_each(stage.entities(),
                   [&](EntityId entity, Walker& walker) { roster_.push_back({entity, &walker}); });
  awaiting_.reserve(roster_.size());
  in_passage_.reserve(roster_.size());
  are_equipped_for_walls_ = are_equipped_for_lifts_ = false;
}

/// Gives each agent the state that this world may ask of it, so that no later step or thread allocates that.
void Crowd::equip() {
  const bool has_walls = !nav.maps().empty() || nav.zones().has_active() || !cars.empty();
  const bool for_walls = has_walls && !std::exchange(are_equipped_for_walls_, true);
  const bool for_lifts = !cars.empty() && !std::exchange(are_equipped_for_lifts_, true);
  if (!for_walls && !for_lifts) return;
  for (const Member& member : roster_) {
    member.walker->crossing.edit();
    member.walker->lookout.edit();
    if (for_lifts) member.walker->ride.edit();
  }
}

void Crowd::load(const Member& member, Mover& mover) const {
  const Vehicle* body = std::as_const(stage).entities().find(member.entity);
  mover = {};
  Walker& walker = *member.walker;
  walker.has_moved = false;
  if (body == nullptr || !body->active) return;
  mover.is_present = true;
  mover.position = body->position;
  mover.velocity = on_ground(body->velocity);
  mover.heading = body->heading.y == 0 ? body->heading : unit(on_ground(body->heading));
  if (std::abs(length_squared(mover.heading) - 1) > 1e-3F)
    mover.heading = direction_of_yaw(yaw_of(body->heading));
  mover.height = walker.style->height;
  mover.acceleration = math::smaller(body->max_force / body->mass, 1e9F);
  mover.swerve = walker.swerve;
  mover.urge = walker.urge;
  mover.has_company = walker.has_company;
  mover.yielding = walker.yielding;
  mover.favour = walker.favour;
  mover.is_moved_by_game = body->moved_by_game;
  if (body->position == walker.left_at) return;
  walker.is_placed = false;
  if (walker.conduct.detour.is_on_link()) return;
  if (!body->moved_by_game || distance(body->position, walker.left_at) > 1) walker.forget_post();
}

/// On flat ground, one look for walls spares the next steps from asking.
void Crowd::survey_walls(Walker& walker, Mover& mover, float dt) const {
  const NavMap* map = mover.footing.map;
  const bool is_level = mover.footing.bounded == nullptr &&
                        (map == nullptr || (map == only_map_ ? only_map_is_flat_ : is_flat(*map)));

  if (walker.room < 0 && map != nullptr)
    mover.position = map->slide(mover.position, mover.position, mover.radius);
  if (!is_level) {
    walker.room = 0;
    return;
  }
  const float strayed = ground_distance(mover.position, walker.room_center);
  const bool is_running_out = walker.room - strayed < mover.top_speed * dt && strayed > mover.radius;
  if (walker.room < 0 || is_running_out) {
    const float limit = mover.radius + math::smaller(0.75F * mover.top_speed, 8 * mover.radius + 0.5F);
    const float clear = map != nullptr ? map->clearance(mover.position, limit)
                                       : mover.footing.open_zones->obstacle_distance(mover.position, limit);
    walker.room = math::larger(0.98F * (clear - mover.radius) - 0.01F, 0.0F);
    walker.room_center = mover.position;
    mover.room = walker.room;
  } else {
    mover.room = math::larger(walker.room - strayed, 0.0F);
  }
}

/// Returns false if it must first get back onto its ground.
bool Crowd::stand_on(const NavMap* map, Walker& walker, Mover& mover, float dt) const {
  mover.footing = Footing::on(map, nav.zones(), walker.style->profile);
  if (!walker.is_placed && !walker.is_off_footing()) find_footing(walker, mover);
  if (walker.is_off_footing()) {
    if (walker.passage == Passage::stepping_out) mover.footing = {};
    mover.footing.leaves_obstacle = mover.footing.has_walls();
    mover.needs_serial = true;
    return false;
  }
  if (mover.footing.has_walls()) survey_walls(walker, mover, dt);
  return true;
}

void Crowd::obey(const Member& member, Mover& mover, float dt) const {
  Walker& walker = *member.walker;
  NavAgent& agent = walker.agent;
  if (!cars.empty() && walker.ride->phase == RidePhase::waiting && walker.is_under_way()) {
    mover.wanted = wait_for_lift(walker, mover);
  } else if (walker.conduct.detour.kind != DetourKind::none && (mover.travels || mover.is_idle)) {
    mover.wanted = walk_detour(walker, mover, dt);
  } else if (agent.has_goal()) {
    mover.wanted = truncate(pursue_goal(walker, mover, dt), mover.top_speed);
  } else if (agent.order == MoveOrder::let_go) {
    const Vec3 push = on_ground(steering.force(member.entity)) * (dt / body_of(member.entity).mass);
    mover.wanted = truncate(mover.velocity + push, mover.top_speed);
  } else if (agent.order == MoveOrder::drive && agent.drive.seconds > 0.5F * dt) {
    mover.wanted = agent.goal;
    mover.top_speed = math::larger(mover.top_speed, length(agent.goal));
    if (agent.drive.at_once) mover.acceleration = 1e9F;
    if (!agent.drive.swerves) mover.caution = 0;
    agent.drive.seconds = math::larger(agent.drive.seconds - dt, 0.0F);
  } else if (agent.order == MoveOrder::drive) {
    if (agent.drive.at_once) mover.velocity = {};
    agent.order = MoveOrder::stop;
    agent.goal = {};
  }
}

void Crowd::choose_velocity(const Member& member, Mover& mover, float dt) const {
  Walker& walker = *member.walker;
  const NavAgent& agent = walker.agent;
  const Vehicle& body = body_of(member.entity);
  const bool is_plain = only_map_ != nullptr && !walker.flies() && agent.options.map.empty();
  const NavMap* map = is_plain ? only_map_ : map_of(walker, mover.position);
  begin_part(walker, body, map, mover, dt);
  if (mover.is_pinned) {
    if (!agent.options.remote) mover.velocity = {};
    mover.wanted = mover.velocity;
    return;
  }

  mover.wanted = {};
  mover.horizon = 1e30F;

  mover.caution = agent.options.avoidance ? walker.style->avoidance : 0;
  mover.turning_radius = walker.style->family == StyleFamily::vehicle ? walker.style->turning_radius : 0;
  mover.standing = 0.2F * doublings(body.mass) + (agent.options.avoidance ? 0 : 0.4F);
  if (walker.passage == Passage::crossing || walker.passage == Passage::carried) return;
  if (walker.flies() || !stand_on(map, walker, mover, dt)) return;

  const bool is_free =
      (cars.empty() || walker.ride->phase == RidePhase::none) && mover.top_speed > 0 && mover.radius > 0;
  mover.travels = is_free && walker.is_under_way();
  mover.is_idle = is_free && !walker.is_under_way() && (agent.has_goal() || agent.order == MoveOrder::stop);
  obey(member, mover, dt);
  if (walker.has_news) mover.is_idle = std::exchange(mover.travels, false);
  if (mover.footing.bounded != nullptr && means_to_trespass(walker, mover, dt))
    mover.footing.bounded = nullptr;
  if (mover.is_idle && walker.is_away(mover)) {
    mover.is_settled = false;
    mover.has_dealings = true;
  }
  heed_conduct(walker, mover);
  // One that cannot move is not moved by others either.
  if (mover.top_speed == 0) {
    mover.is_pinned = true;
    mover.velocity = {};
  }
  mover.has_scraped = false;
  mover.needs_serial = walker.has_news || walker.passage != Passage::none || mover.is_at_link;
}

/// An agent whose goal is taken has arrived once it touches whoever has it, or one that queues nearer to it.
void Crowd::heed_contact(std::uint32_t own, std::uint32_t other) {
  const Mover& mover = movers_[own];
  const Mover& obstacle = movers_[other];
  const float touching = mover.radius + obstacle.radius;
  if (ground_distance(mover.position, obstacle.position) > 1.25F * touching) return;
  Walker& walker = *roster_[own].walker;
  const bool is_agent = other < roster_.size();
  const Vec3 goal =
      walker.route_end == RouteEnd::goal ? walker.agent.goal : walker.agent.route.back().position;
  if (!obstacle.is_settled || walker.has_news || walker.route_end == RouteEnd::cut) return;
  if (ground_distance(obstacle.position, goal) >= ground_distance(mover.position, goal)) return;

  // One that has only been pushed off its own goal does not take the spot that it happens to stand on.
  const Walker* holder = is_agent ? roster_[other].walker : nullptr;
  const bool keeps_goal = holder != nullptr && holder->agent.has_goal() && !holder->agent.options.paused &&
                          holder->agent.reason != "stuck";
  const Vec3 claimed = keeps_goal ? holder->agent.goal : obstacle.position;
  const Vec3 wanted = keeps_goal ? walker.agent.goal : goal;
  const float clash = touching - walker.agent.trip.tolerance * (keeps_goal ? 0.5F : 1);
  const bool is_on_it = ground_distance(obstacle.position, goal) < touching;
  const float between =
      std::abs(claimed.y - wanted.y) < mover.height ? ground_distance(claimed, wanted) : math::infinity;
  const bool is_taken = between <= math::larger(clash, 0.0F) &&
                        (is_on_it || walker.progress.stalled > 0.05F || !walker.is_under_way());
  const bool is_packed = keeps_goal && between < touching && walker.progress.held > 2 * Walker::stall_seconds;
  if (!is_taken && !is_packed) return;
  // Those who stand between it and a leader who is moving off are about to follow too.
  if (const Vehicle* leader = std::as_const(stage).entities().find(walker.agent.followed);
      leader != nullptr && walker.progress.held < Walker::stall_seconds) {
    const Walker* leading = walkers.find(walker.agent.followed);
    if (length(leader->velocity) > 0.25F * radius_of(*leader) ||
        (leading != nullptr && leading->is_under_way()))
      return;
  }
  if (!walker.is_under_way()) {
    walker.rests = true;
  } else if (walker.route_end == RouteEnd::short_of_goal) {
    walker.end_trip(TripStatus::unreachable, Name(walker.agent.reason));
  } else {
    walker.end_trip(TripStatus::arrived, "taken");
    walker.planned_goal = walker.agent.goal;
  }
  announce(roster_[own].entity, walker, mover.position);
}

void Crowd::heed_contacts() {
  const auto heed = [&](std::uint32_t own, std::uint32_t other) {
    const Mover& mover = movers_[own];
    const Mover& second = movers_[other];
    if (!second.is_settled) return;
    if (mover.is_finishing && (mover.stalled > 0 || mover.horizon < 3 * (mover.radius + second.radius)))
      heed_contact(own, other);
  };
  avoidance_.for_each_contact([&](const Avoidance::Contact& contact) {
    heed(contact.first, contact.second);
    heed(contact.second, contact.first);
  });
}

void Crowd::advance(float dt, std::uint32_t part) {
  // Agents take turns to look round.
  const std::uint32_t period = steps_within(tuning::glance_seconds, dt);
  const std::uint32_t turn = static_cast<std::uint32_t>(stage.tick()) + part;
  if (!cars.empty()) {
    move_cars(dt);
    find_decks(part > 0);
  }
  for_each_chunk(stage.parallel_for(), roster_.size(), agents_a_job, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      const Walker& later = *roster_[math::smaller(index + 5, end - 1)].walker;
      later.prefetch_up_to(&later.conduct.detour.count);
      prefetch_route(roster_[math::smaller(index + 2, end - 1)].walker->agent);
      if (part == 0) {
        load(roster_[index], movers_[index]);
      } else if (roster_[index].walker->has_moved) {
        conclude(*roster_[index].walker, movers_[index]);
      }
      const bool glances = ((turn + roster_[index].entity.index) & (period - 1)) == 0;
      movers_[index].glance_seconds = glances ? static_cast<float>(period) * dt : 0;
      if (movers_[index].is_present) choose_velocity(roster_[index], movers_[index], dt);
    }
  });
  in_passage_.clear();
  for (std::uint32_t index = 0; index < roster_.size(); ++index) {
    if (!movers_[index].needs_serial) continue;
    announce(roster_[index].entity, *roster_[index].walker, movers_[index].position);
    in_passage_.push_back(index);
  }
  are_bodies_sorted_ = false;
  if (!cars.empty()) run_lifts(dt);
  run_passages(dt);
  if (has_door_leaves()) approach_doors(dt);

  avoidance_.step(movers_, dt, stage.parallel_for(), [this](std::size_t index, Vec3 end) {
    const Mover& mover = movers_[index];
    return slide_along_doors(*roster_[index].walker, mover.radius, mover.position, end,
                             [&](Vec3 to) { return mover.footing.slide(mover.position, to, mover.radius); });
  });
  confine_fliers(dt);
  heed_contacts();
  const std::uint32_t parts = steps_within(tuning::round_seconds, dt);
  const auto phase = static_cast<std::uint32_t>(turn & (parts - 1));
  phase == 0 ? turns_.run_round(throng(), static_cast<float>(parts) * dt)
             : Traffic::look_out_early(throng(), phase, parts);
}

void Crowd::move() {
  has_planned_motion_ = stage.dt() >= 1e-9 && (walkers.size() > 0 || !cars.empty());
  take_answers();
  if (!has_planned_motion_) return;
  refresh_roster();
  equip();
  only_map_ = nav.maps().size() == 1 ? nav.maps().front().value.get() : nullptr;
  only_map_is_flat_ = only_map_ != nullptr && is_flat(*only_map_);

  movers_.resize(roster_.size());
  bystander_ids_.clear();
  bystanders.for_each(stage.entities(), [&](EntityId entity, const Bystander& bystander) {
    const Vehicle& body = body_of(entity);
    const Vec3 velocity = on_ground(body.velocity);
    bystander_ids_.push_back(entity);
    movers_.push_back({.position = body.position,
                       .radius = radius_of(body),
                       .velocity = velocity,
                       .height = bystander.height,
                       .wanted = velocity,
                       .is_present = body.active,
                       .is_pinned = true,
                       .is_settled = length(velocity) <= 0.25F * radius_of(body)});
  });

  std::uint32_t part = 0;
  const auto advance_by = [&](double seconds) {
    const double parts = math::smaller(std::ceil(seconds / longest_part), most_parts);
    for (const double end = part + parts; part < end; ++part)
      advance(static_cast<float>(seconds / parts), part);
  };
  const double in_short_parts = math::smaller(stage.dt(), most_parts * longest_part);
  advance_by(in_short_parts);
  if (stage.dt() - in_short_parts >= 1e-9) advance_by(stage.dt() - in_short_parts);

  const bool may_have_terrain = ground_height || Internals::tape(stage) != nullptr;
  for (std::size_t index = 0; may_have_terrain && index < roster_.size(); ++index) {
    const Walker& walker = *roster_[index].walker;
    Vec3& position = movers_[index].position;
    if (walker.has_moved && !walker.is_airborne && walker.ride->phase <= RidePhase::called &&
        map_of(walker, position) == nullptr)
      position.y = ground_under(roster_[index].entity, position, position.y);
  }
}

void Crowd::commit() {
  if (!std::exchange(has_planned_motion_, false)) return;
  EntityManager& entities = stage.entities();
  for_each_chunk(stage.parallel_for(), roster_.size(), 4 * agents_a_job,
                 [&](std::size_t begin, std::size_t end) {
                   for (std::size_t index = begin; index < end; ++index) {
                     // Only the address is used, because the agent may have been removed since.
                     prefetch_bytes(roster_[math::smaller(index + 6, end - 1)].walker, sizeof(Walker) / 4);
                     Walker* walker = find(roster_[index].entity);
                     if (walker == nullptr || !std::exchange(walker->has_moved, false)) continue;
                     Mover& mover = movers_[index];
                     conclude(*walker, mover);
                     Vehicle& body = entities[roster_[index].entity];
                     const bool is_crossing = walker->passage == Passage::crossing;
                     const bool is_animated = is_crossing && walker->agent.link_progress == 0;
                     if (!body.active) continue;
                     if (is_animated) {
                       body.velocity = {};
                       continue;
                     }
                     body.velocity = truncate(mover.velocity + Vec3{0, mover.climb, 0}, 1e6F);
                     body.heading = mover.heading;
                     if (!body.moved_by_game || is_crossing) body.position = mover.position;
                     walker->left_at = mover.position;
                   }
                 });
}

}  // namespace wits::detail
