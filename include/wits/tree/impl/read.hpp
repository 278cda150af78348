#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/core/detail/authored.hpp>
#include <wits/core/detail/authored_task.hpp>
#include <wits/tree/detail/build.hpp>

namespace wits {
namespace detail {

enum class Comparison : std::uint8_t { is_true, is_set, eq, neq, lt, lte, gt, gte };

constexpr std::array<std::string_view, 8> enum_names(Comparison /*comparison*/) {
  return {"is_true", "is_set", "eq", "neq", "lt", "lte", "gt", "gte"};
}

/// Text is compared with an entry that is text. With any other, it may be a number or a boolean in quotes.
inline bool equals(const Blackboard& board, const Name& key, const Value& text, const Value& value) {
  if (const auto entry = board.find(BlackboardKey<Name>{key}))
    return text.is_string() && *entry == text.as_string();
  if (value.is_bool()) return board.find(BlackboardKey<bool>{key}) == value.as_bool();
  return value.is_number() && board.number(key) == value.as_number();
}

/// An unset entry fails every comparison but `neq`.
inline bool compare(const Blackboard& board, const Name& key, Comparison op, const Value& text,
                    const Value& value) {
  if (op == Comparison::is_true) return board.is_true(key);
  if (op == Comparison::is_set) return board.contains(key);
  if (op == Comparison::eq || op == Comparison::neq)
    return equals(board, key, text, value) == (op == Comparison::eq);
  const std::optional<double> number = board.number(key);
  if (!number) return false;
  if (*number == value.as_number()) return op == Comparison::lte || op == Comparison::gte;
  return (*number < value.as_number()) == (op == Comparison::lt || op == Comparison::lte);
}

inline void read_comparison(Archive& archive, NodeSpec& spec) {
  Comparison op = archive.source("value") != nullptr ? Comparison::eq : Comparison::is_true;
  Value given;
  Value value;
  archive.field("op", op);
  if (op >= Comparison::eq) {
    archive.field("value", given, limits::any.required());
    value = unquoted(given);
    const bool is_ordered = op >= Comparison::lt;
    if (!value.is_number() && (is_ordered || !(value.is_string() || value.is_bool()))) {
      archive.refuse(ErrorCode::wrong_type, "value",
                     is_ordered ? "must be a number" : "must be a number, a string or a boolean");
    }
  }
  spec.operands = detail::concat(enum_names(op)[static_cast<std::size_t>(op)],
                                 value.is_null() ? "" : detail::concat(" ", given.to_json()));
  spec.holds = [key = spec.name, op, given, value](const TaskContext& context) {
    const auto* board = context.find<Blackboard>();
    return board != nullptr ? compare(*board, key, op, given, value) : op == Comparison::neq;
  };
}

template <class T>
void read_write_of(Archive& archive, NodeSpec& spec, std::string_view key) {
  T value{};
  archive.field(key, value);
  spec = *detail::NodeAccess::spec(TreeNode::set(BlackboardKey<T>{spec.name}, value));
}

/// The key that holds the value gives its type, as in a saved blackboard.
inline void read_write(Archive& archive, NodeSpec& spec) {
  if (archive.source("boolean") != nullptr) return read_write_of<bool>(archive, spec, "boolean");
  if (archive.source("integer") != nullptr) return read_write_of<std::int64_t>(archive, spec, "integer");
  if (archive.source("number") != nullptr) return read_write_of<double>(archive, spec, "number");
  if (archive.source("vector") != nullptr) return read_write_of<Vec3>(archive, spec, "vector");
  if (archive.source("text") != nullptr) return read_write_of<Name>(archive, spec, "text");
  bool erase = false;
  archive.field("erase", erase);
  archive.require(erase, {},
                  "needs one of the keys boolean, integer, number, vector and text, or \"erase\": true");
  spec.operands = "erase";
  spec.holds = [key = spec.name](const TaskContext& context) {
    if (auto* board = context.find<Blackboard>()) board->erase(key);
    return true;
  };
}

class TreeFile {
 public:
  /// Without a library, only the structure is checked.
  explicit TreeFile(const TreeLibrary* library) : library_(library) {}

  Result<detail::BuiltTree> read(const Value& tree, std::string_view file) {
    Vector<TreeNode> root;
    WITS_TRY(detail::read_authored(tree, file, [&](Archive& archive) {
      archive.format(BehaviorTree::schema, 1);
      archive.member("root", limits::any.required(), [&] { root.push_back(read_node(archive)); });
      archive.object("subtrees", [&] { read_subtrees(archive); });
    }));
    // A subtree that nothing uses is checked too.
    for (const Named<TreeNode>& subtree : subtrees_) WITS_TRY(detail::build_tree(subtree.value, subtrees_));
    return detail::build_tree(root.front(), subtrees_);
  }

  [[nodiscard]] Value summary(const detail::BuiltTree& built) const {
    return Value::object({{"nodes", built.nodes.size()},
                          {"subtrees", subtrees_.size()},
                          {"tasks", detail::name_set(tasks_)},
                          {"conditions", detail::name_set(conditions_)}});
  }

 private:
  void read_subtrees(Archive& archive) {
    const auto members = archive.source()->members();
    if (members.size() > 256)
      return archive.refuse(ErrorCode::limit_exceeded, {}, "a file has at most 256 subtrees");
    for (const Value::Member& member : members) {
      archive.member(member.name, limits::any,
                     [&] { subtrees_.push_back({member.name, read_node(archive)}); });
    }
  }

  TreeNode read_node(Archive& archive) {
    NodeSpec spec;
    if (archive.source()->is_string()) {
      spec.type = NodeType::task;
      archive.value(spec.name, limits::name);
      find_task(archive, {}, spec);
    } else {
      archive.as_object([&] { read_members(archive, spec); });
    }
    spec.place = share(archive.place());
    return detail::NodeAccess::make(std::move(spec));
  }

  void find_task(Archive& archive, std::string_view key, NodeSpec& spec) {
    tasks_.push_back(spec.name);
    spec.task =
        detail::look_up<Task>(archive, key, spec.name, library_ != nullptr ? &library_->tasks : nullptr);
  }

  void read_members(Archive& archive, NodeSpec& spec) {
    archive.field("type", spec.type, limits::any.required());
    const bool names_entry = spec.type == NodeType::compare || spec.type == NodeType::set;
    const bool needs_name = spec.type >= NodeType::subtree && spec.type != NodeType::wait;
    archive.field(names_entry ? "key" : "name", spec.name,
                  needs_name ? limits::name.required() : limits::any);
    const auto read_child = [&](std::size_t) { spec.children.push_back(read_node(archive)); };
    if (spec.type <= NodeType::parallel) {
      archive.list(
          "children", 0, [](std::size_t) {}, read_child,
          limits::any.required().at_most_count(BehaviorTree::max_nodes));
    } else if (spec.type < NodeType::subtree) {
      archive.member("child", limits::any.required(), [&] { read_child(0); });
    } else if (spec.type == NodeType::task) {
      find_task(archive, "name", spec);
      detail::read_parameters(archive, spec.task, library_ != nullptr ? &library_->tasks : nullptr);
    } else if (spec.type == NodeType::condition) {
      conditions_.push_back(spec.name);
      spec.holds = library_ != nullptr ? detail::look_up(archive, "name", spec.name, &library_->conditions)
                                       : [](const TaskContext&) { return false; };
    } else if (spec.type == NodeType::compare) {
      read_comparison(archive, spec);
    } else if (spec.type == NodeType::set) {
      read_write(archive, spec);
    }
    detail::list_settings(archive, spec);
  }

  const TreeLibrary* library_;
  Vector<Named<TreeNode>> subtrees_;
  Vector<Name> tasks_;
  Vector<Name> conditions_;
};

}  // namespace detail

WITS_IMPL Result<BehaviorTree> BehaviorTree::from_value(const Value& tree, const TreeLibrary& library,
                                                        std::string_view file) {
  Result<detail::BuiltTree> built = detail::TreeFile(&library).read(tree, file);
  WITS_TRY(built);
  built->library = library.tasks;
  return BehaviorTree(share(std::move(*built)));
}

WITS_IMPL Result<BehaviorTree> BehaviorTree::read(std::string_view bytes, const TreeLibrary& library,
                                                  std::string_view file) {
  const Result<Value> tree = parse_json(bytes, {.file = file, .authored = true});
  WITS_TRY(tree);
  return from_value(*tree, library, file);
}

WITS_IMPL Result<Value> BehaviorTree::check_value(const Value& tree, std::string_view file) {
  detail::TreeFile reader(nullptr);
  const Result<detail::BuiltTree> built = reader.read(tree, file);
  WITS_TRY(built);
  return reader.summary(*built);
}

WITS_IMPL Result<Value> BehaviorTree::check_json(std::string_view bytes, std::string_view file) {
  const Result<Value> tree = parse_json(bytes, {.file = file, .authored = true});
  WITS_TRY(tree);
  return check_value(*tree, file);
}

}  // namespace wits
