#pragma once

// Positions that are off the map, or written with z for up.
#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <wits/crowd/crowd_system.hpp>
#include <wits/scenario/detail/review.hpp>

namespace wits::detail {

/// Metres over the ground within which one position is over another.
inline constexpr float overhead_reach = 3;

WITS_IMPL bool ScenarioReview::walks(const Entry* entry) const {
  if (entry == nullptr) return false;
  if (!entry->is({"nav"}))
    return entry->is({"agent", "guard", "scripted", "fighter", "traveller", "villager", "creature", "actor",
                      "soldier", "intruder"});
  const auto* crowd = setup_.world.find<CrowdSystem>();
  const NavAgent* agent = crowd != nullptr ? crowd->find(first_of(*entry)) : nullptr;
  return agent != nullptr && crowd->find_style(agent->options.style)->family != StyleFamily::air;
}

WITS_IMPL bool ScenarioReview::has_swapped_axes(Vec3 position) const {
  if (position.z != 0 || position.y == 0) return false;
  if (setup_.level.grid) return position.y != setup_.level.grid->center_of({0, 0}).y;
  if (setup_.level.map) {
    constexpr float leeway = 2;  // metres
    const NavBounds bounds = setup_.level.map->bounds();
    return position.y < bounds.low.y - leeway || position.y > bounds.high.y + leeway;
  }
  // Open ground has no floor to go by, but one who is put over another is there on purpose.
  const auto below = std::ranges::lower_bound(xs_near_axis_, position.x - overhead_reach);
  return below == xs_near_axis_.end() || *below > position.x + overhead_reach;
}

WITS_IMPL Result<void> ScenarioReview::check_points(const Trail& from,
                                                    std::initializer_list<std::string_view> patterns,
                                                    Ground ground) const {
  const auto check = [&](const Trail& at) -> Result<void> {
    if (!at.value().is_array()) return {};
    const Result<Vec3> point = from_value<Vec3>(at.value(), {.authored = true});
    if (!point) return {};
    if (has_swapped_axes(*point)) {
      return Error(ErrorCode::invalid_value, at.place(),
                   concat(to_json(*point), " is off the ground, because y is up; did you mean ",
                          to_json(Vec3{point->x, 0, point->y}), "? If not, give it a z other than 0"));
    }
    if (ground == Ground::anywhere || !setup_.level.map) return {};
    const NavBounds bounds = setup_.level.map->bounds();
    if (bounds.covers(*point)) return {};
    return Error(ErrorCode::invalid_value, at.place(),
                 concat(to_json(*point), " is off the map, which has x from ", bounds.low.x, " to ",
                        bounds.high.x, " and z from ", bounds.low.z, " to ", bounds.high.z));
  };
  for (const std::string_view pattern : patterns) WITS_TRY(check_each(from, pattern, check));
  return {};
}

WITS_IMPL Result<void> ScenarioReview::check_positions() {
  std::as_const(setup_.world).entities().for_each([&](EntityId, const Vehicle& body) {
    if (body.position.y == 0 && std::abs(body.position.z) <= overhead_reach)
      xs_near_axis_.push_back(body.position.x);
  });
  std::ranges::sort(xs_near_axis_);

  bool do_all_walk = true;
  for (const Entry& entry : entries_) {
    do_all_walk = do_all_walk && walks(&entry);
    if (!walks(&entry)) continue;
    WITS_TRY(check_points(entry.at,
                          {"position", "scatter/around", "home", "lair", "route/*", "order/position",
                           "steps/*/target", "schedule/home/position", "schedule/entries/*/position"},
                          Ground::on_the_map));
    // A target off the map is reported as "unreachable".
    WITS_TRY(check_points(entry.at, {"target", "watch", "safe/*/position"}, Ground::anywhere));
  }
  WITS_TRY(check_points(root_, {"places/*/position"}, Ground::on_the_map));
  if (setup_.level.grid) WITS_TRY(check_points(root_, {"zones/*/center"}, Ground::anywhere));
  const auto is_about_walker = [&](const Trail& line) {
    return line.key("agent").value().is_null() ? do_all_walk : walks(entry_of(line.key("agent")));
  };
  const auto check_line = [&](const Trail& line) -> Result<void> {
    const Name action = line.key("do").text();
    if (action == "squad") return check_points(line, {"goal"}, Ground::on_the_map);
    const bool moves = action == "teleport" || action == "order" || action == "send";
    if (!(moves || action == "noise") || !is_about_walker(line)) return {};
    WITS_TRY(check_points(line, {"position", "route/*"}, moves ? Ground::on_the_map : Ground::anywhere));
    return check_points(line, {"target"}, Ground::anywhere);
  };
  WITS_TRY(check_each(root_, "script/*", check_line));
  return check_each(root_, "expect/*", [&](const Trail& line) {
    return is_about_walker(line) ? check_points(line, {"near"}, Ground::anywhere) : Result<void>{};
  });
}

}  // namespace wits::detail
