// The parameters of subtrees and brain files, which are filled in before these are read.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "reader.hpp"

namespace wits::detail {
namespace {

/// JSON values in all, counting each use of a file, subtree or argument anew.
constexpr std::size_t max_values = std::size_t{1} << 22U;

std::size_t count_values(const Value& value) {
  std::size_t count = 1 + (value.is_string() ? value.as_string().view().size() / 32 : 0);
  for (const Value& element : value.elements()) count += count_values(element);
  for (const Value::Member& member : value.members())
    count += member.name.view().size() / 32 + count_values(member.value);
  return count;
}

/// A copy with `change` applied to each element or member.
template <class Change>
Value with_each_child(const Value& value, Change change) {
  if (!value.is_array() && !value.is_object()) return value;
  Value copy = value.is_array() ? Value::array() : Value::object();
  for (const Value& element : value.elements()) copy.push_back(change(element));
  for (const Value::Member& member : value.members()) copy.append(member.name, change(member.value));
  copy.set_origin(value.line(), value.column());
  return copy;
}

Value moved_to(const Value& value, const Value& place) {
  Value copy = with_each_child(value, [&](const Value& child) { return moved_to(child, place); });
  copy.set_origin(place.line(), place.column());
  return copy;
}

/// Null unless the value is a subtree or brain that declares some.
const Value* declared_parameters(const Value& value) {
  const bool is_definition =
      find_authored(value, "root") != nullptr || find_authored(value, "schema") != nullptr;
  return is_definition ? find_authored(value, "parameters") : nullptr;
}

struct Filling {
  Vector<Named<Value>> arguments{};
  /// Whether they come from another file, whose lines would mislead in an error that names this one.
  bool are_foreign = false;
  std::size_t values = 0;
  Vector<const Value*> inner_declarations{};
  const Value* unknown = nullptr;

  Value fill(const Value& value) {
    const Value* name = value.members().size() == 1 ? find_authored(value, "parameter") : nullptr;
    if (name != nullptr && name->is_string()) return argument_for(value, *name);
    const Value* declared = declared_parameters(value);
    if (declared != nullptr) inner_declarations.push_back(declared);
    Value filled = with_each_child(value, [&](const Value& child) { return fill(child); });
    if (declared != nullptr) inner_declarations.pop_back();
    return filled;
  }

  Value argument_for(const Value& use, const Value& name) {
    const auto declares = [&](const Value* declared) { return declared->find(name.as_string()) != nullptr; };
    if (values > max_values || std::ranges::any_of(inner_declarations, declares)) return use;
    const std::uint32_t index = index_by_name(arguments, name.as_string());
    if (index == no_index) {
      if (unknown == nullptr) unknown = &name;
      return use;
    }
    values += count_values(arguments[index].value);
    return are_foreign ? moved_to(arguments[index].value, use) : arguments[index].value;
  }
};

}  // namespace

void BrainReader::list_declared_parameter(Archive& archive) {
  if (describes(archive, "parameter")) return;
  archive.as_object([&] {
    Value fallback;
    Name help;
    archive.field("default", fallback, limits::any.about("Without one, every use must give the parameter."));
    archive.field("help", help, limits::any.about("What it means."));
  });
}

Value BrainReader::instantiate(Archive& archive, Archive* use, const Value& definition, const Name& file) {
  if (!archive.ok()) return {};
  const Value* declared = declared_parameters(definition);
  const auto members = declared != nullptr ? declared->members() : std::span<const Value::Member>{};
  const auto refuse_at = [&](const Value& at, ErrorCode code, std::string cause) {
    fail(archive, Error(code, SourcePlace{.file = file.str(), .line = at.line(), .column = at.column()},
                        std::move(cause)));
  };
  if (members.size() > 64)
    refuse_at(*declared, ErrorCode::limit_exceeded, "there may be at most 64 parameters");
  if (!archive.ok()) return {};

  Filling filling{.are_foreign = file != scope_.file, .values = values_};
  if (use != nullptr) filling.values += count_values(definition);
  const auto list_given = [&] {
    for (const Value::Member& member : members) {
      Value given;
      use->member(member.name, limits::any, [&] {
        use->value(given);
        filling.arguments.push_back({member.name, given});
      });
    }
  };
  if (use != nullptr) use->object("parameters", list_given);
  for (const auto& [name, declaration] : members) {
    if (index_by_name(filling.arguments, name) != no_index) continue;
    if (const Value* fallback = find_authored(declaration, "default")) {
      filling.arguments.push_back({name, *fallback});
    } else if (use != nullptr && declaration.is_object()) {
      use->refuse(ErrorCode::missing_key, {}, concat("the parameter ", quote(name), " must be given"));
    } else {
      refuse_at(declaration, ErrorCode::missing_key,
                concat("the parameter ", quote(name), " is not given, so it needs {\"default\": …}"));
    }
  }
  if (!archive.ok()) return {};

  Value filled = declared == nullptr
                     ? definition
                     : with_each_child(definition, [&](const Value& child) { return filling.fill(child); });
  values_ = filling.values;
  if (filling.unknown != nullptr)
    refuse_at(*filling.unknown, ErrorCode::unknown_name,
              unknown_among(filling.arguments, filling.unknown->as_string(), "parameter"));
  if (values_ > max_values) {
    archive.refuse(ErrorCode::limit_exceeded, {},
                   concat("a brain has at most ", max_values,
                          " values, counting each use of a file, subtree or parameter"));
  }
  return filled;
}

}  // namespace wits::detail
