#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <wits/perception/perception_system.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>
#include <wits/steering/steering_system.hpp>

namespace wits::detail {

WITS_IMPL AgentMaker read_vehicle(Archive& archive, const ScenarioSetup& setup) {
  World& world = setup.world;
  auto& steering = world.add_system<SteeringSystem>();

  Vehicle model;
  model.list_motion(archive);
  std::uint32_t smoothing_samples = 0;
  archive.field("smoothing_samples", smoothing_samples, Limits::between(0, 1000));
  std::optional<Path> path;
  archive.field("path", path);
  bool perceivable = false;
  archive.field("perceivable", perceivable);
  Vector<Behavior> behaviors;
  archive.list(
      "behaviors", 0, [&](std::size_t count) { behaviors.resize(count); },
      [&](std::size_t index) {
        archive.as_object([&] { behaviors[index].fields(archive, steering.behavior_kinds()); });
      },
      limits::any.at_most_count(255));

  return [=, &world, &steering](EntityId entity) -> Result<void> {
    Vehicle& body = world.entities()[entity];
    Vehicle placed = model;
    placed.position = body.position;
    placed.heading = body.heading;
    placed.name = body.name;
    body = placed;
    WITS_TRY(steering.manage(entity));
    if (smoothing_samples > 0) WITS_TRY(steering.set_smoothing(entity, smoothing_samples));
    if (path) WITS_TRY(steering.set_path(entity, path));
    for (const Behavior& behavior : behaviors) WITS_TRY(steering.add(entity, behavior));
    if (perceivable) WITS_TRY(world.add_system<PerceptionSystem>().add_target(entity));
    return {};
  };
}

}  // namespace wits::detail
