#include "checking_backend.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/core/serialize.hpp>

namespace wits::detail {
namespace {

/// Deep enough for any payload, and shallow enough that a save which holds one can be read back.
constexpr std::size_t max_payload_nesting = 64;

std::string describe(const Limits& limits) {
  const bool has_high = math::is_finite(limits.high);
  if (!math::is_finite(limits.low)) return concat("at most ", limits.high);
  if (limits.low_excluded)
    return concat("above ", limits.low, has_high ? concat(" and at most ", limits.high) : "");
  return has_high ? concat("from ", limits.low, " to ", limits.high) : concat("at least ", limits.low);
}

void append_key(std::string& path, std::string_view key) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  if (key.empty() || key.find_first_not_of(plain) != std::string_view::npos) {
    path += concat('[', quote(key), ']');
  } else {
    path += concat(path.empty() ? "" : ".", key);
  }
}

}  // namespace

bool CheckingBackend::push(std::string_view key, std::size_t index) {
  if (depth_ == path_.size()) refuse(ErrorCode::limit_exceeded, {}, "nests too deeply");
  if (!ok()) return false;
  path_[depth_++] = {key.data(), key.data() != nullptr ? key.size() : index};
  return true;
}

bool CheckingBackend::enter_entry(std::size_t /*index*/, Name& name) {
  CheckingBackend::scalar(name, limits::any);
  return push(name, 0);
}

std::size_t CheckingBackend::begin_array(std::size_t count, std::size_t fewest, std::size_t most) {
  if (fewest == most && count != most && most > 0) {
    refuse(ErrorCode::invalid_value, {}, concat("must have ", most, " elements, but has ", count));
  } else if (count > most) {
    refuse(ErrorCode::limit_exceeded, {}, concat("has ", count, " elements; the limit is ", most));
  }
  return ok() ? count : 0;
}

template <class Number>
void CheckingBackend::check_number(Number value, const Limits& limits) {
  const auto number = static_cast<double>(value);
  // A float is held to the nearest float to each limit, so that 0.1F passes a limit of 0.1.
  const auto rounded = [](double limit) {
    return std::is_same_v<Number, float> && std::abs(limit) < 1e38 ? static_cast<float>(limit) : limit;
  };
  if (math::is_nan(number)) {
    refuse(ErrorCode::invalid_value, {}, "must be a number, but is NaN");
  } else if (!math::is_finite(number) && !limits.may_be_infinite) {
    refuse(ErrorCode::invalid_value, {}, concat("must be finite, but is ", value));
  } else if (number < rounded(limits.low) || (number > rounded(limits.high) && math::is_finite(number)) ||
             (limits.low_excluded && number == rounded(limits.low))) {
    refuse(ErrorCode::invalid_value, {}, concat("must be ", describe(limits), ", but is ", value));
  }
}

void CheckingBackend::scalar(float& value, const Limits& limits) { check_number(value, limits); }
void CheckingBackend::scalar(double& value, const Limits& limits) { check_number(value, limits); }
void CheckingBackend::scalar(std::int64_t& value, const Limits& limits) { check_number(value, limits); }
void CheckingBackend::scalar(std::uint64_t& value, const Limits& limits) { check_number(value, limits); }

void CheckingBackend::scalar(Name& value, const Limits& limits) {
  if (value.empty() && !limits.may_be_empty) refuse(ErrorCode::invalid_value, {}, "must not be empty");
  if (!is_valid_utf8(value)) refuse(ErrorCode::invalid_value, {}, quote(value) + " is not valid UTF-8");
}

void CheckingBackend::check_tree(const Value& value, std::size_t nesting) {
  if (nesting > max_payload_nesting) {
    return refuse(ErrorCode::limit_exceeded, {},
                  concat("nests deeper than the limit of ", max_payload_nesting));
  }
  if (value.is_number()) check_number(value.as_number(), limits::any);
  if (value.is_string()) CheckingBackend::scalar(const_cast<Name&>(value.as_string()), limits::any);
  for (std::size_t index = 0; index < value.elements().size() && push({}, index); ++index) {
    check_tree(value[index], nesting + 1);
    --depth_;
  }
  for (const Value::Member& member : value.members()) {
    if (!CheckingBackend::enter_entry(0, const_cast<Name&>(member.name))) return;
    check_tree(member.value, nesting + 1);
    --depth_;
  }
}

SourcePlace CheckingBackend::place(std::string_view key) const {
  SourcePlace found;
  for (const Step& step : std::span(path_).first(depth_)) {
    if (step.key != nullptr) {
      append_key(found.path, {step.key, step.size_or_index});
    } else {
      found.path += concat('[', step.size_or_index, ']');
    }
  }
  if (!key.empty()) append_key(found.path, key);
  return found;
}

void CheckingBackend::refuse(ErrorCode code, std::string_view key, std::string cause) {
  if (ok()) refuse(Error(code, place(key), std::move(cause)));
}

void CheckingBackend::refuse(Error error) {
  if (ok()) outcome_ = std::move(error);
}

Result<void> validate_in_place(Visit visit) {
  CheckingBackend backend;
  Archive archive(backend, false);
  visit(archive);
  return backend.outcome();
}

}  // namespace wits::detail
