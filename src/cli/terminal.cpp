#include "terminal.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace wits::cli {
namespace {

constexpr std::chrono::milliseconds showing_interval{250};

bool errors_go_to_terminal() {
#ifdef _WIN32
  return _isatty(2) != 0;
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

}  // namespace

bool print(std::FILE* stream, std::string_view text) {
  std::string shown;
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    if ((code < 0x20 && byte != '\n') || code == 0x7F) {
      shown += fmt::format("\\u{:04x}", code);
    } else {
      shown += byte;
    }
  }
  return std::fwrite(shown.data(), 1, shown.size(), stream) == shown.size() && std::fflush(stream) == 0;
}

Progress::Progress(std::string unit, std::uint64_t total)
    : unit_(std::move(unit)),
      total_(total),
      next_showing_(std::chrono::steady_clock::now() + showing_interval),
      is_terminal_(errors_go_to_terminal()) {}

Progress::~Progress() {
  if (was_shown_) std::fputs("\r\x1b[K", stderr);
}

void Progress::show(std::uint64_t done) {
  if (!is_terminal_ || std::chrono::steady_clock::now() < next_showing_) return;
  next_showing_ = std::chrono::steady_clock::now() + showing_interval;
  was_shown_ = true;
  std::fputs(fmt::format("\r{} of {} {}", done, total_, unit_).c_str(), stderr);
}

}  // namespace wits::cli
