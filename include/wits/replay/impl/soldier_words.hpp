#pragma once

#include <cstddef>
#include <string>
#include <wits/replay/detail/teller.hpp>

namespace wits::detail {

inline std::string words_of(const Value& name) { return spaced(spoken(name)); }

inline void tell_order(Teller& teller, const Value& record) {
  const Value& order = record["order"];
  const std::string what = concat(
      in_quotes(order["name"].is_string() && !is_word(order["name"], "") ? order["name"] : order["kind"]),
      " at ", spoken(order["position"]),
      order["target"].is_null() ? "" : ", about " + teller.who(order["target"]));
  if (is_word(record["status"], "active")) {
    teller.say("Is under the order ", what);
  } else if (is_word(record["status"], "none")) {
    teller.say("Has no order");
  } else {
    teller.say("Has no order. The last, ", what, ", ended as ", words_of(record["status"]),
               is_word(record["reason"], "") ? "" : ": " + words_of(record["reason"]));
  }
  teller.within([&] {
    if (!is_word(record["veto"], "") && record["veto"].is_string())
      teller.say("Takes none, for the reason ", in_quotes(record["veto"]));
    tell_rest(teller, {}, record, {"order", "status", "reason", "serial", "veto"});
  });
}

inline void tell_squad(Teller& teller, const Value& squad) {
  teller.say(is_true(squad["is_leader"]) ? "Leads" : "Is in", " the squad ", in_quotes(squad["squad"]),
             ", whose alert level is ", in_quotes(squad["alert"]));
  teller.within([&] {
    if (squad["command"].is_string())
      teller.say("Its command is ", in_quotes(squad["command"]),
                 is_word(squad["reason"], "") ? "" : ": " + words_of(squad["reason"]));
    if (const Value& target = squad["target"]; target.is_object()) {
      teller.say("It is after ", teller.who(target["target"]), ", reported at ", spoken(target["position"]),
                 ' ', teller.when(target["time"]));
    }
    tell_rest(teller, {}, squad, {"squad", "is_leader", "alert", "command", "reason", "target"});
  });
}

inline void tell_enemy(Teller& teller, const Value& knows) {
  if (knows["last_known"].is_null()) {
    teller.say("Has no enemy in mind");
    return teller.within([&] { tell_rest(teller, {}, knows, {"visible_enemies"}); });
  }
  const std::string place = concat(spoken(knows["last_known"]), ", ", spoken(knows["distance"]), " m away");
  if (is_true(knows["in_view"])) {
    teller.say("Has its enemy ", teller.who(knows["enemy"]), " in view at ", place);
  } else {
    teller.say("Believes that its enemy ", teller.who(knows["enemy"]), " is at ", place, ", from ",
               words_of(knows["source"]), ' ', spoken(knows["age"]), " s ago");
  }
  teller.within(
      [&] { tell_rest(teller, {}, knows, {"enemy", "in_view", "last_known", "distance", "source", "age"}); });
}

inline void tell_character(Teller& teller, const Value& character) {
  const bool has_attacker = !character["attacker"].is_null();
  if (is_true(character["dead"]))
    return teller.say("Is dead", has_attacker ? ", killed by " + teller.who(character["attacker"]) : "");
  teller.say("Has ", spoken(100 * number_in(character["health"])), "% of its health",
             has_attacker ? concat(", and was last hit by ", teller.who(character["attacker"]), ' ',
                                   teller.when(character["hit_at"]))
                          : "");
  if (character["knows"].is_object()) tell_enemy(teller, character["knows"]);
  tell_rest(teller, {}, character, {"mind", "health", "dead", "attacker", "hit_at", "knows"});
}

/// Its health, enemy, state, plan and order are told with the systems that hold them.
inline void tell_soldier(Teller& teller, const Value& soldier) {
  teller.say("Is of the kind ", in_quotes(soldier["kind"]), " and rank ", spoken(soldier["rank"]),
             is_word(soldier["role"], "elite") ? ", so it is an elite, who fights by a plan" : "");
  if (soldier["morale"].is_null()) return;
  teller.say("Its morale is ", spoken(soldier["morale"]["value"]), ", which is ",
             words_of(soldier["morale"]["state"]));
  if (const Value& suspicion = soldier["suspicion"]; suspicion.is_object()) {
    teller.say("Its suspicion is at ", spoken(suspicion["level"]),
               suspicion["position"].is_null() ? "" : ", over " + spoken(suspicion["position"]));
  }
  if (const Value& cover = soldier["cover"]; cover.is_object())
    teller.say(is_true(cover["reached"]) ? "Is in cover at " : "Is making for cover at ",
               spoken(cover["position"]));
  const Value& inventory = soldier["inventory"];
  for (const Value& slot : inventory["slots"].elements()) {
    const bool is_held =
        &slot == &inventory["slots"][static_cast<std::size_t>(inventory["held"].to_uint64().value_or(0))];
    teller.say(is_held ? "Holds its " : "Carries its ", spoken(slot["weapon"]), ", with ",
               spoken(slot["loaded"]), " loaded and ", spoken(slot["spare"]), " spare");
  }
  tell_rest(teller, "supplies", inventory, {"slots", "held"});
  tell_rest(teller, {}, soldier,
            {"kind", "rank", "role", "state", "transition", "plan", "morale", "suspicion", "order", "cover",
             "inventory"});
}

WITS_IMPL bool tell_soldiering(Teller& teller, const Value& reason) {
  if (reason["order"].is_object() && reason["serial"].is_number()) {
    tell_order(teller, reason);
  } else if (reason["squad"].is_string() && reason["is_leader"].is_bool()) {
    tell_squad(teller, reason);
  } else if (reason["mind"].is_string() && reason["dead"].is_bool()) {
    tell_character(teller, reason);
  } else if (teller.system() == "soldiers" && reason["kind"].is_string() && reason["rank"].is_number()) {
    tell_soldier(teller, reason);
  } else {
    return false;
  }
  return true;
}

}  // namespace wits::detail
