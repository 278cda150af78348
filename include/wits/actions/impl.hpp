#pragma once

#include <wits/actions/impl/catalog.hpp>
#include <wits/actions/impl/fleeing.hpp>
#include <wits/actions/impl/hunting.hpp>
#include <wits/actions/impl/obeying.hpp>
#include <wits/actions/impl/places.hpp>
#include <wits/actions/impl/signals.hpp>
#include <wits/actions/impl/strike.hpp>
#include <wits/characters.hpp>
