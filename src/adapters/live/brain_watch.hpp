#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <wits/goals.hpp>
#include <wits/world.hpp>

#include "recent_edits.hpp"

namespace wits::detail::live {

/// Reloads brains whose files have changed. It looks at one in each call, and at each four times a second.
class BrainWatch {
 public:
  /// Returns what has happened, if anything has.
  std::optional<std::string> look(World& world, RecentEdits& edits) {
    constexpr std::chrono::milliseconds round{250};
    auto* const brains = world.find<BrainRegistry>();
    if (brains == nullptr) return std::nullopt;
    if (due_.empty()) {
      const auto now = std::chrono::steady_clock::now();
      if (now < next_round_) return std::nullopt;
      next_round_ = now + round;
      due_ = brains->brains_from_files();
    }
    if (due_.empty()) return std::nullopt;
    const Name brain = due_.back();
    due_.pop_back();
    if (!brains->is_defined(brain)) return std::nullopt;
    const Result<bool> reloaded = brains->reload(brain);
    if (!reloaded.has_value()) {
      const std::string& message = reloaded.error().message;
      return std::exchange(refusals_[brain], message) != message ? std::optional(message) : std::nullopt;
    }
    if (*reloaded) edits.add([brains, brain] { (void)brains->reload(brain); });
    if (refusals_.erase(brain) == 0 && !*reloaded) return std::nullopt;
    return news_ = *reloaded ? concat("Reloaded the brain ", quote(brain), " at tick ", world.tick())
                             : concat("The brain ", quote(brain), " is as it was");
  }

  /// Of the last reload.
  [[nodiscard]] const std::string& news() const { return news_; }
  /// Why each brain whose files are wrong still runs its old version.
  [[nodiscard]] Value refusals() const {
    Value listed = Value::array();
    for (const auto& [brain, message] : refusals_) listed.push_back(message);
    return listed;
  }

 private:
  Vector<Name> due_;
  std::chrono::steady_clock::time_point next_round_;
  std::map<Name, std::string> refusals_;
  std::string news_;
};

}  // namespace wits::detail::live
