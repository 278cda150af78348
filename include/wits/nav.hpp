#pragma once

#include <wits/nav/bake.hpp>
#include <wits/nav/curves.hpp>
#include <wits/nav/map.hpp>
#include <wits/nav/nav_system.hpp>
#include <wits/nav/search.hpp>
#include <wits/nav/triangle_mesh.hpp>
#include <wits/nav/triangle_tree.hpp>
