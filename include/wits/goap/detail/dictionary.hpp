#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/archive.hpp>

namespace wits::goap::detail {

/// One value for each key, in key order, so that the order of writing never shows.
template <class T>
class Dictionary {
 public:
  void set(Name key, T value) {
    const std::size_t at = position_of(key);
    if (holds_at(at, key)) {
      entries_[at].value = std::move(value);
    } else {
      entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(at), {std::move(key), std::move(value)});
    }
  }

  bool erase(std::string_view key) {
    const std::size_t at = position_of(key);
    if (!holds_at(at, key)) return false;
    entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(at));
    return true;
  }

  void clear() { entries_.clear(); }

  [[nodiscard]] const T* find(std::string_view key) const {
    const std::size_t at = position_of(key);
    return holds_at(at, key) ? &entries_[at].value : nullptr;
  }

  [[nodiscard]] std::span<const Named<T>> entries() const { return entries_; }

  void transfer(Archive& archive) {
    archive.value(entries_);
    if (!archive.is_loading() || !archive.is_validating()) return;
    std::sort(entries_.begin(), entries_.end(),
              [](const Named<T>& a, const Named<T>& b) { return a.name < b.name; });
  }

 private:
  [[nodiscard]] std::size_t position_of(std::string_view key) const {
    const auto before = [&](const Named<T>& entry) { return entry.name.view() < key; };
    return static_cast<std::size_t>(std::partition_point(entries_.begin(), entries_.end(), before) -
                                    entries_.begin());
  }
  [[nodiscard]] bool holds_at(std::size_t at, std::string_view key) const {
    return at < entries_.size() && entries_[at].name == key;
  }

  Vector<Named<T>> entries_;
};

}  // namespace wits::goap::detail
