#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>
#include <wits/tactics.hpp>
#include <wits/world.hpp>

#include "support.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A squad of four, and a game that carries out its orders to move by walking straight.
struct Field {
  World world;
  SquadSystem& squads = world.add_system<SquadSystem>();
  OrderSystem& orders = world.add_system<OrderSystem>();
  Meddler& meddler = world.add_system<Meddler>();
  std::vector<EntityId> ours;
  std::vector<EntityId> theirs;

  explicit Field(const SquadOptions& options = {}) {
    squads.set_squad("red", options).value();
    for (int index = 0; index < 4; ++index) {
      ours.push_back(world.entities().add({.position = {index, 0, 0}, .max_speed = 3}).value());
      squads.join("red", ours.back()).value();
    }
    for (int index = 0; index < 7; ++index)
      theirs.push_back(world.entities().add({.position = {index, 0, 20}}).value());
  }

  [[nodiscard]] const Squad& red() const { return *squads.find("red"); }
  Vec3 where(EntityId entity) { return world.entities()[entity].position; }

  void see(std::size_t count) {
    for (const EntityId enemy : std::span(theirs).first(count))
      squads.report_enemy(red().leader(), enemy, where(enemy)).value();
  }

  void run(double seconds) {
    for (int step = 0; step < static_cast<int>(seconds * 10); ++step) {
      world.step(0.1).value();
      for (const SquadMember& member : red().members) walk(member.entity);
    }
  }

  void walk(EntityId member) {
    const Order* order = orders.current(member);
    Vehicle& body = world.entities()[member];
    body.velocity = {};
    if (order != nullptr && order->kind == OrderKind::follow) {
      body.velocity = slot_velocity(body, order->position, world.entities()[order->target].velocity);
    } else if (order != nullptr && order->kind == OrderKind::move_to) {
      body.velocity = truncate((order->position - body.position) * 10.0F, 2 * red().pace);
      if (distance(body.position, order->position) < 0.01F) orders.finish(member);
    }
    body.position += body.velocity * 0.1F;
  }

  std::string kinds() {
    std::string told;
    for (const SquadMember& member : red().members) {
      const Name word = orders.activity(member.entity);
      told += (word.empty() ? "none" : word.str()) + " ";
    }
    return told;
  }
};

}  // namespace

TEST_CASE("a squad that outnumbers its enemies attacks one of them together, and then the next") {
  Field field;
  field.see(2);
  REQUIRE_OK(field.squads.share_target(field.ours[2], field.theirs[1], {1, 0, 19}));
  field.run(0.1);
  CHECK(events_of(field.world, "squad") == "squad_command:attack ");
  CHECK(field.world.explain(field.ours[1])["squads"]["reason"] == Value("outnumbering"));
  for (const EntityId member : field.ours) {
    const Order& order = *field.orders.current(member);
    CHECK((order.kind == OrderKind::attack && order.target == field.theirs[1] && order.name == "attack"));
    CHECK(order.position == Vec3{1, 0, 19});
  }
  report_death(field.world, field.theirs[1]);
  field.run(0.1);
  CHECK(field.orders.current(field.ours[3])->target == field.theirs[0]);
  field.world.entities().remove(field.theirs[0]);
  field.run(3.5);
  CHECK(field.kinds() == "none follow follow follow ");
}

TEST_CASE("holding, retreating, covering and spreading out each become orders") {
  Field field;
  SECTION("hold") {
    field.see(4);
    field.run(0.1);
    CHECK(field.kinds() == "hold hold hold hold ");
    CHECK(field.orders.current(field.ours[2])->position == Vec3{2, 0, 0});
    CHECK(field.orders.current(field.ours[2])->target == field.theirs[0]);
  }
  SECTION("retreat") {
    field.see(7);
    field.run(0.1);
    CHECK(field.kinds() == "flee flee flee flee ");
    CHECK(field.orders.current(field.ours[2])->position == Vec3{3, 0, 20});
  }
  SECTION("cover me") {
    field.see(3);
    REQUIRE_OK(field.squads.report(field.ours[0], 0, true));
    field.run(0.1);
    CHECK(field.kinds() == "move_to hold hold hold ");
    field.run(4);
    CHECK(field.where(field.ours[0]) == Near{{0, 0, 6.25F}});
  }
  SECTION("spread out") {
    field.see(3);
    field.run(0.1);
    CHECK(field.kinds() == "hold move_to move_to move_to ");
    field.run(6);
    CHECK(field.kinds() == "hold hold hold hold ");
    for (std::size_t index = 1; index < 4; ++index) {
      CHECK(length(field.where(field.ours[index])) == Approx(6.25));
      CHECK(distance(field.where(field.ours[index]), field.where(field.ours[index % 3 + 1])) > 10);
    }
  }
}

TEST_CASE("a squad holds before it moves up if it has just met the enemy, or is shaken") {
  Field field;
  SECTION("contact") {
    REQUIRE_OK(field.squads.report_enemy(field.ours[0], field.theirs[0], {0, 0, 9}));
    field.run(2.5);
    CHECK(field.kinds() == "hold hold hold hold ");
  }
  SECTION("shaken") {
    for (const EntityId member : field.ours) REQUIRE_OK(field.squads.report(member, -0.2, false));
    field.see(1);
    field.run(4);
    CHECK((field.red().command == SquadCommand::hold && field.red().reason == "shaken"));
    for (const EntityId member : field.ours) REQUIRE_OK(field.squads.report(member, 0, false));
  }
  field.run(1.5);
  CHECK(field.red().command == SquadCommand::attack);
}

TEST_CASE("a squad's caution is saved only where it has been set") {
  SquadOptions options{.advance_morale = -1, .contact_range = 0};
  CHECK(hash_of(from_json<SquadOptions>(to_json(options)).value()) == hash_of(options));
  CHECK(to_value(SquadOptions{}).find("contact_range") == nullptr);
  REQUIRE_OK(load_json(options, to_json(SquadOptions{})));
  CHECK((options.advance_morale == -0.1 && options.contact_range == 12.5F));
}

TEST_CASE("a command stands for a while, unless morale breaks or the game gives another") {
  Field field;
  field.see(1);
  field.run(0.1);
  field.see(4);
  field.run(2);
  CHECK(field.red().command == SquadCommand::attack);
  SECTION("it lapses") {
    field.run(1.5);
    CHECK(field.red().command == SquadCommand::hold);
  }
  SECTION("morale breaks") {
    for (const EntityId member : field.ours) REQUIRE_OK(field.squads.report(member, -0.75, false));
    field.run(0.5);
    CHECK(field.red().reason == "morale_broken");
  }
  SECTION("the game commands") {
    REQUIRE_OK(field.squads.command("red", SquadCommand::retreat));
    field.run(20);
    CHECK(field.kinds() == "flee flee flee flee ");
    REQUIRE_OK(field.squads.command("red", {}));
    field.run(0.1);
    CHECK(field.red().command == SquadCommand::follow);
  }
}

TEST_CASE("one who is wounded or has the game's order takes the squad's later") {
  Field field;
  REQUIRE_OK(field.orders.set_veto(field.ours[1], "wounded"));
  REQUIRE_OK(field.orders.give(field.ours[2], {.kind = OrderKind::custom, .name = "radio"}));
  field.see(1);
  field.run(1);
  CHECK(field.kinds() == "attack none radio attack ");
  REQUIRE_OK(field.orders.set_veto(field.ours[1], {}));
  field.orders.finish(field.ours[2]);
  field.run(0.1);
  CHECK(field.kinds() == "attack attack attack attack ");
  CHECK(field.squads.remove_squad("red"));
  CHECK(field.orders.current(field.ours[0]) == nullptr);
  CHECK(field.squads.squad_of(field.ours[0]) == nullptr);
}

TEST_CASE("a squad marches to its goal in formation, under a new leader if need be") {
  const FormationShape shape = GENERATE(FormationShape::wedge, FormationShape::column, FormationShape::line,
                                        FormationShape::box, FormationShape::circle);
  Field field({.formation = {.shape = shape}});
  field.world.entities()[field.ours[3]].position = {-20, 0, 0};
  REQUIRE_OK(field.squads.set_goal("red", Vec3{60, 0, 0}));
  field.run(1);
  CHECK(field.red().pace == Approx(0.4));
  field.run(19);
  CHECK(field.red().pace == 1);
  CHECK(count_allocations([&] { field.run(2); }) == 0);
  for (const SquadMember& member : std::span(field.red().members).subspan(1)) {
    CHECK(field.where(member.entity) ==
          Near{slot_position({shape}, member.slot, 3, field.where(field.ours[0]), {1, 0, 0}), 0.05F});
    for (const EntityId other : field.ours)
      CHECK((other == member.entity || distance(field.where(other), field.where(member.entity)) > 1.9F));
  }
  field.world.entities().remove(field.ours[0]);
  field.run(0.1);
  CHECK(events_of(field.world, "squad") == "squad_leader:red ");
  CHECK(field.kinds() == "move_to follow follow ");
  field.run(20);
  CHECK(field.where(field.ours[1]) == Near{{60, 0, 0}, 0.02F});
  CHECK_FALSE(field.red().goal);
}

TEST_CASE("a wedge closes into a file in a corridor, and slots go to the nearest") {
  const Shared<NavMap> map = map_of({"############", "............", "############"});
  for (std::uint32_t slot = 0; slot < 4; ++slot) {
    CHECK(slot_position({}, slot, 4, at(10, 1), {1, 0, 0}, map.get()) ==
          Near{at(8 - 2 * static_cast<int>(slot), 1)});
  }
  const std::array<Vec3, 3> members{{{9, 0, 0}, {1, 0, 0}, {5, 0, 0}}};
  const std::array<Vec3, 3> slots{{{0, 0, 3}, {5, 0, 3}, {10, 0, 3}}};
  std::array<std::uint32_t, 3> slot_of{};
  assign_slots(members, slots, slot_of);
  CHECK(slot_of == std::array<std::uint32_t, 3>{2, 0, 1});
}

TEST_CASE("a shared target is the latest report, on game time") {
  Field field({.gives_orders = false});
  field.meddler.on_decide = [&] {
    for (const std::size_t index : {1U, 0U, 2U})
      field.squads.share_target(field.ours[index], field.theirs[index], {}).value();
  };
  REQUIRE_OK(field.world.step(0));
  field.meddler.on_decide = {};
  CHECK(field.squads.shared_target(field.ours[3])->target == field.theirs[0]);
  CHECK(field.squads.shared_target(field.ours[3])->confidence == 0.8);
  CHECK(field.red().enemies.size() == 3);
  field.run(10);
  CHECK(field.squads.shared_target(field.ours[3]) != nullptr);
  field.run(0.1);
  CHECK(field.squads.shared_target(field.ours[3]) == nullptr);
  CHECK(field.kinds() == "none none none none ");

  REQUIRE_OK(field.squads.share_target(field.theirs[0], field.ours[0], {}));
  CHECK(field.squads.shared_target(field.theirs[0]) == nullptr);
  REQUIRE_OK(field.squads.share_target(field.ours[1], {}, {}));
  CHECK(field.squads.invalidate_target("red"));
  CHECK_FALSE(field.squads.invalidate_target("red"));
  CHECK(refusal(field.squads.share_target(field.ours[1], {}, {NAN, 0, 0})) == Has{"position"});
  CHECK(refusal(field.squads.report(field.ours[1], NAN, false)) == Has{"morale"});
  CHECK(refusal(field.squads.join("rde", field.theirs[0])) == Has{"\"red\""});
}

TEST_CASE("a pack's alert only rises by calls, and falls by itself") {
  Field field({.gives_orders = false});
  REQUIRE_OK(field.squads.raise_alert(field.ours[1], PackLevel::panic));
  field.run(3);
  REQUIRE_OK(field.squads.raise_alert(field.ours[2], PackLevel::alerted));
  CHECK(field.squads.alert_level(field.ours[0]) == PackLevel::panic);
  field.run(2);
  CHECK(events_of(field.world) == "pack_alert:alerted ");
  field.run(3);
  CHECK(field.squads.alert_level(field.ours[0]) == PackLevel::none);
}

TEST_CASE("pack steering parts the close and gathers the far") {
  const std::array close{PackMate{{0.5F, 0, 0}}, PackMate{}};
  const std::array distant{PackMate{{4, 0, 0}, {0, 0, 2}}, PackMate{{0, 0, 40}}};
  CHECK(pack_force({}, close) == Near{{-1, 0, 0}});
  CHECK(pack_force({}, distant) == Near{{0.5F, 0, 0}});
  CHECK(pack_force({}, distant, {.alignment_weight = 0.3F}) == Near{{0.5F, 0, 0.3F}});
  CHECK(pack_heading({0, 0, 5}, {}, close) == Near{unit({-0.35F, 0, 0.65F})});
  CHECK(pack_heading({0, 0, 5}, {}, {}) == Near{{0, 0, 1}});
}

TEST_CASE("squads under random events resume from a save bit for bit") {
  Random random = Random::mixed(GENERATE(1U, 2U, 3U, 4U), 0);
  Field field;
  Field copy;
  for (int turn = 0; turn < 60; ++turn) {
    const EntityId one = field.ours[random.below(4)];
    const EntityId enemy = field.theirs[random.below(7)];
    // Some of these name an entity that has gone, and are refused.
    switch (random.below(9)) {
      case 0:
        (void)field.squads.set_goal("red", Vec3{turn, 0, 5});
        break;
      case 1:
        field.squads.leave(one);
        break;
      case 2:
        (void)field.squads.join("red", one);
        break;
      case 3:
        (void)field.orders.set_veto(one, turn % 2 == 0 ? "wounded" : "");
        break;
      case 4:
        (void)field.squads.set_squad(detail::concat("a", turn));
        break;
      case 5:
        field.world.entities().remove(turn % 5 == 0 ? one : enemy);
        break;
      case 6:
        (void)field.squads.command("red", static_cast<SquadCommand>(random.below(6)));
        break;
      default:
        (void)field.squads.share_target(one, enemy, {1, 0, turn});
    }
    REQUIRE_OK(copy.world.load(field.world.save()));
    for (Field* each : {&field, &copy}) each->run(0.7);
    REQUIRE(copy.world.hash() == field.world.hash());
  }
}

TEST_CASE("a save whose squads break a rule is refused") {
  Field field;
  const std::string save = field.world.save();
  CHECK(refusal(field.world.load(
            replaced(save, R"("entity":[1,1],"morale")", R"("entity":[2,1],"morale")"))) == Has{"twice"});
  CHECK(refusal(field.world.load(replaced(save, R"("entity":[1,1],"morale")",
                                          R"("entity":[99,1],"morale")"))) == Has{"does not exist"});
  CHECK(refusal(field.world.load(replaced(save, R"("facing":[0,0,1])", R"("facing":[0,0,0])"))) ==
        Has{"facing"});
  CHECK(field.world.save() == save);
  CHECK(field.squads.squad_of(field.ours[1]) == &field.red());
}
