#pragma once

#include <string_view>
#include <wits/core/value.hpp>

namespace wits::cli {

struct CheckedFile {
  std::string_view bytes;
  std::string_view name;
};

/// Tells a JSON file's format by its `schema`, and checks it. The summary's first member is its `kind`.
Result<Value> check_json(const CheckedFile& file);

}  // namespace wits::cli
