#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <wits/grid.hpp>
#include <wits/nav/search.hpp>

#include "commands.hpp"
#include "levels.hpp"
#include "read_file.hpp"
#include "terminal.hpp"

namespace wits::cli {
namespace {

Result<GridCell> parse_cell(std::string_view option, const std::string& text) {
  const Result<GridCell> cell = from_json<GridCell>('[' + text + ']');
  if (cell) return *cell;
  return Error(ErrorCode::invalid_value, option,
               "must be a cell as two whole numbers, X,Y, but is " + detail::quote(text));
}

template <class Path>
Answer answer_of(const Path& path) {
  Answer answer{.is_positive = path.status == PathStatus::found,
                .json = Value::object({{"status", to_value(path.status)}, {"length", path.length}})};
  answer.text = answer.json["status"].as_string().str();
  if (path.reason != PathReason::none) {
    std::string reason = answer.json.set("reason", to_value(path.reason))["reason"].as_string().str();
    std::ranges::replace(reason, '_', ' ');
    answer.text += fmt::format(" ({})", reason);
  }
  answer.json.set("cost", path.cost).set("expanded", path.expansions);
  if (path.status != PathStatus::unreachable)
    answer.text += fmt::format(": length {:.3f}, {} expanded", path.length, path.expansions);
  answer.text += '\n';
  return answer;
}

/// As a scenario's `map.options`; null if none was given.
Value map_options_of(const PathOptions& options) {
  Value given;
  for (const auto& [key, text] : options.bake_options) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (!text.empty()) given.set(key, *end == '\0' ? Value(number) : Value(text));
  }
  Value layers;
  for (const std::string& name : options.wall_layers) layers.push_back(name);
  if (options.no_wall_layers) layers = Value::array();
  if (!layers.is_null()) given.set("wall_layers", layers);
  Value floors;
  for (const std::string& name : options.floor_layers) floors.push_back(name);
  if (!floors.is_null()) given.set("floor_layers", floors);
  if (!options.level.empty()) given.set("level", options.level);
  if (!options.scene.empty()) given.set("scene", options.scene);
  return given;
}

GridPathOptions search_options(const PathOptions& options) {
  return {.diagonal = !options.four_way,
          .partial = options.partial,
          .method = *from_value<GridMethod>(options.method)};
}

GridPath search_on(const CellLevel& level, GridSearch& search, GridCell from, GridCell to,
                   const PathOptions& options) {
  if (level.find_fenced_path) return level.find_fenced_path(from, to, search_options(options));
  return search.find(level.grid, from, to, search_options(options));
}

/// A Tiled map's first cell may not be 0,0, and the user speaks in the map's own coordinates.
GridCell shifted(GridCell cell, const Grid& grid, int direction) {
  const auto shift = [&](std::int32_t coordinate, float origin) {
    return static_cast<std::int32_t>(
        math::clamp(coordinate + direction * std::round(double{origin}), -2e9, 2e9));
  };
  return {shift(cell.x, grid.placement().origin.x), shift(cell.y, grid.placement().origin.z)};
}

Result<Answer> solve_on_mesh(const NavMap& map, const PathOptions& options) {
  if (!options.scen.empty())
    return Error(ErrorCode::unsupported, "--scen", "needs a map of cells, not an OBJ or glTF level");
  std::array<Vec3, 2> ends{};
  for (const bool is_start : {true, false}) {
    const std::string& text = is_start ? options.from : options.to;
    const Result<Vec3> point = from_json<Vec3>('[' + text + ']');
    if (!point || !is_in_world(*point)) {
      return Error(ErrorCode::invalid_value, is_start ? "--from" : "--to",
                   "must be a point as three numbers, X,Y,Z, but is " + detail::quote(text));
    }
    ends[is_start ? 0 : 1] = *point;
  }
  const Value radius = map_options_of(options)["radius"];
  const NavPath path = map.find_path(
      ends[0], ends[1],
      radius.is_null() ? NavProfile{} : NavProfile{.radius = static_cast<float>(radius.as_number())});
  Answer answer = answer_of(path);
  Value points = Value::array();
  for (const RoutePoint& point : path.points) {
    points.push_back(point.position);
    answer.text +=
        fmt::format("  {:.2f},{:.2f},{:.2f}\n", point.position.x, point.position.y, point.position.z);
  }
  answer.json.set("points", points);
  return answer;
}

Result<Answer> solve_one(const CellLevel& level, const PathOptions& options) {
  const Grid& grid = level.grid;
  const Result<GridCell> from = parse_cell("--from", options.from);
  WITS_TRY(from);
  const Result<GridCell> to = parse_cell("--to", options.to);
  WITS_TRY(to);
  GridSearch search;
  GridPath path = search_on(level, search, shifted(*from, grid, -1), shifted(*to, grid, -1), options);
  Answer answer = answer_of(path);
  for (GridCell& cell : path.cells) {
    cell = shifted(cell, grid, 1);
    answer.text += fmt::format("{},{}{}", cell.x, cell.y, &cell == &path.cells.back() ? '\n' : ' ');
  }
  answer.json.set("points", to_value(path.cells));
  return answer;
}

Result<Answer> solve_all(const CellLevel& level, const PathOptions& options) {
  const Grid& grid = level.grid;
  const Result<std::string> bytes = read_file(options.scen);
  WITS_TRY(bytes);
  const Result<Vector<MovingAIProblem>> problems = read_moving_ai_problems(*bytes, options.scen);
  WITS_TRY(problems);
  GridSearch search;
  Value results = Value::array();
  std::size_t found = 0;
  std::size_t as_listed = 0;
  Progress progress("problems", problems->size());
  for (const MovingAIProblem& problem : *problems) {
    if (problem.map_width != grid.width() || problem.map_height != grid.height()) {
      return Error(ErrorCode::invalid_value,
                   SourcePlace{.file = options.scen, .line = problem.line, .column = 1},
                   fmt::format("this problem is for a {} x {} map, but {} is {} x {}", problem.map_width,
                               problem.map_height, options.map, grid.width(), grid.height()));
    }
    const GridPath path = search_on(level, search, problem.start, problem.goal, options);
    results.push_back(answer_of(path).json);
    if (path.status == PathStatus::found) ++found;
    if (path.status == PathStatus::found && std::abs(path.length - problem.optimal_length) <= 0.01)
      ++as_listed;
    progress.show(results.elements().size());
  }
  return Answer{found == problems->size(), Value::object({{"results", results}}),
                fmt::format("{} problems: {} found, {} of them within 0.01 of the length in the file\n",
                            problems->size(), found, as_listed)};
}

}  // namespace

Result<Answer> path_command(const PathOptions& options) {
  if (options.from.empty() && options.scen.empty())
    return Error(ErrorCode::missing_key, "wits path", "give --from and --to, or --scen");
  const Result<std::string> bytes = read_file(options.map);
  WITS_TRY(bytes);
  const MapFormat format = format_of(*bytes, options.map);
  const Value given = map_options_of(options);
  const bool is_mesh = format == MapFormat::obj;
  const bool takes_options = format == MapFormat::tiled || format == MapFormat::ldtk;
  if (!is_mesh && (options.cell_size || (!given.is_null() && !takes_options))) {
    return Error(ErrorCode::unsupported, place_in_text({}, 0, options.map),
                 "an option that was given is for another format of map");
  }
  const LevelSource source{.bytes = *bytes,
                           .file = options.map,
                           .cell_size = options.cell_size,
                           .options = given,
                           .read_file = scenario_options({}).read_file};
  if (is_mesh) {
    const Result<Level> level = read_level(source);
    WITS_TRY(level);
    return solve_on_mesh(*level->map, options);
  }
  Result<CellLevel> level = read_cell_level(source);
  WITS_TRY(level);
  if (options.method == "indexed") level->grid.build_index();
  return options.scen.empty() ? solve_one(*level, options) : solve_all(*level, options);
}

}  // namespace wits::cli
