#pragma once

#include <wits/commands/adapter.hpp>
#include <wits/commands/command.hpp>
#include <wits/commands/envelope.hpp>
#include <wits/commands/identity.hpp>
#include <wits/commands/proposal.hpp>
#include <wits/commands/steering_bridge.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/commands/impl.hpp>
#endif
