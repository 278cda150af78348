#pragma once

// For games that use fmt. No other public header includes it.
#include <fmt/format.h>

#include <string>
#include <wits/core/entity_id.hpp>
#include <wits/core/text.hpp>
#include <wits/core/value.hpp>

namespace wits::detail {

inline std::string printed(const Name& name) { return name.str(); }
inline std::string printed(const Error& error) { return error.message; }
inline std::string printed(const Value& value) { return value.to_json(); }
inline std::string printed(Vec3 v) { return concat('(', v.x, ", ", v.y, ", ", v.z, ')'); }
inline std::string printed(EntityId id) {
  return id ? fmt::format("#{}.{}", id.index, id.generation) : "null";
}

template <class T>
struct TextFormatter : fmt::formatter<fmt::string_view> {
  template <class Context>
  auto format(const T& value, Context& context) const {
    return fmt::formatter<fmt::string_view>::format(printed(value), context);
  }
};

}  // namespace wits::detail

template <>
struct fmt::formatter<wits::Name> : wits::detail::TextFormatter<wits::Name> {};
template <>
struct fmt::formatter<wits::Error> : wits::detail::TextFormatter<wits::Error> {};
template <>
struct fmt::formatter<wits::Value> : wits::detail::TextFormatter<wits::Value> {};
template <>
struct fmt::formatter<wits::Vec3> : wits::detail::TextFormatter<wits::Vec3> {};
template <>
struct fmt::formatter<wits::EntityId> : wits::detail::TextFormatter<wits::EntityId> {};
