#pragma once

#include <wits/actions/catalog.hpp>
#include <wits/actions/fleeing.hpp>
#include <wits/actions/hunting.hpp>
#include <wits/actions/moving.hpp>
#include <wits/actions/obeying.hpp>
#include <wits/actions/places.hpp>
#include <wits/actions/roam.hpp>
#include <wits/actions/signals.hpp>
#include <wits/actions/strike.hpp>
#include <wits/actions/subject.hpp>
#include <wits/actions/waiting.hpp>
#include <wits/characters.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/actions/impl.hpp>
#endif
