#pragma once

#include <wits/tree/behavior_tree.hpp>
#include <wits/tree/tree_node.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/tree/impl.hpp>
#endif
