#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <wits/replay.hpp>

namespace wits::test {

/// Records a world or a scenario into memory.
class Reel {
 public:
  template <class Subject>
  explicit Reel(Subject& subject, std::uint32_t checkpoint_interval = 600)
      : recorder_(Recorder::start(subject, {.write = [this](std::string_view part) -> Result<void> {
                                              bytes_ += part;
                                              return {};
                                            },
                                            .checkpoint_interval = checkpoint_interval})
                      .value()) {}
  Reel(const Reel&) = delete;
  Reel& operator=(const Reel&) = delete;

  /// What has been written so far.
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  Recording finish() {
    recorder_.finish().value();
    return Recording::read(bytes_, "run.wits").value();
  }

 private:
  std::string bytes_;
  Recorder recorder_;
};

}  // namespace wits::test
