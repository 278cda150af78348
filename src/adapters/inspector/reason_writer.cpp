#include "reason_writer.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace wits::detail::inspector {

std::size_t ReasonWriter::number_of(const Value& outline) {
  constexpr std::size_t most_addresses = 256;
  const void* const address = outline.members().data();
  if (const auto known = by_address_.find(address); known != by_address_.end()) return known->second.number;
  const auto [known, is_new] = by_text_.try_emplace(outline.to_json(), by_text_.size());
  if (is_new) new_outlines_.push_back(outline);
  if (by_address_.size() == most_addresses) by_address_.clear();
  by_address_[address] = {outline, known->second};
  return known->second;
}

// Fractions are cut to three places, or to three digits if they are small, which halves a page. A blackboard
// can be edited, so it is exact, with text for a whole number that a script's numbers cannot hold.
void ReasonWriter::append_value(std::string& out, const Value& value, bool is_exact) {
  constexpr double most_whole = 0x1p53;
  if (value.is_array() || value.is_object()) {
    out += value.is_array() ? '[' : '{';
    const std::size_t start = out.size();
    for (const Value& element : value.elements()) {
      if (out.size() > start) out += ',';
      append_value(out, element, is_exact);
    }
    for (const auto& [key, member] : value.members()) {
      if (out.size() > start) out += ',';
      append_json_string(out, key);
      out += ':';
      const bool is_outline = key == "outline" && (member["states"].is_array() || member["type"].is_string());
      append_value(out, is_outline ? Value::object({{"$outline", number_of(member)}}) : member,
                   is_exact || key == "blackboard");
    }
    out += value.is_array() ? ']' : '}';
  } else if (value.is_string()) {
    append_json_string(out, value.as_string());
  } else if (is_exact && value.to_int64() && std::abs(value.as_number()) >= most_whole) {
    append_json_string(out, value.to_json());
  } else if (!is_exact && value.is_number() && std::abs(value.as_number()) < 1e12) {
    const double scale = std::abs(value.as_number()) < 0.1 ? 1e5 : 1e3;
    append_number(out, std::round(value.as_number() * scale) / scale + 0.0);
  } else {
    append_json(out, value);
  }
}

void ReasonWriter::write(std::string& out, std::uint64_t tick, double now, const Value& why, Labels labels) {
  out += concat('[', tick, ",[");
  const std::size_t start = out.size();
  for (const Sentence& sentence : describe_reasons(why, now, labels)) {
    out += out.size() > start ? ",[" : "[";
    append_json_string(out, sentence.system);
    out += concat(',', sentence.depth, ',');
    append_json_string(out, sentence.text);
    out += ']';
  }
  out += "],";
  append_value(out, why.is_object() ? why : Value::object());
  out += "]\n";
}

Value ReasonWriter::take_outlines() { return std::exchange(new_outlines_, Value::array()); }

}  // namespace wits::detail::inspector
