// Trees, whose nodes are also the one shape of a task in every format.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "reader.hpp"

namespace wits::detail {
namespace {

/// A `set` where a task is wanted.
struct SetTask {
  static constexpr std::string_view kind = "set";
  static constexpr bool stateless = true;

  ConditionParameter write{};

  [[nodiscard]] Status update(const TaskContext& context) const {
    return write.holds(context) ? Status::succeeded : Status::failed;
  }
  void parameters(Archive& archive) { archive.field("write", write); }
};

constexpr Limits node_name = limits::any.about("What saves and explanations call it.");

}  // namespace

Task BrainReader::read_tree_file(Archive& archive) {
  read_header(archive, BehaviorTree::schema);
  Task tree;
  archive.member("root", limits::any.required().about("The node that is updated."), [&] {
    const TreeNode root = read_node(archive);
    tree = tree_of(archive, root, file_notes(nullptr));
  });
  if (const auto* built = tree.as<BehaviorTree>()) {
    note_counts(Value::object(
        {{"nodes", NodeAccess::built(*built).nodes.size()}, {"subtrees", scope_.subtrees.members().size()}}));
  }
  return tree;
}

Task BrainReader::tree_of(Archive& archive, const TreeNode& root, const Shared<const BrainFile>& file,
                          bool tells_all) {
  if (!can_build(archive)) return {};
  Result<BuiltTree> built = build_tree(root, file);
  if (!built) {
    fail(archive, built.error().place.line != 0
                      ? built.error()
                      : Error(built.error().code, place_of(archive), built.error().cause));
    return {};
  }
  built->tells_all = tells_all;
  return NodeAccess::tree(std::move(*built));
}

Task BrainReader::read_task(Archive& archive) {
  const std::uint32_t outer_nodes = std::exchange(scope_.nodes, 0);
  const TreeNode node = read_node(archive);
  scope_.nodes = outer_nodes;
  const NodeSpec& spec = *NodeAccess::spec(node);
  if (spec.type == NodeType::task) return spec.task;
  if (spec.type == NodeType::set)
    return SetTask{{spec.holds, hash_of_text(Value::array({spec.name, spec.operands}))}};
  return tree_of(archive, node, {});
}

TreeNode BrainReader::read_node(Archive& archive) {
  NodeSpec spec{.type = NodeType::task};
  if (describes(archive, "task")) return NodeAccess::make(std::move(spec));
  const Level level(*this, archive);
  if (++scope_.nodes > BehaviorTree::max_nodes) {
    archive.refuse(
        ErrorCode::limit_exceeded, {},
        concat("a tree has at most ", BehaviorTree::max_nodes, " nodes, ", BehaviorTree::max_depth, " deep"));
  }
  const Value& given = *archive.source();
  if (given.is_string()) {
    archive.value(spec.name, limits::name);
    spec.task = find_task(archive, {}, spec.name);
  } else if (find_authored(given, "schema") != nullptr) {
    const Value* name = find_authored(given, "name");
    if (name != nullptr && name->is_string()) spec.name = name->as_string();
    spec.task = read_brain(
        archive, given, {.file = scope_.file, .path = place_of(archive).path, .is_in_place = true}, nullptr);
  } else {
    archive.as_object([&] { list_any_node(archive, spec); });
  }
  spec.place = share(place_of(archive));
  return NodeAccess::make(std::move(spec));
}

void BrainReader::list_any_node(Archive& archive, NodeSpec& spec) {
  const auto has = [&](std::string_view key) { return archive.source(key) != nullptr; };
  const bool needs_type = has("type") || has("child") || has("children");
  if (!needs_type && has("file")) return read_named_file(archive, spec);
  if (!needs_type && list_any_logic(archive, spec)) return;
  if (!needs_type && (has("key") || has("input"))) {
    spec.type = NodeType::compare;
  } else if (needs_type || !has("name")) {
    archive.field("type", spec.type, limits::any.required());
  }
  list_node(archive, spec);
}

void BrainReader::list_node(Archive& archive, NodeSpec& spec) {
  if (spec.type == NodeType::task) return list_task_node(archive, spec);
  if (spec.type == NodeType::condition) return list_named_condition(archive, spec);
  if (spec.type == NodeType::compare) return list_comparison(archive, spec);
  if (spec.type == NodeType::set) return list_write(archive, spec);
  if (spec.type == NodeType::subtree) {
    archive.field("name", spec.name, limits::name.required().about("One of the file's subtrees."));
    if (!can_build(archive)) return static_cast<void>(read_parameters(archive, {}, nullptr));
    return expand_subtree(archive, spec, &archive);
  }
  archive.field("name", spec.name, node_name);
  const auto read_child = [&] { spec.children.push_back(read_node(archive)); };
  if (spec.type <= NodeType::parallel) {
    each_element(archive, "children",
                 limits::any.required().at_most_count(BehaviorTree::max_nodes).about("The nodes below it."),
                 read_child);
  } else if (spec.type < NodeType::subtree) {
    archive.member("child", limits::any.required().about("The node below it."), read_child);
  }
  if (spec.type == NodeType::service)
    archive.member("task", limits::any.required().about("What runs beside the child."), read_child);
  list_settings(archive, spec);
}

void BrainReader::list_task_node(Archive& archive, NodeSpec& spec) {
  archive.field("name", spec.name, limits::name.required().about("A task of the library."));
  const Value* parameters = archive.source("parameters");
  if (spec.name == SetTask::kind && library_.tasks().find(spec.name) == nullptr && parameters != nullptr &&
      find_authored(*parameters, "key") != nullptr) {
    return archive.object("parameters", [&] { list_write(archive, spec); });
  }
  spec.task = find_task(archive, "name", spec.name);
}

void BrainReader::expand_subtree(Archive& archive, NodeSpec& spec, Archive* use) {
  const Value subtrees = scope_.subtrees;
  const Value* definition = subtrees.find(spec.name);
  if (definition == nullptr)
    return archive.refuse(ErrorCode::unknown_name, {},
                          unknown_among(subtrees.members(), spec.name, "subtree"));
  if (std::ranges::find(scope_.open_subtrees, spec.name) != scope_.open_subtrees.end())
    return archive.refuse(ErrorCode::invalid_value, {},
                          concat("the subtree ", quote(spec.name), " contains itself"));
  const Value filled = instantiate(archive, use, *definition, scope_.file);
  if (!archive.ok()) return;
  scope_.used_subtrees.insert(spec.name);
  scope_.open_subtrees.push_back(spec.name);
  const Result<void> read = read_apart(filled, concat(scope_.subtrees_path, '.', spec.name),
                                       [&](Archive& inner) { spec.children.push_back(read_subtree(inner)); });
  scope_.open_subtrees.pop_back();
  if (!read) fail(archive, read.error());
}

TreeNode BrainReader::read_subtree(Archive& archive) {
  const bool is_node = archive.source("root") == nullptr || archive.source("schema") != nullptr;
  if (is_node && mode_ != Mode::describing) return read_node(archive);
  TreeNode root = TreeNode::wait(0);
  archive.as_object([&] {
    each_entry(archive, "parameters", limits::any.at_most_count(64).about("What each use of it may set."),
               [&](const Name&) { list_declared_parameter(archive); });
    archive.member("root", limits::any.required().about("Its node."), [&] { root = read_node(archive); });
  });
  return root;
}

// One that needs an argument cannot be read without a use.
void BrainReader::check_unused_subtrees(Archive& archive) {
  const Value subtrees = scope_.subtrees;
  for (const auto& [name, definition] : subtrees.members()) {
    const Value* declared =
        find_authored(definition, "root") != nullptr ? find_authored(definition, "parameters") : nullptr;
    const auto is_needed = [](const Value::Member& parameter) {
      return find_authored(parameter.value, "default") == nullptr;
    };
    if (!archive.ok() || scope_.used_subtrees.contains(name) ||
        (declared != nullptr && std::ranges::any_of(declared->members(), is_needed)))
      continue;
    NodeSpec spec{.type = NodeType::subtree, .name = name};
    scope_.nodes = 0;
    expand_subtree(archive, spec, nullptr);
    if (archive.ok()) tree_of(archive, spec.children.front(), {});
  }
}

std::span<const BrainReader::Part> BrainReader::untyped_nodes() {
  static constexpr auto logic = [](BrainReader& reader, Archive& archive, NodeType type) {
    NodeSpec spec;
    archive.as_object([&] { reader.list_logic(archive, spec, type); });
  };
  static constexpr std::array parts{
      Part{"all", "Holds if each of its conditions does.",
           [](BrainReader& reader, Archive& archive) { logic(reader, archive, NodeType::sequence); }},
      Part{"any", "Holds if one of its conditions does.",
           [](BrainReader& reader, Archive& archive) { logic(reader, archive, NodeType::selector); }},
      Part{"not", "Holds if its condition does not.",
           [](BrainReader& reader, Archive& archive) { logic(reader, archive, NodeType::invert); }},
      Part{"file", "Runs the brain in another file.", [](BrainReader& reader, Archive& archive) {
             NodeSpec spec;
             archive.as_object([&] { reader.read_named_file(archive, spec); });
           }}};
  return parts;
}

}  // namespace wits::detail
