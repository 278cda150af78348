#pragma once

#include <wits/actions.hpp>
#include <wits/kits/soldiers/self.hpp>
#include <wits/kits/soldiers/soldier_system.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/kits/soldiers/impl.hpp>
#endif
