#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <wits/replay/detail/teller.hpp>
#include <wits/tree/behavior_tree.hpp>

namespace wits::detail {

inline void tell_failure(Teller& teller, std::string_view opening, const Value& decider) {
  if (decider["why_failed"].is_string()) teller.say(opening, decider["why_failed"].as_string());
}

inline void tell_state_machine(Teller& teller, const Value& machine) {
  teller.say("Has been in the state ", in_quotes(machine["state"]), " for ", spoken(machine["time_in_state"]),
             " s");
  teller.within([&] {
    if (const Value& last = machine["last_transition"]; last.is_object()) {
      teller.say("Came from ", in_quotes(last["from"]),
                 is_word(last["reason"], "") ? "" : concat(" by the transition ", in_quotes(last["reason"])));
    }
    std::string exits;
    for (const Value::Member& arrow : machine["arrows"].members())
      exits += concat(exits.empty() ? "" : ", ", in_quotes(arrow.name), " to ", in_quotes(arrow.value));
    if (!exits.empty()) teller.say("Can leave by ", exits);
    tell_failure(teller, "A task last failed because ", machine);
    tell_rest(teller, {}, machine,
              {"why_failed", "state", "time_in_state", "machine", "last_transition", "arrows"});
  });
}

inline void tell_score(Teller& teller, const Value::Member& candidate) {
  const Value& row = candidate.value;
  std::string text = concat(in_quotes(candidate.name),
                            row["score"].is_null() ? " has no score yet" : " scores " + spoken(row["score"]));
  if (row["bias"].is_number() && row["bias"] != Value(1)) text += ", with a bias of " + spoken(row["bias"]);
  if (number_in(row["tier"]) != 0) text += ", in tier " + spoken(row["tier"]);
  if (row["weakest"].is_string()) text += ", and its weakest input is " + in_quotes(row["weakest"]);
  if (row["blocked"].is_string()) text += ", because it has " + spoken(row["blocked"]);
  if (row["taught"].is_number()) text += ", with lessons giving it a chance of " + spoken(row["taught"]);
  if (row["cooldown_left"].is_number())
    text += concat(", and must wait ", spoken(row["cooldown_left"]), " s to run again");
  teller.say(text);
}

inline void tell_scored_choice(Teller& teller, const Value& reason, std::string_view winner,
                               std::string_view scores) {
  const std::string since =
      reason["since_choice"].is_number() ? concat(", ", spoken(reason["since_choice"]), " s ago") : "";
  teller.say(reason[winner].is_null() ? "Has chosen nothing"
                                      : concat("Chose ", in_quotes(reason[winner]), since));
  teller.within([&] {
    for (const Value::Member& candidate : reason[scores].members()) tell_score(teller, candidate);
    tell_failure(teller, "A task last failed because ", reason);
    tell_rest(teller, {}, reason, {"why_failed", winner, scores, "since_choice"});
  });
}

inline std::string setback_words(const Value& failure) {
  const Value& setback = failure["setback"];
  const std::string detail = in_quotes(failure["detail"]);
  if (is_word(setback, "no-goal")) return "no goal was wanted";
  if (is_word(setback, "no-plan"))
    return concat("the search found no plan (", spoken(failure["detail"]), ')');
  if (is_word(setback, "precondition")) return concat("the preconditions of ", detail, " no longer held");
  if (is_word(setback, "unavailable")) return concat(detail, " was no longer available");
  if (is_word(setback, "step-failed")) return concat("the step ", detail, " failed");
  if (is_word(setback, "goal-not-met")) return concat("the goal was still not met after ", detail);
  if (is_word(setback, "replan-limit")) return concat("it had replanned too often, last over ", detail);
  return concat(spaced(spoken(setback)), is_word(failure["detail"], "") ? "" : ": " + detail);
}

inline void tell_no_plan(Teller& teller, const Value& refusal) {
  if (is_word(refusal["outcome"], "found")) return;
  teller.say("No plan reaches ", in_quotes(refusal["goal"]), ": ", spaced(spoken(refusal["outcome"])));
  teller.within([&] {
    for (const Value& blocker : refusal["blockers"].elements()) {
      std::string text = spoken(blocker["text"]);
      if (text.ends_with('.')) text.pop_back();
      teller.say(text);
    }
  });
}

inline void tell_plan(Teller& teller, const Value& planner) {
  const Value& steps = planner["plan"];
  const std::size_t count = steps.elements().size();
  const std::uint64_t step = planner["step"].to_uint64().value_or(count);
  if (count == 0) {
    teller.say("Has no steps planned",
               is_word(planner["goal"], "") ? "" : " for " + in_quotes(planner["goal"]));
  } else {
    teller.say("The plan for ", in_quotes(planner["goal"]), " is ", spoken_list(steps));
  }
  teller.within([&] {
    if (!planner["wants"].elements().empty())
      teller.say("That goal is met once ", spoken_list(planner["wants"]));
    if (step < count)
      teller.say("Is at step ", step + 1, ", ", in_quotes(steps[static_cast<std::size_t>(step)]));
    if (const double replans = number_in(planner["replans"]); replans > 0)
      teller.say("Has replanned ", replans == 1 ? "once" : concat(spoken(planner["replans"]), " times"));
    if (planner["last_failure"].is_object())
      teller.say("The last setback was that ", setback_words(planner["last_failure"]));
    if (planner["no_plan"].is_object()) tell_no_plan(teller, planner["no_plan"]);
    tell_failure(teller, "A step last failed because ", planner);
    tell_rest(
        teller, {}, planner,
        {"why_failed", "status", "goal", "wants", "plan", "step", "replans", "last_failure", "no_plan"});
  });
}

inline void tell_tree_node(Teller& teller, const Value& node) {
  const Value& status = node["status"];
  if (is_word(status, "idle")) return;
  const char* const link = is_word(status, "running")       ? " is "
                           : is_word(status, "interrupted") ? " was "
                                                            : " ";
  const std::string age = node["ago"].is_null()            ? ""
                          : number_in(node["ago"]) < 0.005 ? " just now"
                                                           : concat(' ', spoken(node["ago"]), " s ago");
  teller.say("The ", spaced(spoken(node["type"])),
             node["name"].is_null() ? "" : ' ' + in_quotes(node["name"]), link, spoken(status), age);
  teller.within([&] {
    tell_failure(teller, "That is because ", node);
    tell_rest(teller, {}, node, {"type", "name", "status", "why_failed", "ago"});
  });
}

/// Each entry is an object of one member, which is named for its type.
inline void tell_blackboard(Teller& teller, const Value& board) {
  std::string entries;
  for (const auto& [key, entry] : board.members()) {
    for (const auto& [type, value] : entry.members()) {
      entries += concat(entries.empty() ? "" : "; ", key, " is ",
                        type == "entity" ? teller.who(value)
                        : type == "text" ? in_quotes(value)
                                         : spoken(value));
    }
  }
  if (!entries.empty()) teller.say("On its blackboard, ", entries);
}

/// A game's own task may report a `type` and a `status` too.
inline bool is_tree_node(const Value& reason) {
  const auto is_among = [](const Value& word, const auto& names) {
    return word.is_string() && std::ranges::find(names, word.as_string().view()) != names.end();
  };
  return is_among(reason["type"], enum_names(NodeType{})) &&
         is_among(reason["status"], enum_names(NodeStatus{}));
}

inline void tell_routine(Teller& teller, const Value& report) {
  tell_rest(teller, {}, report, {"slots"});
  for (const Value& slot : report["slots"].elements()) {
    const std::string detail = is_word(slot["detail"], "") ? "" : concat(" (", spoken(slot["detail"]), ')');
    teller.say("The slot ", in_quotes(slot["id"]),
               is_word(slot["verdict"], "selected") ? " is " : " is passed over: ",
               spaced(spoken(slot["verdict"])), detail);
  }
}

WITS_IMPL bool tell_choice(Teller& teller, const Value& reason) {
  const auto has = [&](std::string_view a, std::string_view b) {
    return reason.find(a) != nullptr && reason.find(b) != nullptr;
  };
  if (has("state", "time_in_state")) {
    tell_state_machine(teller, reason);
  } else if (has("choice", "evaluators")) {
    tell_scored_choice(teller, reason, "choice", "evaluators");
  } else if (has("action", "actions") && reason["actions"].is_object()) {
    tell_scored_choice(teller, reason, "action", "actions");
  } else if (has("plan", "replans")) {
    tell_plan(teller, reason);
  } else if (is_tree_node(reason)) {
    tell_tree_node(teller, reason);
  } else if (reason["brain"].is_string()) {
    teller.say("Thinks with the brain ", in_quotes(reason["brain"]));
    tell_blackboard(teller, reason["blackboard"]);
    tell_rest(teller, {}, reason, {"brain", "blackboard"});
  } else if (has("decision", "slots")) {
    tell_routine(teller, reason);
  } else {
    return false;
  }
  return true;
}

}  // namespace wits::detail
