#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <wits/replay.hpp>

namespace wits {

namespace detail::live {
class Link;
}

struct LiveOptions {
  Name title{};            ///< of the page; empty is the scenario's, or "Live"
  std::uint16_t port = 0;  ///< on 127.0.0.1; 0 takes a free one
  /// How far a page can scrub back. It counts only while the game has no `FlightRecorder` of its own.
  FlightRecorderOptions history{.max_bytes = std::size_t{256} << 20U};
  /// Told, from `update`, of each brain that reloads and each file that is refused; may be empty.
  Function<void(std::string_view)> log{};
};

/// Shows a running world in a browser on the same machine. It serves from threads of its own, which never
/// touch the world, and which allocate through the allocator hooks.
class LiveLink {
 public:
  /// Starts to listen. The world must outlive the link.
  static Result<LiveLink> start(World& world, LiveOptions options = {});
  /// The recording that a page downloads then also holds the scenario's files.
  static Result<LiveLink> start(Scenario& scenario, LiveOptions options = {});

  LiveLink(LiveLink&&) = default;
  LiveLink& operator=(LiveLink&&) = default;
  ~LiveLink() = default;

  /// The page to open. Whoever has it can change the world, so show it only to the developer.
  [[nodiscard]] const std::string& address() const;

  /// Call it once a frame, between steps, on the thread that steps. It carries out what pages have asked for,
  /// and reloads brains whose files have changed. It never waits for a page. Returns false while a page has
  /// paused the game, which should then skip its step.
  [[nodiscard]] bool update();

  /// Whether a page was open at the last `update`.
  [[nodiscard]] bool is_attached() const;

 private:
  explicit LiveLink(Shared<detail::live::Link> link) : link_(std::move(link)) {}

  Shared<detail::live::Link> link_;
};

}  // namespace wits
