#pragma once

#include <wits/scenario/scenario.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/scenario/impl.hpp>
#endif
