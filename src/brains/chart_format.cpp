// State charts. A state with states in it is a machine within a machine, and parallel ones are a tree.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "reader.hpp"

namespace wits::detail {
namespace {

constexpr std::size_t max_states = 256;
constexpr std::size_t max_arrows = 1024;

enum class Ending : std::uint8_t { success, failure };

constexpr std::array<std::string_view, 2> enum_names(Ending /*ending*/) { return {"success", "failure"}; }

struct FinalState {
  static constexpr std::string_view kind = "end";
  static constexpr bool stateless = true;

  Ending ending = Ending::success;

  [[nodiscard]] Status update(const TaskContext& /*context*/) const {
    return ending == Ending::success ? Status::succeeded : Status::failed;
  }
  void parameters(Archive& archive) { archive.field("ending", ending); }
};

/// Stands in for a state of an enclosing machine, which it sends there at once.
struct WayOut {
  static constexpr std::string_view kind = "way_out";
  static constexpr bool stateless = true;

  Name arrow{};

  void start(const TaskContext& context) const { (void)context.get<StateMachine>().fire(arrow, context); }
  static Status update(const TaskContext& /*context*/) { return Status::running; }
  void parameters(Archive& archive) { archive.field("arrow", arrow); }
};

Name way_out_to(const Name& state) { return concat("(from within) to ", state); }

Name name_by_trigger(const Value* when, const Name& to) {
  if (when == nullptr) return concat("time for ", to);
  return when->is_string() ? when->as_string() : Name(concat("to ", to));
}

TreeCondition both(const TreeCondition& first, const TreeCondition& second) {
  if (!first || !second) return first ? first : second;
  return [first, second](const TaskContext& context) { return first(context) && second(context); };
}

}  // namespace

/// One machine that is being read.
struct BrainReader::ChartLevel {
  StateChart chart;
  Value states{};
  ChartLevel* outer = nullptr;
  Name current{};  ///< the state that is being read
  NameSet ways_out{};

  [[nodiscard]] bool has_arrow(const Name& from, const Name& name) const {
    return std::ranges::any_of(chart.arrows(), [&](const StateChart::Arrow& arrow) {
      return arrow.from == from && arrow.name == name;
    });
  }

  [[nodiscard]] Name free_arrow_name(const Name& from, const Name& stem) const {
    const std::string numbered = concat(stem, '#');
    const auto earlier = std::ranges::count_if(chart.arrows(), [&](const StateChart::Arrow& arrow) {
      return arrow.from == from && (arrow.name == stem || arrow.name.view().starts_with(numbered));
    });
    return earlier > 0 || stem == "succeeded" || stem == "failed" ? Name(concat(numbered, earlier + 1))
                                                                  : stem;
  }

  /// Makes `to` a state here, if it is one of an enclosing machine. Refuses it if it is none.
  void reach(Archive& archive, const Name& to) {
    if (to == StateChart::back || states.find(to) != nullptr) return;
    NearestName nearest(to);
    for (ChartLevel* level = this; level != nullptr; level = level->outer) {
      for (const Value::Member& state : level->states.members()) nearest.consider(state.name);
      if (level->states.find(to) == nullptr) continue;
      if (!level->has_arrow(level->current, way_out_to(to)))
        level->chart.arrow(level->current, way_out_to(to), to);
      ways_out.insert(to);
      return;
    }
    archive.refuse(ErrorCode::unknown_name, "to", nearest.unknown("state"));
  }
};

Task BrainReader::read_chart_file(Archive& archive) {
  const Name name = read_header(archive, StateMachine::schema);
  Task global;
  archive.member("global", limits::any.about("A task that runs in every state, before that state's own."),
                 [&] { global = read_task(archive); });
  if (archive.source("states") == nullptr || mode_ == Mode::describing)
    archive.member("states", limits::any.required(), [] {});
  return list_states(archive, name, nullptr, global);
}

Task BrainReader::list_states(Archive& archive, const Name& name, ChartLevel* outer, const Task& global) {
  const Value* states = archive.source("states");
  ChartLevel level{StateChart(name), states != nullptr ? *states : Value{}, outer};
  Name initial;
  archive.field("initial", initial,
                limits::name.about("The state that it starts in. The default is the first."));
  each_entry(archive, "states", limits::any.at_most_count(max_states).about("Its states, by name."),
             [&](const Name& state) {
               archive.require(state != StateChart::any && !state.view().starts_with('<'), {},
                               "a state cannot have this name");
               level.current = state;
               level.chart.state(state, read_state(archive, state, level, false));
             });
  each_element(archive, "from_any",
               limits::any.about("Arrows from each of its states, which are tried before their own."),
               [&] { read_arrow(archive, StateChart::any, level); });
  if (!can_build(archive)) return {};

  archive.require(!level.states.members().empty(), "states", "needs at least one state");
  if (!initial.empty() && level.states.find(initial) == nullptr)
    archive.refuse(ErrorCode::unknown_name, "initial",
                   unknown_among(level.states.members(), initial, "state"));
  for (const Name& state : level.ways_out) level.chart.state(state, WayOut{way_out_to(state)});
  level.chart.initial(initial).global(global).file_ =
      outer == nullptr ? file_notes(archive.source())
                       : share(BrainFile{{}, hash_of_text(*archive.source()), library_tasks_});
  const Result<StateMachine> machine = level.chart.build();
  if (!machine) archive.refuse(machine.error().code, {}, machine.error().message);
  if (!archive.ok()) return {};
  if (outer == nullptr)
    note_counts(
        Value::object({{"states", level.states.members().size()}, {"arrows", level.chart.arrows().size()}}));
  return *machine;
}

Task BrainReader::read_state(Archive& archive, const Name& name, ChartLevel& level, bool is_region) {
  if (describes(archive, "state")) return {};
  const auto has = [&](std::string_view key) { return archive.source(key) != nullptr; };
  const Level nesting(*this, archive, has("states") || has("parallel"));
  Task task;
  archive.as_object([&] {
    archive.member("task",
                   limits::any.about("What it does. Beside states of its own, this runs in each of them."),
                   [&] { task = read_task(archive); });
    if (has("states")) task = list_states(archive, name, &level, task);

    TreeNode::Children regions;
    each_entry(archive, "parallel",
               limits::any.at_most_count(max_states).about("States that all run at once, by name."),
               [&](const Name& region) {
                 regions.push_back(TreeNode::task(region, read_state(archive, region, level, true)));
               });
    if (has("parallel")) {
      archive.require(!has("task") && !has("states"), "parallel",
                      "cannot stand beside a task or states; make those one more of the parallel states");
      task = tree_of(archive, TreeNode::parallel(std::move(regions)).named(name), {}, true);
    }

    std::optional<Ending> end;
    archive.field("end", end, limits::any.about("Makes it a last state, which ends its chart in this way."));
    archive.require(!end || !task, "end", "a last state has no task or states");
    if (end) task = FinalState{*end};
    archive.require(
        !is_region || !has("arrows"), "arrows",
        "parallel states are left together, so give the arrow to the state around them, or to one in them");
    each_element(archive, "arrows", limits::any.about("The ways out of it, which are tried in order."),
                 [&] { read_arrow(archive, name, level); });
  });
  return task;
}

void BrainReader::read_arrow(Archive& archive, const Name& from, ChartLevel& level) {
  if (describes(archive, "arrow")) return;
  const Level nesting(*this, archive);
  Name to;
  Name name;
  Name message;
  TreeCondition when;
  std::optional<double> after;
  std::optional<Ending> on;
  archive.as_object([&] {
    archive.field("to", to,
                  limits::name.required().about(
                      "A state beside this one or beside one around it, or <back> for the last."));
    archive.field("name", name,
                  limits::name.about("What explanations call it, and what the game can fire it by."));
    archive.member("when", limits::any.about("It is taken when this holds."),
                   [&] { when = read_condition(archive); });
    archive.field("after", after,
                  limits::duration.about("It is taken no sooner than this after the state was entered."));
    archive.field("message", message,
                  limits::name.about("It is taken only when a message of this name comes."));
    archive.field("on", on, limits::any.about("It is taken when the state's task ends in this way."));
  });
  if (!can_build(archive)) return;

  const bool has_trigger = when || after || !message.empty();
  archive.require(!on || (!has_trigger && name.empty()), "on",
                  "takes no name, when, after or message beside it");
  archive.require(on || has_trigger || !name.empty(), {},
                  "needs one of the keys when, after, message and on, or a name to be fired by");
  archive.require(name != "succeeded" && name != "failed" && !name.view().starts_with('<'), "name",
                  "an arrow cannot have this name");
  if (level.chart.arrows().size() >= max_arrows)
    archive.refuse(ErrorCode::limit_exceeded, {},
                   concat("the states of one chart have at most ", max_arrows, " arrows"));
  level.reach(archive, to);
  if (on) name = on == Ending::success ? "succeeded" : "failed";
  if (level.has_arrow(from, name))
    archive.refuse(ErrorCode::duplicate, {}, concat("the state has two arrows for ", quote(name)));
  if (!archive.ok()) return;

  if (name.empty())
    name =
        level.free_arrow_name(from, !message.empty() ? message : name_by_trigger(archive.source("when"), to));
  when = both(after ? StateMachine::after(*after) : TreeCondition{}, when);
  message.empty() ? level.chart.arrow(from, name, to, when)
                  : level.chart.on_message(from, name, message, to, when);
}

std::array<BrainReader::Part, 2> BrainReader::chart_parts() {
  return {
      Part{"state", "A state of a chart.",
           [](BrainReader& reader, Archive& archive) {
             ChartLevel level{StateChart()};
             reader.read_state(archive, {}, level, false);
           }},
      Part{"arrow", "A way from one state of a chart to another.", [](BrainReader& reader, Archive& archive) {
             ChartLevel level{StateChart()};
             reader.read_arrow(archive, {}, level);
           }}};
}

}  // namespace wits::detail
