#include <fmt/format.h>

#include <algorithm>
#include <wits/grid.hpp>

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

Value outcome_of(const GridPath& path) {
  Value outcome = Value::object({{"status", to_value(path.status)}, {"length", path.length}});
  if (path.reason != PathReason::none) outcome.set("reason", to_value(path.reason));
  return outcome;
}

GridPathOptions search_options(const PathOptions& options) {
  return {.diagonal = !options.four_way, .partial = options.partial};
}

Result<Answer> solve_one(const Grid& grid, const PathOptions& options) {
  const Result<GridCell> from = parse_cell("--from", options.from);
  WITS_TRY(from);
  const Result<GridCell> to = parse_cell("--to", options.to);
  WITS_TRY(to);
  const GridPath path = astar(grid, *from, *to, search_options(options));

  Answer answer{.is_positive = path.status == PathStatus::found, .json = outcome_of(path)};
  answer.json.set("cost", path.cost).set("expanded", path.expansions).set("points", to_value(path.cells));
  answer.text = answer.json["status"].as_string().str();
  if (path.reason != PathReason::none) {
    std::string reason = answer.json["reason"].as_string().str();
    std::ranges::replace(reason, '_', ' ');
    answer.text += fmt::format(" ({})", reason);
  }
  if (!path.cells.empty())
    answer.text += fmt::format(": length {:.3f}, {} cells, {} expanded\n", path.length, path.cells.size(),
                               path.expansions);
  for (const GridCell& cell : path.cells)
    answer.text += fmt::format("{}{},{}", &cell == path.cells.data() ? "" : " ", cell.x, cell.y);
  answer.text += '\n';
  return answer;
}

Result<Answer> solve_all(const Grid& grid, const PathOptions& options) {
  const Result<std::string> bytes = read_file(options.scen);
  WITS_TRY(bytes);
  const Result<Vector<MovingAiProblem>> problems = read_moving_ai_problems(*bytes, options.scen);
  WITS_TRY(problems);
  GridSearch search;
  Value results = Value::array();
  std::size_t found = 0;
  std::size_t as_listed = 0;
  Progress progress("problems", problems->size());
  for (const MovingAiProblem& problem : *problems) {
    if (problem.map_width != grid.width() || problem.map_height != grid.height()) {
      return Error(ErrorCode::invalid_value, Place{.file = options.scen, .line = problem.line, .column = 1},
                   fmt::format("this problem is for a {} x {} map, but {} is {} x {}", problem.map_width,
                               problem.map_height, options.map, grid.width(), grid.height()));
    }
    const GridPath& path = search.find(grid, problem.start, problem.goal, search_options(options));
    results.push_back(outcome_of(path));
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
  const Result<Level> level = read_level({.bytes = *bytes, .file = options.map});
  WITS_TRY(level);
  return options.scen.empty() ? solve_one(*level->grid, options) : solve_all(*level->grid, options);
}

}  // namespace wits::cli
