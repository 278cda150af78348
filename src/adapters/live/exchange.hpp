#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "breakpoints.hpp"
#include "server.hpp"

namespace wits::detail::live {

enum class Action : std::uint8_t {
  pause,
  resume,
  step,
  add_breakpoint,
  remove_breakpoint,
  set,
  download,
  watch
};
constexpr std::array<std::string_view, 8> enum_names(Action /*action*/) {
  return {"pause", "resume", "step", "add_breakpoint", "remove_breakpoint", "set", "download", "watch"};
}

/// What a page asks of the game.
struct Command {
  Action action = Action::pause;
  std::optional<Breakpoint> breakpoint{};
  /// For `set`: an entry of this agent's blackboard, and its new value.
  EntityId agent{};
  Name key{};
  Value value{};
  std::uint64_t page =
      0;  ///< for `watch`: the one that has selected `agent`, and whose poll may still be waiting

  void fields(Archive& archive);
};

/// All that the server's threads and the game's share. The game's thread holds its lock only to pass things
/// over, and never waits for anything else.
class Exchange {
 public:
  /// `page` is the HTML to serve.
  explicit Exchange(std::string page) : page_(share(std::move(page))) {}

  /// For the server's threads. It may wait a few seconds for the game.
  Response answer(const Request& request);
  /// Ends all waiting, for good.
  void close();

  // For the game's thread.

  struct Errand {
    Command command;
    std::optional<Response> response{};
  };
  struct Mail {
    std::vector<std::shared_ptr<Errand>> errands{};
    bool has_pages = false;
    bool has_new_page = false;
    Vector<EntityId> watched{};
  };

  /// Whether anything has come since the last `collect`. It takes no lock.
  [[nodiscard]] bool has_mail() const { return has_mail_.load(std::memory_order_relaxed); }
  /// Also drops the pages that have fallen silent.
  Mail collect();
  void respond(Errand& errand, Response response);
  /// Starts each new page on this recording, or tells it why it cannot have one.
  void welcome(const Result<RecordingParts>& history);
  /// Passes chunks to the pages that have been welcomed, and `LiveStatus` of viewer/types.ts to all.
  void publish(std::string_view chunks, std::string status);

 private:
  using Clock = std::chrono::steady_clock;
  struct Page;

  Response poll(std::string_view message);
  Response command(Command command);

  Shared<const std::string> page_;
  std::atomic<bool> has_mail_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_closed_ = false;
  std::map<std::uint64_t, std::shared_ptr<Page>> pages_;
  std::uint64_t last_page_ = 0;
  std::vector<std::shared_ptr<Errand>> errands_;
  std::string status_ = "null";
};

}  // namespace wits::detail::live
