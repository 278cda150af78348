#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include <wits/core/result.hpp>
#include <wits/core/value.hpp>

namespace wits::cli {

/// What a command found. A refusal, which exits with 2, is the `Result`'s error instead.
struct Answer {
  bool is_positive = true;  ///< false exits with 1: no path, no plan, a failed expectation
  Value json{};             ///< printed with --json
  std::string text{};       ///< printed without it
};

struct RunOptions {
  std::string scenario;
  std::optional<std::uint64_t> ticks;
  std::optional<std::uint64_t> seed;
  unsigned threads = 1;
  std::uint32_t lanes = 0;
  std::string map;
  std::string load;
  std::string save;
  std::string trace;
  std::string record;
  std::string html;
  bool live = false;
  std::uint16_t port = 0;
  bool prints_json = false;
};
Result<Answer> run_command(const RunOptions& options);

struct PathOptions {
  std::string map;
  std::string from;
  std::string to;
  std::string scen;
  std::string method = "astar";
  bool four_way = false;
  bool partial = false;
  std::vector<std::string> wall_layers;
  bool no_wall_layers = false;
  std::vector<std::string> floor_layers;
  std::string level;
  std::string scene;
  std::map<std::string, std::string>
      bake_options;  ///< keys of a scenario's `map.options`; empty if not given
  std::optional<float> cell_size;
};
Result<Answer> path_command(const PathOptions& options);

struct PlanOptions {
  std::string problem;
  std::uint64_t max_expansions = 1'000'000;
  std::uint32_t max_depth = UINT32_MAX;
  std::uint32_t max_megabytes = 2048;
};
Result<Answer> plan_command(const PlanOptions& options);

struct ExplainOptions {
  std::string recording;
  std::string agent;
  std::string target;
  std::optional<std::uint64_t> tick;  ///< empty is the last
};
Result<Answer> explain_command(const ExplainOptions& options);

struct ViewOptions {
  std::string recording;
  std::string html;
};
Result<Answer> view_command(const ViewOptions& options);

struct DiffOptions {
  std::string a;
  std::string b;
};
Result<Answer> diff_command(const DiffOptions& options);

Result<Answer> check_command(const std::string& file);
Result<Answer> catalog_command();

/// `wanted` is "catalogue" or "annotations".
Result<Answer> lua_command(const std::string& wanted);

}  // namespace wits::cli
