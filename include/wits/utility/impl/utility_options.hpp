#pragma once

#include <wits/utility/detail/field_lists.hpp>

namespace wits {

WITS_IMPL void Consideration::fields(Archive& archive) {
  archive.field("input", input, limits::name.required());
  detail::list_response(archive, *this);
}

WITS_IMPL void UtilityAction::fields(Archive& archive) {
  detail::list_action(archive, *this, [&](Consideration& consideration) { consideration.fields(archive); });
}

WITS_IMPL void UtilityOptions::fields(Archive& archive) {
  detail::list_options(archive, *this, [&](UtilityAction& action) { action.fields(archive); });
}

}  // namespace wits
