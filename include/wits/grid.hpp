#pragma once

#include <wits/grid/flow_field.hpp>
#include <wits/grid/geometry.hpp>
#include <wits/grid/grid.hpp>
#include <wits/grid/moving_ai.hpp>
#include <wits/grid/search.hpp>
