#pragma once

#include <wits/characters/character_system.hpp>
#include <wits/characters/keys.hpp>
#include <wits/characters/walls.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/characters/impl.hpp>
#endif
