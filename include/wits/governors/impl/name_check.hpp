#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <wits/core/detail/compiler.hpp>
#include <wits/core/text.hpp>
#include <wits/governors/detail/name_check.hpp>

namespace wits::detail {

/// Words that both start with are left out, so that "mage-area" is no slip for "mage-ward".
inline bool is_slip_for_policy_name(std::string_view given, std::string_view used) {
  if (same_key(given, used)) return true;
  const auto alike = static_cast<std::size_t>(std::ranges::mismatch(given, used).in1 - given.begin());
  const std::size_t shared_words = given.substr(0, alike).find_last_of("-_") + 1;
  NearestName nearest(given.substr(shared_words));
  nearest.consider(used.substr(shared_words));
  return nearest.is_close();
}

WITS_IMPL Result<void> GovernorNameCheck::admit(const Name& name, std::size_t index, std::string_view list,
                                                std::string_view what) {
  constexpr std::size_t most_kept = 1024;
  NearestName nearest(name);
  bool is_slip = false;
  for (const Name& used : std::span(passed_).first(used_)) {
    if (!is_slip_for_policy_name(name, used)) continue;
    nearest.consider(used);
    is_slip = true;
  }
  if (is_slip) {
    return Error(ErrorCode::unknown_name, concat("observation.actor.", list, '[', index, ']'),
                 nearest.unknown(what) + " (if it is meant, list it in other_names)");
  }
  if (passed_.size() < most_kept) passed_.push_back(name);
  return {};
}

}  // namespace wits::detail
