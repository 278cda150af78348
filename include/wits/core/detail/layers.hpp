#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/core/function.hpp>
#include <wits/core/name.hpp>
#include <wits/core/text.hpp>

namespace wits::detail {

/// Remembers how a set of definitions came about, from its first named file on. A file that is loaded again
/// then takes its old place, and the result is that of a fresh start.
template <class Definitions>
class Layers {
 public:
  using Change = Function<Result<void>(Definitions&)>;

  /// What `present` would be with this file loaded. One with no name is always a further change.
  [[nodiscard]] Result<Definitions> with_file(std::string_view file, const Change& change,
                                              const Definitions& present) const {
    const Name key = key_of(file);
    const bool is_reload = !key.empty() && std::ranges::count(changes_, key, &Named<Change>::name) > 0;
    Definitions made = is_reload ? *base_ : present;
    if (!is_reload) {
      WITS_TRY(change(made));
      return made;
    }
    for (const Named<Change>& layer : changes_) WITS_TRY((layer.name == key ? change : layer.value)(made));
    return made;
  }

  /// Keeps a file that has been taken, and what there was before it.
  void keep_file(std::string_view file, Change change, const Definitions& before) {
    if (!base_ && file.empty()) return;
    if (!base_) base_ = before;
    const auto old =
        file.empty() ? changes_.end() : std::ranges::find(changes_, key_of(file), &Named<Change>::name);
    if (old != changes_.end()) {
      old->value = std::move(change);
    } else {
      changes_.push_back({key_of(file), std::move(change)});
    }
  }

  /// Keeps a call that sets `what` whole, in place of the last that did.
  void keep_call(std::string_view what, Change change) {
    if (!base_) return;
    const Name key = concat("call/", what);
    std::erase_if(changes_, [&](const Named<Change>& layer) { return layer.name == key; });
    changes_.push_back({key, std::move(change)});
  }

 private:
  static Name key_of(std::string_view file) { return file.empty() ? Name{} : Name(concat("file/", file)); }

  std::optional<Definitions> base_;
  Vector<Named<Change>> changes_;
};

}  // namespace wits::detail
