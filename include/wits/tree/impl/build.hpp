#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <wits/tree/detail/build.hpp>

namespace wits::detail {

inline constexpr Limits seconds_limits = Limits::between(0, 1e15).in("seconds");

/// Whether two of the node's children can be running at the same moment.
inline bool overlaps_children(NodeType type) {
  return type == NodeType::parallel || type == NodeType::service || type == NodeType::reactive_sequence ||
         type == NodeType::reactive_selector;
}

class Builder {
 public:
  Result<BuiltTree> build(const TreeNode& root, const Shared<const BrainFile>& file) {
    WITS_TRY(add(root, no_index, 0, 1, 1));
    for (const std::size_t size : tree_.lane_sizes) tree_.lanes_size += size;
    tree_.file = file;
    add_to_hash(file, hash_);
    tree_.hash = hash_.value();
    tree_.outline = outline_of(0);
    return std::move(tree_);
  }

 private:
  using LabelCounts = std::map<std::string_view, std::uint32_t, std::less<>,
                               Allocator<std::pair<const std::string_view, std::uint32_t>>>;

  static std::string_view label(const NodeSpec& spec) {
    return spec.name.empty() ? type_name(spec.type) : spec.name.view();
  }

  /// Returns one past the last lane that the node uses. `ordinal` counts siblings with its label, from 1.
  Result<std::uint32_t> add(const TreeNode& node, std::uint32_t parent, std::uint32_t lane,
                            std::uint32_t depth, std::uint32_t ordinal) {
    const NodeSpec& spec = *NodeAccess::spec(node);
    const auto index = static_cast<std::uint32_t>(tree_.nodes.size());
    const Name path = path_for(spec, parent, ordinal);
    tree_.nodes.push_back({NodeAccess::spec(node), spec.type, parent, index + 1, lane, path});
    WITS_TRY(check_node(index, depth));
    hash_.add(path, type_name(spec.type), spec.count, spec.seconds, spec.jitter, spec.halt_first,
              spec.operands);
    for (const double weight : spec.weights) hash_.add(weight);
    if (spec.type == NodeType::task) {
      hash_.add(spec.task.fingerprint());
      if (tree_.lane_sizes.size() <= lane) tree_.lane_sizes.resize(lane + 1);
      tree_.lane_sizes[lane] = math::larger(tree_.lane_sizes[lane], spec.task.size());
      return lane + 1;
    }

    std::uint32_t lanes_end = lane;
    LabelCounts seen;
    for (const TreeNode& child : spec.children) {
      const Result<std::uint32_t> used = add(child, index, overlaps_children(spec.type) ? lanes_end : lane,
                                             depth + 1, ++seen[label(*NodeAccess::spec(child))]);
      WITS_TRY(used);
      lanes_end = math::larger(lanes_end, *used);
    }
    tree_.nodes[index].end = static_cast<std::uint32_t>(tree_.nodes.size());
    return lanes_end;
  }

  [[nodiscard]] Value outline_of(std::uint32_t index) const {
    const BuiltTree::Node& node = tree_.nodes[index];
    Value outline = Value::object({{"type", type_name(node.type)}});
    if (!node.spec->name.empty()) outline.append("name", node.spec->name);
    Value children;
    for (std::uint32_t child = index + 1; child < node.end; child = tree_.nodes[child].end)
      children.push_back(outline_of(child));
    return children.is_null() ? outline : outline.append("children", children);
  }

  /// A name's own `/`, `#` and `\` are escaped, so that no two nodes have the same path.
  [[nodiscard]] Name path_for(const NodeSpec& spec, std::uint32_t parent, std::uint32_t ordinal) const {
    std::string path = parent != no_index ? concat(tree_.nodes[parent].name, '/') : "";
    for (const char letter : label(spec)) {
      if (letter == '/' || letter == '#' || letter == '\\') path += '\\';
      path += letter;
    }
    return ordinal > 1 ? concat(path, '#', ordinal) : path;
  }

  [[nodiscard]] Error refusal(std::uint32_t index, ErrorCode code, std::string cause) const {
    const BuiltTree::Node& node = tree_.nodes[index];
    return {code, node.spec->place ? *node.spec->place : SourcePlace{node.name.str()}, std::move(cause)};
  }

  [[nodiscard]] Result<void> check_node(std::uint32_t index, std::uint32_t depth) const {
    if (index >= BehaviorTree::max_nodes || depth > BehaviorTree::max_depth) {
      return refusal(index, ErrorCode::limit_exceeded,
                     concat("a tree has at most ", BehaviorTree::max_nodes, " nodes, ",
                            BehaviorTree::max_depth, " deep"));
    }
    const NodeSpec& spec = *tree_.nodes[index].spec;
    if (spec.type <= NodeType::parallel && spec.children.empty()) {
      return refusal(index, ErrorCode::invalid_value, "needs at least one child");
    }
    if (spec.type == NodeType::condition && !spec.holds) {
      return refusal(index, ErrorCode::invalid_value, "the condition is empty");
    }
    const Result<void> valid = validate_in_place([&](Archive& archive) {
      archive.field("name", const_cast<Name&>(spec.name), Limits{});
      archive.require(spec.name.view().size() <= 256, "name", "must be at most 256 bytes long");
      list_settings(archive, const_cast<NodeSpec&>(spec));
    });
    if (valid) return {};
    return refusal(index, valid.error().code, valid.error().message);
  }

  BuiltTree tree_;
  DefinitionHash hash_;
};

WITS_IMPL void list_settings(Archive& archive, NodeSpec& spec) {
  switch (spec.type) {
    case NodeType::reactive_sequence:
    case NodeType::reactive_selector:
      return archive.field(
          "halt_first", spec.halt_first,
          limits::any.about("Interrupts the running child even for a task that keeps ending at once."));
    case NodeType::weighted_selector:
      archive.field("weights", spec.weights, Limits::between(0, 1e9).required().about("One for each child."));
      return archive.require(spec.weights.size() == spec.children.size(), "weights",
                             "needs one weight for each child");
    case NodeType::parallel:
      archive.field(
          "needed", spec.count,
          Limits::between(0, BehaviorTree::max_nodes).about("How many children must succeed; 0 for all."));
      if (spec.count <= spec.children.size()) return;
      return archive.refuse(ErrorCode::invalid_value, "needed",
                            concat("must be from 0 to ", spec.children.size(), ", but is ", spec.count));
    case NodeType::repeat:
      return archive.field("times", spec.count, limits::any.about("How many successes end it; 0 for ever."));
    case NodeType::retry:
      return archive.field("attempts", spec.count,
                           limits::any.about("How many failures end it; 0 for ever."));
    case NodeType::service:
      return archive.field("every", spec.seconds,
                           seconds_limits.about("The least time between starts of its task."));
    case NodeType::wait:
      archive.field("jitter", spec.jitter, seconds_limits.about("The most that is added at random."));
      [[fallthrough]];
    case NodeType::timeout:
    case NodeType::cooldown:
      return archive.field("seconds", spec.seconds, seconds_limits.required().about("How long it lasts."));
    default:
      return;
  }
}

WITS_IMPL Result<BuiltTree> build_tree(const TreeNode& root, const Shared<const BrainFile>& file) {
  return Builder().build(root, file);
}

}  // namespace wits::detail

namespace wits {

WITS_IMPL Result<BehaviorTree> BehaviorTree::create(const TreeNode& root) {
  Result<detail::BuiltTree> built = detail::build_tree(root);
  WITS_TRY(built);
  return BehaviorTree(share(std::move(*built)));
}

}  // namespace wits
