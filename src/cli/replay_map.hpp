#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <wits/scenario.hpp>

namespace wits::cli {

/// The walkable ground from above, floor by floor, in each shape that it has in a run.
class ReplayMaps {
 public:
  /// Call once a tick.
  void record(const Level& level, std::uint64_t tick);

  /// `maps` and `mapChanges` of viewer/types.ts.
  [[nodiscard]] const Value& maps() const { return maps_; }
  [[nodiscard]] const Value& changes() const { return changes_; }

 private:
  std::optional<std::uint64_t> hash_;             ///< of the map at the last call
  std::map<std::uint64_t, std::size_t> indices_;  ///< in `maps_`, by hash
  Value maps_ = Value::array();
  Value changes_ = Value::array();
};

}  // namespace wits::cli
