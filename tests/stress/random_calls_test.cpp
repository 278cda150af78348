#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <string>
#include <support/test.hpp>
#include <vector>
#include <wits/wits.hpp>

using namespace wits;
using wits::test::refusal;

namespace {

/// A world with every built-in system, and a game that calls it at random with whatever comes to hand.
class CarelessGame {
 public:
  explicit CarelessGame(std::uint64_t seed) : world_({.seed = seed}), dice_(Random::mixed(seed, 0)) {
    list_core_calls();
    list_movement_calls();
    list_sense_calls();
    list_tactics_calls();
    list_kit_calls();
    list_calls_between_steps();
    if (seed % 2 == 0) use_map(world_, yard()).value();
    // The game meddles from inside a step too: in a task, and in a sense's callback.
    brains_
        .define("meddler",
                [this](const TaskContext& context) {
                  if (dice_.below(4) == 0) (void)calls_[dice_.below(safe_in_a_step_)].make();
                  if (dice_.below(40) == 0) world_.entities().remove(context.self);
                  return Status::running;
                })
        .value();
    senses_.set_light([this](Vec3) {
      if (dice_.below(60) == 0) world_.entities().remove(id());
      if (dice_.below(60) == 0) (void)keep(world_.entities().add({.position = point()}));
      return double{number()};
    });
  }

  void play(int turns) {
    for (int turn = 0; turn < turns; ++turn) {
      const Call& call = calls_[dice_.below(static_cast<std::uint32_t>(calls_.size()))];
      INFO("turn " << turn << ": " << call.name);
      const std::uint64_t before = world_.hash();
      const Result<void> outcome = call.make();
      INFO(refusal(outcome));
      ++(outcome ? accepted : refused);
      if (!outcome && world_.hash() != before) FAIL("a refused call changed the world");
      // Validation refuses NaN in any field.
      if (const Result<void> valid = validate(world_); !valid) FAIL(valid.error().message);
      if (turn % 3 == 0) REQUIRE_OK(world_.step(0.1));
    }
    const std::uint64_t hash = world_.hash();
    REQUIRE_OK(world_.load(world_.save()));
    CHECK(world_.hash() == hash);
  }

  int accepted = 0;
  int refused = 0;

 private:
  struct Call {
    const char* name;
    std::function<Result<void>()> make;
  };

  static Shared<NavMap> yard() {
    return make_nav_map(share(*Grid::from_rows({"......", ".##...", "....#.", "......"}, {.cell_size = 3})));
  }

  float number() {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr std::array odd{nan,  math::infinity, -math::infinity, 3e38F, 1e9F,  -1e9F,
                             1e6F, 1000.0F,        -1.0F,           0.0F,  1e-30F};
    if (dice_.below(8) == 0) return odd[dice_.below(odd.size())];
    return static_cast<float>(dice_.next());
  }
  Vec3 point() {
    const float x = number();
    const float y = dice_.below(10) == 0 ? number() : 0;
    const float z = number();
    return {x > 0 && x < 1 ? 18 * x : x, y, z > 0 && z < 1 ? 12 * z : z};
  }
  /// Mostly recent, and at times stale, null or made up.
  EntityId id() {
    const auto count = static_cast<std::uint32_t>(ids_.size());
    if (count == 0 || dice_.below(20) == 0) return {dice_.below(100), dice_.below(3)};
    return ids_[count - 1 - dice_.below(dice_.below(3) == 0 ? count : math::smaller(count, 6U))];
  }
  const char* word(std::initializer_list<const char*> known) {
    if (dice_.below(12) == 0) return dice_.below(2) == 0 ? "" : "not \xFF text";
    return known.begin()[dice_.below(static_cast<std::uint32_t>(known.size()))];
  }
  template <class Enum>
  Enum any() {
    return static_cast<Enum>(dice_.below(static_cast<std::uint32_t>(enum_names(Enum{}).size())));
  }
  Result<void> keep(const Result<EntityId>& made) {
    WITS_TRY(made);
    ids_.push_back(*made);
    return {};
  }

  template <class Make>
  void add(const char* name, Make make) {
    calls_.push_back({name, [make]() -> Result<void> {
                        if constexpr (requires { make().error(); }) {
                          WITS_TRY(make());
                        } else {
                          (void)make();
                        }
                        return {};
                      }});
  }

  void list_core_calls() {
    add("add", [&] {
      return keep(world_.entities().add({.position = point(),
                                         .velocity = point(),
                                         .mass = number(),
                                         .max_speed = number(),
                                         .bounding_radius = number()}));
    });
    add("remove", [&] { return world_.entities().remove(id()); });
    add("deactivate", [&] {
      if (Vehicle* body = world_.entities().find(id())) body->active = !body->active;
    });
    add("raise", [&] {
      return world_.raise({.name = word({"boo"}), .agent = id(), .position = point(), .amount = number()});
    });
    add("intend", [&] { return world_.intend(id(), Intent::move_to(point(), number())); });
    add("send",
        [&] { return world_.send({.name = word({"hello"}), .receiver = id(), .data = number()}, number()); });
    add("add_viewer", [&] { return detail_.add_viewer(id()); });
    add("set_levels", [&] { return detail_.set_levels({{number(), number()}}); });
  }

  void list_movement_calls() {
    add("seek", [&] { return steering_.add(id(), Seek{point(), id()}, number()); });
    add("arrive", [&] { return steering_.set(id(), Arrive{point(), {}, number(), number()}); });
    add("pursue", [&] { return steering_.set(id(), OffsetPursuit{id(), point()}); });
    add("flock", [&] { return add_flocking_behaviors(steering_, id(), {number(), number()}); });
    add("waypoints",
        [&] { return follow_waypoints(steering_, id(), {point(), point()}, {.path_radius = number()}); });
    add("add_obstacle", [&] { return steering_.add_obstacle(id()); });
    add("set_link", [&] {
      return nav_.set_link({.id = word({"a", "b"}), .kind = any<LinkKind>(), .from = point(), .to = point()});
    });
    add("set_zone", [&] {
      return nav_.set_zone({.id = word({"a", "b"}),
                            .kind = any<ZoneKind>(),
                            .center = point(),
                            .radius = number(),
                            .follows = dice_.below(2) == 0 ? id() : EntityId{}});
    });
    add("remove_zone", [&] { return nav_.remove_zone(word({"a", "b"})); });
    add("request", [&] { return nav_.request(id(), {.from = point(), .to = point(), .radius = number()}); });
    add("find_path",
        [&] { return crowd_.map() != nullptr && crowd_.map()->find_path(point(), point()).has_route(); });
    add("crowd spawn", [&] {
      return keep(crowd_.spawn(
          point(),
          {.style = word({"walker", "flier", "swarm", "wheeled"}), .speed = number(), .radius = number()}));
    });
    add("go_to", [&] { return crowd_.go_to(id(), point(), {number(), number()}); });
    add("follow", [&] { return crowd_.follow(id(), id()); });
    add("follow_route",
        [&] { return crowd_.follow_route(id(), std::array{point(), point()}, {}, number()); });
    add("drive", [&] { return crowd_.drive(id(), point(), {.seconds = number()}); });
    add("teleport", [&] { return crowd_.teleport(id(), point()); });
    add("face", [&] { return crowd_.face(id(), point()); });
    add("add_body", [&] { return crowd_.add_body(id(), number()); });
    add("set_style", [&] { return crowd_.set_style(id(), word({"heavy", "runner"})); });
    add("crowd remove", [&] { return crowd_.remove(id()); });
  }

  void list_sense_calls() {
    add("add_observer", [&] {
      return senses_.add_observer(id(), Senses{.sight = {.range = 20 * number()}, .smell = number()});
    });
    add("add_target",
        [&] { return senses_.add_target(id(), {.footsteps_walk = number(), .scent = number()}); });
    add("remove_observer", [&] { return senses_.remove_observer(id()); });
    add("remove_target", [&] { return senses_.remove_target(id()); });
    add("make_noise",
        [&] { return senses_.make_noise({point(), number(), word({"bang"}), 0, id(), number()}); });
    add("tell", [&] { return senses_.tell(id(), id(), point(), number(), number()); });
    add("set_wind", [&] { return senses_.set_wind(point()); });
    add("set_attitude", [&] { return relations_.set_attitude(id(), id(), any<Attitude>()); });
    add("set_team", [&] { return relations_.set_team(id(), dice_.below(3)); });
  }

  void list_tactics_calls() {
    add("add place", [&] {
      return places_.add({.kind = word({"cover", "grass"}), .position = point(), .radius = number()});
    });
    add("claim", [&] { return places_.claim({dice_.below(6)}, id(), number()); });
    add("remove place", [&] { return places_.remove({dice_.below(6)}); });
    add("give", [&] { return orders_.give(id(), {any<OrderKind>(), id(), point(), number()}); });
    add("set_squad", [&] { return squads_.set_squad(word({"red", "blue"}), {.radius = number()}); });
    add("join", [&] { return squads_.join(word({"red", "blue"}), id()); });
    add("command", [&] { return squads_.command(word({"red", "blue"}), any<SquadCommand>()); });
    add("share_target", [&] { return squads_.share_target(id(), id(), point()); });
    add("set_goal", [&] { return squads_.set_goal(word({"red", "blue"}), point()); });
  }

  void list_kit_calls() {
    add("assign", [&] { return brains_.assign(id(), word({"meddler"})); });
    add("remove brain", [&] { return brains_.remove(id()); });
    add("combat spawn", [&] {
      return keep(combat_.spawn(
          {.position = point(), .speed = number(), .target = id(), .senses = Senses{}, .route = {point()}}));
    });
    add("combat add", [&] { return combat_.add(id(), {.mass = number()}); });
    add("combat state", [&] { return combat_.set_state(id(), word({"flee", "dead", "attack"})); });
    add("soldier spawn", [&] {
      return keep(troops_.spawn({.position = point(),
                                 .kind = word({"human", "mutant"}),
                                 .faction = word({"us", "them"}),
                                 .squad = word({"red", "blue"}),
                                 .rank = static_cast<int>(dice_.below(8))}));
    });
    add("soldier add", [&] { return troops_.add(id(), {.route = {point()}}); });
    add("soldier remove", [&] { return troops_.remove(id()); });
    add("report_hit", [&] { return troops_.report_hit(id(), id(), number()); });
    add("kill", [&] { return troops_.kill(id(), id()); });
    add("alert", [&] { return troops_.alert(id(), point(), id()); });
    add("adjust_morale", [&] { return troops_.adjust_morale(id(), -number()); });
    add("soldier state",
        [&] { return troops_.set_state(id(), word({"combat", "take_cover", "search", "leap"})); });
    add("creature spawn", [&] {
      return keep(
          creatures_.spawn(word({"sheep", "dog", "fox", "chicken"}), {.position = point(), .yaw = number()}));
    });
    add("creature add", [&] { return creatures_.add(id(), word({"pig"})); });
    add("set_need", [&] { return creatures_.set_need(id(), word({"hunger"}), number()); });
    add("set_transform", [&] { return creatures_.set_transform(id(), point(), point(), number()); });
    add("creature order",
        [&] { return creatures_.order(id(), {any<OrderKind>(), id(), point(), number()}); });
    add("teach", [&] { return creatures_.teach(id(), word({"flee", "wander"})); });
    add("explain", [&] { return world_.explain(id()).is_null(); });
    safe_in_a_step_ = static_cast<std::uint32_t>(calls_.size());
  }

  void list_calls_between_steps() {
    add("creature remove", [&] { return creatures_.remove(id()); });
    add("odd step", [&] { return world_.step(number()); });
    add("save", [&] { save_ = world_.save(); });
    add("load", [&] {
      std::string bytes = save_;
      if (!bytes.empty() && dice_.below(4) != 0)
        bytes[dice_.below(static_cast<std::uint32_t>(bytes.size()))] = '9';
      return world_.load(bytes);
    });
  }

  World world_;
  Random dice_;
  SteeringSystem& steering_ = world_.add_system<SteeringSystem>();
  PerceptionSystem& senses_ = world_.add_system<PerceptionSystem>();
  CombatSystem& combat_ = world_.add_system<CombatSystem>();
  SoldierSystem& troops_ = world_.add_system<SoldierSystem>();
  CreatureSystem& creatures_ = world_.add_system<CreatureSystem>();
  LevelOfDetail& detail_ = world_.add_system<LevelOfDetail>();
  BrainRegistry& brains_ = *world_.find<BrainRegistry>();
  NavSystem& nav_ = *world_.find<NavSystem>();
  CrowdSystem& crowd_ = *world_.find<CrowdSystem>();
  Relations& relations_ = *world_.find<Relations>();
  PlaceSystem& places_ = *world_.find<PlaceSystem>();
  OrderSystem& orders_ = *world_.find<OrderSystem>();
  SquadSystem& squads_ = *world_.find<SquadSystem>();
  std::vector<Call> calls_;
  std::uint32_t safe_in_a_step_ = 0;
  std::vector<EntityId> ids_;
  std::string save_;
};

void play_carelessly(std::uint64_t first_seed, std::uint64_t last_seed) {
  for (std::uint64_t seed = first_seed; seed <= last_seed; ++seed) {
    INFO("seed " << seed);
    CarelessGame game(seed);
    game.play(500);
    CHECK(game.accepted > 100);
    CHECK(game.refused > 100);
  }
}

}  // namespace

TEST_CASE("random calls with bad values store no NaN, and a refused one changes nothing") {
  play_carelessly(1, 8);
}

TEST_CASE("the same holds for more games", "[slow]") { play_carelessly(9, 100); }
