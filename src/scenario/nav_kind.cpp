#include <wits/actions/locomotion.hpp>
#include <wits/goals/brain_registry.hpp>

#include "built_in_kinds.hpp"

namespace wits {
namespace {

/// Makes one trip, and reports how it ends.
struct Errand {
  std::optional<Vec3> target{};
  TripStatus reported = TripStatus::none;

  void start(const TaskContext& context) const {
    auto& locomotion = context.get<Locomotion>();
    locomotion.stop(context.self);
    if (target) (void)locomotion.go_to(context.self, *target);
  }

  Status update(const TaskContext& context) {
    const TripStatus status = context.get<Locomotion>().status(context.self);
    if (std::exchange(reported, status) != status &&
        (status == TripStatus::arrived || status == TripStatus::unreachable)) {
      (void)context.stage->raise(
          {.name = activity(), .agent = context.self, .position = context.body().position});
    }
    return Status::running;
  }

  [[nodiscard]] Name activity() const {
    return std::array{"idle", "moving", "arrived", "unreachable"}[static_cast<std::size_t>(reported)];
  }

  void fields(Archive& archive) {
    archive.field("target", target, limits::coordinate);
    archive.field("reported", reported);
  }
};

}  // namespace

AgentMaker read_nav_agent(Archive& archive, const ScenarioSetup& setup) {
  auto& brains = setup.world.add_system<BrainRegistry>();
  auto& locomotion = setup.world.add_system<Locomotion>();
  locomotion.set_map(setup.level.map);

  Name style = "walker";
  Errand errand;
  archive.field("style", style);
  if (style != "walker")
    archive.refuse(ErrorCode::unknown_name, "style",
                   "unknown style " + detail::quote(style) + "; the only one is \"walker\"");
  const WalkerBody walker = WalkerBody::read(archive);
  archive.member("target", limits::any, [&] {
    if (!archive.source()->is_string()) return archive.value(errand.target, limits::coordinate);
    if (const Vec3* point = read_named(archive, setup.level.points, "point")) errand.target = *point;
  });
  const Name brain = detail::concat("nav/", setup.entry);
  brains.define(brain, errand).value();

  return [=, &world = setup.world, &brains](EntityId entity) -> Result<void> {
    WITS_TRY(walker.give_to(entity, world));
    return brains.assign(entity, brain);
  };
}

}  // namespace wits
