#pragma once

#include <wits/tree/behavior_tree.hpp>
#include <wits/tree/tree_node.hpp>
