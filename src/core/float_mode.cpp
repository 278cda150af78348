#include <cfenv>
#include <wits/core/detail/float_mode.hpp>

namespace wits::detail {

StandardFloatMode::StandardFloatMode() {
  std::fegetenv(&outer_);
  std::fesetenv(FE_DFL_ENV);
}

StandardFloatMode::~StandardFloatMode() { std::fesetenv(&outer_); }

}  // namespace wits::detail
