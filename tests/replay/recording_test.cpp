#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/core/ask.hpp>
#include <wits/kits/combat.hpp>
#include <wits/nav/bake.hpp>
#include <wits/perception/relations.hpp>

#include "reel.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Does between steps what a game does, from a generator that the world knows nothing of.
class Game {
 public:
  explicit Game(std::uint64_t seed) : random_(Random::mixed(seed, 1)) {
    combat_.set_map(Shared<const Grid>(grid_)).value();
    senses_.set_line_of_sight([this](const SightLine&) { return random_.below(4) > 0; });
    senses_.set_light(
        [this](Vec3) { return random_.below(50) == 0 ? std::nan("") : random_.below(100) / 99.0; });
    player = world.entities().add({.position = {10, 0, 10}, .moved_by_game = true, .name = "player"}).value();
    for (int guard = 0; guard < 3; ++guard) spawn();
  }

  void tick() {
    if (random_.below(3) > 0) world.entities()[player].position = somewhere();
    const std::uint32_t roll = random_.below(40);
    if (roll < 6) senses_.make_noise({.position = somewhere(), .loudness = 3, .source = player}).value();
    if (roll == 6 || roll == 7) spawn();
    if (roll == 8) world.entities().remove(any_guard());
    if (roll == 9) world.send({.name = "hello", .receiver = any_guard(), .data = 0.1F}, 0.3).value();
    if (roll == 10) grid_->set_walkable({static_cast<std::int32_t>(random_.below(20)), 8}, false).value();
    if (roll == 11) senses_.define_senses("keen", {.rate = 1.0 + random_.below(20)}).value();
    if (roll == 12 && senses_.find_senses("keen") != nullptr) senses_.add_observer(player, "keen").value();
    if (roll == 13) world.add_system<Relations>();
    world.step(0.01 * (1 + random_.below(9))).value();
  }

  void run(int ticks) {
    for (int done = 0; done < ticks; ++done) tick();
  }

  World world;
  EntityId player;

 private:
  Vec3 somewhere() { return Vec3{0.5F, 0, 0.5F} + Vec3{random_.below(1900), 0, random_.below(1900)} * 0.01F; }
  EntityId any_guard() { return guards_[random_.below(static_cast<std::uint32_t>(guards_.size()))]; }
  void spawn() {
    guards_.push_back(world.entities().add({.position = somewhere()}).value());
    combat_.add(guards_.back(), {.target = player, .senses = Senses{}}).value();
  }

  Random random_;
  Shared<Grid> grid_ =
      make_shared_object<Grid>(Grid::from_rows(Vector<Name>(20, "....................")).value());
  CombatSystem& combat_ = world.add_system<CombatSystem>();
  PerceptionSystem& senses_ = world.add_system<PerceptionSystem>();
  std::vector<EntityId> guards_;
};

/// A game's own system, which adds up what the game tells it.
struct Tally final : System {
  explicit Tally(Stage& owner) : stage(owner) {}

  [[nodiscard]] std::string_view name() const override { return "tally"; }
  void decide() override { sum += unrecorded + ask(stage, {"weather"}, weather).value_or(Vec3{}).x; }
  void fields(Archive& archive) override { archive.field("sum", sum); }

  Stage& stage;
  Function<Vec3()> weather;
  float unrecorded = 0;
  float sum = 0;
};

PlaybackOptions with_tally() {
  return {.set_up = [](World& world) -> Result<void> {
    world.add_system<Tally>();
    return {};
  }};
}

/// Twenty steps, with `meddle(world, tick)` called before each.
Recording record_tally(FunctionRef<void(World&, std::uint64_t)> meddle) {
  World world;
  world.add_system<Tally>().weather = [&] { return Vec3{0.1F * static_cast<float>(world.tick()), 0, 0}; };
  world.entities().add({.name = "ann"}).value();
  Reel reel(world, 8);
  while (world.tick() < 20) {
    meddle(world, world.tick() + 1);
    world.step(0.1).value();
  }
  return reel.finish();
}

constexpr auto leave_alone = [](World&, std::uint64_t) {};

/// Gives every chunk a right checksum again, as far as their lengths lead.
std::size_t size_of_steps(std::string_view chunks) {
  constexpr char step = 5;
  std::size_t size = 0;
  for (std::uint32_t length = 0; !chunks.empty(); chunks.remove_prefix(13 + length)) {
    std::memcpy(&length, &chunks[1], sizeof length);
    size += chunks[0] == step ? 13 + length : 0;
  }
  return size;
}

void reseal(std::string& bytes) {
  for (std::size_t at = 20; at + 13 <= bytes.size();) {
    std::uint32_t length = 0;
    std::memcpy(&length, &bytes[at + 1], sizeof length);
    if (length > bytes.size() - at - 13) return;
    const std::uint64_t sum = hash_bytes(std::as_bytes(std::span(bytes).subspan(at, 5 + length)));
    std::memcpy(&bytes[at + 5 + length], &sum, sizeof sum);
    at += 13 + length;
  }
}

}  // namespace

TEST_CASE("a game plays back without the game and seeks to any tick") {
  const std::uint64_t seed = GENERATE(1U, 2U, 3U);
  constexpr std::uint32_t ticks = 300;
  Game unrecorded(seed);
  Game game(seed);
  Reel reel(game.world, seed == 1 ? 2 : 64);
  std::vector<std::string> saves{game.world.save()};
  for (std::uint32_t tick = 0; tick < ticks; ++tick) {
    unrecorded.tick();
    game.tick();
    saves.push_back(unrecorded.world.save());
  }
  REQUIRE(game.world.hash() == unrecorded.world.hash());
  const Recording recording = reel.finish();
  CHECK(recording.end() == RecordingEnd::whole);
  CHECK(recording.hash_at(ticks) == game.world.hash());

  Result<Playback> playback = Playback::start(recording);
  REQUIRE_OK(playback);
  for (std::uint32_t tick = 0; tick < ticks; ++tick) REQUIRE_OK(playback->step());
  CHECK(playback->at_end());
  CHECK(refusal(playback->step()) == "run.wits: there is no tick 301: the recording runs from 0 to 300");
  Random random = Random::mixed(seed, 2);
  for (int seek = 0; seek < 12; ++seek) {
    const std::uint32_t tick = seek == 5 ? 0 : random.below(ticks + 1);
    REQUIRE_OK(playback->seek(tick));
    CHECK(playback->world().save() == saves[tick]);
  }
}

TEST_CASE("a baked map travels with its recording and so does a change to it") {
  const auto level = make_shared_object<TriangleMesh>();
  const auto add_floor = [&](Vec3 low, Vec3 high) {
    const auto first = static_cast<std::uint32_t>(level->vertices.size());
    level->vertices.insert(level->vertices.end(),
                           {low, {low.x, low.y, high.z}, high, {high.x, high.y, low.z}});
    level->triangles.insert(level->triangles.end(),
                            {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  };
  add_floor({0, 0, 0}, {16, 0, 8});
  add_floor({2, 0, 5}, {10, 3, 8});
  add_floor({10, 3, 0}, {16, 3, 8});
  const NavMapKind kind = GENERATE(NavMapKind::grid, NavMapKind::waypoint, NavMapKind::multi_level);
  const Shared<NavMap> map = bake_nav_map(Shared<const TriangleMesh>(level), {.kind = kind}).value();
  World world;
  auto& combat = world.add_system<CombatSystem>();
  REQUIRE_OK(combat.set_map(map));
  const EntityId hero = world.entities().add({.position = {13, 0, 2}}).value();
  const EntityId slime = world.entities().add({.position = {1, 0, 2}}).value();
  REQUIRE_OK(combat.add(slime, {.speed = 3, .target = hero}));
  Reel reel(world, 16);
  const std::uint64_t first_map = map->hash();
  while (world.tick() < 80) {
    if (world.tick() == 10) {
      add_floor({7, 1, 0}, {8, 1, 3});
      REQUIRE_OK(map->rebake({{7, 0, 0}, {8, 2, 3}}));
    }
    world.step(0.1).value();
  }
  REQUIRE(map->hash() != first_map);
  REQUIRE(world.entities()[slime].position.x > 5);
  Result<Playback> playback = Playback::start(reel.finish());
  REQUIRE_OK(playback);
  while (!playback->at_end()) REQUIRE_OK(playback->step());
  CHECK(playback->world().hash() == world.hash());
}

TEST_CASE("a recording holds what the game changed and not the whole state") {
  World world;
  auto& senses = world.add_system<PerceptionSystem>();
  std::vector<EntityId> crowd;
  for (int index = 0; index < 500; ++index) {
    crowd.push_back(world.entities().add({.position = {index * 50, 0, 0}}).value());
    senses.add_observer(crowd.back()).value();
  }
  Reel reel(world);
  const std::size_t start = reel.bytes().size();
  for (std::size_t tick = 0; tick < 10; ++tick) {
    world.entities()[crowd[400]].position.z += 0.3F;
    world.entities().remove(crowd[100 + tick]);
    senses.make_noise({}).value();
    world.step(0.1).value();
  }
  CHECK(start > 50000);
  CHECK(size_of_steps(std::string_view(reel.bytes()).substr(start)) < 3000);
  CHECK(reel.bytes().size() - start < start / 8);
  CHECK(refusal(Playback::start(reel.finish())->seek(10)) == "accepted");
}

TEST_CASE("a recording that is cut short opens up to its last whole tick") {
  Game game(4);
  Reel reel(game.world, 1000);
  std::vector<std::size_t> sizes{reel.bytes().size()};
  for (int tick = 0; tick < 30; ++tick) {
    game.tick();
    sizes.push_back(reel.bytes().size());
  }
  const std::string bytes = reel.bytes();
  for (std::size_t size = 0; size <= bytes.size(); size += size < sizes[0] ? 97 : 7) {
    const Result<Recording> cut = Recording::read(bytes.substr(0, size));
    REQUIRE(static_cast<bool>(cut) == (size >= sizes[0]));
    if (!cut) continue;
    REQUIRE(cut->end() == RecordingEnd::cut_short);
    REQUIRE(cut->last_tick() + 1 ==
            static_cast<std::size_t>(std::ranges::upper_bound(sizes, size) - sizes.begin()));
  }
  const Recording padded = Recording::read(bytes.substr(0, sizes[20] + 9) + std::string(4096, '\0')).value();
  CHECK(padded.end() == RecordingEnd::cut_short);
  CHECK(refusal(Playback::start(padded)->seek(20)) == "accepted");

  reel.finish();
  for (const std::size_t offset : {3U, 12U}) {
    std::string damaged = reel.bytes();
    damaged[sizes[10] + offset] ^= 0x10;
    CHECK(Recording::read(damaged)->end() == RecordingEnd::damaged);
    CHECK(Recording::read(damaged)->last_tick() == 10);
  }
  CHECK(refusal(Recording::read("{}", "a.json")) == "a.json: not a wits recording");
  CHECK(refusal(Recording::read(bytes.substr(0, 19) + '\3')) == Has{"is version 3"});
}

TEST_CASE("a recording with wrong bytes under right checksums is refused or plays") {
  Game game(5);
  Reel reel(game.world, 15);
  game.run(40);
  const Recording sound = reel.finish();
  std::string resealed = reel.bytes();
  reseal(resealed);
  REQUIRE(resealed == reel.bytes());

  Random random(5);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::string bytes = reel.bytes();
    for (std::uint32_t left = 1 + random.below(3); left > 0; --left) {
      char& byte = bytes[20 + random.below(static_cast<std::uint32_t>(bytes.size() - 20))];
      byte = static_cast<char>(round % 2 == 0 ? random.below(256)
                                              : static_cast<unsigned char>(byte) ^ 1U << random.below(8));
    }
    reseal(bytes);
    const Result<Recording> recording = Recording::read(bytes);
    Result<Playback> playback = recording ? Playback::start(*recording) : recording.error();
    if (!playback) ++refused;
    if (!playback) continue;
    static_cast<void>(diff(sound, *recording));
    const std::uint64_t tick = random.below(41);
    if (playback->seek(tick)) REQUIRE(recording->hash_at(tick) == playback->world().hash());
    static_cast<void>(describe(playback->world(), playback->world().explain(game.player)));
  }
  CHECK(refused > 20);
}

TEST_CASE("a game's own system plays back once it is set up and asks through the tape") {
  const Recording recording = record_tally(leave_alone);
  CHECK(refusal(Playback::start(recording)) == Has{"unknown system \"tally\""});
  Result<Playback> playback = Playback::start(recording, with_tally());
  REQUIRE_OK(playback);
  REQUIRE_OK(playback->seek(20));
  CHECK(playback->world().find<Tally>()->sum == Approx(21));

  const auto with_more = [](World& world) {
    world.add_system<Relations>();
    return with_tally().set_up(world);
  };
  CHECK(refusal(Playback::start(recording, {.set_up = with_more})) == Has{"adds \"relations\", a system"});
}

TEST_CASE("a playback names the tick at which something unrecorded got in") {
  const Recording recording = record_tally(
      [](World& world, std::uint64_t tick) { world.find<Tally>()->unrecorded = tick == 5 ? 1 : 0; });
  Playback playback = Playback::start(recording, with_tally()).value();
  CHECK(refusal(playback.seek(7)) == Has{"tick 5 does not play back as it was recorded"});
  CHECK(refusal(playback.seek(4)) == "accepted");
  CHECK(refusal(playback.seek(12)) == "accepted");

  const Difference found = diff(record_tally(leave_alone), recording, with_tally()).value();
  CHECK(found.tick == 5);
  CHECK(found.parting == Parting::step);
  CHECK(found.compared_at == 5U);
  CHECK(found.fields.at(0).field == "systems.tally.sum");
}

TEST_CASE("diff tells an input from an answer and a wrong guess that was rolled back from either") {
  const Recording plain = record_tally(leave_alone);
  CHECK_FALSE(diff(plain, plain, with_tally()));

  const auto flip_sign = [](World& world, std::uint64_t tick) {
    if (tick == 11) world.entities()[{0, 1}].velocity.y = -0.0F;
  };
  const Difference input = diff(plain, record_tally(flip_sign), with_tally()).value();
  CHECK(input.tick == 11);
  CHECK(input.parting == Parting::input);
  REQUIRE(input.fields.size() == 1);
  CHECK(input.fields[0].field == "entities[0].vehicle.velocity[1]");
  CHECK(input.fields[0].entity_name == "ann");

  const auto storm = [](World& world, std::uint64_t tick) {
    if (tick == 3) world.find<Tally>()->weather = [] { return Vec3{9, 0, 0}; };
  };
  const Difference answer = diff(plain, record_tally(storm), with_tally()).value();
  CHECK(answer.tick == 3);
  CHECK(answer.parting == Parting::answer);
  CHECK(answer.fields.at(0).field == "weather");
  CHECK(answer.fields.at(0).b == Value(Vec3{9, 0, 0}));

  Checkpoint confirmed;
  bool has_guessed = false;
  const Recording rolled_back = record_tally([&](World& world, std::uint64_t tick) {
    if (tick == 6 && !has_guessed) world.checkpoint(confirmed);
    if (tick == 7 && !has_guessed) world.entities().add({}).value();
    if (tick == 14 && !std::exchange(has_guessed, true)) world.rewind(confirmed);
  });
  CHECK_FALSE(diff(plain, rolled_back, with_tally()));
  Playback playback = Playback::start(rolled_back, with_tally()).value();
  REQUIRE_OK(playback.seek(8));
  CHECK(playback.world().entities().size() == 1);
}

TEST_CASE("diff names another start or step length or an early end") {
  const auto record = [](std::uint64_t seed, std::initializer_list<double> steps) {
    World world({.seed = seed});
    Reel reel(world);
    for (const double dt : steps) world.step(dt).value();
    return reel.finish();
  };
  const Recording plain = record(1, {1, 1, 1});
  CHECK(diff(plain, record(2, {1, 1, 1})).value().fields.at(0).field == "seed");
  CHECK(diff(plain, record(1, {1, 2, 1})).value().fields.at(0).field == "dt");
  CHECK(diff(plain, record(1, {1})).value().parting == Parting::length);
  CHECK(diff(plain, record(1, {1})).value().tick == 2);
}

TEST_CASE("a recorder that cannot write or has lost its world never stops the game") {
  auto world = std::make_unique<World>();
  int writes = 0;
  const auto two_writes = [&](std::string_view) -> Result<void> {
    if (++writes > 2) return Error(ErrorCode::io, "", "the disk is full");
    return {};
  };
  CHECK(refusal(Recorder::start(*world, {})) == "write: must be set");
  CHECK(refusal(Recorder::start(*world, {two_writes, 0})) == Has{"checkpoint_interval"});
  Recorder recorder = Recorder::start(*world, {two_writes}).value();
  CHECK(refusal(Recorder::start(*world, {two_writes})) == "world: is being recorded already");
  for (int tick = 0; tick < 5; ++tick) REQUIRE_OK(world->step(1));
  CHECK(writes == 3);
  CHECK(refusal(recorder.finish()) == "the disk is full");

  Reel reel(*world);
  CHECK(refusal(world->step(-1)) == Has{"dt"});
  REQUIRE_OK(world->step(1));
  world.reset();
  const Recording recording = reel.finish();
  CHECK(recording.first_tick() == 5);
  CHECK(refusal(Playback::start(recording)->seek(6)) == "accepted");
}
