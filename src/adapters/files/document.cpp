#include "document.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "decimal.hpp"

namespace wits::detail {
namespace {

constexpr std::uint64_t max_items = 1U << 23U;

/// Drops each `.`, and each `..` with the folder before it, so that one file has one path.
std::string plain_path(std::string_view path) {
  Vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = path.find_first_of("/\\", start);
    const std::string_view part = path.substr(start, end - start);
    if (part == ".." && !parts.empty() && parts.back() != ".." && !parts.back().empty()) {
      parts.pop_back();
    } else if (part != "." && (!part.empty() || start < 2)) {
      parts.push_back(part);
    }
  }
  std::string plain;
  for (const std::string_view& part : parts) plain += concat(&part == parts.data() ? "" : "/", part);
  return plain;
}

}  // namespace

std::optional<double> to_number(std::string_view text) {
  text.remove_prefix(math::smaller(text.find_first_not_of(blanks), text.size()));
  return read_decimal(text.substr(0, text.find_last_not_of(blanks) + 1));
}

std::optional<double> to_number(const Value& value) {
  if (value.is_number()) return value.as_number();
  return value.is_string() ? to_number(value.as_string().view()) : std::nullopt;
}

std::string shown(const Value& value) {
  if (value.is_string()) return quote(value.as_string());
  return value.is_array() || value.is_object() ? std::string(value.type_name()) : value.to_json();
}

Result<void> check_size(std::string_view bytes, std::string_view file, std::size_t max_bytes) {
  if (bytes.size() <= max_bytes) return {};
  return Error(ErrorCode::limit_exceeded, place_in_text({}, 0, file),
               concat("the file has ", bytes.size(), " bytes; max_bytes is ", max_bytes));
}

Document::Document(ReadingState& state, std::string_view file, Result<Value> tree)
    : state_(&state), file_(file) {
  if (tree) root_ = std::move(*tree);
  if (!tree && ok()) state.outcome = tree.error();
}

void Document::refuse(const Value& at, std::string cause, ErrorCode code) const {
  if (!ok()) return;
  state_->outcome = Error(code, {.file = file_, .line = at.line(), .column = at.column()}, std::move(cause));
}

void Document::refuse_within(const Value& text, std::size_t offset, std::string cause) const {
  const SourcePlace inner = place_in_text(text.as_string(), offset);
  Value at;
  at.set_origin(text.line() + inner.line - 1, inner.column + (inner.line == 1 ? text.column() - 1 : 0));
  refuse(at, std::move(cause), ErrorCode::syntax);
}

bool Document::spend(const Value& at, std::size_t items) const {
  state_->items += items;
  if (state_->items > max_items) {
    refuse(at, concat("the map has more than ", max_items, " points and properties"),
           ErrorCode::limit_exceeded);
  }
  return ok();
}

double Document::number(const Value& node, std::string_view key, std::optional<double> fallback, double low,
                        double high) const {
  const Value& value = node[key];
  // A null is no default: it is how JavaScript writes NaN.
  if (node.find(key) == nullptr) {
    if (!fallback) refuse(node, concat(quote(key), " is missing"), ErrorCode::missing_key);
    return fallback.value_or(low);
  }
  const std::optional<double> number = to_number(value);
  if (number && *number >= low && *number <= high) return *number;
  refuse(value, concat(quote(key), " must be a number from ", low, " to ", high, ", not ", shown(value)));
  return low;
}

std::int64_t Document::whole(const Value& node, std::string_view key, std::optional<double> fallback,
                             double low, double high) const {
  const double value = number(node, key, fallback, low, high);
  if (value != std::floor(value))
    refuse(node[key], concat(quote(key), " must be a whole number, not ", value));
  return static_cast<std::int64_t>(value);
}

Name Document::text(const Value& node, std::string_view key) const {
  const Value& value = node[key];
  if (value.is_string()) return value.as_string();
  if (!value.is_null())
    refuse(value, concat(quote(key), " must be text, not ", shown(value)), ErrorCode::wrong_type);
  return {};
}

bool Document::flag(const Value& node, std::string_view key) const {
  const Value& value = node[key];
  if (value.is_bool() || value.is_null()) return value == Value(true);
  const std::string_view word = value.is_string() ? value.as_string().view() : "";
  if (same_key(word, "true") || to_number(value) == 1) return true;
  if (!same_key(word, "false") && to_number(value) != 0)
    refuse(value, concat(quote(key), " must be true or false, not ", shown(value)), ErrorCode::wrong_type);
  return false;
}

std::span<const Value> Document::array(const Value& node, std::string_view key) const {
  const Value& value = node[key];
  if (!value.is_array() && !value.is_null())
    refuse(value, concat(quote(key), " must be an array, not ", shown(value)), ErrorCode::wrong_type);
  return ok() ? value.elements() : std::span<const Value>();
}

void Document::numbers(const Value& node, std::string_view key, std::span<double> into, double most) const {
  if (node.find(key) == nullptr) return;
  const std::span<const Value> given = array(node, key);
  if (given.size() != into.size())
    return refuse(node[key], concat(quote(key), " must have ", into.size(), " numbers, not ", given.size()));
  for (std::size_t index = 0; index < into.size(); ++index) {
    const std::optional<double> number = to_number(given[index]);
    if (!number || std::abs(*number) > most) {
      return refuse(given[index], concat("each of ", quote(key), " must be a number from ", -most, " to ",
                                         most, ", not ", shown(given[index])));
    }
    into[index] = *number;
  }
}

std::span<const Value> Document::list(const Value& node, std::string_view key) const {
  const Value& value = node[key];
  for (const Value& element : array(node, key)) {
    if (element.is_object()) continue;
    refuse(element, concat("each of ", quote(key), " must be an object, not ", shown(element)),
           ErrorCode::wrong_type);
  }
  return ok() ? value.elements() : std::span<const Value>();
}

std::string Document::path_to(std::string_view path) const {
  const bool is_absolute = path.starts_with('/') || path.starts_with('\\') || path.find(':') < 2;
  return plain_path(concat(is_absolute ? "" : file_.substr(0, file_.find_last_of("/\\") + 1), path));
}

std::optional<std::string> Document::fetch(const Value& at, std::string_view path,
                                           std::string_view kind) const {
  if (!ok()) return std::nullopt;
  Result<std::string> bytes = state_->resolve
                                  ? state_->resolve(path)
                                  : Error(ErrorCode::not_found, SourcePlace{}, "no file resolver was given");
  if (bytes) return std::move(*bytes);
  refuse(at, concat("the map needs the ", kind, ' ', shown(at), ": ", bytes.error().cause),
         bytes.error().code);
  return std::nullopt;
}

}  // namespace wits::detail
