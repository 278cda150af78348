#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <wits/grid/grid.hpp>
#include <wits/grid/path.hpp>

namespace wits {

namespace detail {

struct GridRequest {
  GridCell from{};
  GridCell to{};
  GridPathOptions options{};

  friend bool operator==(const GridRequest&, const GridRequest&) = default;
};

struct GridWork;

/// Memory that a search can always work out again, so a copy starts without it.
class GridWorkHolder {
 public:
  GridWorkHolder() = default;
  GridWorkHolder(const GridWorkHolder& /*other*/) {}
  GridWorkHolder(GridWorkHolder&&) = default;
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies nothing.
  GridWorkHolder& operator=(const GridWorkHolder& /*other*/) { return *this; }
  GridWorkHolder& operator=(GridWorkHolder&&) = default;

  GridWork& get();

 private:
  Shared<GridWork> work_;
};

}  // namespace detail

/// Finds cheapest paths, one at a time, on any grids. It keeps its memory between searches, up to 12
/// bytes for each cell, so share one among agents; once warm it allocates nothing.
class GridSearch {
 public:
  static constexpr std::uint32_t unlimited = UINT32_MAX;

  /// A whole search. The answer lasts until the next call.
  const GridPath& find(const Grid& grid, GridCell from, GridCell to, const GridPathOptions& options = {}) & {
    start(from, to, options);
    return resume(grid);
  }
  /// A temporary gives its answer away.
  GridPath find(const Grid& grid, GridCell from, GridCell to, const GridPathOptions& options = {}) && {
    find(grid, from, to, options);
    return std::move(path_);
  }

  /// Drops any search in progress and sets up another, for `resume` to run.
  void start(GridCell from, GridCell to, const GridPathOptions& options = {});
  /// Goes on for at most `budget` expansions. If the grid differs from that of the last call, the search
  /// starts over, even one that had finished. So that it ends however often that happens, each time after the
  /// third doubles its budget. Does nothing before `start`.
  const GridPath& resume(const Grid& grid, std::uint32_t budget = unlimited);
  /// Back to the state before any `start`, keeping the memory.
  void cancel();

  [[nodiscard]] bool is_searching() const { return path_.status == PathStatus::searching; }
  [[nodiscard]] const GridPath& path() const { return path_; }

  /// Holds the request and how far it got. The next `resume` redoes that work outside its budget, so the
  /// search ends on the same call, with the same path, as one that was never interrupted.
  void fields(Archive& archive) {
    progress_fields(archive);
    archive.field("from", request_.from);
    archive.field("to", request_.to);
    archive.field("options", request_.options);
    archive.field("grid_hash", grid_hash_);
    archive.field("path", path_);
    archive.require(started_ || !is_searching(), "started", "must be true while searching");
  }

 private:
  void clear_path(PathStatus status);
  void start_over();
  void progress_fields(Archive& archive);

  bool started_ = false;
  std::uint8_t restarts_ = 0;  ///< times that the present search has lost its work to an edit
  detail::GridRequest request_;
  std::array<std::uint32_t, 2> grid_hash_{};  ///< in halves, which any JSON reader keeps exact
  GridPath path_;
  detail::GridWorkHolder work_;
};

/// One search, by the method in the options. For many, keep a `GridSearch`.
inline GridPath find_path(const Grid& grid, GridCell from, GridCell to, const GridPathOptions& options = {}) {
  return GridSearch().find(grid, from, to, options);
}

/// One A* search, whatever method the options name.
inline GridPath astar(const Grid& grid, GridCell from, GridCell to, GridPathOptions options = {}) {
  options.method = GridMethod::astar;
  return find_path(grid, from, to, options);
}

}  // namespace wits
