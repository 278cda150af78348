#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <wits/tree/behavior_tree.hpp>

namespace wits::detail {

struct NodeAccess {
  static TreeNode make(NodeSpec spec) { return TreeNode(std::move(spec)); }
  static const Shared<const NodeSpec>& spec(const TreeNode& node) { return node.spec_; }
};

inline std::string_view type_name(NodeType type) { return enum_names(type)[static_cast<std::size_t>(type)]; }

/// Lists the numbers and flags that the node's type has.
void list_settings(Archive& archive, NodeSpec& spec);

/// A subtree node without a child stands for the entry of `subtrees` with its name.
Result<BuiltTree> build_tree(const TreeNode& root, std::span<const Named<TreeNode>> subtrees = {});

}  // namespace wits::detail
