// What the crowd tells of itself: queries, saves, explanations and drawing.
#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "crowd.hpp"

namespace wits {
namespace {

void explain_ride(detail::Crowd& crowd, const detail::Ride& ride, Value& reasons) {
  if (ride.phase == detail::RidePhase::none) return;
  Value lift = Value::object({{"id", ride.lift},
                              {"phase", detail::name_of(ride.phase)},
                              {"car", crowd.find_car(ride.lift)->position}});
  if (ride.phase != detail::RidePhase::standing) lift.set("from_stop", ride.from).set("to_stop", ride.to);
  if (ride.was_left_behind && ride.is_queued()) lift.set("left_behind", true);
  reasons.set("lift", lift);
}

void explain_detour(const detail::Walker& walker, Value& reasons) {
  const detail::Detour& detour = walker.conduct.detour;
  if (!detour.is_done())
    reasons.set("detour", detail::name_of(detour.kind)).set("detour_to", detour.ahead().back());
  if (detour.makes_way() && walker.progress.blocker)
    reasons.set("makes_way_for", to_value(walker.progress.blocker));
  if (walker.post && (walker.agent.has_goal() || !walker.conduct.is_plain()))
    reasons.set("returns_to", *walker.post);
  if (walker.post && walker.conduct.homing == detail::Homing::stranded) {
    reasons.set("cannot_return", true);
    if (walker.progress.blocker) reasons.set("blocked_by", to_value(walker.progress.blocker));
  }
}

void explain_delay(const detail::Crowd& crowd, const detail::Walker& walker, const Vehicle& body,
                   Value& reasons) {
  const NavAgent& agent = walker.agent;
  const detail::Progress& progress = walker.progress;
  const bool waits = walker.conduct.turn == detail::Turn::waiting;
  if (waits) reasons.set("waits_for_turn", true);
  if (!waits && progress.held > 0.25F && walker.is_under_way())
    reasons.set("stalled_for", progress.held).set("is_queueing", walker.has_company);
  if (progress.doubt > 1 && agent.status == TripStatus::under_way)
    reasons.set("gives_up_in", math::larger(progress.seconds_left(), 0.0F));
  if (progress.blocker && !walker.conduct.detour.makes_way() &&
      (walker.is_under_way() || agent.reason == "stuck"))
    reasons.set("blocked_by", to_value(progress.blocker));
  if (agent.reason == "stuck" || (walker.is_under_way() && progress.doubt > 1)) {
    if (const Name door = crowd.holdups.closed_door(walker, body); !door.empty())
      reasons.set("closed_door", door);
  }
  if (agent.reason == "stuck" && agent.options.retry && !walker.is_retrying)
    reasons.set("retries_in", walker.plan_wait);
}

}  // namespace

// A style's figures are written to its agents' bodies, so those of one that a patch has changed are written
// again.
void detail::Crowd::list_style_notes(Archive& archive) {
  if (!archive.is_loading() && !Internals::backend(archive)->takes_notes) return;
  Vector<Named<Name>> hashes;
  for (const Named<Shared<DefinedStyle>>& style : styles.entries())
    hashes.push_back({style.name, to_hex(style.value->hash)});
  archive.field("notes", hashes, limits::any.optional());
  if (!archive.is_loading() || !archive.ok()) return;
  for (const Named<Name>& saved : hashes) {
    const Shared<DefinedStyle>* style = styles.find(saved.name);
    if (style != nullptr && saved.value != to_hex((*style)->hash)) refit_agents(**style);
  }
}

void detail::Crowd::fields(Archive& archive) {
  archive.field("options", options);
  archive.definition("styles", styles_hash);
  if (archive.is_loading()) note_membership_changed();
  walkers.fields(archive, "agents", stage.entities(), [&](EntityId /*entity*/, Walker& walker) {
    walker.fields(archive);
    if (!archive.is_loading()) return;
    const Name& name = walker.agent.options.style;
    if (walker.style != nullptr && walker.style->name == name) return;
    const Shared<DefinedStyle>* style = styles.find(name);
    walker.style = style != nullptr ? style->get() : nullptr;
    if (style == nullptr) archive.refuse(ErrorCode::unknown_name, "options", styles.unknown(name));
  });
  if (archive.is_validating()) list_style_notes(archive);
  bystanders.fields(archive, "bodies", stage.entities(), [&](EntityId entity, Bystander& bystander) {
    bystander.fields(archive);
    archive.require(walkers.find(entity) == nullptr, "entity", "is an agent too");
  });
  archive.field("doors", doors);
  archive.require(std::ranges::adjacent_find(doors, std::ranges::greater_equal{}, &Door::link) == doors.end(),
                  "doors", "must be listed once each, in name order");
  lift_fields(archive);
  holdups.fields(archive);
  archive.object("events", [&] {
    constexpr Limits countable = Limits::between(0, 0x1p53);
    archive.field("arrived", counts.arrived, countable);
    archive.field("unreachable", counts.unreachable, countable);
    archive.field("replanned", counts.replanned, countable);
    archive.field("link_started", counts.link_started, countable);
    archive.field("link_finished", counts.link_finished, countable);
    archive.field("style_changed", counts.style_changed, countable);
  });
}

const NavAgent* CrowdSystem::find(EntityId agent) const {
  const detail::Walker* walker = crowd_->find(agent);
  return walker != nullptr ? &walker->agent : nullptr;
}

void CrowdSystem::for_each(FunctionRef<void(EntityId, const NavAgent&)> visit) const {
  crowd_->walkers.for_each(crowd_->stage.entities(), [&](EntityId entity, const detail::Walker& walker) {
    visit(entity, walker.agent);
  });
}

TripStatus CrowdSystem::status(EntityId agent) const {
  const NavAgent* found = find(agent);
  return found != nullptr ? found->status : TripStatus::none;
}

std::span<const RoutePoint> CrowdSystem::route(EntityId agent) const {
  const NavAgent* found = find(agent);
  return found != nullptr ? std::span(found->route).subspan(found->route_index)
                          : std::span<const RoutePoint>{};
}

std::optional<float> CrowdSystem::distance_left(EntityId agent) const {
  const detail::Walker* walker = crowd_->find(agent);
  if (walker == nullptr || !walker->agent.has_goal() || is_planning(agent)) return std::nullopt;
  const Vec3 here = crowd_->body_of(agent).position;
  const std::span<const RoutePoint> ahead = route(agent);
  if (ahead.empty())
    return walker->agent.status == TripStatus::unreachable ? 0 : ground_distance(here, walker->agent.goal);
  return ground_distance(here, ahead.front().position) + walker->tail + walker->beyond;
}

bool CrowdSystem::is_planning(EntityId agent) const {
  const detail::Walker* walker = crowd_->find(agent);
  if (walker == nullptr || walker->agent.options.remote || walker->agent.order == MoveOrder::follow_route)
    return false;
  return walker->asked_for != detail::Replan::none ||
         (walker->plan_now != detail::Replan::none &&
          crowd_->map_of(*walker, crowd_->body_of(agent).position) != nullptr);
}

float CrowdSystem::door_openness(std::string_view link) const { return crowd_->door_openness(link); }

CrowdStats CrowdSystem::stats() const {
  CrowdStats stats = crowd_->counts;
  stats.bodies = crowd_->bystanders.size();
  for_each([&](EntityId entity, const NavAgent& agent) {
    ++stats.agents;
    stats.remote += agent.options.remote ? 1 : 0;
    stats.under_way += agent.status == TripStatus::under_way ? 1 : 0;
    stats.planning += is_planning(entity) ? 1 : 0;
    stats.on_links += agent.link.empty() ? 0 : 1;
  });
  return stats;
}

Name CrowdSystem::activity(EntityId entity) const {
  const NavAgent* agent = find(entity);
  if (agent == nullptr || agent->options.quiet) return {};
  if (agent->options.paused) return state_names::paused;
  if (!agent->link.empty()) return state_names::link;
  if (agent->status == TripStatus::under_way)
    return agent->route.empty() && is_planning(entity) ? state_names::planning : state_names::moving;
  if (agent->has_goal()) return detail::name_of(agent->status);
  return agent->order == MoveOrder::stop ? state_names::idle : state_names::moving;
}

Value CrowdSystem::explain(EntityId entity) const {
  const detail::Walker* walker = crowd_->find(entity);
  if (walker == nullptr) return {};
  const NavAgent& agent = walker->agent;
  Value reasons = Value::object({{"style", agent.options.style}, {"order", detail::name_of(agent.order)}});
  if (agent.options.paused) reasons.set("paused", true);
  if (agent.options.remote) reasons.set("remote", true);
  if (agent.order == MoveOrder::drive) reasons.set("velocity", agent.goal);
  if (walker->swerve != Vec3{}) reasons.set("swerve", walker->swerve);
  if (walker->passage != detail::Passage::none) reasons.set("passage", detail::name_of(walker->passage));
  if (!agent.link.empty()) reasons.set("link", agent.link).set("link_progress", agent.link_progress);
  if (walker->passage == detail::Passage::queueing)
    reasons.set("link", agent.route[agent.route_index + 1].link);
  explain_ride(*crowd_, *walker->ride, reasons);
  explain_detour(*walker, reasons);
  if (!agent.has_goal()) return reasons;

  reasons.set("status", detail::name_of(agent.status)).set("goal", agent.goal);
  if (agent.followed) reasons.set("follows", to_value(agent.followed));
  if (!agent.reason.empty()) reasons.set("reason", agent.reason);
  if (walker->last_plan != detail::Replan::none)
    reasons.set("planned_because", detail::name_of(walker->last_plan));
  if (!agent.route.empty()) {
    reasons.set("steers_for", agent.route[agent.route_index].position)
        .set("route_ends", detail::name_of(walker->route_end));
  }
  explain_delay(*crowd_, *walker, crowd_->body_of(entity), reasons);
  return reasons;
}

void CrowdSystem::draw(DebugDraw& draw) const {
  crowd_->draw_lifts(draw);
  crowd_->walkers.for_each(crowd_->stage.entities(), [&](EntityId entity, const detail::Walker& walker) {
    if (!walker.agent.options.drawn) return;
    const Vehicle& body = crowd_->body_of(entity);
    const DrawStyle steer{.layer = "steer", .color = 0xFF8AD8, .entity = entity};
    Vec3 last = body.position;
    for (const Vec3 point : walker.conduct.detour.ahead())
      draw.line(std::exchange(last, point), point, steer);
    if (!walker.is_under_way()) return;
    const DrawStyle path{.layer = "paths", .color = walker.style->color, .opacity = 0.8F, .entity = entity};
    Vec3 from = body.position;
    for (const RoutePoint& point : route(entity))
      draw.line(std::exchange(from, point.position), point.position, path);
    if (walker.agent.route.empty()) draw.line(from, walker.agent.goal, path);

    draw.circle(walker.agent.route.empty() ? walker.agent.goal : route(entity).front().position, 0.12F,
                steer);
    if (walker.swerve != Vec3{}) draw.line(body.position, body.position + walker.swerve * 0.5F, steer);
  });
}

}  // namespace wits
