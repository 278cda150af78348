#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <wits/core/memory.hpp>
#include <wits/core/name.hpp>
#include <wits/core/result.hpp>

namespace wits::detail {

/// Refuses a name in an observation that is a slip for one that the policy uses. A game may list others too.
class GovernorNameCheck {
 public:
  /// `used` are the policy's names, and `meant` are others that are no slips.
  GovernorNameCheck(const Vector<Name>& used, std::span<const Name> meant)
      : passed_(used), used_(used.size()) {
    passed_.insert(passed_.end(), meant.begin(), meant.end());
  }

  /// `list` is the path of the names, and `what` is the word for one.
  Result<void> vet(std::span<const Name> names, std::string_view list, std::string_view what) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (std::find(passed_.begin(), passed_.end(), names[index]) == passed_.end())
        WITS_TRY(admit(names[index], index, list, what));
    }
    return {};
  }

 private:
  Result<void> admit(const Name& name, std::size_t index, std::string_view list, std::string_view what);

  Vector<Name> passed_;  ///< the policy's come first; the rest are kept so that each is compared only once
  std::size_t used_;
};

}  // namespace wits::detail
