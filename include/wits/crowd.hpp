#pragma once

#include <wits/crowd/agent.hpp>
#include <wits/crowd/catalog.hpp>
#include <wits/crowd/crowd_system.hpp>
#include <wits/crowd/style.hpp>
