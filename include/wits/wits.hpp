#pragma once

// Every module but the adapters.
#include <wits/core.hpp>
#include <wits/world.hpp>
