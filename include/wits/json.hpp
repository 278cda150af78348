#pragma once

// For games that use nlohmann::json. No other public header includes it.
#include <nlohmann/json.hpp>
#include <wits/core/value.hpp>

namespace wits {

inline nlohmann::ordered_json to_nlohmann(const Value& value) {
  return nlohmann::ordered_json::parse(value.to_json(), nullptr, false);
}

/// Takes `nlohmann::json` or `nlohmann::ordered_json`. Refuses nesting beyond the reader's limit.
template <class Json>
Result<Value> from_nlohmann(const Json& json) {
  return parse_json(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace wits
