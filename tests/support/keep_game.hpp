#pragma once

// A small game with all that the tool cannot have: a system, a task and a raycast of its own, and a navmesh
// that it breaches. It needs nothing but wits, so that it also builds outside the checkout.
#include <cstdint>
#include <string>
#include <string_view>
#include <wits/actions.hpp>
#include <wits/characters.hpp>
#include <wits/nav.hpp>
#include <wits/world.hpp>

namespace wits::test {

/// The warden rings while it sees the thief, and otherwise walks to the gate.
inline constexpr std::string_view warden_tree = R"({
  "schema": "wits-tree", "version": 1,
  "keys": {"rings": {"type": "integer", "value": 0}, "post": {"type": "vector", "value": [17, 0, 5]}},
  "root": {"type": "reactive_selector", "children": [
    {"type": "sequence", "name": "alarm", "children": [
      {"type": "condition", "name": "sees_enemy"},
      {"name": "ring_bell", "parameters": {"seconds": 1}},
      {"type": "set", "key": "rings", "add": 1}]},
    {"type": "sequence", "name": "rounds", "children": [
      {"name": "go_to", "parameters": {"target": {"key": "post"}}},
      {"type": "wait", "seconds": 0.5}]}]}
})";

/// Burns everyone's torch down.
class Torches final : public System {
 public:
  explicit Torches(Stage& stage) : stage_(stage) {}

  [[nodiscard]] std::string_view name() const override { return "torches"; }
  void commit() override { fuel -= burn * stage_.dt(); }
  void fields(Archive& archive) override { archive.field("fuel", fuel); }
  [[nodiscard]] Value explain(EntityId /*entity*/) const override {
    return Value::object({{"torch_fuel", fuel}});
  }

  double fuel = 1000;
  double burn = 1;  ///< a second; it stands for code, so it is not saved

 private:
  Stage& stage_;
};

struct RingBell {
  double seconds = 1;
  double rung_for = 0;

  Status update(const TaskContext& context) {
    if (rung_for == 0)
      (void)context.stage->raise({.name = "bell_rung", .agent = context.self, .amount = seconds});
    rung_for += context.dt;
    return rung_for < seconds ? Status::running : Status::succeeded;
  }
  void parameters(Archive& archive) { archive.field("seconds", seconds, limits::duration); }
  void fields(Archive& archive) {
    parameters(archive);
    archive.field("rung_for", rung_for);
  }
  [[nodiscard]] Value explain() const { return Value::object({{"rung_for", rung_for}}); }
};

/// Two yards, and a wall between them that can be breached.
inline TriangleMesh keep_level(bool is_breached) {
  TriangleMesh mesh;
  const auto add_quad = [&](Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), {a, b, c, d});
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
  };
  const auto add_wall = [&](float from, float to) {
    add_quad({10, 0, from}, {10, 3, from}, {10, 3, to}, {10, 0, to});
  };
  add_quad({0, 0, 0}, {0, 0, 10}, {20, 0, 10}, {20, 0, 0});
  add_wall(0, 3);
  add_wall(7, 10);
  if (!is_breached) add_wall(3, 7);
  return mesh;
}

class KeepGame {
 public:
  static constexpr double dt = 0.05;
  static constexpr std::uint64_t breach_tick = 40;

  /// All that a playback needs again. The brain's file is "warden.json".
  static Result<void> add_code(World& world, const FileResolver& read_file) {
    world.add_system<Torches>();
    auto& characters = world.add_system<CharacterSystem>();
    const Result<Shared<NavMap>> map = bake_nav_map(keep_level(false), {.kind = NavMapKind::multi_level});
    WITS_TRY(map);
    WITS_TRY(use_map(world, *map));
    BrainLibrary library = actions::library();
    WITS_TRY(library.add_task("ring_bell", RingBell{}));
    return library.define(characters.brains(), "warden", {.file = "warden.json", .read_file = read_file});
  }
  static Result<void> add_code_as_shipped(World& world) { return add_code(world, shipped_files); }
  static Result<std::string> shipped_files(std::string_view /*path*/) { return std::string(warden_tree); }

  explicit KeepGame(const FileResolver& read_file = shipped_files) {
    add_code(world, read_file).value();
    auto& characters = world.add_system<CharacterSystem>();
    // Smoke, which only the game's physics knows of, hides the thief for three seconds in every five.
    characters.perception().set_line_of_sight([this](const SightLine&) { return world.tick() % 100 >= 60; });
    characters.relations().define_group("watch", {.hostile_to = {"thieves"}}).value();
    thief = world.entities().add({.position = {18, 0, 5}, .moved_by_game = true, .name = "thief"}).value();
    characters.add_actor(thief, {.faction = "thieves"}).value();
    warden = characters
                 .spawn({.name = "warden",
                         .position = {4, 0, 5},
                         .heading = {1, 0, 0},
                         .brain = "warden",
                         .faction = "watch",
                         .senses = Senses{.sight = {.range = 25, .half_angle = math::pi}}})
                 .value();
  }

  void step() {
    if (world.tick() == breach_tick)
      world.add_system<NavSystem>().find_map()->change_level(keep_level(true)).value();
    world.entities()[thief].position.z = static_cast<float>(5 + math::sin(world.now()));
    world.step(dt).value();
  }
  void run(int ticks) {
    for (int done = 0; done < ticks; ++done) step();
  }

  World world;
  EntityId thief;
  EntityId warden;
};

}  // namespace wits::test
