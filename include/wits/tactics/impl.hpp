#pragma once

#include <wits/tactics/impl/cover.hpp>
#include <wits/tactics/impl/danger.hpp>
#include <wits/tactics/impl/formation.hpp>
#include <wits/tactics/impl/lock_table.hpp>
#include <wits/tactics/impl/loopholes.hpp>
#include <wits/tactics/impl/orders.hpp>
#include <wits/tactics/impl/places.hpp>
#include <wits/tactics/impl/position_query.hpp>
#include <wits/tactics/impl/query_parts.hpp>
#include <wits/tactics/impl/squad_orders.hpp>
#include <wits/tactics/impl/squad_system.hpp>
#include <wits/tactics/impl/wall_cover.hpp>
