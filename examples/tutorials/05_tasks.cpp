// Tasks: a plain struct with an update. A state machine chooses among tasks, and is one itself.
#include <cstdio>
#include <wits/actions.hpp>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/world.hpp>

struct Dig {
  double depth = 0;

  wits::Status update(const wits::TaskContext& context) {
    depth += context.dt;
    if (depth < 2) return wits::Status::running;
    context.stage->raise({.name = "gold", .agent = context.self}).value();
    return wits::Status::succeeded;
  }
  void fields(wits::Archive& archive) { archive.field("depth", depth); }
};

int main() {
  wits::StateChart chart("miner");
  chart.state("to_mine", wits::actions::GoTo{.subject = {.target = wits::Vec3{6, 0, 0}}});
  chart.state("dig", Dig{});
  chart.state("to_camp", wits::actions::GoTo{.subject = {.target = wits::Vec3{0, 0, 0}}});
  chart.on_success("to_mine", "dig").on_success("dig", "to_camp").on_success("to_camp", "to_mine");

  wits::World world;
  const wits::EntityId miner = world.add_system<wits::CrowdSystem>().spawn({0, 0, 0}).value();
  auto& brains = world.add_system<wits::BrainRegistry>();
  brains.define("miner", chart.build().value()).value();
  brains.assign(miner, "miner").value();

  int gold = 0;
  while (world.now() < 30) {
    world.step(1.0 / 60).value();
    for (const wits::Event& event : world.events()) gold += event.name == "gold";
  }
  std::printf("%d gold in 30 s\n", gold);
  return gold >= 3 ? 0 : 1;
}
