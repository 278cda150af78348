// Seeded nestings of the four formats.
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include <wits/goals.hpp>
#include <wits/world.hpp>

#include "mind.hpp"

using namespace wits;
using namespace wits::test;
using detail::concat;

namespace {

/// Writes a brain in which one job runs at a time, unless it `overlaps`.
class Author {
 public:
  /// Those with the same seed differ in about one draw in 12 for each `edit` but 0.
  Author(std::uint64_t seed, bool overlaps, std::uint64_t edit = 0)
      : random_(Random::mixed(seed, 1)),
        edits_(Random::mixed(seed, edit)),
        is_edited_(edit != 0),
        overlaps_(overlaps) {}

  std::string file() {
    return quoted_json(
        concat("{'version': 1, 'keys': {'count': {'type': 'integer', 'value': 1}}, ", brain(3).substr(1)));
  }

 private:
  int pick(int count) {
    const double draw = random_.next();
    return static_cast<int>((is_edited_ && edits_.next() < 0.08 ? edits_.next() : draw) * count);
  }
  std::string one_of(const std::vector<std::string>& all) {
    return all[static_cast<std::size_t>(pick(static_cast<int>(all.size())))];
  }

  std::string condition() {
    return one_of({"'alarmed'", "{'not': 'alarmed'}", "{'key': 'count', 'op': 'gt', 'value': 2}",
                   "{'name': 'above', 'parameters': {'number': {'key': 'level'}, 'bar': 20}}"});
  }

  std::string task(int depth) {
    if (depth > 0 && pick(3) > 0) return pick(2) == 0 ? brain(depth - 1) : node(depth - 1);
    if (pick(8) == 0)
      return one_of({"{'type': 'set', 'key': 'count', 'add': 1, 'at_most': 5}",
                     "{'type': 'set', 'key': 'count', 'erase': true}"});
    std::string job = "{'name': '" + one_of({"a", "b", "c"});
    job += "', 'parameters': {'updates': " + one_of({"-1", "1", "3", "6", "{'key': 'count'}"});
    job += ", 'amount': " + one_of({"0", "2", "{'key': 'level'}"});
    return job + one_of({"", "", ", 'fails': true", ", 'other': {'key': 'enemy'}"}) + "}}";
  }

  // The order of a call's arguments is not fixed, so each draw is a statement of its own.
  std::string node(int depth) {
    const std::string first = task(depth);
    const std::string second = task(depth);
    const std::string guard = condition();
    const std::string both = concat("'children': [", first, ", ", second, "]}");
    std::vector<std::string> nodes{
        "{'type': 'sequence', " + both, "{'type': 'random_selector', " + both,
        "{'type': 'weighted_selector', 'weights': [1, 3], " + both,
        concat("{'type': 'reactive_selector', 'halt_first': ", overlaps_ ? "false" : "true",
               ", 'children': [{'type': 'sequence', 'children': [{'all': [", guard, "]}, ", first, "]}, ",
               second, "]}"),
        concat("{'type': 'timeout', 'seconds': 0.4, 'child': ", first, '}')};
    if (overlaps_) {
      nodes.push_back("{'type': 'reactive_selector', " + both);
      nodes.push_back(
          concat("{'type': 'service', 'every': 0.3, 'task': ", first, ", 'child': ", second, '}'));
    }
    return one_of(nodes);
  }

  std::string brain(int depth) {
    const int format = pick(4);
    if (format == 0) return "{'schema': 'wits-tree', 'root': " + node(depth) + '}';
    const std::string first = task(depth);
    const std::string second = task(depth);
    const std::string when = condition();
    if (format == 1) {
      const std::string within =
          concat("{'states': {'in': {'task': ", second, ", 'arrows': [{'after': 0.5, 'to': 'one'}]}}}");
      const std::string two = overlaps_ && pick(2) == 0
                                  ? concat("{'parallel': {'x': {'task': 'd'}, 'y': ", within, "}}")
                                  : within;
      return concat(
          "{'schema': 'wits-chart', 'states': {'one': {'task': ", first, ", 'arrows': [{'when': ", when,
          ", 'to': 'two'}, {'message': 'poke', 'to': 'two'}, {'on': 'failure', 'to': 'two'}]}, 'two': ", two,
          "}}");
    }
    if (format == 2) {
      return concat(
          "{'schema': 'wits-utility', 'actions': [{'name': 'one', 'weight': 2, 'cooldown': 0.2, 'when': ",
          when, ", 'task': ", first,
          "}, {'name': 'two', 'considerations': [{'key': 'count', 'high': 5}], 'task': ", second, "}]}");
    }
    return concat("{'schema': 'wits-planner', 'facts': {'f': ", when,
                  "}, 'goals': [{'id': 'g', 'conditions': {'f': true}}],",
                  "'actions': [{'id': 'one', 'effects': {'f': true}, 'task': ", first,
                  "}], 'fallback': ", second, '}');
  }

  Random random_;
  Random edits_;
  bool is_edited_;
  bool overlaps_;
};

struct Game {
  Trace trace;
  World world;
  BrainRegistry& brains = world.add_system<BrainRegistry>();
  EntityId agent = *world.entities().add({});

  explicit Game(const std::string& file) {
    const Result<Task> brain = sample_library().read(file);
    REQUIRE_OK(brain);
    world.provide(trace);
    brains.define("brain", *brain).value();
    brains.assign(agent, "brain").value();
  }

  /// What the game does in a tick depends on that tick alone.
  void play(int tick) {
    Random random = Random::mixed(7, static_cast<std::uint64_t>(tick));
    Blackboard& board = *brains.blackboard(agent);
    if (random.next() < 0.2) board.set(BlackboardKey<bool>{"alarm"}, random.next() < 0.5).value();
    if (random.next() < 0.3) board.set(BlackboardKey<double>{"level"}, random.between(0, 60)).value();
    if (random.next() < 0.2)
      board.set(BlackboardKey<EntityId>{"enemy"}, random.next() < 0.8 ? agent : EntityId{}).value();
    if (random.next() < 0.1) brains.receive({.name = "poke", .receiver = agent});
    world.step(0.1).value();
  }
  void play(int from, int to) {
    for (int tick = from; tick < to; ++tick) play(tick);
  }
};

int most_at_once(std::string_view trace) {
  int open = 0;
  int most = 0;
  for (const char mark : trace) {
    open += mark == '+' ? 1 : mark == '-' || mark == '!' ? -1 : 0;
    most = math::larger(most, open);
  }
  return most;
}

}  // namespace

TEST_CASE("in any nesting each start has one stop, and the old task stops before the new starts") {
  int starts = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    const bool overlaps = seed % 2 == 0;
    const std::string file = Author(seed, overlaps).file();
    INFO(file);
    Game game(file);
    game.play(0, 60);
    game.brains.remove(game.agent);
    CHECK(game.trace.open == 0);
    if (!overlaps) CHECK(most_at_once(game.trace.text) <= 1);
    starts += game.trace.starts;
  }
  CHECK(starts > 1500);
}

TEST_CASE("any nesting saves, loads and rewinds exactly in mid-run") {
  for (std::uint64_t seed = 200; seed < 300; ++seed) {
    const std::string file = Author(seed, true).file();
    INFO(file);
    Game game(file);
    const int at = 3 + static_cast<int>(seed % 20);
    game.play(0, at);
    const std::string saved = game.world.save();
    Checkpoint checkpoint;
    game.world.checkpoint(checkpoint);
    game.trace.take();
    game.play(at, 50);
    const std::string trace = game.trace.take();
    const std::uint64_t hash = game.world.hash();

    Game loaded(file);
    const Result<LoadReport> report = loaded.world.load(saved);
    REQUIRE_OK(report);
    CHECK(report->changed.empty());
    game.world.rewind(checkpoint);
    for (Game* again : {&game, &loaded}) {
      again->play(at, 50);
      CHECK(again->trace.take() == trace);
      CHECK(again->world.hash() == hash);
    }
  }
}

TEST_CASE("any nesting loads under an edited file, and every task that was running gets its stop") {
  std::size_t restarts = 0;
  int carried_on = 0;
  for (std::uint64_t seed = 400; seed < 600; ++seed) {
    const std::string before = Author(seed, true).file();
    const std::string after = Author(seed, true, seed).file();
    INFO(before << '\n' << after);
    Game game(before);
    game.play(0, 15);
    Game edited(after);
    const Result<LoadReport> report = edited.world.load(game.world.save());
    REQUIRE_OK(report);
    CHECK(report->changed.empty() == (before == after));
    restarts += report->restarted.size();
    carried_on += before != after && game.trace.open > 0 && report->restarted.empty() ? 1 : 0;
    REQUIRE_OK(edited.world.load(edited.world.save()));
    edited.trace.open = game.trace.open;
    edited.play(15, 40);
    edited.brains.remove(edited.agent);
    CHECK(edited.trace.open == 0);
  }
  CHECK(restarts > 20);
  CHECK(carried_on > 10);
}

TEST_CASE("a bound task carries on when it is retuned, and restarts when it is bound anew") {
  const auto file = [](const std::string& amount, int most) {
    return brain_text("tree", concat("'keys': {'n': {'type': 'number', 'value': 4}}, 'root': {'name': 'a', "
                                     "'parameters': {'updates': 5, 'most': ",
                                     most, ", 'fails': {'key': 'alarm'}, 'amount': ", amount, "}}"));
  };
  const auto trace_under = [&](const std::string& amount, int most) {
    Game game(file("{'key': 'n'}", 10));
    game.brains.blackboard(game.agent)->set(BlackboardKey<bool>{"alarm"}, false).value();
    for (int tick = 0; tick < 3; ++tick) game.world.step(0.1).value();
    Game edited(file(amount, most));
    REQUIRE_OK(edited.world.load(game.world.save()));
    for (int tick = 0; tick < 2; ++tick) edited.world.step(0.1).value();
    return edited.trace.take();
  };
  CHECK(trace_under("{'key': 'n'}", 20) == "a=4 a=4 -a");
  CHECK(trace_under("9", 10) == "!a +a a=9 a=9");
}

TEST_CASE("a steady update of any nesting allocates nothing") {
  for (std::uint64_t seed = 700; seed < 760; ++seed) {
    const std::string file = Author(seed, true).file();
    INFO(file);
    Game game(file);
    game.trace.quiet = true;
    Checkpoint start;
    game.world.checkpoint(start);
    game.play(0, 80);
    game.world.rewind(start);
    game.play(0, 10);
    CHECK(count_allocations([&] { game.play(10, 80); }) == 0);
  }
}
