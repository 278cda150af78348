#include "track.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "packing.hpp"

namespace wits::detail::inspector {
namespace {

constexpr std::size_t frames_per_key = 24;

void put_changes(ByteWriter& out, std::span<const std::int64_t> row, std::span<const std::int64_t> before) {
  const auto change = [&](std::size_t at) { return row[at] - (at < before.size() ? before[at] : 0); };
  out.put_count(row.size());
  for (std::size_t at = 0; at < row.size();) {
    const std::size_t first = at;
    while (at < row.size() && change(at) == 0) ++at;
    if (at > first) {
      out.put_count((at - first) * 3);
    } else {
      const std::int64_t by = change(at++);
      out.put_count(static_cast<std::uint64_t>(by > 0 ? by * 3 + 1 : -by * 3 + 2));
    }
  }
}

}  // namespace

std::vector<Track::Row>& Track::begin_frame(std::size_t rows) {
  std::swap(rows_, rows_before_);
  rows_.resize(rows);
  rows_before_.resize(rows);
  for (Row& row : rows_) row.clear();
  if (ticks_.elements().size() % frames_per_key == 0) {
    for (Row& row : rows_before_) row.clear();
  }
  return rows_;
}

std::size_t Track::end_frame(std::uint64_t tick, double now) {
  const std::size_t offset = bytes_.size();
  ticks_.push_back(tick);
  times_.push_back(now);
  offsets_.push_back(offset);
  bytes_.put_count(rows_.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) put_changes(bytes_, rows_[row], rows_before_[row]);
  return bytes_.size() - offset;
}

Value Track::take(bool deflates) {
  Value data = Value::object({{"ticks", std::exchange(ticks_, Value::array())},
                              {"times", std::exchange(times_, Value::array())},
                              {"offsets", std::exchange(offsets_, Value::array())},
                              {"framesPerKey", frames_per_key},
                              {"bytes", pack(bytes_.view(), deflates)}});
  bytes_.shrink_to(0);
  return data;
}

}  // namespace wits::detail::inspector
