#pragma once

#include <string_view>
#include <vector>
#include <wits/brains.hpp>
#include <wits/brains/detail/schema_probe.hpp>

namespace wits::detail {

/// All that a brain file can hold, as the lists of fields that read it show.
struct Catalog {
  struct Entry {
    std::string_view section;  ///< formats, nodes, parts, tasks, conditions or inputs
    Name name;
    Name help;
    Shape shape;
  };

  explicit Catalog(const BrainLibrary& library);

  [[nodiscard]] Value to_value() const;
  [[nodiscard]] Value json_schema(std::string_view format, bool open) const;

  std::vector<Entry> entries;
  Value names = Value::object();  ///< the sections `targets` and `keys`, which have no parameters
};

}  // namespace wits::detail
