#pragma once

// Catch2 2 or 3, and what most tests need beside it.
#include <cmath>
#include <cstddef>
#include <type_traits>

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
using Catch::Approx;
#else
#define CATCH_CONFIG_DISABLE_MATCHERS
#include <catch2/catch.hpp>
#endif

#include <string>
#include <string_view>
#include <vector>
#include <wits/core/function.hpp>
#include <wits/core/serialize.hpp>

namespace wits::test {

/// The error's message, or "accepted": `CHECK(refusal(world.step(-1)) == "dt: must be ...")`.
template <class T>
std::string refusal(const Result<T>& result) {
  return result.has_value() ? "accepted" : result.error().message;
}

/// Wraps text so that `CHECK(refusal(...) == Has{"part"})` prints both sides when it fails.
struct Has {
  std::string part;

  friend bool operator==(std::string_view text, const Has& has) {
    return text.find(has.part) != std::string_view::npos;
  }
};

/// Matches a vector within an absolute tolerance on each axis.
struct Near {
  Vec3 wanted{};
  float tolerance = 1e-4F;

  friend bool operator==(Vec3 v, const Near& near) {
    const Vec3 off = v - near.wanted;
    return std::abs(off.x) <= near.tolerance && std::abs(off.y) <= near.tolerance &&
           std::abs(off.z) <= near.tolerance;
  }
};

/// The message of the assert that `call` breaks, or "no assert".
std::string broken_assert(FunctionRef<void()> call);

/// How many times `call` allocated, through the wits hook or `new`. Keep Catch2's macros out of it.
std::size_t count_allocations(FunctionRef<void()> call);

/// The checkout's folder.
std::string source_folder();
/// The paths, sorted, of the files in a subfolder of the cases (or "" for the top) that end in `suffix`.
/// With none, it has ctest report the test as skipped. Tag such tests `[cases]`.
std::vector<std::string> case_files(std::string_view subfolder, std::string_view suffix);
/// Fails the test if the file cannot be read.
std::string read_file(const std::string& path);
/// Has ctest report the running test as skipped. Return after it.
void skip(std::string_view reason);

}  // namespace wits::test

/// Stops the test, with the error's message, if a `Result` is a refusal.
#define REQUIRE_OK(...) REQUIRE(::wits::test::refusal(__VA_ARGS__) == "accepted")

namespace Catch {

template <class T>
  requires std::is_same_v<T, wits::Name> || std::is_same_v<T, wits::Vec3> || std::is_same_v<T, wits::Value> ||
           std::is_same_v<T, wits::EntityId>
struct StringMaker<T> {
  static std::string convert(const T& value) { return wits::to_json(value); }
};
template <>
struct StringMaker<wits::test::Has> {
  static std::string convert(const wits::test::Has& has) { return "text with \"" + has.part + "\""; }
};
template <>
struct StringMaker<wits::test::Near> {
  static std::string convert(const wits::test::Near& near) { return "about " + wits::to_json(near.wanted); }
};

}  // namespace Catch
