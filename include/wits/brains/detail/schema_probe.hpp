#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/core/serialize.hpp>

namespace wits::detail {

/// What a reader takes at one place in a file.
struct Shape {
  std::string key{};
  std::set<std::string, std::less<>> types{};  ///< as JSON Schema names them
  /// "vector" or "entity", or the name of a part that is described elsewhere, such as "task".
  std::string_view known_as{};
  std::list<Shape> members{};
  std::list<Shape> items{};    ///< one, for an array
  std::list<Shape> entries{};  ///< one, for an object whose keys are names
  std::vector<std::string> names{};
  Limits range{};
  std::string_view unit{};
  std::string_view help{};
  Value fallback{};
  std::pair<std::size_t, std::size_t> counts{};
  int times_listed = 0;
  int times_needed = 0;

  [[nodiscard]] bool needs(const Shape& member) const { return member.times_needed >= times_listed; }
  /// Its JSON Schema, with `nested` giving that of each shape in it.
  [[nodiscard]] Value schema(FunctionRef<Value(const Shape&)> nested) const;
  [[nodiscard]] Value schema() const;
};

/// Learns what a reader takes by running it on a file that seems to have every key. It runs many times,
/// because what a reader asks for depends on the names and types that it has found.
struct SchemaProbe {
  /// The names that a key may hold, for those that a registry settles.
  using Choices = std::map<std::string, std::vector<std::string>, std::less<>>;

  /// `read` reads the current node.
  static Shape shape_of(Visit read, const Choices& choices = {});
  /// The JSON Schema of an object with the fields that `list_fields` visits.
  static Value schema_of(Visit list_fields, const Choices& choices = {});
};

}  // namespace wits::detail
