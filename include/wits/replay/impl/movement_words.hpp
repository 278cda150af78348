#pragma once

#include <string>
#include <wits/replay/detail/teller.hpp>

namespace wits::detail {

inline void tell_forces(Teller& teller, const Value& steering) {
  teller.say("Steers with a force of ", spoken(steering["last_force"]), " N, among ",
             spoken(steering["neighbors"]), " neighbours");
  teller.within([&] {
    for (const Value& behavior : steering["behaviors"].elements()) {
      const bool is_cut = behavior["asks"] != behavior["gets"];
      teller.say(in_quotes(behavior["type"]), " asks for ", spoken(behavior["asks"]),
                 is_cut ? ", and the force limit leaves it " + spoken(behavior["gets"]) : "");
    }
  });
}

inline void tell_dealings(Teller& teller, const Value& agent) {
  if (is_true(agent["cannot_return"]))
    teller.say("Was moved aside, and cannot get back to ", spoken(agent["returns_to"]));
  if (!agent["closed_door"].is_null())
    teller.say("Waits for the closed door ", in_quotes(agent["closed_door"]));
  if (!agent["blocked_by"].is_null()) {
    teller.say(is_true(agent["waits_for_turn"]) ? "Waits for its turn, after " : "The way is blocked by ",
               teller.who(agent["blocked_by"]));
  }
  if (!agent["makes_way_for"].is_null()) teller.say("Is making way for ", teller.who(agent["makes_way_for"]));
}

inline void tell_trip(Teller& teller, const Value& trip) {
  const std::string goal = spoken(trip["goal"]);
  const std::string reason =
      trip["reason"].is_null() || is_word(trip["reason"], "") ? "" : ": " + spaced(spoken(trip["reason"]));
  if (is_word(trip["status"], "unreachable")) {
    teller.say("Cannot reach ", goal, reason);
  } else if (is_word(trip["status"], "arrived")) {
    teller.say("Has arrived at ", goal, reason);
  } else {
    teller.say("Is on the way to ", goal);
  }
  teller.within([&] {
    if (!trip["planned_because"].is_null())
      teller.say("Last planned its way for this cause: ", spaced(spoken(trip["planned_because"])));
    if (number_in(trip["stalled_for"]) > 0) {
      teller.say(is_true(trip["is_queueing"]) ? "Is held up in a crowd" : "Is stuck",
                 ", and has come no nearer for ", spoken(trip["stalled_for"]), " s");
    }
    tell_dealings(teller, trip);
    if (!trip["gives_up_in"].is_null())
      teller.say("Gives up in ", spoken(trip["gives_up_in"]), " s unless it gets any nearer");
    tell_rest(teller, {}, trip,
              {"status", "goal", "reason", "planned_because", "stalled_for", "is_queueing", "blocked_by",
               "waits_for_turn", "makes_way_for", "gives_up_in", "cannot_return", "closed_door"});
  });
}

inline void tell_path(Teller& teller, const Value& path) {
  const std::string reason =
      path["reason"].is_string() && !is_word(path["reason"], "") && !is_word(path["reason"], "none")
          ? concat(" (", spaced(spoken(path["reason"])), ')')
          : "";
  teller.say("The last path search ended as ", in_quotes(path["status"]), reason, ": ",
             spoken(path["length"]), " m, after ", spoken(path["expansions"]), " expansions");
}

WITS_IMPL bool tell_movement(Teller& teller, const Value& reason) {
  const Value& status = reason["status"];
  if (reason["behaviors"].is_array() && reason["last_force"].is_array()) {
    tell_forces(teller, reason);
  } else if (reason["goal"].is_array() &&
             (is_word(status, "under_way") || is_word(status, "arrived") || is_word(status, "unreachable"))) {
    tell_trip(teller, reason);
  } else if (is_word(reason["order"], "stop") && reason["returns_to"].is_array()) {
    tell_dealings(teller, reason);
    tell_rest(teller, {}, reason, {"blocked_by", "makes_way_for", "cannot_return"});
  } else if (reason["points"].is_array() && reason["expansions"].is_number()) {
    tell_path(teller, reason);
  } else {
    return false;
  }
  return true;
}

}  // namespace wits::detail
