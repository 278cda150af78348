#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/core/time.hpp>

namespace wits::soldiers {

enum class Voice : std::uint8_t {
  idle,
  alert,
  combat,
  wounded,
  death,
  flee,
  grenade_throw,
  grenade_warning,
  spotted_enemy,
  lost_target,
  reload,
  help,
  acknowledge,
  kill_confirmed,
  friendly_fire,
  kamp_social,
  remark,
};

inline constexpr std::size_t voice_count = 17;

constexpr std::array<std::string_view, voice_count> enum_names(Voice /*voice*/) {
  return {"idle",          "alert",           "combat",        "wounded",     "death",  "flee",
          "grenade_throw", "grenade_warning", "spotted_enemy", "lost_target", "reload", "help",
          "acknowledge",   "kill_confirmed",  "friendly_fire", "kamp_social", "remark"};
}

/// In a file, an object of lines and their cooldowns.
struct VoiceOptions {
  /// Seconds before one soldier says the same line again, in the order of `Voice`; 0 to 10⁶.
  std::array<double, voice_count> cooldowns{15, 5, 3, 4, 0, 5, 1, 2, 5, 5, 3, 4, 2, 3, 5, 8, 10};

  void fields(Archive& archive) {
    constexpr auto names = enum_names(Voice{});
    for (std::size_t line = 0; line < voice_count; ++line)
      archive.field(names[line], cooldowns[line], Limits::between(0, 1e6));
  }
};

/// Which lines one speaker may say. Asking and marking are apart, so a line that was not played is free.
class VoiceTracker {
 public:
  [[nodiscard]] bool can_say(Voice line, double now) const {
    return quiet_[static_cast<std::size_t>(line)].ready(now);
  }
  /// Ignores a time that is not finite.
  void mark(Voice line, double now, const VoiceOptions& options = {}) {
    const auto index = static_cast<std::size_t>(line);
    if (math::is_finite(now)) quiet_[index].start(now, options.cooldowns[index]);
  }

  void fields(Archive& archive) {
    constexpr auto names = enum_names(Voice{});
    for (std::size_t line = 0; line < voice_count; ++line) archive.field(names[line], quiet_[line]);
  }

 private:
  std::array<Cooldown, voice_count> quiet_{};
};

}  // namespace wits::soldiers
