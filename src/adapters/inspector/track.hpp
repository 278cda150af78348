#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>
#include <wits/core/value.hpp>
#include <wits/replay/detail/bytes.hpp>

namespace wits::detail::inspector {

/// Frames that are each rows of whole numbers: `TrackData` of viewer/types.ts.
class Track {
 public:
  using Row = std::vector<std::int64_t>;

  /// Returns this many empty rows, to fill.
  std::vector<Row>& begin_frame(std::size_t rows);
  /// Returns how many bytes the frame took.
  std::size_t end_frame(std::uint64_t tick, double now);

  /// The frames since the last call.
  Value take(bool deflates);

 private:
  std::vector<Row> rows_;
  std::vector<Row> rows_before_;
  Value ticks_ = Value::array();
  Value times_ = Value::array();
  Value offsets_ = Value::array();
  ByteWriter bytes_;
};

}  // namespace wits::detail::inspector
