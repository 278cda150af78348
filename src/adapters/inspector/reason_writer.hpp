#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <wits/replay/detail/teller.hpp>

namespace wits::detail::inspector {

/// Writes an agent's reasons as a line of JSON: `Reasons` of viewer/types.ts. The outlines of trees and
/// charts are in every explanation, so it gives each a number, and lists it once.
class ReasonWriter {
 public:
  void write(std::string& out, std::uint64_t tick, double now, const Value& why, Labels labels);
  /// The outlines that are new since the last call.
  Value take_outlines();

 private:
  struct Outline {
    Value kept;  ///< so that its address is not used again
    std::size_t number = 0;
  };

  void append_value(std::string& out, const Value& value, bool is_exact = false);
  std::size_t number_of(const Value& outline);

  std::map<const void*, Outline> by_address_;
  std::map<std::string, std::size_t> by_text_;
  Value new_outlines_ = Value::array();
};

}  // namespace wits::detail::inspector
