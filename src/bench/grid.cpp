#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cli/read_file.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <numbers>
#include <string>
#include <utility>
#include <vector>
#include <wits/grid.hpp>

#include "bench.hpp"

namespace wits::bench {
namespace {

constexpr std::size_t sample_stride = 20;
constexpr int rounds = 3;
constexpr std::array methods{GridMethod::astar, GridMethod::jps, GridMethod::indexed};

/// Boost.Graph's A* on a compressed graph of the walkable cells, with its maps allocated once.
class BoostSearch {
 public:
  explicit BoostSearch(const Grid& grid)
      : width_(grid.width()), vertex_at_(static_cast<std::size_t>(grid.width() * grid.height())) {
    for (int y = 0; y < grid.height(); ++y) {
      for (int x = 0; x < grid.width(); ++x) {
        if (!grid.is_walkable({x, y})) continue;
        vertex({x, y}) = static_cast<Vertex>(cells_.size());
        cells_.push_back({x, y});
      }
    }
    std::vector<std::pair<Vertex, Vertex>> edges;
    std::vector<Edge> lengths;
    for (const GridCell from : cells_) {
      for (int around = 0; around < 9; ++around) {
        const GridCell to{from.x + around % 3 - 1, from.y + around / 3 - 1};
        if (to == from || !grid.is_walkable(to) || !grid.is_walkable({from.x, to.y}) ||
            !grid.is_walkable({to.x, from.y}))
          continue;
        edges.emplace_back(vertex(from), vertex(to));
        lengths.push_back({octile(from, to)});
      }
    }
    graph_ = Graph(boost::edges_are_sorted, edges.begin(), edges.end(), lengths.begin(),
                   static_cast<Vertex>(cells_.size()));
    parents_.resize(cells_.size());
    distances_.resize(cells_.size());
    ranks_.resize(cells_.size());
    colors_.resize(cells_.size());
  }

  double length(GridCell from, GridCell to) {
    const auto map_of = [&](auto& values) {
      return boost::make_iterator_property_map(values.begin(), boost::get(boost::vertex_index, graph_));
    };
    try {
      boost::astar_search(
          graph_, vertex(from), [&](Vertex at) { return octile(cells_[at], to); },
          boost::weight_map(boost::get(&Edge::length, graph_))
              .predecessor_map(map_of(parents_))
              .distance_map(map_of(distances_))
              .rank_map(map_of(ranks_))
              .color_map(map_of(colors_))
              .visitor(StopAt(vertex(to))));
    } catch (const Arrived&) {
      path_.assign(1, to);
      while (path_.back() != from) path_.push_back(cells_[parents_[vertex(path_.back())]]);
    }
    return distances_[vertex(to)];
  }

 private:
  using Vertex = std::uint32_t;
  struct Edge {
    double length = 0;
  };
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge,
                                                   boost::no_property, Vertex, Vertex>;

  /// Throwing is Boost's way to end a search early.
  struct Arrived {};
  struct StopAt : boost::default_astar_visitor {
    explicit StopAt(Vertex end) : goal(end) {}
    void examine_vertex(Vertex at, const Graph& /*graph*/) const {
      if (at == goal) throw Arrived{};
    }
    Vertex goal;
  };

  static double octile(GridCell a, GridCell b) {
    const int dx = std::abs(a.x - b.x);
    const int dy = std::abs(a.y - b.y);
    return std::max(dx, dy) + (std::numbers::sqrt2 - 1) * std::min(dx, dy);
  }

  Vertex& vertex(GridCell cell) {
    const int index = cell.y * width_ + cell.x;
    return vertex_at_[static_cast<std::size_t>(index)];
  }

  int width_;
  std::vector<Vertex> vertex_at_;
  std::vector<GridCell> cells_;
  Graph graph_;
  std::vector<Vertex> parents_;
  std::vector<double> distances_;
  std::vector<double> ranks_;
  std::vector<boost::default_color_type> colors_;
  std::vector<GridCell> path_;
};

struct Map {
  Grid grid;
  Vector<MovingAIProblem> problems;
};

Result<Map> load(const std::filesystem::path& problems_file) {
  const std::filesystem::path map_file = std::filesystem::path(problems_file).replace_extension();
  const Result<std::string> map_bytes = cli::read_file(map_file);
  WITS_TRY(map_bytes);
  const Result<std::string> problem_bytes = cli::read_file(problems_file);
  WITS_TRY(problem_bytes);
  Result<Grid> grid = read_moving_ai_map(*map_bytes, map_file.string());
  WITS_TRY(grid);
  Result<Vector<MovingAIProblem>> problems = read_moving_ai_problems(*problem_bytes, problems_file.string());
  WITS_TRY(problems);
  if (problems->empty())
    return Error(ErrorCode::invalid_value, SourcePlace{.file = problems_file.string()}, "it has no problems");
  for (const MovingAIProblem& problem : *problems) {
    if (!grid->are_connected(problem.start, problem.goal))
      return Error(ErrorCode::invalid_value,
                   SourcePlace{.file = problems_file.string(), .line = problem.line, .column = 1},
                   "it has no path");
  }
  return Map{std::move(*grid), std::move(*problems)};
}

/// Seconds for one search, over every `stride`th problem. Taking the middle of each stride keeps the
/// sample as hard as the whole, which is sorted by length.
template <class Solve>
double seconds_each(const Map& map, std::size_t stride, std::size_t& wrong, Solve solve) {
  double count = 0;
  const double seconds = cpu_seconds([&] {
    for (std::size_t at = (std::min(stride, map.problems.size()) - 1) / 2; at < map.problems.size();
         at += stride, ++count) {
      const MovingAIProblem& problem = map.problems[at];
      if (!(std::abs(solve(problem.start, problem.goal) - problem.optimal_length) <= 0.01)) ++wrong;
    }
  });
  return seconds / count;
}

Result<Report> run(const Settings& settings) {
  const auto files = files_in(settings.cases / "movingai", ".map.scen");
  WITS_TRY(files);
  const std::size_t stride = settings.full ? 1 : sample_stride;
  Report report;
  report.method = fmt::format(
      "microseconds of CPU time for a path with every cell, against Boost.Graph's astar_search on a prebuilt "
      "compressed graph. wits solves every problem and Boost {}; medians of {} rounds, geometric mean over "
      "maps",
      settings.full ? "does too" : fmt::format("every {}th", stride), rounds);
  report.table.push_back({"map", "Boost", "astar", "jps", "indexed", "index ms", "index MB"});
  std::array<std::vector<double>, methods.size()> ratios;
  double worst_jps = math::infinity;
  for (const std::filesystem::path& file : *files) {
    Result<Map> map = load(file);
    WITS_TRY(map);
    const double indexing = cpu_seconds([&] { map->grid.build_index(); });
    BoostSearch baseline(map->grid);
    GridSearch search;
    std::size_t wrong = 0;
    std::array<std::vector<double>, methods.size() + 1> times;
    for (int round = 0; round < rounds; ++round) {
      times[0].push_back(seconds_each(*map, stride, wrong,
                                      [&](GridCell from, GridCell to) { return baseline.length(from, to); }));
      for (std::size_t at = 0; at < methods.size(); ++at) {
        times[at + 1].push_back(seconds_each(*map, 1, wrong, [&](GridCell from, GridCell to) {
          return search.find(map->grid, from, to, {.method = methods[at]}).length;
        }));
      }
    }
    if (wrong > 0)
      return Error(ErrorCode::invalid_value, SourcePlace{.file = file.string()},
                   "a length differs from the file's");
    std::vector<std::string>& row = report.table.emplace_back(1, file.stem().stem().string());
    for (std::vector<double>& column : times) {
      std::ranges::sort(column);
      row.push_back(fmt::format("{:.1f}", column[rounds / 2] * 1e6));
    }
    for (std::size_t at = 0; at < methods.size(); ++at)
      ratios[at].push_back(times[0][rounds / 2] / times[at + 1][rounds / 2]);
    worst_jps = std::min(worst_jps, times[1][rounds / 2] / times[2][rounds / 2]);
    row.push_back(fmt::format("{:.0f}", indexing * 1e3));
    row.push_back(fmt::format("{:.1f}", static_cast<double>(map->grid.index_bytes()) / 1e6));
  }
  for (std::size_t at = 0; at < methods.size(); ++at)
    report.ratios.emplace_back(enum_names(methods[at])[at], geometric_mean(ratios[at]));
  report.ratios.emplace_back("worst_jps", worst_jps);
  return report;
}

const Registration registration("grid", run);

}  // namespace
}  // namespace wits::bench
