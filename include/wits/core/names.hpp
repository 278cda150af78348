#pragma once

#include <string_view>
#include <wits/core/name.hpp>
#include <wits/core/result.hpp>

namespace wits {

class Stage;

/// Whether two names look like one name typed in two ways: they differ only in case or separators, or by a
/// letter or two. Short and numbered siblings do not, nor do equal names. `docs/names.md` has the rule.
bool is_near_miss(std::string_view a, std::string_view b);

/// Says that a name is meant, though it is a near miss of another. It is what `names` is in a file. Refuses
/// an empty name. It is not saved.
Result<void> declare_name(Stage& stage, const Name& name);

namespace detail {
class NameBook;
}  // namespace detail

}  // namespace wits
