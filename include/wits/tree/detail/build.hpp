#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <wits/tree/behavior_tree.hpp>

namespace wits::detail {

struct NodeAccess {
  static TreeNode make(NodeSpec spec) { return TreeNode(std::move(spec)); }
  static const Shared<const NodeSpec>& spec(const TreeNode& node) { return node.spec_; }
  static const BuiltTree& built(const BehaviorTree& tree) { return *tree.built_; }
  static BehaviorTree tree(BuiltTree built) { return BehaviorTree(share(std::move(built))); }
};

inline std::string_view type_name(NodeType type) { return enum_names(type)[static_cast<std::size_t>(type)]; }

/// Lists the numbers and flags that the node's type has.
void list_settings(Archive& archive, NodeSpec& spec);

Result<BuiltTree> build_tree(const TreeNode& root, const Shared<const BrainFile>& file = {});

}  // namespace wits::detail
