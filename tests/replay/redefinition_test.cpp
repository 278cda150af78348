#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>
#include <wits/actions.hpp>
#include <wits/kits/combat.hpp>
#include <wits/kits/creatures.hpp>
#include <wits/kits/soldiers.hpp>

#include "reel.hpp"

using namespace wits;
using namespace wits::test;

namespace {

Grid pen_with_wall(std::uint32_t row) {
  Grid grid = Grid::create(14, 14).value();
  for (int x = 3; x < 11; ++x) grid.set_walkable({x, 4 + static_cast<int>(row)}, false).value();
  return grid;
}

/// Animals, soldiers and a walker, whose game keeps changing what they are and where they live.
struct Menagerie {
  static constexpr std::uint32_t kinds_of_change = 11;

  Menagerie() {
    use_map(world, maps[0]).value();
    for (const float x : {2.0F, 4.0F}) creatures.spawn("sheep", {.position = {x, 0, 2}}).value();
    creatures.spawn("fox", {.position = {11, 0, 12}}).value();
    troops.spawn({.position = {1, 0, 12}, .faction = "red"}).value();
    troops.spawn({.position = {12, 0, 1}, .faction = "blue"}).value();
    walker = crowd.spawn({7, 0, 1}).value();
  }

  /// What the game does depends on the seed and the tick alone.
  void act(std::uint64_t seed) {
    Random random = Random::mixed(seed, world.tick());
    if (world.tick() % 10 == 0) crowd.go_to(walker, Vec3(1 + random.below(12), 0, 12)).value();
    if (random.below(2) == 0) change(random.below(kinds_of_change), random.below(3));
  }

  void change(std::uint32_t kind, std::uint32_t variant) {
    const auto figure = static_cast<float>(variant + 1);
    // Each is new, and far from the others in spelling.
    const Name fresh = detail::to_hex(hash_of(world.tick()));
    switch (kind) {
      case 0: {
        constexpr std::array files{
            R"({"id": "sheep", "walk_speed": 2, "senses": {"sight_range": 4}})",
            R"({"id": "sheep", "radius": 0.2, "actions": [{"name": "wander", "behavior": "wander"}]})",
            R"({"id": "fox", "run_speed": 2})"};
        return void(creatures.load_species(files[variant], "farm.json").value());
      }
      case 1: {
        Species species = *creatures.find_species("sheep");
        species.id = fresh;
        species.walk_speed = figure;
        creatures.define_species(species).value();
        return void(creatures.spawn(fresh, {.position = {figure, 0, 1}}).value());
      }
      case 2: {
        soldiers::Kind soldier = soldiers::Kind::of(soldiers::Preset::human);
        soldier.body.speed = figure;
        troops.define_kind(fresh, soldier).value();
        return void(troops.spawn({.position = {figure, 0, 13}, .kind = fresh, .faction = "red"}).value());
      }
      case 3:
        return crowd.define_style("walker", {.speed = figure}).value();
      case 4:
        crowd.load_styles(detail::concat("{\"", fresh, R"(": {"speed": )", figure, "}}"), "styles.json")
            .value();
        return crowd.set_style(walker, fresh).value();
      case 5:
        return creatures.relations()
            .define_group("red", {.hostile_to = {std::array{"blue", "fox", "sheep"}[variant]}})
            .value();
      case 6:
        return crowd.set_map(maps[variant % 2]);
      case 7:
        return nav.remove_map("annex") ? void() : nav.set_map("annex", maps[2]).value();
      case 8:
        return nav.find_map("default")->change_level(pen_with_wall(variant + 2)).value();
      case 9:
        if (NavMap* annex = nav.find_map("annex")) annex->change_level(pen_with_wall(variant)).value();
        return;
      default:
        return creatures.perception()
            .define_senses("soldiers/human", {.sight = {.range = 4 * figure}})
            .value();
    }
  }

  std::array<Shared<NavMap>, 3> maps{make_nav_map(share(pen_with_wall(0))),
                                     make_nav_map(share(pen_with_wall(1))),
                                     make_nav_map(share(pen_with_wall(5)))};
  World world;
  CreatureSystem& creatures = world.add_system<CreatureSystem>();
  SoldierSystem& troops = world.add_system<SoldierSystem>();
  CrowdSystem& crowd = world.add_system<CrowdSystem>();
  NavSystem& nav = world.add_system<NavSystem>();
  EntityId walker;
};

constexpr std::uint32_t menagerie_ticks = 30;

/// The hash after each step.
std::vector<std::uint64_t> play(Menagerie& game, std::uint64_t seed,
                                std::vector<Checkpoint>* checkpoints = nullptr) {
  std::vector<std::uint64_t> hashes;
  while (game.world.tick() < menagerie_ticks) {
    if (checkpoints != nullptr) game.world.checkpoint(checkpoints->emplace_back());
    game.act(seed);
    game.world.step(0.2).value();
    hashes.push_back(game.world.hash());
  }
  return hashes;
}

void check_redefinitions(std::uint64_t seed) {
  CAPTURE(seed);
  Menagerie game;
  std::vector<Checkpoint> checkpoints;
  const std::vector<std::uint64_t> first = play(game, seed, &checkpoints);
  Random random = Random::mixed(seed, 1000);
  for (int round = 0; round < 3; ++round) {
    const std::uint32_t back = random.below(menagerie_ticks);
    CAPTURE(back);
    // Some other future must leave no trace, whether the rewind that follows goes back or forward.
    game.world.rewind(checkpoints[random.below(menagerie_ticks)]);
    if (round > 0) play(game, seed + 100);
    game.world.rewind(checkpoints[back]);
    REQUIRE(game.world.hash() == checkpoints[back].hash());
    REQUIRE(play(game, seed) == std::vector(first.begin() + back, first.end()));
  }

  // A world that never saw the changes is the judge of "as if they had not happened".
  Menagerie innocent;
  const std::vector<std::uint64_t> other = play(innocent, seed + 200);
  game.world.rewind(checkpoints[0]);
  REQUIRE(play(game, seed + 200) == other);
  CHECK(game.creatures.save_species() == innocent.creatures.save_species());
}

}  // namespace

TEST_CASE("a rewind undoes changes to definitions and maps") { check_redefinitions(GENERATE(1U, 2U)); }

TEST_CASE("a rewind undoes changes to definitions from many seeds", "[slow]") {
  for (std::uint64_t seed = 3; seed < 15; ++seed) check_redefinitions(seed);
}

TEST_CASE("a recording follows a rewind past each kind of redefinition") {
  Menagerie game;
  Reel reel(game.world);
  for (std::uint32_t kind = 0; kind < Menagerie::kinds_of_change; ++kind) {
    Checkpoint before;
    game.world.checkpoint(before);
    game.change(kind, 1);
    game.world.step(0.2).value();
    game.world.rewind(before);
    game.world.step(0.2).value();
    // The same name may now mean something else.
    if (kind != 2) continue;
    game.world.rewind(before);
    game.change(kind, 2);
    game.world.step(0.2).value();
  }
  Result<Playback> playback = Playback::start(reel.finish());
  REQUIRE_OK(playback);
  while (!playback->at_end()) REQUIRE_OK(playback->step());
  CHECK(playback->world().hash() == game.world.hash());
}

TEST_CASE("brains, machines and a first map can be given again after a rewind") {
  World world;
  auto& combat = world.add_system<CombatSystem>();
  Checkpoint before;
  world.checkpoint(before);
  const auto map = make_nav_map(share(pen_with_wall(0)));
  std::array<std::uint64_t, 2> hashes{};
  for (std::uint64_t& hash : hashes) {
    REQUIRE_OK(combat.set_map(map));
    REQUIRE_OK(combat.define_machine("sentry", combat_chart()));
    REQUIRE_OK(combat.spawn({.position = {1, 0, 1}, .machine = "sentry"}));
    world.step(0.1).value();
    hash = world.hash();
    world.rewind(before);
    CHECK(world.hash() == before.hash());
    CHECK(world.find<NavSystem>()->maps().empty());
  }
  CHECK(hashes[0] == hashes[1]);
}

TEST_CASE("checkpoints share definitions, and hold none of a world that is gone") {
  Checkpoint checkpoint;
  std::weak_ptr<NavMap> map;
  {
    Menagerie game;
    map = game.maps[0];
    game.change(0, 0);
    game.world.step(0.2).value();
    const auto there_and_back = [&] {
      game.world.checkpoint(checkpoint);
      game.world.rewind(checkpoint);
    };
    there_and_back();
    CHECK(count_allocations(there_and_back) == 0);

    Menagerie twin;
    twin.change(0, 0);
    twin.world.rewind(checkpoint);
    CHECK(twin.world.hash() == game.world.hash());
    CHECK(twin.nav.find_map() == twin.maps[0].get());
  }
  CHECK(map.expired());
}

TEST_CASE("a game's own system has its definitions rewound") {
  struct Weather final : System {
    explicit Weather(Stage& world) : stage(world) {
      stage.keep_definitions(this, [this] { return [this, kept = rain] { rain = kept; }; });
    }
    [[nodiscard]] std::string_view name() const override { return "weather"; }
    void fields(Archive& archive) override { archive.definition("rain", rain); }
    void define(std::uint64_t amount) {
      stage.note_redefinition(this);
      rain = amount;
    }

    Stage& stage;
    std::uint64_t rain = 0;
  };
  World world;
  auto& weather = world.add_system<Weather>();
  std::array<Checkpoint, 3> checkpoints;
  for (Checkpoint& checkpoint : checkpoints) {
    world.checkpoint(checkpoint);
    weather.define(weather.rain + 1);
  }
  for (const std::size_t index : {1U, 0U, 2U}) {
    world.rewind(checkpoints[index]);
    CHECK(weather.rain == index);
  }
}
