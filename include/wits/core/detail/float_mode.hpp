#pragma once

#include <cfenv>

namespace wits::detail {

/// While it lives, this thread rounds to nearest, keeps denormal numbers and traps nothing, whatever the
/// engine has set. Any other mode would give other bits.
class StandardFloatMode {
 public:
  StandardFloatMode();
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode();

 private:
  std::fenv_t outer_{};
};

}  // namespace wits::detail
