#pragma once

#include <string_view>

namespace wits {

struct AssertFailure {
  std::string_view condition{};
  std::string_view message{};
  std::string_view file{};
  int line = 0;
};

/// May log, break into a debugger or throw. If it returns, the process aborts.
using AssertHandler = void (*)(const AssertFailure&);

/// Returns the handler that was in use. Null restores the default, which prints to standard error.
AssertHandler set_assert_handler(AssertHandler handler);

namespace detail {
[[noreturn]] void assert_failed(const AssertFailure& failure);
}

}  // namespace wits

/// For a broken precondition, in every build type. Bad data gives a `Result` instead.
#define WITS_ASSERT(condition, message) \
  ((condition) ? void(0) : ::wits::detail::assert_failed({#condition, (message), __FILE__, __LINE__}))
