#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <wits/replay/detail/teller.hpp>

namespace wits::detail {

inline std::string degrees(const Value& radians) {
  return concat(spoken(std::floor(number_in(radians) * 1800 / math::pi + 0.5) / 10), " degrees");
}

inline std::string sight_hindrance(const Value& sight) {
  const Value& verdict = sight["verdict"];
  const std::string away = concat(spoken(sight["distance"]), " m away");
  if (is_word(verdict, "range"))
    return concat("it is out of range, ", away, " where sight reaches ", spoken(sight["range"]), " m");
  if (is_word(verdict, "cone")) {
    return concat("it is outside the vision cone, ", degrees(sight["angle"]),
                  " off the heading where the limit is ", degrees(sight["half_angle"]));
  }
  if (is_word(verdict, "darkness")) {
    return concat("it is hidden by darkness, ", away, " where a light of ", spoken(sight["light"]),
                  " lets sight reach ", spoken(sight["range"]), " m");
  }
  if (is_word(verdict, "wall")) return concat("it is ", away, ", but a wall blocks the line of sight");
  if (is_word(verdict, "inactive")) return "one of the two is inactive, or the observer is blind";
  if (is_word(verdict, "ignored")) return "it is not a target that this observer looks for";
  return spaced(spoken(verdict));
}

/// The verdict is of this moment, and `visible` of the last look.
inline void tell_sight(Teller& teller, const std::string& target, const Value& report) {
  const Value& sight = report["sight"];
  const bool is_in_view = is_word(sight["verdict"], "sensed");
  if (is_in_view && is_true(report["visible"])) {
    teller.say("Sees ", target, ", ", spoken(sight["distance"]), " m away");
  } else if (is_in_view) {
    teller.say("Does not see ", target, " yet: it is ", spoken(sight["distance"]),
               " m away, and was not in view at the last look");
  } else if (is_true(report["visible"])) {
    teller.say("Saw ", target, " at the last look, but now ", sight_hindrance(sight));
  } else {
    teller.say("Does not see ", target, ": ", sight_hindrance(sight));
  }
}

/// `noise` is such as "its footsteps".
inline void tell_noise(Teller& teller, const std::string& target, const std::string& noise,
                       const Value& hearing) {
  const std::string what =
      concat(target, ": the sound of ", noise, ", ", spoken(hearing["distance"]), " m away, ");
  const bool has_range = hearing["range"].is_number();
  const std::string under = has_range ? "" : ", under the threshold of " + spoken(hearing["threshold"]);
  if (is_word(hearing["verdict"], "sensed")) {
    teller.say("Hears ", what, "is loud enough");
  } else if (is_word(hearing["verdict"], "wall")) {
    teller.say("Does not hear ", what, "is muffled by a wall to ",
               spoken(100 * number_in(hearing["transmission"])), "%",
               has_range
                   ? concat(", which leaves it ",
                            spoken(number_in(hearing["range"]) * number_in(hearing["transmission"])), " m")
                   : under);
  } else {
    teller.say("Does not hear ", what, "is out of range, and ",
               has_range ? concat("carries ", spoken(hearing["range"]), " m")
                         : "arrives at " + spoken(hearing["level"]),
               under);
  }
}

inline bool was_tested(const Value& sense) {
  const Value& verdict = sense["verdict"];
  return is_word(verdict, "sensed") || is_word(verdict, "range") || is_word(verdict, "wall");
}

inline void tell_hearing(Teller& teller, const std::string& target, const Value& report) {
  const bool has_footsteps = was_tested(report["footsteps"]);
  if (has_footsteps) tell_noise(teller, target, "its footsteps", report["footsteps"]);
  if (was_tested(report["hearing"])) {
    tell_noise(teller, target,
               concat("its ", in_quotes(report["noise"]["kind"]), ' ', teller.when(report["noise"]["time"])),
               report["hearing"]);
  } else if (!has_footsteps && is_word(report["hearing"]["verdict"], "silent")) {
    teller.say("Does not hear ", target, ": it has made no noise in the last second");
  }
}

inline void tell_smell_and_touch(Teller& teller, const std::string& target, const Value& report) {
  if (const Value& smell = report["smell"]; was_tested(smell)) {
    teller.say(is_word(smell["verdict"], "sensed") ? "Smells " : "Does not smell ", target, ": its scent at ",
               spoken(smell["position"]), " is ", spoken(smell["distance"]), " m away, and carries ",
               spoken(smell["range"]), " m this way");
  }
  if (number_in(report["touch"]) > 0) teller.say("Feels ", target, " close by");
}

WITS_IMPL void tell_target(Teller& teller, const Value& report) {
  const std::string target = teller.who(report["target"]);
  tell_sight(teller, target, report);
  tell_hearing(teller, target, report);
  tell_smell_and_touch(teller, target, report);
}

inline void tell_memory(Teller& teller, const Value& record) {
  const Value& known = record["last_known"];
  const std::string awareness =
      number_in(record["awareness"]) > 0 ? concat(" and awareness ", spoken(record["awareness"])) : "";
  teller.say("Knows of ", teller.who(record["target"]), " at ", spoken(known["position"]), " by ",
             spoken(known["sense"]), ", ", teller.when(known["time"]), ", with confidence ",
             spoken(record["confidence"]), awareness);
}

WITS_IMPL bool tell_senses(Teller& teller, const Value& reason) {
  if (!reason["targets"].is_array() || !reason["memory"].is_array()) return false;
  for (const Value& report : reason["targets"].elements()) tell_target(teller, report);
  for (const Value& record : reason["memory"].elements()) tell_memory(teller, record);
  if (reason["memory"].elements().empty()) teller.say("Knows of nobody");
  if (const Value& noise = reason["last_heard"]["event"]; noise.is_object()) {
    teller.say("The last noise heard was ", in_quotes(noise["kind"]), " at ", spoken(noise["position"]), ", ",
               teller.when(noise["time"]));
  }
  tell_rest(teller, {}, reason, {"senses", "visible", "memory", "last_heard", "targets"});
  return true;
}

}  // namespace wits::detail
