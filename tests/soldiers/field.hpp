#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string_view>
#include <support/test.hpp>
#include <utility>
#include <vector>
#include <wits/kits/soldiers.hpp>
#include <wits/tactics/danger.hpp>
#include <wits/world.hpp>

namespace wits::test {

using soldiers::Handler;
using soldiers::Kind;
using soldiers::Preset;
using soldiers::SoldierOptions;

inline Kind with_all_handlers(Preset preset) {
  Kind kind = Kind::of(preset);
  kind.handlers = {Handler::investigate, Handler::help_wounded, Handler::kill_wounded, Handler::eat_corpse,
                   Handler::combat_transition};
  kind.eat_corpse.chance = 1;
  return kind;
}

/// A world in which "us" and "them" are at war, with a log of all that happens. The soldier under test,
/// `me`, stands at the origin and faces +z unless its options say otherwise.
struct Field {
  static constexpr double dt = 0.05;

  World world;
  SoldierSystem& troops = world.add_system<SoldierSystem>();
  PlaceSystem& places = *world.find<PlaceSystem>();
  OrderSystem& orders = *world.find<OrderSystem>();
  SquadSystem& squads = *world.find<SquadSystem>();
  NavSystem& nav = *world.find<NavSystem>();
  std::vector<Event> log;
  EntityId me;
  EntityId foe;

  explicit Field(std::uint64_t seed = 1) : world({.seed = seed}) {
    world.find<Relations>()->define_group("us", {.hostile_to = {"them"}}).value();
    world.find<Relations>()->define_group("them", {.hostile_to = {"us"}}).value();
  }

  void lay_map(std::initializer_list<Name> rows) {
    const Vector<Name> listed(rows);
    troops.set_map(make_nav_map(share(Grid::from_rows(listed).value()))).value();
  }

  EntityId add(SoldierOptions options = {}) {
    if (options.faction.empty()) options.faction = "us";
    return troops.spawn(options).value();
  }
  EntityId spawn(SoldierOptions options = {}) { return me = add(std::move(options)); }
  EntityId spawn(const Kind& kind, SoldierOptions options = {}) {
    options.kind = "tested";
    troops.define_kind(options.kind, kind).value();
    return spawn(std::move(options));
  }

  /// A body that does nothing.
  EntityId dummy(Vec3 position, const Name& faction = "them", double health = 1) {
    const EntityId added = world.entities().add({.position = position, .bounding_radius = 0.4F}).value();
    troops.add_actor(added, faction, {.health = health}).value();
    return added;
  }
  EntityId enemy(float ahead = 5, double health = 1) { return foe = dummy({0, 0, ahead}, "them", health); }
  void hide_enemy() { body(foe).position = {500, 0, 500}; }
  PlaceId cover(Vec3 position) { return places.add({.position = position, .facing = {0, 0, 1}}).value(); }
  void danger(const Name& type, Vec3 center, float radius, double seconds = 1000) {
    nav.set_zone(danger_zone({type, type, center, radius, 1, seconds}, world.now())).value();
  }

  Vehicle& body(EntityId entity) { return world.entities()[entity]; }
  Vec3 position() { return body(me).position; }
  [[nodiscard]] Name state() const { return troops.state(me); }
  [[nodiscard]] const soldiers::Soldier& soldier() const { return *troops.find(me); }

  void step() {
    world.step(dt).value();
    log.insert(log.end(), world.events().begin(), world.events().end());
  }
  void run(double seconds) {
    until([] { return false; }, seconds);
  }
  /// Returns whether it came to hold in time.
  bool until(const std::function<bool()>& holds, double seconds = 30) {
    for (const double end = world.now() + seconds; !holds(); step()) {
      if (time_reached(world.now(), end)) return false;
    }
    return true;
  }
  bool reaches(std::string_view wanted, double seconds = 30) {
    return until([&] { return state() == wanted; }, seconds);
  }

  [[nodiscard]] Value plan() const { return troops.explain(me)["plan"]; }
  [[nodiscard]] std::vector<Event> events(std::string_view name, std::string_view detail = {}) const {
    std::vector<Event> found;
    for (const Event& event : log) {
      if (event.name == name && event.agent == me && (detail.empty() || event.detail == detail))
        found.push_back(event);
    }
    return found;
  }
  [[nodiscard]] std::size_t count(std::string_view name, std::string_view detail = {}) const {
    return events(name, detail).size();
  }
};

}  // namespace wits::test
