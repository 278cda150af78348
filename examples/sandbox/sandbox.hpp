#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <utility>

#include "canvas.hpp"
#include "changes.hpp"

namespace sandbox {

/// What a click on the ground does.
enum class Tool : std::uint8_t { send, noise, obstacle };

/// All that the scene and the panel share.
struct Sandbox {
  std::string file{};
  std::optional<Session> session{};
  Canvas canvas{};
  bool needs_fitting = true;
  bool is_playing = false;
  float speed = 1;
  double owed_seconds = 0;
  Tool tool = Tool::send;
  float noise_range = 15;        ///< metres
  float obstacle_radius = 1.5F;  ///< metres
  std::string message{};
  bool message_is_error = false;

  [[nodiscard]] const wits::World& world() const { return session->world(); }
  /// Null if nobody is selected, or it has gone.
  [[nodiscard]] const wits::Vehicle* selected() const { return world().entities().find(canvas.selected); }

  /// Shows the error, or else `success` unless that is empty, in the panel and on the terminal.
  bool report(const Result<void>& result, const std::string& success = {}) {
    if (result && success.empty()) return true;
    message_is_error = !result;
    message = result ? success : result.error().message;
    std::string line = message;
    std::ranges::replace_if(line, [](char letter) { return letter >= 0 && letter < ' '; }, '?');
    fmt::print(result ? stdout : stderr, "{}\n", line);
    std::fflush(stdout);
    return !message_is_error;
  }

  bool change(const std::string& success, wits::FunctionRef<Result<void>(wits::World&)> work) {
    return report(session->change(work), success);
  }

  /// A file that is refused leaves the present scenario as it is.
  bool open(const std::string& path) {
    Result<Session> opened = Session::open(path);
    if (!opened) return report(opened.error());
    file = path;
    session = std::move(*opened);
    canvas.layers.clear();
    canvas.selected = {};
    for (const EntityId agent : session->scenario().agents()) {
      if (world().entities()[agent].name == "dog") canvas.selected = agent;
    }
    needs_fitting = true;
    return report({}, "Opened " + file);
  }

  /// Pauses there. It goes at most one tick beyond those that have been run.
  void go_to_tick(std::int64_t tick) {
    is_playing = false;
    const auto wanted = static_cast<std::uint64_t>(std::max<std::int64_t>(tick, 0));
    report(wanted == world().tick() + 1 ? session->step() : session->seek(wanted));
  }
  void step_by(std::int64_t ticks) { go_to_tick(static_cast<std::int64_t>(world().tick()) + ticks); }
  void rewind(double seconds) { step_by(-std::llround(std::min(seconds / session->scenario().dt(), 1e15))); }

  /// A world too slow to keep up runs slowly, rather than freeze the window.
  void play_for(double seconds) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(30);
    const double dt = session->scenario().dt();
    owed_seconds = is_playing ? owed_seconds + std::min(seconds, 0.1) * speed : 0;
    while (is_playing && owed_seconds >= dt) {
      is_playing = report(session->step());
      owed_seconds -= dt;
      if (std::chrono::steady_clock::now() < end) continue;
      owed_seconds = 0;
      break;
    }
  }
};

}  // namespace sandbox
