#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/core/random.hpp>
#include <wits/core/serialize.hpp>

/// What the seeded pass and libFuzzer share.
namespace wits::fuzz {

using Inputs = std::vector<std::string>;

struct Reader {
  std::string_view name;
  /// Reads the bytes and, if they are accepted, puts them to use. Returns whether they were.
  bool (*use)(std::string_view bytes);
  /// Valid inputs that are made in code, beside the files in inputs/<name>.
  Inputs (*make_inputs)() = nullptr;
  /// A binary format with a checksum mends it here, so that a changed input gets past it.
  void (*reseal)(std::string& bytes) = nullptr;

  [[nodiscard]] Inputs inputs() const;
};

std::vector<Reader> data_readers();
std::vector<Reader> map_readers();
std::vector<Reader> stream_readers();
std::vector<Reader> world_readers();
std::vector<Reader> all_readers();

/// Changes a few things. JSON mostly stays JSON, and numbers in other text stay numbers, so that the change
/// reaches past the parser.
std::string mutate(std::string bytes, Random& random);

/// The contents of the files in one of the checkout's folders whose names end in `suffix`, by name.
std::vector<std::pair<std::string, std::string>> files_in(std::string_view folder,
                                                          std::string_view suffix = {});

/// Ends the program, as a sanitizer would, unless it holds.
void insist(bool holds, std::string_view promise);

template <class T>
void insist_ok(const Result<T>& result, std::string_view promise) {
  if (!result) insist(false, std::string(promise) + ": " + result.error().message);
}

/// Whether it was accepted. A refusal must say why.
template <class T>
bool accepted(const Result<T>& result) {
  if (!result) insist(!result.error().cause.empty(), "a refusal has a cause");
  return static_cast<bool>(result);
}

}  // namespace wits::fuzz
