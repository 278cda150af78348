#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace wits::cli {

/// Control characters but for the newline are shown escaped, so that a name from a user's file cannot
/// drive the terminal. Returns false if the text could not be written.
bool print(std::FILE* stream, std::string_view text);

/// Shows how far long work has got, on standard error, if that is a terminal.
class Progress {
 public:
  Progress(std::string unit, std::uint64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::uint64_t done);

 private:
  std::string unit_;
  std::uint64_t total_;
  std::chrono::steady_clock::time_point next_showing_;
  bool is_terminal_;
  bool was_shown_ = false;
};

}  // namespace wits::cli
