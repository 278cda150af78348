#include "nav/level.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/adapters/recast.hpp>
#include <wits/characters/walls.hpp>
#include <wits/world.hpp>

#include "reel.hpp"

using namespace wits;
using namespace wits::test;

namespace {

enum class Made : std::uint8_t {
  of_grid,
  of_edited_grid,
  of_mesh,
  of_edited_mesh,
  of_rays,
  of_navmesh,
  of_edited_navmesh
};

constexpr std::uint32_t wall_count = 5;
constexpr std::uint32_t first_walls = 0b00111;

NavBounds wall_box(std::uint32_t wall) {
  const Vec3 low = wall < 3 ? Vec3(6, 0, 3 * wall) : Vec3(2 + 7 * (wall - 3), 0, 4);
  return {low, low + Vec3{1, 2.5F, 3}};
}

/// Null without the adapter.
Shared<NavMap> yard_navmesh([[maybe_unused]] Shared<const TriangleMesh> mesh,
                            [[maybe_unused]] std::uint32_t spread) {
#ifdef WITS_HAS_RECAST
  return bake_navmesh({std::move(mesh)},
                      {.cell_size = 0.4F, .tile_cells = 10, .tiles_per_update = spread > 0 ? 2U : 0U})
      .value();
#else
  return nullptr;
#endif
}

/// A yard whose walls come and go, with walkers who watch each other. It counts the game's rays.
struct Siege {
  Siege(Made made_of, const NavBakeOptions& options) : made(made_of) {
    build(first_walls);
    const LevelRays rays{.raycast =
                             [this](Vec3 origin, Vec3 direction, float reach) {
                               ++casts;
                               return level.raycast(origin, direction, reach);
                             },
                         .version = [this] { return walls; }};
    map = made <= Made::of_edited_grid ? make_nav_map(made == Made::of_grid ? share(*grid) : grid)
          : made >= Made::of_navmesh
              ? yard_navmesh(made == Made::of_navmesh ? share(*mesh) : mesh, options.spread)
          : made == Made::of_rays ? bake_nav_map(rays, options).value()
          : made == Made::of_mesh ? bake_nav_map(*mesh, options).value()
                                  : bake_nav_map(mesh, options).value();
    use_map(world, map).value();
    // Between two walls, this door has a doorway only while both stand.
    world.add_system<NavSystem>()
        .set_link(
            {.id = "door", .kind = LinkKind::door, .from = {5, 0, 4.5F}, .to = {8, 0, 4.5F}, .locked = true})
        .value();
    auto& crowd = world.add_system<CrowdSystem>();
    auto& senses = world.add_system<PerceptionSystem>();
    for (const float x : {1.0F, 11.0F}) {
      walkers.push_back(crowd.spawn({x, 0, 2}).value());
      senses.add_observer(walkers.back()).value();
      senses.add_target(walkers.back()).value();
    }
  }

  /// Sets what the game itself has, as its own rollback would.
  void build(std::uint32_t standing) {
    walls = standing;
    level = test::Level().floor({0, 0, 0}, {12, 0, 9});
    for (std::uint32_t wall = 0; wall < wall_count; ++wall) {
      if ((walls >> wall & 1U) != 0) level.box(wall_box(wall).low, wall_box(wall).high);
      // The world rewinds a grid that the game edits, so that is set only once.
      if (!map || made == Made::of_grid) set_cells(wall, (walls >> wall & 1U) == 0);
    }
    *mesh = level.mesh;
  }

  void set_cells(std::uint32_t wall, bool walkable) const {
    for (int z = 0; z < 3; ++z) {
      const GridCell cell = grid->cell_at(wall_box(wall).low + Vec3(0, 0, z));
      grid->set_walkable(cell, walkable).value();
      grid->set_see_through(cell, wall == 1 && !walkable).value();
    }
  }

  void toggle(std::uint32_t wall) {
    build(walls ^ 1U << wall);
    if (made == Made::of_edited_grid)
      return set_cells(wall, !grid->is_walkable(grid->cell_at(wall_box(wall).low)));
    (made == Made::of_grid                               ? map->change_level(*grid)
     : made == Made::of_mesh || made == Made::of_navmesh ? map->change_level(*mesh)
                                                         : map->rebake(wall_box(wall)))
        .value();
  }

  /// What the game does depends on the seed and the tick alone.
  void act(std::uint64_t seed) {
    Random random = Random::mixed(seed, world.tick());
    if (random.below(4) == 0) toggle(random.below(wall_count));
    if (random.below(6) == 0) {
      const EntityId walker = walkers[random.below(2)];
      const std::uint32_t side = random.below(2);
      world.add_system<CrowdSystem>().go_to(walker, Vec3(1 + 10 * side, 0, 1 + random.below(7))).value();
    }
  }

  Made made;
  std::uint32_t walls = 0;
  std::size_t casts = 0;
  test::Level level;
  Shared<Grid> grid = make_shared_object<Grid>(Grid::create(12, 9).value());
  Shared<TriangleMesh> mesh = make_shared_object<TriangleMesh>();
  Shared<NavMap> map;
  World world;
  std::vector<EntityId> walkers;
};

NavBakeOptions yard_options(NavMapKind kind = NavMapKind::multi_level, std::uint32_t spread = 0) {
  return {.kind = kind, .bounds = NavBounds{{0, -1, 0}, {12, 5, 9}}, .cell_size = 1, .spread = spread};
}

/// The world after the game's calls for a tick, and before its step.
struct Moment {
  Checkpoint checkpoint;
  std::string save;
  std::uint32_t walls = 0;
  std::uint64_t hash_after = 0;
};

void besiege(Made made, const NavBakeOptions& options, std::uint64_t seed) {
  CAPTURE(made, options.kind, options.spread, seed);
  constexpr std::uint32_t ticks = 40;
  Siege siege(made, options);
  const Shared<const TriangleMesh> first_mesh = share(*siege.mesh);
  Reel reel(siege.world, 16);
  std::vector<Moment> moments(ticks);
  for (Moment& moment : moments) {
    siege.act(seed);
    siege.world.checkpoint(moment.checkpoint);
    moment.save = siege.world.save();
    moment.walls = siege.walls;
    siege.world.step(0.2).value();
    moment.hash_after = siege.world.hash();
  }
  const auto play_on = [&](Siege& game, std::uint32_t from, std::uint32_t to) {
    game.build(moments[from].walls);
    for (std::uint32_t tick = from; tick < to; ++tick) {
      CAPTURE(from, tick);
      if (tick > from) game.act(seed);
      game.world.step(0.2).value();
      REQUIRE(game.world.hash() == moments[tick].hash_after);
    }
  };
  Random random = Random::mixed(seed, 1000);
  for (int round = 0; round < 3; ++round) {
    // A first bake from rays finds the level as it is then, so another game can only join once that is over.
    const std::uint32_t earliest = made == Made::of_rays && options.spread > 0 ? 8 : 0;
    const std::uint32_t joined = earliest + random.below(ticks - earliest);
    Siege other(made, options);
    if (earliest > 0) {
      for (; other.world.tick() < earliest; other.world.step(0.2).value()) other.act(seed);
    }
    if (round == 0) {
      other.world.rewind(moments[joined].checkpoint);
    } else {
      REQUIRE(other.world.load(moments[joined].save).value().changed.empty());
    }
    play_on(other, joined, math::smaller(joined + 12, ticks));

    const std::uint32_t back = round == 0 ? 1 : random.below(ticks);
    siege.world.rewind(moments[back].checkpoint);
    REQUIRE(siege.world.save() == moments[back].save);
    play_on(siege, back, ticks);
  }
  const auto set_up = [&](World& world) -> Result<void> {
    if (made < Made::of_navmesh) return {};
    return world.add_system<NavSystem>().set_map("default", yard_navmesh(first_mesh, options.spread));
  };
  Playback playback = Playback::start(reel.finish(), {.set_up = set_up}).value();
  while (!playback.at_end()) REQUIRE_OK(playback.step());
  for (int round = 0; round < 3; ++round) {
    const std::uint32_t tick = random.below(ticks);
    REQUIRE_OK(playback.seek(tick + 1));
    REQUIRE(playback.world().hash() == moments[tick].hash_after);
  }
  while (siege.map->update()) continue;
  if (made < Made::of_mesh) return;
  if (made >= Made::of_navmesh) {
    CHECK(siege.map->hash() == yard_navmesh(siege.mesh, 0)->hash());
    return;
  }
  const NavBakeOptions at_once = yard_options(options.kind);
  const auto fresh =
      made == Made::of_rays ? bake_nav_map(siege.level.rays(), at_once) : bake_nav_map(*siege.mesh, at_once);
  CHECK(siege.map->hash() == fresh.value()->hash());
}

void besiege_all(std::uint64_t seed) {
  const auto kind = static_cast<NavMapKind>(seed % 3);
  for (const Made made : {Made::of_grid, Made::of_edited_grid}) besiege(made, {}, seed);
  for (const Made made : {Made::of_mesh, Made::of_edited_mesh, Made::of_rays}) {
    for (const std::uint32_t spread : {0U, 25U}) besiege(made, yard_options(kind, spread), seed);
  }
#ifdef WITS_HAS_RECAST
  for (const Made made : {Made::of_navmesh, Made::of_edited_navmesh}) {
    for (const std::uint32_t spread : {0U, 1U}) besiege(made, yard_options(kind, spread), seed);
  }
#endif
}

}  // namespace

TEST_CASE("walls that fall and rise are rewound, saved and played back on every kind of map") {
  besiege_all(2);
}

TEST_CASE("walls are rewound, saved and played back from many seeds", "[slow]") {
  for (std::uint64_t seed = 3; seed < 12; ++seed) besiege_all(seed);
}

TEST_CASE("a blast says where it was, and playing it again bakes nothing") {
  Siege siege(GENERATE(Made::of_grid, Made::of_edited_grid, Made::of_mesh, Made::of_rays), yard_options());
  const auto is_the_wall = [](const NavBounds& area) {
    return area.covers({6.5F, 0, 1.5F}) && !area.covers({4, 0, 1}) && !area.covers({6.5F, 0, 5.5F});
  };
  const NavMap& map = *siege.map;
  siege.world.step(0.1).value();
  Checkpoint before;
  siege.world.checkpoint(before);
  for (int round = 0; round < 3; ++round) {
    CHECK_FALSE(map.is_visible({1, 1, 1}, {11, 1, 1}));
    siege.build(first_walls);
    siege.casts = 0;
    siege.toggle(0);
    CHECK((round == 0 || siege.casts == 0));
    CHECK((map.is_visible({1, 1, 1}, {11, 1, 1}) && map.is_clear({1, 0, 1}, {11, 0, 1})));
    siege.world.step(0.1).value();
    const std::span<const NavChange> changes = siege.world.find<NavSystem>()->changes();
    REQUIRE(changes.size() == 1);
    CHECK(is_the_wall(changes[0].area));
    const std::uint64_t count = map.changes();
    CHECK_FALSE(map.changed_since(count));
    siege.world.rewind(before);
    siege.build(first_walls);
    CHECK(is_the_wall(map.changed_since(count).value()));
  }
}

TEST_CASE("a rewind needs no kept bake") {
  Siege siege(GENERATE(Made::of_mesh, Made::of_rays), yard_options());
  siege.toggle(0);
  Checkpoint first;
  siege.world.checkpoint(first);
  const std::uint64_t hash = siege.map->hash();
  const std::uint64_t count = siege.map->changes();
  for (std::uint32_t turn = 1; turn < 32; ++turn)
    siege.toggle(static_cast<std::uint32_t>(std::countr_zero(turn)));
  siege.world.rewind(first);
  CHECK(siege.map->hash() == hash);
  CHECK(siege.map->changed_since(count) == siege.map->bounds());
}

TEST_CASE("any edit to a mesh gives the map of a fresh bake, or is refused whole") {
  const auto mesh = make_shared_object<TriangleMesh>(test::Level().floor({0, 0, 0}, {12, 0, 9}).mesh);
  const Shared<NavMap> map = bake_nav_map(mesh, {.kind = NavMapKind::multi_level}).value();
  const auto check = [&](const test::Level& level) {
    *mesh = level.mesh;
    REQUIRE_OK(map->rebake({}));
    CHECK(map->hash() == bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level}).value()->hash());
  };
  test::Level level = test::Level().floor({0, 0, 0}, {12, 0, 9});
  check(level.box({6, 0, 2}, {11, 3, 8}));
  // Joined to the ground by one corner, the box no longer encloses it.
  check(test::Level(level).quad({6, 0, 2}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}));
  check(level);
  check(level.floor({-5.3F, 0, 0}, {0, 0, 9}).floor({0, 7, 0}, {4, 7, 4}));
  const std::uint64_t hash = map->hash();
  mesh->vertices.resize(3);
  CHECK(refusal(map->rebake({})) == Has{"uses vertex 3"});
  CHECK(refusal(map->change_level(level.floor({9e4F, 0, 0}, {1e5F, 0, 9}).mesh)) == Has{"columns"});
  CHECK(refusal(map->change_level(Grid{})) == Has{"not made from a grid"});
  CHECK((map->hash() == hash && map->is_visible({9.5e4F, 1, 1}, {9.5e4F, -1, 1})));
  REQUIRE_OK(map->change_level(TriangleMesh{}));
  CHECK_FALSE(map->height({1, 0, 1}));
}

TEST_CASE("a rewind restores a grid that was replaced, and spares other worlds' grids") {
  Siege siege(Made::of_edited_grid, {});
  siege.grid->build_index();
  const std::string save = siege.world.save();
  const std::uint64_t hash = siege.grid->hash();
  *siege.grid = Grid::from_rows({"..3", "~.."}, {.cell_size = 5}).value();
  const std::string replaced = siege.world.save();
  REQUIRE_OK(siege.world.load(save));
  CHECK((siege.grid->hash() == hash && siege.grid->has_index()));
  REQUIRE_OK(siege.world.load(replaced));
  CHECK((siege.grid->cost({2, 0}) == 3 && siege.grid->is_see_through({0, 1})));

  const Shared<const Grid> shared = share(Grid::create(3, 3).value());
  const Shared<NavMap> one = make_nav_map(shared);
  const Shared<NavMap> other = make_nav_map(shared);
  REQUIRE_OK(one->change_level(Grid::from_rows({"...", ".#.", "..."}).value()));
  CHECK((!one->is_walkable({1.5F, 0, 1.5F}) && other->is_walkable({1.5F, 0, 1.5F})));
}

TEST_CASE("a save with a damaged level is refused and changes nothing") {
  Siege siege(GENERATE(Made::of_grid, Made::of_mesh, Made::of_rays), yard_options(NavMapKind::waypoint, 25));
  while (siege.map->update()) continue;
  siege.toggle(0);
  while (siege.map->update()) continue;
  siege.toggle(4);
  const std::string save = siege.world.save();
  const std::uint64_t hash = siege.world.hash();
  const std::size_t first = save.find("\"level\"");
  const std::size_t last = save.find("\"news\"");
  Random random = Random::mixed(1, 9);
  int refused = 0;
  for (int round = 0; round < 60; ++round) {
    std::string damaged = save;
    const std::size_t at =
        save.find_first_of("0123456789", first + random.below(static_cast<std::uint32_t>(last - first)));
    damaged.replace(at, 1, std::array{"0", "7", "-1", "99999", "1e12"}[random.below(5)]);
    if (siege.world.load(damaged)) {
      REQUIRE_OK(siege.world.step(0.1));
      REQUIRE_OK(siege.world.load(save));
    } else {
      ++refused;
    }
    REQUIRE(siege.world.hash() == hash);
  }
  CHECK(refused > 5);
}

TEST_CASE("a recording keeps what the game's raycast told a system") {
  struct Lookout final : System {
    explicit Lookout(Stage& stage) : nav(stage.add_system<NavSystem>()) {}
    [[nodiscard]] std::string_view name() const override { return "lookout"; }
    void decide() override { gap += nav.cast_ray({1, 1, 1}, {11, 1, 1}).value_or(RayHit{}).distance; }
    void fields(Archive& archive) override { archive.field("gap", gap); }

    NavSystem& nav;
    float gap = 0;
  };
  Siege siege(Made::of_rays, yard_options());
  const Lookout& lookout = siege.world.add_system<Lookout>();
  Reel reel(siege.world);
  for (int tick = 0; tick < 4; ++tick) {
    siege.world.step(0.1).value();
    siege.toggle(0);
  }
  CHECK(lookout.gap == Approx(10));
  const auto set_up = [](World& world) -> Result<void> {
    world.add_system<Lookout>();
    return {};
  };
  CHECK(refusal(Playback::start(reel.finish(), {.set_up = set_up})->seek(4)) == "accepted");
}

TEST_CASE("a baked map opens from the columns that 1.0 recorded") {
  const NavBakeOptions options{.bounds = NavBounds{{0, -1, 0}, {3, 2, 1}}, .cell_size = 1};
  const Value columns = parse_json("[[0, 0, 0, 0, 0], [0, 0, 0, 1, 0], []]").value();
  const Value contents =
      Value::object({{"bake", Value::object({{"options", to_value(options)}, {"columns", columns}})}});
  World world;
  auto& nav = world.add_system<NavSystem>();
  const Value maps = Value::object({{"yard", Value::object({{"hash", 1}, {"contents", contents}})}});
  REQUIRE_OK(
      detail::read_tree(Value::object({{"profiles", Value::object()}, {"maps", maps}}), {},
                        [&](Archive& archive) { archive.as_object([&] { nav.definitions(archive); }); }));
  CHECK(nav.find_map()->hash() ==
        bake_nav_map(test::Level().floor({}, {2, 0, 1}).mesh, options).value()->hash());
}
