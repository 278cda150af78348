#include <fmt/format.h>

#include <adapters/inspector/page.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/replay.hpp>
#include <wits/steering/steering_system.hpp>

#include "commands.hpp"
#include "levels.hpp"
#include "live_run.hpp"
#include "output_file.hpp"
#include "read_file.hpp"
#include "terminal.hpp"
#include "thread_pool.hpp"

namespace wits::cli {
namespace {

Value id_of(const World& world, EntityId entity) {
  const Vehicle* body = world.entities().find(entity);
  return body != nullptr ? Value(body->name) : Value();
}

Value trace_line(const Scenario& scenario) {
  const World& world = scenario.world();
  Value agents = Value::array();
  for (const EntityId agent : scenario.agents()) {
    const Vehicle& body = world.entities()[agent];
    agents.push_back(Value::object({{"id", body.name},
                                    {"position", body.position},
                                    {"velocity", body.velocity},
                                    {"heading", body.heading},
                                    {"state", scenario.state(agent)}}));
  }
  Value events = Value::array();
  for (const Event& event : world.events()) {
    Value listed = to_value(event);
    listed.set("agent", id_of(world, event.agent)).set("other", id_of(world, event.other));
    if (!event.link.empty()) listed.set("link", event.link);
    events.push_back(std::move(listed));
  }
  return Value::object({{"tick", world.tick()}, {"agents", agents}, {"events", events}});
}

/// What a run raised, for its summary.
class EventTally {
 public:
  void add(const World& world) {
    for (const Event& event : world.events()) {
      Entry& entry = entries_[event.name];
      if (entry.count++ > 0) continue;
      const Value agent = id_of(world, event.agent);
      entry.first = fmt::format("first at {:.2f} s{}", world.now(),
                                agent.is_null() ? "" : ", by " + agent.as_string().str());
    }
  }

  [[nodiscard]] Value json() const {
    Value counts = Value::object();
    for (const auto& [name, entry] : entries_) counts.append(name, entry.count);
    return counts;
  }

  [[nodiscard]] std::string text() const {
    std::string lines = entries_.empty() ? "No events.\n" : "Events:\n";
    for (const auto& [name, entry] : entries_)
      lines += fmt::format("  {:<16}{:>7}   {}\n", name.view(), entry.count, entry.first);
    return lines;
  }

 private:
  struct Entry {
    std::uint64_t count = 0;
    std::string first;
  };
  std::map<Name, Entry> entries_;
};

Result<void> load_save(Scenario& scenario, const std::string& path) {
  const Result<std::string> bytes = read_file(path);
  WITS_TRY(bytes);
  const Result<LoadReport> report = scenario.world().load(*bytes, path);
  WITS_TRY(report);
  if (!report->changed.empty()) {
    print(stderr, fmt::format("{}: note: saved under other definitions ({} differ, first {})\n", path,
                              report->changed.size(), report->changed.front().view()));
  }
  if (!report->restarted.empty()) {
    const Restart& first = report->restarted.front();
    print(stderr, fmt::format("{}: note: {} running task(s) start afresh, first {} at {}\n", path,
                              report->restarted.size(), detail::quote(first.task), first.path.view()));
  }
  return {};
}

Answer summarise(const Scenario& scenario, const RunOptions& options, const EventTally& tally) {
  const World& world = scenario.world();
  const std::string hash = detail::to_hex(world.hash());
  const std::size_t agents = scenario.agents().size();
  Answer answer;
  answer.json =
      Value::object({{"tick", world.tick()}, {"agents", agents}, {"hash", hash}, {"events", tally.json()}});
  answer.text = fmt::format("{}: {} agents at tick {} ({:.2f} s), hash {}\n", options.scenario, agents,
                            world.tick(), world.now(), hash);
  if (const auto* steering = world.find<SteeringSystem>()) {
    answer.json.set("kernel", steering->kernel_name()).set("lanes", steering->kernel_lanes());
    answer.text +=
        fmt::format("Steered on the {} kernel, {} at a time, on {} thread{}.\n", steering->kernel_name(),
                    steering->kernel_lanes(), options.threads, options.threads == 1 ? "" : "s");
  }
  answer.text += tally.text();

  Value expectations = Value::array();
  for (const ExpectationResult& result : scenario.expectations()) {
    const Value status = to_value(result.status);
    if (expectations.elements().empty()) answer.text += "Expected:\n";
    answer.text +=
        fmt::format("  {:<10}{} (counted {})\n", status.as_string().view(), result.description, result.count);
    expectations.push_back(
        Value::object({{"status", status}, {"description", result.description}, {"count", result.count}}));
    if (result.status != ExpectationStatus::failed) continue;
    answer.is_positive = false;
    const std::string cause =
        fmt::format("expected that {}, but counted {}", result.description, result.count);
    print(stderr, Error(ErrorCode::invalid_value, result.place, cause).message + '\n');
  }
  answer.json.set("expect", expectations);
  return answer;
}

struct Outputs {
  std::unique_ptr<OutputFile> save;
  std::unique_ptr<OutputFile> trace;
  std::unique_ptr<OutputFile> record;
  std::unique_ptr<OutputFile> html;

  /// Before the run, so that a bad path costs no time.
  Result<void> open(const RunOptions& options, const std::vector<std::string>& inputs) {
    std::vector<std::string> earlier;
    for (const auto& [file, path] : {std::pair{&save, options.save},
                                     {&trace, options.trace},
                                     {&record, options.record},
                                     {&html, options.html}}) {
      if (path.empty()) continue;
      const auto is_it = [&output = path](const std::string& other) {
        return !other.empty() && are_one_file(output, other);
      };
      if (std::ranges::any_of(inputs, is_it) || (file != &save && is_it(options.load))) {
        return Error(ErrorCode::conflict, place_in_text({}, 0, path),
                     "is an input of this run, so it is not written over");
      }
      if (std::ranges::any_of(earlier, is_it))
        return Error(ErrorCode::conflict, place_in_text({}, 0, path), "is named for two outputs");
      earlier.push_back(path);
      Result<std::unique_ptr<OutputFile>> opened = OutputFile::open(path);
      WITS_TRY(opened);
      *file = std::move(*opened);
    }
    return {};
  }

  [[nodiscard]] Result<void> commit() const {
    for (const auto finish : {&OutputFile::close, &OutputFile::commit}) {
      for (OutputFile* file : {trace.get(), record.get(), html.get(), save.get()}) {
        if (file != nullptr) WITS_TRY((file->*finish)());
      }
    }
    return {};
  }
};

}  // namespace

Result<Answer> run_command(const RunOptions& options) {
  const Result<std::string> bytes = read_authored_file(options.scenario);
  WITS_TRY(bytes);
  ThreadPool pool(options.threads);
  ScenarioOptions reading = scenario_options(options.scenario);
  std::vector<std::string> inputs{options.scenario};
  reading.read_file = [&inputs, read = reading.read_file](std::string_view path) {
    if (std::ranges::find(inputs, path) == inputs.end()) inputs.emplace_back(path);
    return read(path);
  };
  reading.seed = options.seed;
  reading.map_file = options.map;
  // From a save, whose tick is not known yet, `--ticks` may reach any tick.
  if (options.ticks) reading.last_tick = options.load.empty() ? *options.ticks : UINT64_MAX;
  if (options.live && !options.ticks) reading.last_tick = UINT64_MAX;
  reading.parallel_for = pool.parallel_for();
  reading.max_vector_lanes = options.lanes;
  Result<Scenario> scenario = Scenario::read(*bytes, reading);
  WITS_TRY(scenario);
  if (!options.load.empty()) WITS_TRY(load_save(*scenario, options.load));
  Outputs outputs;
  WITS_TRY(outputs.open(options, inputs));

  const World& world = scenario->world();
  const std::uint64_t ticks =
      options.ticks.value_or(scenario->ticks() - std::min(scenario->ticks(), world.tick()));
  std::optional<detail::inspector::PageMaker> replay;
  if (outputs.html) replay.emplace(world, ticks, scenario->level().map);
  std::optional<Recorder> recorder;
  if (outputs.record) {
    Result<Recorder> started = Recorder::start(
        *scenario, {.write = [&](std::string_view part) { return outputs.record->write(part); }});
    WITS_TRY(started);
    recorder = std::move(*started);
  }
  EventTally tally;
  const auto step = [&]() -> Result<void> {
    WITS_TRY(scenario->step());
    tally.add(world);
    if (outputs.trace) WITS_TRY(outputs.trace->write(trace_line(*scenario).to_json() + '\n'));
    if (replay) replay->add(world);
    return recorder ? recorder->status() : Result<void>{};
  };
  if (options.live) {
    WITS_TRY(run_live(*scenario, options, step));
  } else {
    Progress progress("ticks", ticks);
    for (std::uint64_t done = 0; done < ticks; ++done) {
      WITS_TRY(step());
      progress.show(done);
    }
  }

  if (recorder) WITS_TRY(recorder->finish());
  const Name title =
      scenario->title().empty() ? Name(detail::inspector::file_name_in(options.scenario)) : scenario->title();
  if (replay) WITS_TRY(outputs.html->write(replay->page(title)));
  if (outputs.save) WITS_TRY(outputs.save->write(world.save() + '\n'));
  WITS_TRY(outputs.commit());

  Answer answer = summarise(*scenario, options, tally);
  if (outputs.save) answer.text += fmt::format("Saved: {}\n", options.save);
  if (outputs.trace) answer.text += fmt::format("Trace: {}\n", options.trace);
  if (outputs.record) answer.text += fmt::format("Recording: {}\n", options.record);
  if (outputs.html)
    answer.text += fmt::format("Replay: {}\n", std::filesystem::absolute(options.html).string());
  return answer;
}

}  // namespace wits::cli
