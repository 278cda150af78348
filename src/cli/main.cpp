#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <new>
#include <string>
#include <system_error>
#include <wits/core/version.hpp>

#include "commands.hpp"
#include "terminal.hpp"

namespace wits::cli {
namespace {

constexpr int negative_answer = 1;
constexpr int bad_input = 2;

/// CLI11 alone would read 010 as octal, and wrap a negative number round.
CLI::Validator whole_number(std::uint64_t low, std::uint64_t high) {
  const auto check = [=](std::string& text) {
    std::uint64_t number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (failure != std::errc{} || end != text.data() + text.size() || number < low || number > high) {
      return "must be a whole number from " + std::to_string(low) + " to " + std::to_string(high) +
             ", but is \"" + text + '"';
    }
    text = std::to_string(number);
    return std::string();
  };
  return {check, ""};
}

class Tool {
 public:
  Tool() {
    app_.set_version_flag("--version", std::string(version));
    app_.require_subcommand(1);
    app_.footer("Exit status: 0 done, 1 a negative answer, 2 bad input or usage.");
    add_run();
    add_path();
    add_plan();
    add_explain();
    add_view();
    add_diff();
    add_check();
    add_command("catalog", "Describe all that a brain file can name", catalog_command);
    add_lua();
  }

  int main(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& failure) {
      return app_.exit(failure) == 0 ? 0 : bad_input;
    }
    const Result<Answer> answer = chosen_();
    if (!answer) {
      print(stderr, answer.error().message + '\n');
      return bad_input;
    }
    // A live run's one object is its address.
    if (json_ && run_.live) return answer->is_positive ? 0 : negative_answer;
    if (!print(stdout, json_ ? answer->json.to_json() + '\n' : answer->text)) {
      print(stderr, "wits: cannot write to standard output\n");
      return bad_input;
    }
    return answer->is_positive ? 0 : negative_answer;
  }

 private:
  CLI::App& add_command(const char* name, const char* help, const std::function<Result<Answer>()>& run) {
    CLI::App& command = *app_.add_subcommand(name, help);
    command.add_flag("--json", json_, "Print one JSON object and nothing else");
    command.callback([this, run] { chosen_ = run; });
    return command;
  }

  void add_run() {
    CLI::App& run = add_command("run", "Run a scenario", [this] {
      run_.prints_json = json_;
      return run_command(run_);
    });
    run.add_option("scenario", run_.scenario, "A scenario file")->required();
    run.add_option("--ticks", run_.ticks, "Run this many more ticks, not up to the scenario's own number")
        ->transform(whole_number(0, 1000000000000));
    run.add_option("--seed", run_.seed, "Replace the scenario's seed")
        ->transform(whole_number(0, UINT64_MAX));
    run.add_option("--threads", run_.threads, "Threads to step with")->transform(whole_number(1, 256));
    run.add_option("--lanes", run_.lanes, "The widest vector kernel to use: 1 (portable), 4, 8 or 16")
        ->transform(whole_number(1, 64));
    run.add_option("--map", run_.map, "Replace the scenario's map");
    run.add_option("--load", run_.load, "Start from this save");
    run.add_option("--save", run_.save, "Save the world here at the end");
    run.add_option("--trace", run_.trace, "Write one line of JSON here after each tick");
    run.add_option("--record", run_.record, "Write a recording here, for explain and diff");
    run.add_option("--html", run_.html, "Write a replay here, to open in a browser");
    CLI::Option* live =
        run.add_flag("--live", run_.live, "Run in real time until stopped, and serve the inspector");
    run.add_option("--port", run_.port, "The port for --live; by default a free one")
        ->transform(whole_number(0, UINT16_MAX))
        ->needs(live);
    live->excludes("--html");
    // An unset variable in a script gives an empty name, which must not pass for leaving the option out.
    for (const char* name : {"--map", "--load", "--save", "--trace", "--record", "--html"}) {
      run.get_option(name)->check(
          [](const std::string& path) { return path.empty() ? "the file's name is empty" : std::string(); });
    }
  }

  void add_path() {
    CLI::App& path = add_command("path", "Find a path on a map", [this] { return path_command(path_); });
    path.add_option("map", path_.map, "A map file")->required();
    CLI::Option* from =
        path.add_option("--from", path_.from, "The start: a cell as X,Y, or on an OBJ or glTF level X,Y,Z");
    CLI::Option* to = path.add_option("--to", path_.to, "The goal, in the same way")->needs(from);
    from->needs(to);
    path.add_option("--scen", path_.scen, "Solve each problem of a Moving AI .scen file")->excludes(from);
    path.add_option("--method", path_.method, "How to search")
        ->check(CLI::IsMember({"astar", "jps", "indexed"}));
    path.add_flag("--four-way", path_.four_way, "Allow no diagonal moves");
    path.add_flag("--partial", path_.partial, "If the goal cannot be reached, go as near as possible");
    path.add_option("--wall-layer", path_.wall_layers, "Tiled, LDtk: a layer of walls; may be repeated")
        ->allow_extra_args(false);
    path.add_flag("--no-wall-layers", path_.no_wall_layers, "Tiled, LDtk: no layer is one of walls")
        ->excludes("--wall-layer");
    path.add_option("--floor-layer", path_.floor_layers, "Tiled, LDtk: a layer of floor; may be repeated")
        ->allow_extra_args(false);
    path.add_option("--level", path_.level, "LDtk: the level or world to read");
    path.add_option("--scene", path_.scene, "glTF: the scene to read");
    path.add_option("--cell-size", path_.cell_size, "OBJ: metres in a cell of the bake");
    const auto add_bake_option = [&](const std::string& key, const char* help) {
      path.add_option("--" + key, path_.bake_options[key], help);
    };
    add_bake_option("kind",
                    "OBJ: multi_level (the default), navmesh, plain_recast, grid or waypoint; or ready_made, "
                    "for triangles that are a navmesh already");
    add_bake_option("radius", "OBJ: the agent's radius in metres");
    add_bake_option("height", "OBJ: the agent's height in metres");
    add_bake_option("max-step", "OBJ: the highest step in metres");
    add_bake_option("max-slope", "OBJ: the steepest slope in radians");
    add_bake_option("cell-height", "Navmesh: metres in a cell's height");
    add_bake_option("tile-cells", "Navmesh: cells along a tile's side; 0 bakes one tile");
    add_bake_option("margin-cells", "Navmesh: cells kept from walls beyond the radius");
    add_bake_option("up", "OBJ: the file's up axis, y or z");
    add_bake_option("scale", "OBJ: metres in one of the file's units");
  }

  void add_plan() {
    CLI::App& plan = add_command("plan", "Find the cheapest plan, or say why there is none",
                                 [this] { return plan_command(plan_); });
    plan.add_option("problem", plan_.problem, "A problem file")->required();
    plan.add_option("--max-expansions", plan_.max_expansions, "Give up after this many expansions")
        ->transform(whole_number(0, UINT64_MAX))
        ->capture_default_str();
    plan.add_option("--max-depth", plan_.max_depth, "Allow no more steps than this")
        ->transform(whole_number(0, UINT32_MAX));
    plan.add_option("--max-megabytes", plan_.max_megabytes,
                    "Give up when the search's states take this much memory")
        ->transform(whole_number(1, 65536))
        ->capture_default_str();
  }

  void add_explain() {
    CLI::App& explain = add_command("explain", "Say why an agent in a recording did what it did",
                                    [this] { return explain_command(explain_); });
    explain.add_option("recording", explain_.recording, "A recording")->required();
    explain.add_option("--agent", explain_.agent, "Its name, the game's id for it, or #index.generation")
        ->required();
    explain.add_option("--tick", explain_.tick, "After this step; by default the last")
        ->transform(whole_number(0, UINT64_MAX));
    explain.add_option("--target", explain_.target, "Say why it did or did not see and hear this one");
  }

  void add_view() {
    CLI::App& view = add_command("view", "Write the inspector's page for a recording",
                                 [this] { return view_command(view_); });
    view.add_option("recording", view_.recording, "A recording")->required();
    view.add_option("--html", view_.html, "The page to write")
        ->required()
        ->check([](const std::string& path) {
          return path.empty() ? "the file's name is empty" : std::string();
        });
  }

  void add_diff() {
    CLI::App& diff = add_command("diff", "Name the first tick, entity and field at which two recordings part",
                                 [this] { return diff_command(diff_); });
    diff.add_option("a", diff_.a, "A recording")->required();
    diff.add_option("b", diff_.b, "Another")->required();
  }

  void add_check() {
    CLI::App& check =
        add_command("check", "Check any file that wits reads", [this] { return check_command(checked_); });
    check.add_option("file", checked_, "The file")->required();
  }

  void add_lua() {
    CLI::App& lua = add_command("lua", "Describe the Lua bindings", [this] { return lua_command(lua_); });
    lua.add_option("what", lua_, "catalog, for a node editor; or annotations, for the Lua language server")
        ->required()
        ->check(CLI::IsMember({"catalog", "annotations"}));
  }

  CLI::App app_{"Game AI that saves, rewinds and explains itself.", "wits"};
  std::function<Result<Answer>()> chosen_;
  bool json_ = false;
  RunOptions run_;
  PathOptions path_;
  PlanOptions plan_;
  ExplainOptions explain_;
  ViewOptions view_;
  DiffOptions diff_;
  std::string checked_;
  std::string lua_;
};

}  // namespace
}  // namespace wits::cli

int main(int argc, char** argv) {
  try {
    return wits::cli::Tool().main(argc, argv);
  } catch (const std::bad_alloc&) {
    std::fputs("wits: out of memory\n", stderr);
    return 2;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "wits: %s\n", failure.what());
    return 2;
  }
}
