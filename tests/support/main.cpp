#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_DISABLE_MATCHERS
#include <catch2/catch.hpp>
#endif

#include <algorithm>
#include <string_view>

// NOLINTNEXTLINE(bugprone-exception-escape): Catch2 reports what its tests throw.
int main(int argc, char** argv) {
  const int outcome = Catch::Session().run(argc, argv);
  // Catch2 2 exits with the number of tests that it listed, which discovery can take for a failure.
  const bool lists =
      std::any_of(argv, argv + argc, [](std::string_view word) { return word.starts_with("--list"); });
  return lists ? 0 : outcome;
}
