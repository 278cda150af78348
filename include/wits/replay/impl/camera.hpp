#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/event_names.hpp>
#include <wits/perception/relations.hpp>
#include <wits/replay/detail/camera.hpp>

// Bodies, states and reasons.
namespace wits::detail {

WITS_IMPL Name Identity::label() const {
  if (!name.empty()) return name;
  return user_id != 0 ? Name(concat(user_id)) : TargetId(entity).text();
}

WITS_IMPL Effort Effort::with(const Effort& other) const {
  return {math::larger(reasons, other.reasons), math::larger(spare_reasons, other.spare_reasons),
          math::larger(drawn_numbers, other.drawn_numbers), math::smaller(drawing_gap, other.drawing_gap)};
}

/// These come so often that they say little of why an agent acts.
inline bool is_routine(const Event& event) {
  constexpr std::array<std::string_view, 6> routine{event_names::heard, event_names::animation,
                                                    event_names::voice, event_names::replanned,
                                                    event_names::shot,  event_names::order_given};
  return std::ranges::find(routine, event.name.view()) != routine.end();
}

WITS_IMPL void Camera::note(std::uint32_t slot, News news) {
  if (news_[slot] == News::none) slots_in_news_.push_back(slot);
  news_[slot] = math::larger(news_[slot], news);
}

WITS_IMPL void Camera::look_at_bodies(const World& world) {
  const EntityManager& entities = world.entities();
  const auto* const relations = world.find<Relations>();
  const std::size_t slots = math::larger<std::size_t>(shot_.bodies.size(), entities.slot_count());
  shot_.bodies.resize(slots);
  news_.resize(slots);
  explained_in_.resize(slots);
  for (std::uint32_t slot = 0; slot < slots; ++slot) {
    SeenBody& seen = shot_.bodies[slot];
    const EntityId entity = slot < entities.slot_count() ? entities.id_at(slot) : EntityId{};
    const Vehicle* body = entities.find(entity);
    Name state = body != nullptr ? world.activity(entity) : Name{};
    const bool is_known = seen.who.entity == entity;
    if (body == nullptr || (!is_known && !body->active && body->name.empty() && state.empty())) {
      if (seen.who.entity) seen = {};
      continue;
    }
    Identity& who = seen.who;
    who.has_mind = (is_known && who.has_mind) || !state.empty();
    who.entity = entity;
    who.name = body->name;
    who.user_id = body->user_id;
    who.radius = body->bounding_radius;
    if (relations != nullptr) {
      const Name& faction = relations->faction(entity);
      who.group = faction.empty() ? relations->species(entity) : faction;
    }
    if (state.empty()) state = length_squared(body->velocity) > 1e-6F ? "moving" : "idle";
    if (who.has_mind && (!is_known || state != seen.state)) note(slot, News::state);
    seen.state = std::move(state);
    seen.position = body->position;
    seen.heading = body->heading;
  }
}

WITS_IMPL void Camera::explain(const World& world, std::uint32_t slot) {
  const EntityId entity = shot_.bodies[slot].who.entity;
  if (entity && std::exchange(explained_in_[slot], shots_) != shots_)
    shot_.reasons.push_back({entity, world.explain(entity)});
}

// Half of the effort is kept for news, and what news does not need goes to the others.
WITS_IMPL void Camera::explain_news(const World& world, const Effort& effort) {
  const double earned = news_credit_ + effort.reasons / 2;
  news_credit_ = math::smaller(earned, effort.spare_reasons);
  turn_credit_ += effort.reasons / 2 + math::smaller(earned - news_credit_, effort.reasons / 2);
  for (const News wanted : {News::state, News::event}) {
    // An event leaves enough for the changes of state to come.
    const double kept = wanted == News::event ? 0.9 * effort.spare_reasons : 0;
    // The newest first: reasons that are taken long after a change no longer tell of it.
    for (std::size_t place = slots_in_news_.size(); place-- > 0 && news_credit_ >= kept + 1;) {
      const std::uint32_t slot = slots_in_news_[place];
      if (news_[slot] != wanted) continue;
      news_[slot] = News::none;
      news_credit_ -= 1;
      explain(world, slot);
    }
  }
  std::erase_if(slots_in_news_, [&](std::uint32_t slot) {
    if (news_[slot] == News::event) news_[slot] = News::none;
    return news_[slot] == News::none;
  });
}

WITS_IMPL void Camera::explain_in_turn(const World& world) {
  constexpr std::uint64_t rounds_for_each_plain_body = 16;
  const std::size_t slots = shot_.bodies.size();
  const bool has_enough_for_all = turn_credit_ >= static_cast<double>(slots);
  for (std::size_t tried = 0; tried < slots && turn_credit_ >= 1; ++tried, ++turn_) {
    const auto slot = static_cast<std::uint32_t>(turn_ % slots);
    const Identity& who = shot_.bodies[slot].who;
    const bool is_due =
        who.has_mind || has_enough_for_all || (turn_ / slots + slot) % rounds_for_each_plain_body == 0;
    if (!who.entity || !is_due || explained_in_[slot] == shots_) continue;
    turn_credit_ -= 1;
    explain(world, slot);
  }
  turn_credit_ = math::smaller(turn_credit_, static_cast<double>(slots));
}

WITS_IMPL const Shot& Camera::shoot(const World& world, const Effort& effort,
                                    std::span<const EntityId> watched) {
  ++shots_;
  shot_.tick = world.tick();
  shot_.now = world.now();
  look_at_bodies(world);
  shot_.events.assign(world.events().begin(), world.events().end());
  for (const Event& event : shot_.events) {
    if (shot_.find(event.agent) != nullptr && !is_routine(event)) note(event.agent.index, News::event);
  }

  shot_.reasons.clear();
  for (const EntityId agent : watched) {
    if (shot_.find(agent) != nullptr) explain(world, agent.index);
  }
  explain_news(world, effort);
  explain_in_turn(world);
  look_at_drawing(world, effort);
  look_at_level(world);
  return shot_;
}

WITS_IMPL Vector<Reasons> Camera::explain_all(const World& world, std::size_t most) const {
  Vector<Reasons> all;
  for (const bool has_mind : {true, false}) {
    for (const SeenBody& body : shot_.bodies) {
      const Identity& who = body.who;
      if (who.entity && who.has_mind == has_mind && all.size() < most &&
          explained_in_[who.entity.index] != shots_)
        all.push_back({who.entity, world.explain(who.entity)});
    }
  }
  return all;
}

}  // namespace wits::detail
