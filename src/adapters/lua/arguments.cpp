#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "bindings.hpp"

namespace wits::detail::lua {
namespace {

constexpr unsigned index_bits = 24;
static_assert(EntityManager::max_entities == 1U << index_bits);

std::string in_lua_words(const Value& value) {
  if (value.is_null()) return "nil";
  if (value.is_array() || value.is_object()) return "a table";
  return value.is_string() ? "the string " + quote(value.as_string()) : value.to_json();
}

Error wrong_type(const Value& value, std::string_view wanted) {
  return {ErrorCode::wrong_type, "", concat("must be ", wanted, ", but is ", in_lua_words(value))};
}

Result<void> expect_type(bool matches, const Value& value, std::string_view wanted) {
  if (matches) return {};
  return wrong_type(value, wanted);
}

Result<void> check_thing(Context& context, Argument& argument, bool may_be_new) {
  if (argument.value.find("id") != nullptr) argument.value = Value(argument.value["id"]);
  const Value& thing = argument.value;
  const bool is_named = thing.is_string() && !thing.as_string().empty();
  WITS_TRY(expect_type(is_named || thing.to_int64().value_or(0) != 0, thing, "a thing's id or name"));
  argument.entity = context.things.find(*context.stage, thing);
  if (argument.entity || may_be_new) return {};
  if (!is_named)
    return Error(ErrorCode::unknown_name, "", concat("the world has no thing ", thing.to_json()));
  NearestName nearest(thing.as_string());
  context.entities().for_each([&](EntityId, const Vehicle& body) {
    if (!body.name.empty()) nearest.consider(body.name);
  });
  return Error(ErrorCode::unknown_name, "", nearest.unknown("thing"));
}

Result<void> check_point(Argument& argument) {
  const Value& point = argument.value;
  WITS_TRY(expect_type(point.elements().size() == 3, point, "a point, such as {1, 0, 2} or {x=1, y=0, z=2}"));
  WITS_TRY(read_tree(point, {}, visit_of(argument.point, limits::coordinate)));
  return {};
}

Result<void> check_text(const Parameter& parameter, Argument& argument) {
  WITS_TRY(expect_type(argument.value.is_string(), argument.value, "a string"));
  if (parameter.choices.empty()) return {};
  const Result<std::size_t> choice = choose(parameter.bare_name(), argument.text(), parameter.choices);
  WITS_TRY(choice);
  argument.choice = *choice;
  argument.value = parameter.choices[*choice];
  return {};
}

}  // namespace

Result<std::size_t> choose(std::string_view what, std::string_view word,
                           std::span<const std::string_view> choices) {
  NearestName nearest(word);
  for (std::size_t index = 0; index < choices.size(); ++index) {
    if (same_key(choices[index], word)) return index;
    nearest.consider(choices[index]);
  }
  return Error(ErrorCode::unknown_name, "", nearest.unknown(what));
}

AgentNotes& Things::notes_on(const Stage& stage, EntityId entity) {
  id_of(stage, entity);
  return met_[entity.index].notes;
}

EntityId Things::find(const Stage& stage, const Value& thing) {
  const EntityId found = thing.is_string() ? stage.entities().find_by_name(thing.as_string())
                                           : find_by_id(stage, thing.to_int64().value_or(0));
  id_of(stage, found);
  return found;
}

EntityId Things::find_by_id(const Stage& stage, std::int64_t id) {
  const EntityManager& entities = stage.entities();
  const auto has_id = [&](EntityId entity, std::uint64_t user_id) {
    return entities.contains(entity) && entities[entity].user_id == user_id;
  };
  const auto bits = static_cast<std::uint64_t>(id);
  if (id < 0 && (0 - bits) >> (32 + index_bits) == 0) {
    const EntityId handled{static_cast<std::uint32_t>((0 - bits) % EntityManager::max_entities),
                           static_cast<std::uint32_t>((0 - bits) >> index_bits)};
    if (has_id(handled, 0)) return handled;
  }
  if (const auto known = by_id_.find(id); known != by_id_.end() && has_id(known->second, bits))
    return known->second;
  const EntityId found = entities.find_by_user_id(bits);
  if (by_id_.size() > 2 * entities.size()) by_id_.clear();
  if (found) by_id_[id] = found;
  return found;
}

Value Things::id_of(const Stage& stage, EntityId entity) {
  if (!entity) return {};
  if (met_.size() <= entity.index) met_.resize(entity.index + std::size_t{1});
  Met& met = met_[entity.index];
  if (const Vehicle* body = stage.entities().find(entity)) {
    const auto handle =
        static_cast<std::int64_t>(std::uint64_t{entity.generation} << index_bits | entity.index);
    if (met.generation != entity.generation) met = {entity.generation};
    met.id = body->user_id != 0 ? static_cast<std::int64_t>(body->user_id) : -handle;
  }
  return met.generation == entity.generation ? Value(met.id) : Value{};
}

Result<void> check_argument(Context& context, const Parameter& parameter, Argument& argument) {
  Value& value = argument.value;
  if (value.is_null() && parameter.is_optional()) return {};
  switch (parameter.type) {
    case Type::thing:
    case Type::new_thing:
      return check_thing(context, argument, parameter.type == Type::new_thing);
    case Type::agent:
      WITS_TRY(check_thing(context, argument, false));
      if (context.crowd->find(argument.entity) != nullptr) return {};
      return Error(ErrorCode::not_found, "", "the thing is no agent: call addAgent first");
    case Type::map:
      if (value.find("name") != nullptr) value = Value(value["name"]);
      return expect_type(value.is_string(), value, "a map or its name");
    case Type::point:
      return check_point(argument);
    case Type::thing_or_point:
      return value.is_array() ? check_point(argument) : check_thing(context, argument, false);
    case Type::number:
      WITS_TRY(expect_type(value.is_number(), value, "a number"));
      return validate({}, value.as_number(), limits::coordinate);
    case Type::integer:
      return expect_type(value.to_int64().has_value(), value, "a whole number");
    case Type::boolean:
      return expect_type(value.is_bool(), value, "true or false");
    case Type::text:
      return check_text(parameter, argument);
    case Type::table:
      if (value.is_array() && value.elements().empty()) value = Value::object();
      return expect_type(value.is_object() || value.is_array(), value, "a table");
    case Type::function:
      return expect_type(false, value, "a function");
    case Type::any:
      break;
  }
  return {};
}

Result<Vehicle> new_body(const Context& context, const Argument& thing, const std::optional<Vec3>& position) {
  Vehicle body;
  if (thing.value.is_string()) {
    body.name = thing.text();
  } else {
    body.user_id = static_cast<std::uint64_t>(*thing.value.to_int64());
  }
  const bool can_locate = !position && body.user_id != 0 && context.options.locate;
  const std::optional<Vec3> found = can_locate ? context.options.locate(body.user_id) : position;
  if (!found) {
    return Error(ErrorCode::not_found, "thing",
                 concat("the game does not know where ", thing.value.to_json(), " is, so give its position"));
  }
  body.position = *found;
  return body;
}

std::string_view name_of(Owner owner, const LuaOptions& options) {
  if (owner == Owner::ai) return options.ai_table;
  if (owner == Owner::nav) return options.nav_table;
  if (owner == Owner::brain)
    return options.brains != nullptr ? options.brain_table.view() : std::string_view();
  const bool is_left_out = options.nav_table.empty() && owner != Owner::connection;
  return is_left_out ? std::string_view() : enum_names(owner)[static_cast<std::size_t>(owner)];
}

std::string full_name(const Binding& binding, const LuaOptions& options) {
  if (binding.name.empty()) return std::string(name_of(binding.owner, options));
  return concat(name_of(binding.owner, options), is_class(binding.owner) ? ':' : '.', binding.name);
}

Name camel_case(std::string_view snake_case) {
  std::string word;
  char previous = 0;
  for (const char letter : snake_case) {
    const bool starts_word = std::exchange(previous, letter) == '_' && letter >= 'a' && letter <= 'z';
    if (letter != '_') word += starts_word ? static_cast<char>(letter - 'a' + 'A') : letter;
  }
  return word;
}

Value with_camel_keys(const Value& object) {
  Value renamed = Value::object();
  for (const Value::Member& member : object.members()) renamed.append(camel_case(member.name), member.value);
  return renamed;
}

}  // namespace wits::detail::lua
