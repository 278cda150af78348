#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <wits/perception/perception_system.hpp>
#include <wits/replay/detail/shot.hpp>
#include <wits/replay/detail/teller.hpp>

namespace wits::detail {

/// Two decimals, or three figures of a small number.
inline std::string rounded(double number) {
  if (!(std::abs(number) < 1e12)) return concat(number);
  double scale = 100;
  while (number != 0 && std::abs(number) * scale < 10 && scale < 1e4) scale *= 10;
  const double kept = std::floor(number * scale + 0.5) / scale;
  if (kept == std::floor(kept)) return concat(static_cast<std::int64_t>(kept));
  return concat(kept);
}

inline bool is_flat(const Value& value) {
  return !value.is_object() && std::ranges::none_of(value.elements(), &Value::is_object);
}

inline bool says_nothing(const Value& value) {
  if (value.is_array() || value.is_object()) return value.elements().empty() && value.members().empty();
  return value.is_null() || is_word(value, "");
}

/// Saves write an entity as two whole numbers, which only its key tells from any other pair.
inline bool names_entity(std::string_view key, const Value& value) {
  constexpr std::array<std::string_view, 13> keys{"entity", "focus",   "target", "other", "agent",
                                                  "leader", "follows", "source", "enemy", "threat",
                                                  "owner",  "holder",  "toward"};
  if (value.is_string()) return value.as_string().view().starts_with('#');
  return value.elements().size() == 2 && std::ranges::find(keys, key) != keys.end();
}

inline std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

inline auto labels_of(const World& world) {
  return [&world](EntityId entity) {
    const Vehicle* body = world.entities().find(entity);
    return (body != nullptr ? Identity{entity, body->name, body->user_id} : Identity{entity}).label();
  };
}

WITS_IMPL std::string Teller::who(const Value& id) const {
  if (id.is_null() || is_word(id, "")) return "nobody";
  EntityId entity;
  if (id.is_string()) {
    entity = TargetId(id.as_string()).entity();
  } else if (const Result<EntityId> read = from_value<EntityId>(id)) {
    entity = *read;
  }
  return entity ? labels_(entity).str() : spoken(id);
}

WITS_IMPL std::string Teller::when(const Value& time) const {
  const double age = now_ - number_in(time);
  return age < 0.005 ? "just now" : concat(rounded(age), " s ago");
}

WITS_IMPL std::string spoken(const Value& value) {
  if (value.is_string()) return value.as_string().str();
  if (value.is_number()) return value.to_uint64() ? concat(*value.to_uint64()) : rounded(value.as_number());
  if (value.is_bool()) return value.as_bool() ? "yes" : "no";
  return value.is_array() ? concat('(', spoken_list(value), ')') : value.to_json();
}

WITS_IMPL std::string in_quotes(const Value& value) { return concat('"', spoken(value), '"'); }

WITS_IMPL std::string spaced(std::string_view key) {
  std::string words(key);
  std::ranges::replace_if(words, [](char letter) { return letter == '_' || letter == '-'; }, ' ');
  return words;
}

WITS_IMPL std::string spoken_list(const Value& items) {
  std::string text;
  for (const Value& item : items.elements()) text += concat(text.empty() ? "" : ", ", spoken(item));
  return text;
}

WITS_IMPL void tell_rest(Teller& teller, std::string_view heading, const Value& reason,
                         std::initializer_list<std::string_view> told) {
  const auto is_left = [&](const Value::Member& member) {
    return !says_nothing(member.value) && member.name != "outline" &&
           std::ranges::find(told, member.name.view()) == told.end();
  };
  std::string facts;
  for (const Value::Member& member : reason.members()) {
    if (!is_left(member) || !is_flat(member.value)) continue;
    facts +=
        concat(facts.empty() ? "" : "; ", spaced(member.name), ' ',
               names_entity(member.name, member.value) ? teller.who(member.value) : spoken(member.value));
  }
  if (!facts.empty()) teller.say(capitalised(heading.empty() ? facts : concat(spaced(heading), ": ", facts)));
  for (const Value::Member& member : reason.members()) {
    if (is_left(member) && !is_flat(member.value)) tell_any(teller, member.name, member.value);
  }
}

WITS_IMPL void tell_any(Teller& teller, std::string_view heading, const Value& reason) {
  if (says_nothing(reason)) return;
  if (is_flat(reason)) return teller.say(capitalised(spaced(heading)), ": ", spoken(reason));
  for (const Value& item : reason.elements()) tell_any(teller, heading, item);
  if (!reason.is_object() || tell_senses(teller, reason) || tell_choice(teller, reason) ||
      tell_movement(teller, reason) || tell_soldiering(teller, reason)) {
    return;
  }
  tell_rest(teller, heading == "task" ? "its task reports" : heading, reason, {});
}

WITS_IMPL Vector<Sentence> describe_reasons(const Value& reasons, double now, Labels labels) {
  Teller teller(now, labels);
  for (const Value::Member& system : reasons.members()) {
    teller.begin(system.name);
    tell_any(teller, system.name, system.value);
  }
  return teller.take();
}

}  // namespace wits::detail

namespace wits {

WITS_IMPL Vector<Sentence> describe(const World& world, const Value& reasons) {
  return detail::describe_reasons(reasons, world.now(), detail::labels_of(world));
}

WITS_IMPL std::string describe(const World& world, const Event& event) {
  const auto labels = detail::labels_of(world);
  return detail::concat(event.agent ? labels(event.agent) : Name("The world"), ' ',
                        detail::event_words(event, labels));
}

WITS_IMPL Result<Vector<Sentence>> describe(const World& world, EntityId observer, EntityId target) {
  const auto* perception = world.find<PerceptionSystem>();
  if (perception == nullptr) return Error(ErrorCode::not_found, "observer", "has no senses");
  const Result<PerceptionReport> report = perception->report(observer, target);
  WITS_TRY(report);
  const auto labels = detail::labels_of(world);
  detail::Teller teller(world.now(), labels);
  teller.begin(perception->name());
  detail::tell_target(teller, to_value(*report));
  return teller.take();
}

}  // namespace wits
