#include "channel.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <wits/core/serialize.hpp>

namespace wits::detail::net {
namespace {

constexpr std::uint64_t protocol_version = 2;
constexpr std::uint64_t largest_counter = std::uint64_t{1} << 52U;
constexpr unsigned length_size = 3;         // bytes before each frame
constexpr std::size_t chunk_overhead = 14;  // bytes at most

std::uint32_t checksum(Bytes bytes, std::uint32_t key) {
  return static_cast<std::uint32_t>(hash_bytes(bytes)) ^ key;
}

template <class Items>
void drop_front(Items& items, std::uint64_t count) {
  items.erase(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace

void write_time(BitWriter& out, double time) {
  out.number(static_cast<std::uint64_t>(std::round(time * 256)));
}

double read_time(BitReader& in) { return static_cast<double>(in.number(largest_counter)) / 256; }

std::uint32_t channel_key(std::uint32_t from, std::uint32_t to, std::uint64_t session, float precision) {
  BitWriter parts;
  for (const std::uint64_t part : {protocol_version, std::uint64_t{from}, std::uint64_t{to}, session})
    parts.bits(part, 64);
  parts.real(precision);
  return checksum(parts.bytes(), 0);
}

void seal(BitWriter& packet, std::uint32_t key) {
  packet.raw({});
  packet.bits(checksum(packet.bytes(), key), 8 * checksum_size);
}

std::optional<Bytes> unseal(Bytes packet, std::uint32_t key) {
  if (packet.size() <= checksum_size) return {};
  const Bytes content = packet.first(packet.size() - checksum_size);
  if (BitReader(packet.last(checksum_size)).bits(8 * checksum_size) != checksum(content, key)) return {};
  return content;
}

void Channel::post(Bytes frame) {
  for (unsigned index = 0; index < length_size; ++index)
    outgoing_.push_back(static_cast<std::byte>(frame.size() >> (8 * index)));
  outgoing_.insert(outgoing_.end(), frame.begin(), frame.end());
}

void Channel::lose(Flight& flight) {
  if (std::exchange(flight.is_lost, true)) return;
  lost_.push_back(flight.sequence);
  for (const Range& range : flight.ranges) {
    if (range.end > delivered_) to_resend_.push_back({math::larger(range.begin, delivered_), range.end});
  }
}

std::span<const std::uint64_t> Channel::find_losses(double now) {
  for (Flight& flight : flights_) {
    if (now - flight.time > 2 * round_trip_ + 0.25) lose(flight);
  }
  // One that is given up is kept a while, because a late answer corrects the round trip.
  std::erase_if(flights_, [&](const Flight& flight) { return flight.is_lost && now - flight.time > 30; });
  std::ranges::sort(lost_);
  reported_lost_.assign(lost_.begin(), lost_.end());
  lost_.clear();
  return reported_lost_;
}

Channel::Range Channel::take_range(std::size_t room) {
  if (to_resend_.empty()) {
    const Range fresh{sent_, sent_ + math::smaller(room, unsent().size())};
    sent_ = fresh.end;
    return fresh;
  }
  Range& again = to_resend_.front();
  const Range taken{again.begin, again.begin + math::smaller(room, again.size())};
  again.begin = taken.end;
  if (again.size() == 0) drop_front(to_resend_, 1);
  return taken;
}

/// Each packet is acknowledged in several sendings running, so that losing one of those costs nothing.
void Channel::write_acknowledgement(BitWriter& packet, double now) {
  if (std::exchange(acknowledged_at_, now) != now) {
    std::rotate(acknowledged_.begin(), acknowledged_.begin() + 1, acknowledged_.end());
    acknowledged_.back() = newest_seen_;
  }
  const auto count = static_cast<std::size_t>(
      math::smaller<std::uint64_t>(newest_seen_ - acknowledged_.front(), history - 1));
  packet.number(newest_seen_);
  packet.brief(count);
  for (std::size_t back = 1; back <= count; ++back) packet.flag(seen_[back]);
  packet.number(received_);
}

std::uint64_t Channel::write(BitWriter& packet, double now, std::size_t room) {
  Flight flight{.sequence = ++last_sequence_, .time = now};
  packet.clear();
  packet.number(flight.sequence);
  write_time(packet, now);
  write_acknowledgement(packet, now);
  packet.flag(backlog() > 0);
  for (Range& range : flight.ranges) {
    if (!packet.flag(has_bytes_to_send() && packet.size() + chunk_overhead < room)) break;
    range = take_range(room + 1 - packet.size() - chunk_overhead);
    packet.number(range.begin);
    packet.number(range.size());
    packet.raw(Bytes(outgoing_).subspan(static_cast<std::size_t>(range.begin - delivered_), range.size()));
  }
  flights_.push_back(flight);
  return flight.sequence;
}

Channel::Header Channel::read(BitReader& in) const {
  Header header;
  header.sequence = in.number(largest_counter);
  header.time = read_time(in);
  header.newest_seen = in.number(last_sequence_);
  header.seen[0] = true;
  const std::uint32_t count = in.brief(history - 1);
  for (std::size_t back = 1; back <= count; ++back) header.seen[back] = in.flag();
  header.bytes_seen = in.number(sent_);
  header.wants_answer = in.flag();
  for (Chunk& chunk : header.chunks) {
    if (!in.flag()) break;
    chunk.offset = in.number(received_ + window);
    chunk.bytes = in.raw(static_cast<std::size_t>(in.number(window)));
    in.require(chunk.offset <= received_ || early_.size() < max_gaps);
  }
  in.require(header.sequence > 0);
  return header;
}

bool Channel::is_stale(const Header& header) const {
  if (header.sequence > newest_seen_) return false;
  const std::uint64_t back = newest_seen_ - header.sequence;
  return back >= history || seen_[static_cast<std::size_t>(back)];
}

void Channel::settle_flights(const Header& header, double now) {
  if (header.bytes_seen > delivered_) {
    drop_front(outgoing_, header.bytes_seen - delivered_);
    delivered_ = header.bytes_seen;
    for (Range& range : to_resend_) range.begin = math::larger(range.begin, delivered_);
    std::erase_if(to_resend_, [](const Range& range) { return range.size() == 0; });
  }
  // Packets sent together often swap places, so only a later sending shows that one is lost.
  double overtaken_before = -1;
  if (const auto newest = std::ranges::find(flights_, header.newest_seen, &Flight::sequence);
      newest != flights_.end()) {
    overtaken_before = newest->time;
    round_trip_ += (now - newest->time - round_trip_) / 4;
  }
  const auto has_arrived = [&](const Flight& flight) {
    const std::uint64_t back = header.newest_seen - flight.sequence;
    return back < history && header.seen[static_cast<std::size_t>(back)];
  };
  std::erase_if(flights_, has_arrived);
  for (Flight& flight : flights_) {
    if (flight.time < overtaken_before) lose(flight);
  }
  std::erase_if(flights_, [&](const Flight& flight) { return flight.time < overtaken_before; });
}

void Channel::store(const Chunk& chunk) {
  Range range{math::larger(chunk.offset, received_), chunk.offset + chunk.bytes.size()};
  if (range.size() == 0) return;
  incoming_.resize(math::larger(incoming_.size(), static_cast<std::size_t>(range.end - incoming_start_)));
  std::ranges::copy(chunk.bytes.last(range.size()),
                    incoming_.begin() + static_cast<std::ptrdiff_t>(range.begin - incoming_start_));
  const auto first = std::ranges::lower_bound(early_, range.begin, {}, &Range::end);
  const auto last = std::ranges::upper_bound(early_, range.end, {}, &Range::begin);
  if (first != last)
    range = {math::smaller(range.begin, first->begin), math::larger(range.end, (last - 1)->end)};
  const auto place = early_.erase(first, last);
  if (range.begin == received_) {
    received_ = range.end;
  } else {
    early_.insert(place, range);
  }
}

void Channel::accept(const Header& header, double now) {
  if (header.sequence > newest_seen_) {
    // The offset follows the quickest packets, creeps up after the others, and jumps if a clock has stalled.
    const double lateness = now - local_time(header.time);
    clock_offset_ += newest_seen_ == 0 || lateness < 0 || lateness > 0.5 ? lateness : lateness / 16;
    seen_ <<= static_cast<std::size_t>(math::smaller<std::uint64_t>(header.sequence - newest_seen_, history));
    newest_seen_ = header.sequence;
  }
  seen_[static_cast<std::size_t>(newest_seen_ - header.sequence)] = true;
  settle_flights(header, now);
  drop_front(incoming_, consumed_ - incoming_start_);
  incoming_start_ = consumed_;
  for (const Chunk& chunk : header.chunks) store(chunk);
}

std::optional<Bytes> Channel::next_frame() {
  BitReader in(Bytes(incoming_).subspan(static_cast<std::size_t>(consumed_ - incoming_start_),
                                        static_cast<std::size_t>(received_ - consumed_)));
  const Bytes frame = in.raw(static_cast<std::size_t>(in.bits(8 * length_size)));
  if (!in.ok()) return {};
  consumed_ += length_size + frame.size();
  return frame;
}

}  // namespace wits::detail::net
