#pragma once

#include <wits/tactics/cover.hpp>
#include <wits/tactics/danger.hpp>
#include <wits/tactics/formation.hpp>
#include <wits/tactics/loopholes.hpp>
#include <wits/tactics/orders.hpp>
#include <wits/tactics/pack.hpp>
#include <wits/tactics/places.hpp>
#include <wits/tactics/position_query.hpp>
#include <wits/tactics/query_parts.hpp>
#include <wits/tactics/sight.hpp>
#include <wits/tactics/squad.hpp>
#include <wits/tactics/squad_system.hpp>
#include <wits/tactics/wall_cover.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/tactics/impl.hpp>
#endif
