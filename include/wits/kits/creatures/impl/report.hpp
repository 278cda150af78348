#pragma once

// What creatures know and why they act, for games, tools and the viewer.
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/kits/creatures/detail/creatures.hpp>

namespace wits {
namespace detail {

inline Value knowledge_of(const detail::creature::Outlook& outlook) {
  Value known = Value::array();
  outlook.world.perception.for_each_awareness(outlook.self, [&](const Awareness& other) {
    known.push_back(Value::object({{"entity", to_value(other.target)},
                                   {"species", outlook.world.kind_of(other.target)},
                                   {"attitude", to_value(outlook.attitude_to(other.target))},
                                   {"awareness", other.level},
                                   {"spotted", other.spotted},
                                   {"sense", to_value(other.sense)},
                                   {"position", other.position}}));
  });
  return known;
}

/// Those that its species reads, and any others that the game has set.
inline Value inputs_of(const detail::creature::Outlook& outlook, const detail::creature::Mind& mind) {
  Value inputs = Value::object();
  for (const detail::creature::Input& input : mind.breed->features)
    inputs.append(input.name, outlook.read(input));
  for (const Named<double>& input : mind.inputs) inputs.set(input.name, input.value);
  return inputs;
}

/// The selector's own account, with the cause for each action that had nothing to act on.
inline Value scores_of(const detail::creature::Outlook& outlook, const detail::creature::Mind& mind,
                       std::span<const double> lessons) {
  const Value scored = mind.selector->explain();
  Value actions = Value::object();
  for (std::size_t index = 0; index < mind.breed->plans.size(); ++index) {
    const detail::creature::Plan& plan = mind.breed->plans[index];
    Value action = scored["actions"][plan.name.view()];
    if (!outlook.makes_sense(plan)) {
      if (plan.obeys) continue;
      const bool has_given_up = mind.has_given_up(plan.name, {}, outlook.now());
      action.set("blocked", has_given_up ? "given up for now" : "nothing to act on");
    }
    if (index < lessons.size() && lessons[index] >= 0.01) action.set("taught", lessons[index]);
    actions.append(plan.name, std::move(action));
  }
  return actions;
}

}  // namespace detail

WITS_IMPL Result<double> CreatureSystem::input(EntityId creature, std::string_view input) const {
  const Result<detail::creature::Mind*> mind = creatures_->expect_thinker(creature);
  WITS_TRY(mind);
  const detail::creature::Input wanted = detail::creature::Input::named(input);
  const auto has = [&](const auto& items) { return detail::index_by_name(items, input) != detail::no_index; };
  const Species& species = (*mind)->species();
  const bool is_known = wanted.source != detail::creature::Source::declared || has((*mind)->inputs) ||
                        has(species.needs) || has(species.inputs) || has(creatures_->declared_inputs) ||
                        has((*mind)->breed->features);
  if (is_known) return detail::creature::Glance(*creatures_, creature, **mind).outlook.read(wanted);
  return Error(ErrorCode::unknown_name, "input",
               detail::creature::unknown_in(creatures_->vocabulary().inputs_of(species), input, "input"));
}

WITS_IMPL Attitude CreatureSystem::attitude(EntityId creature, EntityId other) const {
  const detail::creature::Mind* mind = creatures_->find_mind(creature);
  if (mind == nullptr) return creatures_->relations.attitude(creature, other);
  return detail::creature::Outlook(*creatures_, creature, *mind, mind->appraisal).attitude_to(other);
}

WITS_IMPL double CreatureSystem::awareness(EntityId creature, EntityId other) const {
  return creatures_->perception.awareness(creature, other).value_or(Awareness{}).level;
}

WITS_IMPL bool CreatureSystem::knows(EntityId creature, EntityId other) const {
  return creatures_->perception.awareness(creature, other).value_or(Awareness{}).spotted;
}

WITS_IMPL Result<Vector<Named<double>>> CreatureSystem::action_scores(EntityId creature) const {
  const Result<detail::creature::Mind*> mind = creatures_->expect_thinker(creature);
  WITS_TRY(mind);
  Vector<Named<double>> scores;
  for (const detail::creature::Plan& plan : (*mind)->breed->plans)
    scores.push_back({plan.name, (*mind)->selector->score(plan.name).value_or(0)});
  return scores;
}

WITS_IMPL Result<std::string> CreatureSystem::describe(EntityId entity) const {
  const Result<detail::creature::Mind*> found = creatures_->expect_creature(entity);
  WITS_TRY(found);
  const detail::creature::Mind& mind = **found;
  const Vehicle& body = creatures_->entities()[entity];
  std::string line = detail::concat(mind.shown.species, ' ');
  line +=
      body.name.empty() ? detail::concat(mind.user_id != 0 ? mind.user_id : entity.index) : body.name.str();
  if (!mind.selector) return line + " actor";
  line += detail::concat(
      ' ', activity(entity), ' ', detail::to_fixed(mind.selector->score(mind.shown.action).value_or(0), 2),
      " fear ", detail::to_fixed(detail::creature::Glance(*creatures_, entity, mind).outlook.fear(), 2));
  for (const Need& need : mind.species().needs)
    line += detail::concat(' ', need.name, ' ', detail::to_fixed(mind.needs.level(need.name), 2));
  return detail::concat(line, ' ', to_value(mind.shown.animation).as_string());
}

WITS_IMPL Name CreatureSystem::activity(EntityId entity) const {
  const detail::creature::Mind* mind = creatures_->find_mind(entity);
  if (mind == nullptr || !mind->selector) return {};
  if (!creatures_->entities()[entity].active && !mind->is_dead) return "paused";
  return mind->shown.action.empty() ? "idle" : mind->shown.action;
}

WITS_IMPL Value CreatureSystem::explain(EntityId entity) const {
  const detail::creature::Mind* mind = creatures_->find_mind(entity);
  if (mind == nullptr) return {};
  const Creature& shown = mind->shown;
  Value why = Value::object({{"species", shown.species}, {"animation", to_value(shown.animation)}});
  if (!mind->selector) return why.append("is_actor", true);
  if (mind->is_dead) return why;
  const detail::creature::Glance glance(*creatures_, entity, *mind);
  Value needs = Value::object();
  for (const Named<double>& need : mind->needs.levels()) needs.append(need.name, need.value);
  Value moods = Value::object();
  for (std::size_t index = 0; index < detail::creature::mood_count; ++index)
    moods.append(detail::creature::source_names[index],
                 mind->mood(static_cast<detail::creature::Source>(index)));
  why.append("action", shown.action.empty() ? Value{} : Value(shown.action));
  why.append("focus", to_value(shown.focus));
  why.append("actions",
             detail::scores_of(glance.outlook, *mind, creatures_->lessons_for(glance.outlook, *mind->breed)));
  why.append("inputs", detail::inputs_of(glance.outlook, *mind));
  why.append("needs", std::move(needs));
  why.append("moods", std::move(moods));
  why.append("knows", detail::knowledge_of(glance.outlook));
  return why.append("home", shown.home);
}

WITS_IMPL void CreatureSystem::draw(DebugDraw& draw) const {
  creatures_->minds.for_each(
      creatures_->entities(), [&](EntityId entity, const detail::creature::Mind& mind) {
        const Vehicle& body = creatures_->entities()[entity];
        if (!mind.selector || !body.active) return;
        draw.circle(mind.shown.home, mind.species().home_radius, {"homes", 0x9CCC65, 0.15F, entity});
        if (!mind.shown.focus || !mind.shown.look_at) return;
        const Attitude felt = attitude(entity, mind.shown.focus);
        const bool is_calm = felt <= Attitude::friendly;
        const std::uint32_t color = felt == Attitude::fear ? 0xFFCA28 : 0xEF5350;
        draw.line(body.position, *mind.shown.look_at, {"focus", is_calm ? 0x4DD0E1 : color, 0.6F, entity});
      });
}

}  // namespace wits
