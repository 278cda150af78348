#pragma once

#include <wits/commands/impl/adapter.hpp>
#include <wits/commands/impl/command.hpp>
#include <wits/commands/impl/envelope.hpp>
#include <wits/commands/impl/identity.hpp>
#include <wits/commands/impl/proposal.hpp>
#include <wits/commands/impl/wire_fields.hpp>
