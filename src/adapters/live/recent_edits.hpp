#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/replay/detail/reel.hpp>

namespace wits::detail::live {

/// Ticks. A rewind that is no longer than this is taken for rollback, which runs the same moments again.
inline constexpr std::uint64_t longest_rollback = 120;

/// Makes each of the link's changes again when a rollback has undone it, as the game does with its own
/// inputs.
class RecentEdits final : public ReelSink {
 public:
  explicit RecentEdits(World& world) : world_(world) { takes_chunks = false; }
  RecentEdits(const RecentEdits&) = delete;
  RecentEdits& operator=(const RecentEdits&) = delete;
  ~RecentEdits() { leave(); }

  /// For a change that has just been made.
  void add(std::function<void()> make_again) {
    if (!reel_) {
      const Result<Shared<Reel>> reel = Reel::of(world_, nullptr);
      if (!reel) return;
      (reel_ = *reel)->add(*this);
    }
    edits_.push_back({world_.tick(), std::move(make_again)});
  }

  /// Call between steps.
  void forget_old_ones() {
    const std::uint64_t now = world_.tick();
    std::erase_if(edits_, [&](const Edit& edit) {
      return now > edit.tick + longest_rollback || edit.tick > now + longest_rollback;
    });
    if (edits_.empty()) leave();
  }

  void begin_step() override {
    for (const Edit& edit : edits_) {
      if (edit.tick == world_.tick()) edit.make_again();
    }
  }
  void take(Chunk /*kind*/, std::string_view /*chunk*/) override {}
  void end_tick(const Shot& /*shot*/) override {}

 private:
  struct Edit {
    std::uint64_t tick = 0;
    std::function<void()> make_again;
  };

  void leave() {
    if (const Shared<Reel> reel = std::exchange(reel_, nullptr)) reel->remove(*this);
  }

  World& world_;
  Shared<Reel> reel_;
  std::vector<Edit> edits_;
};

}  // namespace wits::detail::live
