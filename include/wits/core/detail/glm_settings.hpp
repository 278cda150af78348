#pragma once

#include <glm/vec3.hpp>

// Two of glm's settings change the registers in which a vector is passed, but not the name that the linker
// sees. So the library defines one function named after its own settings, and each file of the game calls the
// one named after the game's. If the linker cannot find it, give the game and wits the same GLM_FORCE_
// definitions.
#if GLM_CONFIG_DEFAULTED_FUNCTIONS == GLM_DISABLE
#define WITS_GLM_SETTINGS build_wits_like_this_file_with_GLM_FORCE_CTOR_INIT
#elif GLM_CONFIG_SWIZZLE == GLM_SWIZZLE_OPERATOR
#define WITS_GLM_SETTINGS build_wits_like_this_file_with_GLM_FORCE_SWIZZLE
#else
#define WITS_GLM_SETTINGS build_wits_like_this_file_without_GLM_FORCE_CTOR_INIT_or_GLM_FORCE_SWIZZLE
#endif

namespace wits::detail {

// NOLINTBEGIN(readability-identifier-naming)
bool WITS_GLM_SETTINGS() noexcept;
/// This setting does change the names that the linker sees, and here it is told why.
bool build_wits_and_this_file_alike_in_GLM_FORCE_SIZE_T_LENGTH(glm::length_t length) noexcept;
// NOLINTEND(readability-identifier-naming)

// A call at start-up is the one reference that no linker discards.
[[maybe_unused]] static const bool glm_settings_agree =
    WITS_GLM_SETTINGS() && build_wits_and_this_file_alike_in_GLM_FORCE_SIZE_T_LENGTH(0);

}  // namespace wits::detail
