// Whether each reader's time and memory grow in proportion to its input.
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <wits/wits.hpp>

#include "bench.hpp"

#ifdef WITS_HAS_GLTF
#include <wits/adapters/gltf.hpp>
#endif
#ifdef WITS_HAS_LDTK
#include <wits/adapters/ldtk.hpp>
#endif
#ifdef WITS_HAS_OBJ
#include <wits/adapters/obj.hpp>
#endif
#ifdef WITS_HAS_TILED
#include <wits/adapters/tiled.hpp>
#endif
#ifdef WITS_HAS_YAML
#include <wits/adapters/yaml.hpp>
#endif

namespace wits::bench {
namespace {

struct Format {
  const char* name;
  int usual;  ///< items in a large file of the kind that games have
  std::string (*write)(int items);
  Result<void> (*read)(const std::string& bytes);
};

/// `pattern` once for each item, with the item's number for `{0}` and the next one for `{1}`.
std::string repeated(int items, const char* pattern, const char* between = ",") {
  std::string text;
  for (int item = 1; item <= items; ++item)
    text += (item > 1 ? between : "") + fmt::format(fmt::runtime(pattern), item, item + 1);
  return text;
}

template <class T>
Result<void> outcome(const Result<T>& result) {
  WITS_TRY(result);
  return {};
}

std::string guards(int count) {
  return R"({"schema": "wits-scenario", "version": 1, "agents": [)" +
         repeated(count, R"({{"id": "g{0}", "kind": "guard", "position": [{0}, 0, 0], "senses": {{}}}})") +
         "]}";
}

/// A scenario whose `count` entries each have 4,096 m² of town, or of open field.
std::string settlement(int count, bool has_houses, const char* entry) {
  std::string rows;
  for (int row = 0; row < 4 * count; ++row) {
    const char* block =
        has_houses && row % 16 >= 5 && row % 16 < 11 ? ".....######....." : "................";
    rows += fmt::format(R"({}"{}")", row > 0 ? "," : "", repeated(64, block, ""));
  }
  return R"({"schema": "wits-scenario", "version": 1, "map": {"rows": [)" + rows + R"(]}, "agents": [)" +
         repeated(count, entry) + "]}";
}

Result<void> read_scenario(const std::string& bytes) { return outcome(Scenario::read(bytes)); }

constexpr const char* soldier_entry = R"({{"id": "s{0}", "kind": "soldier", "position": [1, 0, {0}]}})";

void add_guards(World& world, int count) {
  for (int index = 0; index < count; ++index)
    world.add_system<CombatSystem>().spawn({.position = Vec3(index, 0, 0), .senses = Senses{}}).value();
}

std::string save(int count) {
  World world;
  add_guards(world, count);
  return world.save();
}

std::string recording(int ticks) {
  World world;
  add_guards(world, 2);
  std::string bytes;
  const auto write = [&](std::string_view more) { return bytes += more, Result<void>{}; };
  Recorder recorder = Recorder::start(world, {.write = write}).value();
  for (int tick = 0; tick < ticks; ++tick) world.step(0.02).value();
  recorder.finish().value();
  return bytes;
}

std::string memory_snapshot(int count) {
  PerceptionMemory memory = *PerceptionMemory::create({.capacity = 100000});
  for (int index = 0; index < count; ++index)
    memory.record_sighting(fmt::format("t{:06}", index), {}, 0).value();
  return to_json(memory);
}

Result<void> check_brain(const std::string& bytes) {
  const Result<Value> brain = parse_json(bytes, {.authored = true});
  WITS_TRY(brain);
  return outcome(BrainLibrary().examine(*brain));
}

const Format formats[] = {
    {"scenario", 500, guards, read_scenario},
    {"scattered", 20,
     [](int count) {
       return settlement(
           count, true,
           R"({{"id": "g{0}", "kind": "nav", "count": 4, "scatter": {{"around": [{0}, 0, {0}], "radius": 4}}}})");
     },
     read_scenario},
    {"town_cover", 4, [](int count) { return settlement(count, true, soldier_entry); }, read_scenario},
    {"field_cover", 20, [](int count) { return settlement(count, false, soldier_entry); }, read_scenario},
    {"scenery", 1000,
     [](int count) {
       return R"({"schema": "wits-scenario", "version": 1, "agents": [{"id": "a", "kind": "nav"}], "map": {"rows": ["..."]}, "zones": [)" +
              repeated(count, R"({{"id": "z{0}", "label": "Mud", "center": [{0}, 0, 9], "radius": 1}})") +
              R"(], "links": [)" +
              repeated(count, R"({{"id": "l{0}", "from": [0.5, 0, 0.5], "to": [2.5, 0, 0.5]}})") +
              R"(], "obstacles": [)" + repeated(count, R"({{"position": [{0}, 0, 5], "radius": 0.3}})") +
              "]}";
     },
     read_scenario},
    {"styles", 400, [](int count) { return '{' + repeated(count, R"("s{0}": {{"speed": {0}}})") + '}'; },
     [](const std::string& bytes) { return World().add_system<CrowdSystem>().load_styles(bytes); }},
    {"save", 200, save,
     [](const std::string& bytes) {
       World world;
       world.add_system<CombatSystem>();
       return outcome(world.load(bytes));
     }},
    {"recording", 10000, recording, [](const std::string& bytes) { return outcome(Recording::read(bytes)); }},
    {"memory_snapshot", 1000, memory_snapshot,
     [](const std::string& bytes) { return outcome(validate_perception_memory_snapshot_json(bytes)); }},
    {"species", 100,
     [](int count) { return '[' + repeated(count, R"({{"id": "s{0}", "fears": ["s{1}"]}})") + ']'; },
     [](const std::string& bytes) {
       return outcome(World().add_system<CreatureSystem>().load_species(bytes));
     }},
    {"soldiers", 25,
     [](int count) {
       return R"({"schema": "wits-soldiers", "version": 1, "kinds": {)" + repeated(count, R"("k{0}": {{}})") +
              "}}";
     },
     [](const std::string& bytes) { return outcome(soldiers::Roster::read(bytes)); }},
    {"problem", 300,
     [](int count) {
       return R"({"state": {"k1": true}, "goal": {"k9": true}, "actions": [)" +
              repeated(
                  count,
                  R"({{"id": "a{0}", "preconditions": {{"k{0}": true}}, "effects": {{"k{1}": true}}}})") +
              "]}";
     },
     [](const std::string& bytes) { return outcome(goap::read_problem(bytes)); }},
    {"tree", 400,
     [](int count) {
       return R"({"schema": "wits-tree", "version": 1, "root": {"type": "sequence", "children": [)" +
              repeated(count, R"("t{0}")") + "]}}";
     },
     [](const std::string& bytes) { return outcome(BehaviorTree::check_json(bytes)); }},
    {"utility", 400,
     [](int count) {
       return R"({"schema": "wits-utility", "version": 1, "actions": [)" +
              repeated(count, R"({{"name": "a{0}", "considerations": [{{"input": "i{0}"}}]}})") + "]}";
     },
     [](const std::string& bytes) { return outcome(UtilitySelector::check_json(bytes)); }},
    {"chart", 25,
     [](int count) {
       return R"({"schema": "wits-chart", "version": 1, "states": {"s0": {}, )" +
              repeated(count, R"("t{0}": {{"task": "t{0}", "arrows": [{{"when": "c{0}", "to": "s0"}}]}})") +
              "}}";
     },
     check_brain},
    {"planner", 400,
     [](int count) {
       return R"({"schema": "wits-planner", "version": 1, "facts": {"f": "c"}, "goals": [{"id": "g", "conditions": {"f": true}}], "actions": [)" +
              repeated(count, R"({{"id": "a{0}", "effects": {{"f": true}}}})") + "]}";
     },
     check_brain},
    {"schedule", 500,
     [](int count) {
       return R"({"slot_selection": "state-aware", "entries": [)" +
              repeated(count, R"({{"id": "s{0}", "map_id": "town", "position": [{0}, 0, 0]}})") + "]}";
     },
     [](const std::string& bytes) { return outcome(RoutineSchedule::read(bytes)); }},
    {"encounters", 500,
     [](int count) {
       return R"({"entries": [)" + repeated(count, R"({{"id": "e{0}", "weight": {0}}})") + "]}";
     },
     [](const std::string& bytes) { return outcome(EncounterTable::read(bytes)); }},
    {"map", 256,
     [](int rows) {
       const std::string row = repeated(128, "..@.", "");
       return fmt::format("type octile\nheight {}\nwidth 512\nmap\n{}\n", rows,
                          repeated(rows, row.c_str(), "\n"));
     },
     [](const std::string& bytes) { return outcome(read_moving_ai_map(bytes)); }},
#ifdef WITS_HAS_TILED
    {"tiled", 128,
     [](int rows) {
       const std::string row = repeated(64, "0,0,1,0");
       return fmt::format(
           R"(<map orientation="orthogonal" width="256" height="{0}" tilewidth="8" tileheight="8">)"
           R"(<layer name="walls" width="256" height="{0}"><data encoding="csv">{1}</data></layer>)"
           "<objectgroup>{2}</objectgroup></map>",
           rows, repeated(rows, row.c_str()), repeated(rows, R"(<object id="{0}" x="1" y="{0}"/>)", ""));
     },
     [](const std::string& bytes) { return outcome(read_tiled(bytes)); }},
#endif
#ifdef WITS_HAS_LDTK
    {"ldtk", 128,
     [](int rows) {
       const std::string row = repeated(64, "0,0,1,0");
       return fmt::format(
           R"({{"levels": [{{"pxWid": 2048, "pxHei": {0}, "layerInstances": [)"
           R"({{"__identifier": "Things", "__type": "Entities", "__gridSize": 8, "entityInstances": [{1}]}},)"
           R"({{"__identifier": "Walls", "__type": "IntGrid", "__gridSize": 8, "__cWid": 256, "__cHei": {2},)"
           R"("intGridCsv": [{3}]}}]}}]}})",
           rows * 8, repeated(rows, R"({{"__identifier": "Mob", "px": [0, {0}]}})"), rows,
           repeated(rows, row.c_str()));
     },
     [](const std::string& bytes) { return outcome(read_ldtk(bytes)); }},
#endif
#ifdef WITS_HAS_GLTF
    // Each node has a mesh, an accessor and 30 vertices of its own, all at the origin.
    {"gltf", 500,
     [](int nodes) {
       const int bytes = (nodes + 1) * 360;
       std::string accessors;
       for (int index = 0; index <= nodes; ++index) {
         accessors += fmt::format(
             R"({{"type": "VEC3", "componentType": 5126, "count": 30, "bufferView": 0, "byteOffset": {}}},)",
             index * 360);
       }
       return fmt::format(
           R"({{"asset": {{"version": "2.0"}}, "nodes": [{0}], "meshes": [{{"primitives": []}}, {1}], "accessors": [{2}],)"
           R"("bufferViews": [{{"buffer": 0, "byteLength": {3}}}],)"
           R"("buffers": [{{"byteLength": {3}, "uri": "data:application/octet-stream;base64,{4}"}}]}})",
           repeated(nodes, R"({{"mesh": {0}, "translation": [{0}, 0, 0]}})"),
           repeated(nodes, R"({{"primitives": [{{"attributes": {{"POSITION": {0}}}}}]}})"), accessors, bytes,
           std::string(static_cast<std::size_t>(bytes) / 3 * 4, 'A'));
     },
     [](const std::string& bytes) { return outcome(read_gltf(bytes)); }},
#endif
#ifdef WITS_HAS_OBJ
    {"obj", 10000,
     [](int count) { return repeated(count, "v {0} 0 0\nv {0} 0 1\nv {1} 0 0\nf -3 -2 -1", "\n"); },
     [](const std::string& bytes) { return outcome(read_obj(bytes)); }},
#endif
#ifdef WITS_HAS_YAML
    {"yaml", 2000, [](int count) { return repeated(count, "k{0}: {{at: [{0}, 0, {1}]}}", "\n"); },
     [](const std::string& bytes) { return outcome(parse_yaml(bytes)); }},
#endif
};

Result<Report> run(const Settings& /*settings*/) {
  Report report;
  report.method =
      "reading a file ten times, against reading once a file with ten times the items; 1 is linear";
  report.table = {{"format", "items", "kB", "ms", "ms at 10x", "time", "memory"}};
  double worst_time = math::infinity;
  double worst_memory = math::infinity;
  for (const Format& format : formats) {
    const std::string usual = format.write(format.usual);
    const std::string large = format.write(10 * format.usual);
    for (const std::string* bytes : {&usual, &large}) {
      if (const Result<void> read = format.read(*bytes); !read) return read.error().within(format.name);
    }
    const auto reading = [&](const std::string& bytes, int times) {
      return [&, times] {
        for (int time = 0; time < times; ++time) format.read(bytes).value();
      };
    };
    const Comparison times = compare(
        3, [&] { return cpu_seconds(reading(usual, 10)); }, [&] { return cpu_seconds(reading(large, 1)); });
    const double memory =
        10 * peak_bytes(usual.size(), reading(usual, 1)) / peak_bytes(large.size(), reading(large, 1));
    report.table.push_back({format.name, std::to_string(format.usual), std::to_string(usual.size() / 1000),
                            fmt::format("{:.1f}", times.baseline * 100),
                            fmt::format("{:.1f}", times.ours * 1000), fmt::format("{:.2f}", times.ratio),
                            fmt::format("{:.2f}", memory)});
    worst_time = std::min(worst_time, times.ratio);
    worst_memory = std::min(worst_memory, memory);
  }
  report.ratios = {{"time_10x", worst_time}, {"memory_10x", worst_memory}};
  return report;
}

const Registration registration("readers", run);

}  // namespace
}  // namespace wits::bench
