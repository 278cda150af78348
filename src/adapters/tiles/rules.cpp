#include "rules.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "words.hpp"

namespace wits::detail::tiled {
namespace {

bool is_true(const Value& value) {
  if (value.is_bool()) return value.as_bool();
  return to_number(value) != 0 &&
         !(value.is_string() && is_one_of(folded(value.as_string()), {"false", "no", "none", "off"}));
}

std::optional<float> cost_of(const Document& source, const Value::Member& property) {
  if (property.value == Value("")) return std::nullopt;
  const double cost = to_number(property.value).value_or(-1);
  if (cost == 0 || (cost >= 0.001 && cost <= Grid::max_cost)) return static_cast<float>(cost);
  source.refuse(property.value, concat("the property ", quote(property.name),
                                       " must be 0 or a number from 0.001 to 1000000, not ",
                                       shown(property.value), "; if it is no path cost, set cost_property"));
  return std::nullopt;
}

}  // namespace

Rules::Rules(const TiledOptions& options) : options_(options), wall_tiles_(options.wall_tiles) {
  std::sort(wall_tiles_.begin(), wall_tiles_.end());
  if (options.wall_layers) want("wall_layers", "layer", *options.wall_layers);
  if (options.wall_properties) want("wall_properties", "property or class", *options.wall_properties);
  if (options.spawns) want("spawns", "layer, class or object", *options.spawns);
  if (options.routes) want("routes", "layer, class or object", *options.routes);
  want("floor_layers", "layer", options.floor_layers);
  for (const Named<float>& layer : options.layer_costs) {
    want("layer_costs", "layer", {&layer.name, 1});
    wanted_.back().cost = layer.value;
  }
  if (options.cost_property.empty()) return;
  want("cost_property", "property", {&options.cost_property, 1});
  wanted_.back().found = options.cost_property == TiledOptions{}.cost_property;
}

void Rules::want(std::string_view option, std::string_view what, std::span<const Name> names) {
  for (const Name& name : names) wanted_.push_back({option, what, name, NearestName(name)});
}

const Rules::Wanted* Rules::match(std::string_view option, Words names) {
  const Wanted* matched = nullptr;
  for (Wanted& wanted : wanted_) {
    if (wanted.option != option) continue;
    for (const std::string_view* name = names.begin(); name != names.end(); ++name) {
      if (name->empty() || std::find(names.begin(), name, *name) != name) continue;
      if (folded(*name) == folded(wanted.name)) {
        wanted.found = true;
        matched = &wanted;
      } else if (!wanted.found) {
        wanted.nearest.consider(*name);
      }
    }
  }
  return matched;
}

Effect Rules::effect_of(const Document& source, const Value& properties, const Name& type) {
  const auto marks_wall = [&](std::string_view name) {
    return options_.wall_properties ? match("wall_properties", {name}) != nullptr : is_usual_wall(name);
  };
  Effect effect;
  const auto say_wall = [&](bool wall) { effect.wall = wall || effect.wall.value_or(false); };
  for (const Value::Member& property : properties.members()) {
    if (marks_wall(property.name)) say_wall(is_true(property.value));
    if (!options_.wall_properties &&
        is_one_of(folded(property.name), {"walkable", "passable", "iswalkable", "ispassable"}))
      say_wall(!is_true(property.value));
    if (match("cost_property", {property.name}) != nullptr) effect.cost = cost_of(source, property);
  }
  if (marks_wall(type) && !effect.wall) effect.wall = true;
  return effect;
}

Effect Rules::effect_of_value(const Name& name, const Name& group) {
  Effect effect;
  if (options_.wall_properties ? match("wall_properties", {name, group}) != nullptr
                               : sort_of(name) == Sort::wall || is_usual_wall(group))
    effect.wall = true;
  if (const Wanted* priced = match("layer_costs", {name, group})) {
    effect.cost = priced->cost;
    effect.wall = false;
  }
  return effect;
}

LayerRole Rules::role_of(const Document& source, const LayerNames& layer, const Value& properties,
                         const LayerRole& group) {
  const Words names = {layer.path, layer.name, layer.type};
  LayerRole role = group;
  if (!options_.wall_layers && (is_usual_wall(layer.name) || is_usual_wall(layer.type))) {
    role.may_be_backdrop = (group.may_be_backdrop || !group.effect.wall) && is_scenery_wall(layer.name) &&
                           !is_usual_wall(layer.type);
    role.effect.wall = true;
  }
  const Effect said = effect_of(source, properties, {});
  role.may_be_backdrop &= !said.wall;
  role.effect = said.over(role.effect);
  if (match("wall_layers", names) != nullptr) role.effect.wall = true;
  if (const Wanted* priced = match("layer_costs", names)) role.effect.cost = priced->cost;
  role.is_floor |= match("floor_layers", names) != nullptr;
  role.holds_spawns |= options_.spawns ? match("spawns", names) != nullptr : is_usual_spawn(names);
  role.holds_routes |= options_.routes ? match("routes", names) != nullptr : is_usual_route(names);
  return role;
}

bool Rules::is_spawn(const TiledObject& object, const LayerRole& layer) {
  const Words names = {object.name, object.type};
  const bool is_named =
      options_.spawns ? match("spawns", names) != nullptr
                      : is_usual_spawn(names) || (object.shape == TiledShape::point && !layer.holds_routes);
  return (is_named || layer.holds_spawns) && object.shape != TiledShape::polyline &&
         object.shape != TiledShape::text;
}

bool Rules::is_route(const TiledObject& object, const LayerRole& layer) {
  const Words names = {object.name, object.type};
  const bool is_named = options_.routes ? match("routes", names) != nullptr
                                        : is_usual_route(names) || object.shape == TiledShape::polyline;
  return (is_named || layer.holds_routes) && object.points.size() > 1 && object.shape != TiledShape::tile &&
         object.shape != TiledShape::text;
}

bool Rules::is_wall_tile(std::uint32_t id) const {
  return std::binary_search(wall_tiles_.begin(), wall_tiles_.end(), id);
}

Result<void> Rules::check_names(std::string_view file) const {
  for (const Wanted& wanted : wanted_) {
    if (wanted.found) continue;
    return Error(ErrorCode::unknown_name,
                 SourcePlace{.path = std::string(wanted.option), .file = std::string(file)},
                 wanted.nearest.unknown(wanted.what));
  }
  return {};
}

}  // namespace wits::detail::tiled
