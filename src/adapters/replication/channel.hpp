#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "bits.hpp"

namespace wits::detail::net {

/// Times cross in 256ths of a second.
void write_time(BitWriter& out, double time);
double read_time(BitReader& in);

/// What only the two ends of one connection, in one direction, have in common.
std::uint32_t channel_key(std::uint32_t from, std::uint32_t to, std::uint64_t session, float precision);
/// Appends the checksum.
void seal(BitWriter& packet, std::uint32_t key);
/// The packet without its checksum, if that is right.
std::optional<Bytes> unseal(Bytes packet, std::uint32_t key);
inline constexpr std::size_t checksum_size = 4;

/// Numbers and acknowledges the packets between two peers, and carries frames in them: each once, in order.
class Channel {
 public:
  static constexpr std::size_t max_chunks = 4;
  static constexpr std::uint32_t history = 1024;  ///< packets; an older one is stale

  struct Chunk {
    std::uint64_t offset = 0;
    Bytes bytes;
  };

  struct Header {
    std::uint64_t sequence = 0;  ///< from 1
    double time = 0;             ///< on the sender's clock
    std::uint64_t newest_seen = 0;
    std::bitset<history> seen;  ///< bit n is for the packet n before the newest
    std::uint64_t bytes_seen = 0;
    bool wants_answer = false;
    std::array<Chunk, max_chunks> chunks;
  };

  /// A frame is under 16 MiB.
  void post(Bytes frame);
  /// Bytes that the peer has not confirmed.
  [[nodiscard]] std::size_t backlog() const { return outgoing_.size(); }
  [[nodiscard]] std::uint64_t posted() const { return delivered_ + outgoing_.size(); }
  [[nodiscard]] std::uint64_t delivered() const { return delivered_; }
  [[nodiscard]] bool has_bytes_to_send() const { return !to_resend_.empty() || unsent().size() > 0; }

  /// Gives up on the packets that are overdue, and returns all lost since the last call, in order.
  std::span<const std::uint64_t> find_losses(double now);
  /// Starts a packet of about `room` bytes at most, and returns its number.
  std::uint64_t write(BitWriter& packet, double now, std::size_t room);

  /// Changes nothing, but fails the reader if the header makes no sense here.
  Header read(BitReader& in) const;
  [[nodiscard]] bool is_stale(const Header& header) const;
  void accept(const Header& header, double now);
  /// The next whole frame, valid until the next `accept`.
  std::optional<Bytes> next_frame();

  /// When something that left the peer at `time` would have arrived by the quickest way.
  [[nodiscard]] double local_time(double time) const { return time + clock_offset_; }

 private:
  static constexpr std::uint64_t window = 1U << 20U;  ///< bytes that may be on their way
  static constexpr std::size_t max_gaps = 4096;

  struct Range {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    [[nodiscard]] std::size_t size() const { return end > begin ? static_cast<std::size_t>(end - begin) : 0; }
  };

  struct Flight {
    std::uint64_t sequence = 0;
    double time = 0;
    std::array<Range, max_chunks> ranges{};
    bool is_lost = false;
  };

  [[nodiscard]] Range unsent() const { return {sent_, math::smaller(posted(), delivered_ + window)}; }
  Range take_range(std::size_t room);
  void write_acknowledgement(BitWriter& packet, double now);
  void lose(Flight& flight);
  void settle_flights(const Header& header, double now);
  void store(const Chunk& chunk);

  Vector<std::byte> outgoing_;  ///< from `delivered_` on
  std::uint64_t delivered_ = 0;
  std::uint64_t sent_ = 0;
  Vector<Range> to_resend_;
  std::uint64_t last_sequence_ = 0;
  Vector<Flight> flights_;
  Vector<std::uint64_t> lost_;
  Vector<std::uint64_t> reported_lost_;
  double round_trip_ = 0.4;  ///< seconds

  std::uint64_t newest_seen_ = 0;
  std::bitset<history> seen_;
  std::array<std::uint64_t, 4> acknowledged_{};  ///< the newest seen, at each of the last sendings
  double acknowledged_at_ = -1;
  double clock_offset_ = 0;
  Vector<std::byte> incoming_;  ///< from `incoming_start_` on, with gaps after `received_`
  std::uint64_t incoming_start_ = 0;
  std::uint64_t consumed_ = 0;
  std::uint64_t received_ = 0;
  Vector<Range> early_;  ///< in order, and apart
};

}  // namespace wits::detail::net
