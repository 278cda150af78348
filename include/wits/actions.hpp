#pragma once

#include <wits/actions/catalog.hpp>
#include <wits/actions/focus.hpp>
#include <wits/actions/moving.hpp>
#include <wits/actions/roam.hpp>
#include <wits/actions/strike.hpp>
#include <wits/actions/waiting.hpp>
#include <wits/actions/walls.hpp>
