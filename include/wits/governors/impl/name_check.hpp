#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <wits/core/detail/compiler.hpp>
#include <wits/core/names.hpp>
#include <wits/core/text.hpp>
#include <wits/governors/detail/name_check.hpp>

namespace wits::detail {

WITS_IMPL Result<void> GovernorNameCheck::admit(const Name& name, std::size_t index, std::string_view list,
                                                std::string_view what) {
  constexpr std::size_t most_kept = 1024;
  NearestName nearest(name);
  bool is_slip = false;
  for (const Name& used : std::span(passed_).first(used_)) {
    if (!is_near_miss(name, used)) continue;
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
