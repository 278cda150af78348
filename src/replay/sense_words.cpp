#include <algorithm>

#include "teller.hpp"

namespace wits::detail {
namespace {

std::string degrees(const Value& radians) {
  return concat(spoken(std::floor(number_in(radians) * 1800 / math::pi + 0.5) / 10), " degrees");
}

std::string sight_hindrance(const Value& sight) {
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
void tell_sight(Teller& teller, const std::string& target, const Value& report) {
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

void tell_hearing(Teller& teller, const std::string& target, const Value& report) {
  const Value& hearing = report["hearing"];
  const Value& verdict = hearing["verdict"];
  if (is_word(verdict, "silent"))
    return teller.say("Does not hear ", target, ": it has made no noise of late");
  if (report["noise"].is_null()) return;
  const std::string noise =
      concat("its ", in_quotes(report["noise"]["kind"]), ", ", spoken(hearing["distance"]), " m away, ");
  const std::string threshold = concat("the threshold of ", spoken(hearing["threshold"]));
  const bool has_range = hearing["range"].is_number();
  if (is_word(verdict, "sensed")) {
    teller.say("Hears ", target, ": ", noise, "is loud enough");
  } else if (is_word(verdict, "wall")) {
    teller.say("Does not hear ", target, ": ", noise, "is muffled by a wall to ",
               spoken(100 * number_in(hearing["transmission"])), "%",
               has_range ? std::string() : concat(", under ", threshold));
  } else if (has_range) {
    teller.say("Does not hear ", target, ": ", noise, "is out of its range of ", spoken(hearing["range"]),
               " m");
  } else {
    teller.say("Does not hear ", target, ": ", noise, "is out of range, and arrives at ",
               spoken(hearing["level"]), ", under ", threshold);
  }
}

void tell_memory(Teller& teller, const Value& record) {
  const Value& known = record["last_known"];
  const std::string awareness =
      number_in(record["awareness"]) > 0 ? concat(" and awareness ", spoken(record["awareness"])) : "";
  teller.say("Knows of ", teller.who(record["target"]), " at ", spoken(known["position"]), " by ",
             spoken(known["sense"]), ", ", teller.when(known["time"]), ", with confidence ",
             spoken(record["confidence"]), awareness);
}

}  // namespace

bool tell_senses(Teller& teller, const Value& reason) {
  if (!reason["targets"].is_array() || !reason["memory"].is_array()) return false;
  for (const Value& report : reason["targets"].elements()) {
    const std::string target = teller.who(report["target"]);
    tell_sight(teller, target, report);
    tell_hearing(teller, target, report);
    teller.within([&] {
      tell_rest(teller, {}, report, {"observer", "target", "visible", "sight", "hearing", "noise", "memory"});
    });
  }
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
