#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/kits/creatures.hpp>

#include "bindings.hpp"

namespace wits::detail::lua {
namespace {

constexpr std::array<std::string_view, 4> moods{"boldness", "curiosity", "aggression", "sociability"};
constexpr auto attitudes = enum_names(Attitude{});
constexpr Shape species_shape{"Species", defaults_of<Species>};

template <bool is_actor>
Answer add_creature(Context& context, const Arguments& given) {
  const Name& species = given[1].text();
  CreatureSystem& creatures = *context.creatures;
  if (const EntityId entity = given[0].entity) {
    Vehicle& body = context.stage->entities()[entity];
    const Vec3 before = std::exchange(body.position, given[2].is_given() ? given[2].point : body.position);
    const Result<void> added =
        is_actor ? creatures.add_actor(entity, species) : creatures.add(entity, species);
    if (!added) body.position = before;
    return done(added);
  }
  const Result<Vehicle> body =
      new_body(context, given[0], given[2].is_given() ? std::optional(given[2].point) : std::nullopt);
  WITS_TRY(body);
  const Result<EntityId> spawned = creatures.spawn(
      species,
      {.position = body->position, .user_id = body->user_id, .name = body->name, .is_actor = is_actor});
  WITS_TRY(spawned);
  context.id_of(*spawned);
  return Value{};
}

Answer give_order(Context& context, const Arguments& given, const Order& order) {
  return done(context.creatures->order(given[0].entity, order));
}

Answer set_transform(Context& context, const Arguments& given) {
  const Vehicle& body = context.entities()[given[0].entity];
  const double yaw = given[3].is_given() ? math::radians(given[3].number()) : yaw_of(body.heading);
  return done(context.creatures->set_transform(given[0].entity, given[1].point, given[2].point, yaw));
}

Answer set_team(Context& context, const Arguments& given) {
  const Result<std::uint32_t> team = from_value<std::uint32_t>(given[1].value);
  if (!team) return team.error().within("team");
  return done(context.creatures->relations().set_team(given[0].entity, *team));
}

Answer feel(Context& context, const Arguments& given) {
  const auto attitude =
      given[2].is_given() ? std::optional(static_cast<Attitude>(given[2].choice)) : std::nullopt;
  return done(context.creatures->relations().set_attitude(given[0].entity, given[1].entity, attitude));
}

Answer make_noise(Context& context, const Arguments& given) {
  const float range = given[1].metres_or(25);
  WITS_TRY(validate("loudness", range, limits::distance));
  if (range == 0) return Value{};
  return done(context.creatures->perception().make_noise(
      {.position = given[0].point, .source = given[2].entity, .range = range}));
}

Answer action_scores(Context& context, const Arguments& given) {
  const Result<Vector<Named<double>>> scores = context.creatures->action_scores(given[0].entity);
  WITS_TRY(scores);
  return to_value(*scores);
}

Answer define_species(Context& context, const Arguments& given) {
  WITS_TRY(context.creatures->load_species_value(given[0].value));
  return Value{};
}

Answer add_place(Context& context, const Arguments& given) {
  const auto id = static_cast<std::uint64_t>(given[3].value.to_int64().value_or(0));
  WITS_TRY(context.creatures->add_place(given[0].text(), given[1].point, given[2].metres_or(1.5F), id));
  return Value{};
}

Answer save_policy(Context& context, const Arguments& given) {
  const LearnedPolicy* policy = context.creatures->policy(given[0].text());
  return policy != nullptr ? Value(policy->save()) : Value{};
}

Answer load_policy(Context& context, const Arguments& given) {
  Result<LearnedPolicy> policy = LearnedPolicy::read(given[1].text());
  if (!policy) return policy.error().within("text");
  return done(context.creatures->set_policy(given[0].text(), *std::move(policy)));
}

constexpr Parameter a_thing{"thing"};
constexpr Parameter another{"other"};
constexpr Parameter a_species{"species", Type::text};
constexpr std::array<Parameter, max_parameters> adding{
    {{"thing", Type::new_thing}, a_species, {"at?", Type::point}}};

// clang-format off
constexpr std::array creature_table{
  Binding{Owner::ai, "add", "Minds", Access::changes, "Gives a thing a fresh mind.", adding, "", add_creature<false>},
  Binding{Owner::ai, "addActor", "Minds", Access::changes,
    "Lets creatures perceive a thing that the game moves, such as the player.", adding, "", add_creature<true>},
  Binding{Owner::ai, "remove", "Minds", Access::changes,
    "Takes a thing's mind away, and says whether it had one.", {{{"thing", Type::new_thing}}}, "boolean",
    [](Context& c, const Arguments& a) -> Answer { return Value(c.creatures->remove(a[0].entity).has_value()); }},
  Binding{Owner::ai, "setEnabled", "Minds", Access::changes, "Pauses or wakes it.",
    {{a_thing, {"enabled", Type::boolean}}}, "",
    [](Context& c, const Arguments& a) { return done(c.creatures->set_enabled(a[0].entity, a[1].is_true())); }},
  Binding{Owner::ai, "setTransform", "Minds", Access::changes, "Says where the game has put it. The yaw is in degrees.",
    {{a_thing, {"at", Type::point}, {"velocity?", Type::point}, {"yaw?", Type::number}}}, "", set_transform},
  Binding{Owner::ai, "setHome", "Minds", Access::changes, "Moves the place that it strolls around.",
    {{a_thing, {"at", Type::point}}}, "",
    [](Context& c, const Arguments& a) { return done(c.creatures->set_home(a[0].entity, a[1].point)); }},
  Binding{Owner::ai, "setMood", "Minds", Access::changes, "Sets a mood from 0 to 1; nil goes back to its temperament.",
    {{a_thing, {"mood", Type::text, moods}, {"level?", Type::number}}}, "",
    [](Context& c, const Arguments& a) { return done(c.creatures->set_mood(a[0].entity, a[1].text(), a[2].maybe_number())); }},
  Binding{Owner::ai, "setNeed", "Minds", Access::changes, "Sets a need, such as hunger, from 0 to 1.",
    {{a_thing, {"need", Type::text}, {"level", Type::number}}}, "",
    [](Context& c, const Arguments& a) { return done(c.creatures->set_need(a[0].entity, a[1].text(), a[2].number())); }},
  Binding{Owner::ai, "setInput", "Minds", Access::changes, "Sets a number that its actions may read; nil takes it away.",
    {{a_thing, {"input", Type::text}, {"value?", Type::number}}}, "",
    [](Context& c, const Arguments& a) { return done(c.creatures->set_input(a[0].entity, a[1].text(), a[2].maybe_number())); }},
  Binding{Owner::ai, "declareInput", "Minds", Access::changes, "Lets species read an input, which is 0 until set.",
    {{{"input", Type::text}, {"start?", Type::number}}}, "",
    [](Context& c, const Arguments& a) { return done(c.creatures->declare_input(a[0].text(), a[1].maybe_number().value_or(0))); }},
  Binding{Owner::ai, "declareName", "Minds", Access::changes, "Says that a name is meant, though it looks like a slip for another.",
    {{{"name", Type::text}}}, "",
    [](Context& c, const Arguments& a) { return done(declare_name(*c.stage, a[0].text())); }},
  Binding{Owner::ai, "setTeam", "Minds", Access::changes, "One team is friendly and two are hostile. 0 is no team.",
    {{a_thing, {"team", Type::integer}}}, "", set_team},
  Binding{Owner::ai, "feel", "Minds", Access::changes, "Sets how it feels about another; nil goes back to the usual.",
    {{a_thing, another, {"attitude?", Type::text, attitudes}}}, "", feel},
  Binding{Owner::ai, "defineSpecies", "Minds", Access::changes, "Adds species, or changes the keys given of known ones.",
    {{{"species", Type::table, {}, &species_shape}}}, "", define_species},
  Binding{Owner::ai, "addPlace", "Minds", Access::changes, "Adds food, water or a bed, 1.5 m in radius by default.",
    {{{"kind", Type::text}, {"at", Type::point}, {"radius?", Type::number}, {"id?", Type::integer}}}, "", add_place},
  Binding{Owner::ai, "removePlace", "Minds", Access::changes, "Removes a place, and says whether there was one.",
    {{{"id", Type::integer}}}, "boolean",
    [](Context& c, const Arguments& a) -> Answer { return Value(c.creatures->remove_place(static_cast<std::uint64_t>(*a[0].value.to_int64()))); }},
  Binding{Owner::ai, "doing", "Minds", Access::reads, "Its action, such as \"graze\"; empty if it has none.", {{a_thing}}, "string",
    [](Context& c, const Arguments& a) -> Answer {
      const Creature* creature = c.creatures->find(a[0].entity);
      return Value(creature != nullptr ? creature->action : Name{});
    }},
  Binding{Owner::ai, "animation", "Minds", Access::reads, "What to play, such as \"walk\"; nil if it has no mind.", {{a_thing}}, "string?",
    [](Context& c, const Arguments& a) -> Answer {
      const Creature* creature = c.creatures->find(a[0].entity);
      return creature != nullptr ? to_value(creature->animation) : Value{};
    }},
  Binding{Owner::ai, "position", "Minds", Access::reads, "Where it is.", {{a_thing}}, "wits.Vec",
    [](Context& c, const Arguments& a) -> Answer { return point_value(c.entities()[a[0].entity].position); }},
  Binding{Owner::ai, "need", "Minds", Access::reads, "A need, from 0 to 1.", {{a_thing, {"need", Type::text}}}, "number",
    [](Context& c, const Arguments& a) { return answer(c.creatures->need(a[0].entity, a[1].text())); }},
  Binding{Owner::ai, "input", "Minds", Access::reads, "What its actions would read, such as \"fear\".",
    {{a_thing, {"input", Type::text}}}, "number",
    [](Context& c, const Arguments& a) { return answer(c.creatures->input(a[0].entity, a[1].text())); }},
  Binding{Owner::ai, "attitude", "Minds", Access::reads, "How it feels about another.", {{a_thing, another}}, "string",
    [](Context& c, const Arguments& a) -> Answer { return to_value(c.creatures->attitude(a[0].entity, a[1].entity)); }},
  Binding{Owner::ai, "scores", "Minds", Access::reads, "Each action's score when it last thought.", {{a_thing}},
    "table<string, number>", action_scores},
  Binding{Owner::ai, "describe", "Minds", Access::reads, "Its mind in one line.", {{a_thing}}, "string",
    [](Context& c, const Arguments& a) { return answer(c.creatures->describe(a[0].entity)); }},

  Binding{Owner::ai, "goTo", "Orders", Access::changes, "Sends it to a place, where it then holds.",
    {{a_thing, {"at", Type::point}, {"run?", Type::boolean}}}, "",
    [](Context& c, const Arguments& a) { return give_order(c, a, {.kind = OrderKind::move_to, .position = a[1].point, .run = a[2].is_true()}); }},
  Binding{Owner::ai, "follow", "Orders", Access::changes, "Keeps it beside a leader, 2.5 m away by default.",
    {{a_thing, {"leader"}, {"distance?", Type::number}}}, "",
    [](Context& c, const Arguments& a) {
      return give_order(c, a, {.kind = OrderKind::follow, .target = a[1].entity, .distance = a[2].metres_or(Order{}.distance)});
    }},
  Binding{Owner::ai, "attack", "Orders", Access::changes, "Sets it on a target.", {{a_thing, {"target"}}}, "",
    [](Context& c, const Arguments& a) {
      return give_order(c, a, {.kind = OrderKind::attack, .target = a[1].entity, .position = c.entities()[a[1].entity].position, .run = true});
    }},
  Binding{Owner::ai, "hold", "Orders", Access::changes, "Has it guard a place, or where it stands.",
    {{a_thing, {"at?", Type::point}}}, "",
    [](Context& c, const Arguments& a) {
      return give_order(c, a, {.kind = OrderKind::hold, .position = a[1].is_given() ? a[1].point : c.entities()[a[0].entity].position});
    }},
  Binding{Owner::ai, "flee", "Orders", Access::changes, "Has it run from a thing or a place.",
    {{a_thing, {"from", Type::thing_or_point}}}, "",
    [](Context& c, const Arguments& a) {
      const Vec3 from = a[1].entity ? c.entities()[a[1].entity].position : a[1].point;
      return give_order(c, a, {.kind = OrderKind::flee, .target = a[1].entity, .position = from, .run = true});
    }},
  Binding{Owner::ai, "fetch", "Orders", Access::changes, "Sends it to a thing, which Arrived then names.",
    {{a_thing, {"target"}, {"run?", Type::boolean}}}, "",
    [](Context& c, const Arguments& a) { return give_order(c, a, {.kind = OrderKind::interact, .target = a[1].entity, .run = a[2].is_true()}); }},
  Binding{Owner::ai, "free", "Orders", Access::changes, "Ends its order, so that it does as it likes.", {{a_thing}}, "",
    [](Context& c, const Arguments& a) { return done(c.creatures->clear_order(a[0].entity)); }},

  Binding{Owner::ai, "noise", "Senses", Access::changes, "Makes a noise that carries so many metres, 25 by default.",
    {{{"at", Type::point}, {"loudness?", Type::number}, {"by?"}}}, "", make_noise},
  Binding{Owner::ai, "setWind", "Senses", Access::changes, "Sets the wind that carries scent, in metres a second.",
    {{{"wind", Type::point}}}, "",
    [](Context& c, const Arguments& a) { return done(c.creatures->perception().set_wind(a[0].point)); }},
  Binding{Owner::ai, "knows", "Senses", Access::reads, "Whether it has spotted the other, and not lost it since.",
    {{a_thing, {"other", Type::new_thing}}}, "boolean",
    [](Context& c, const Arguments& a) -> Answer { return Value(c.creatures->knows(a[0].entity, a[1].entity)); }},
  Binding{Owner::ai, "awareness", "Senses", Access::reads, "How aware it is of the other, from 0 to 1.",
    {{a_thing, {"other", Type::new_thing}}}, "number",
    [](Context& c, const Arguments& a) -> Answer { return Value(c.creatures->awareness(a[0].entity, a[1].entity)); }},

  Binding{Owner::ai, "teach", "Learning", Access::changes, "Shows its species what to do when things are as they are now.",
    {{a_thing, {"action", Type::text}}}, "",
    [](Context& c, const Arguments& a) { return done(c.creatures->teach(a[0].entity, a[1].text())); }},
  Binding{Owner::ai, "learn", "Learning", Access::changes, "Trains a species, and gives the share of lessons that it gets right.",
    {{a_species}}, "number", [](Context& c, const Arguments& a) { return answer(c.creatures->learn(a[0].text())); }},
  Binding{Owner::ai, "unlearn", "Learning", Access::changes, "Takes a species back to instinct, and keeps the lessons.",
    {{a_species}}, "", [](Context& c, const Arguments& a) { return done(c.creatures->unlearn(a[0].text())); }},
  Binding{Owner::ai, "savePolicy", "Learning", Access::reads, "A species' lessons and weights as JSON; nil for no such species.",
    {{a_species}}, "string?", save_policy},
  Binding{Owner::ai, "loadPolicy", "Learning", Access::changes, "Gives a species what savePolicy gave.",
    {{a_species, {"text", Type::text}}}, "", load_policy},
};
// clang-format on

}  // namespace

std::span<const Binding> creature_bindings() { return creature_table; }

}  // namespace wits::detail::lua
