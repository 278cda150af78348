#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/name.hpp>
#include <wits/core/text.hpp>

namespace wits {

/// Things that files and saves refer to by name, kept in name order. Adding or removing one moves the
/// others.
template <class T>
class Registry {
 public:
  /// `what` is the word for an entry in errors, such as "task" or "behaviour". It must be a literal.
  explicit Registry(std::string_view what = "name") : what_(what) {}

  /// Refuses an empty name, and one that is taken.
  Result<void> add(Name name, T value) {
    if (name.empty() || !is_valid_utf8(name)) {
      return Error(ErrorCode::invalid_value, "name", detail::concat("a ", what_, " needs a name in UTF-8"));
    }
    if (find(name) != nullptr) {
      return Error(ErrorCode::duplicate, "name",
                   detail::concat(what_, ' ', detail::quote(name), " is already registered"));
    }
    const auto at = position_of(name);
    entries_.insert(at, {std::move(name), std::move(value)});
    return {};
  }

  /// Returns false, and does nothing, if there is no such entry.
  bool remove(std::string_view name) {
    if (find(name) == nullptr) return false;
    entries_.erase(position_of(name));
    return true;
  }

  [[nodiscard]] const T* find(std::string_view name) const {
    const auto at = position_of(name);
    return at != entries_.end() && at->name == name ? &at->value : nullptr;
  }

  /// The cause to give when `find` fails, with the nearest known name.
  [[nodiscard]] std::string unknown(std::string_view name) const {
    NearestName nearest(name);
    for (const Named<T>& entry : entries_) nearest.consider(entry.name);
    return nearest.unknown(what_);
  }

  [[nodiscard]] std::span<const Named<T>> entries() const { return entries_; }

 private:
  [[nodiscard]] auto position_of(std::string_view name) const {
    return std::partition_point(entries_.begin(), entries_.end(),
                                [&](const Named<T>& entry) { return entry.name.view() < name; });
  }

  std::string_view what_;
  Vector<Named<T>> entries_;
};

}  // namespace wits
