#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/core/serialize.hpp>

namespace wits::test {

/// Learns the JSON Schema of a reader by running it on a file that seems to have every key. It runs many
/// times, because what a reader asks for depends on the names and types that it has found.
class SchemaProbe final : public detail::ArchiveBackend {
 public:
  /// The names that a key may hold, for those that a registry settles.
  using Choices = std::map<std::string, std::vector<std::string>, std::less<>>;

  static Value schema_of(FunctionRef<void(Archive&)> list_fields, const Choices& choices = {}) {
    Shape root;
    for (std::size_t pass = 0; pass < passes; ++pass) {
      SchemaProbe probe(root, choices, pass);
      Archive archive(probe, true);
      archive.as_object([&] { list_fields(archive); });
    }
    return root.schema();
  }

  bool enter_member(std::string_view key, const Limits& limits) override {
    auto& members = here().members;
    auto found = std::ranges::find(members, key, &Shape::key);
    if (found == members.end()) found = members.insert(found, Shape{.key = std::string(key)});
    found->times_needed += limits.always_needed ? 1 : 0;
    // The last passes leave out the objects that are known, to reach readers that stop at a refusal in one.
    if (pass_ + seemings >= passes && !found->members.empty()) return false;
    return enter(*found);
  }
  bool enter_element(std::size_t /*index*/) override { return enter(only(here().items)); }
  bool enter_entry(std::size_t /*index*/, Name& name) override {
    name = "name";
    return enter(only(here().entries));
  }
  void leave() override {
    const Visit& visit = open_.back();
    if (visit.was_looked_at) here().types.insert("null");
    if (!visit.was_typed) here().types.insert(visit.was_looked_at && seeming_.is_string() ? "string" : "?");
    open_.pop_back();
  }

  bool begin_object() override {
    ++note("object").times_listed;
    return true;
  }
  void end_object() override {}
  std::size_t begin_array(std::size_t /*count*/, std::size_t fewest, std::size_t most) override {
    note("array").counts = {fewest, most};
    return std::max<std::size_t>(fewest, 1);
  }
  std::size_t begin_dictionary(std::size_t /*count*/, std::size_t /*most*/) override {
    note("object");
    return 1;
  }

  void scalar(bool& /*value*/) override { note("boolean"); }
  void scalar(float& /*value*/, const Limits& limits) override { note_number("number", limits); }
  void scalar(double& /*value*/, const Limits& limits) override { note_number("number", limits); }
  void scalar(std::int64_t& /*value*/, const Limits& limits) override { note_number("integer", limits); }
  void scalar(std::uint64_t& /*value*/, const Limits& limits) override { note_number("integer", limits); }
  void scalar(Name& value, const Limits& /*limits*/) override {
    Shape& shape = note("string");
    if (const auto given = choices_.find(shape.key); given != choices_.end()) shape.names = given->second;
    if (!shape.names.empty()) value = shape.names[pass_ / seemings % shape.names.size()];
  }
  void tree(Value& /*value*/) override { note("any"); }
  void note_choices(std::span<const std::string_view> names) override {
    here().names.assign(names.begin(), names.end());
  }
  bool entity_by_name(EntityId& id) override {
    if (seems_full()) id = {.generation = 1};
    note("string");
    note("integer");
    return true;
  }

  [[nodiscard]] const Value* source() const override {
    open_.back().was_looked_at = true;
    return &seeming_;
  }
  [[nodiscard]] const Value* source_member(std::string_view key) const override {
    if (!seems_full()) return nullptr;
    const auto& members = open_.back().shape->members;
    const auto known = std::ranges::find(members, key, &Shape::key);
    const bool is_text = known != members.end() && known->types == std::set<std::string>{"string"};
    return is_text ? &text_ : &seeming_;
  }
  [[nodiscard]] bool is_authored() const override { return true; }
  [[nodiscard]] SourcePlace place(std::string_view /*key*/) const override { return {}; }
  /// A refusal lasts until the next key, so that the reader acts on nothing but still lists the rest.
  void refuse(ErrorCode /*code*/, std::string_view /*key*/, std::string /*cause*/) override {
    is_ok_ = false;
  }
  [[nodiscard]] bool ok() const override { return is_ok_; }

 private:
  /// A node seems an object, a string or an array, and seems to have no keys or all.
  static constexpr std::size_t seemings = 6;
  static constexpr std::size_t passes = 21 * seemings;

  struct Shape {
    std::string key{};
    std::set<std::string> types{};
    std::list<Shape> members{};
    std::list<Shape> items{};
    std::list<Shape> entries{};
    std::vector<std::string> names{};
    Limits range{};
    std::pair<std::size_t, std::size_t> counts{};
    int times_listed = 0;
    int times_needed = 0;

    [[nodiscard]] Value schema() const {
      Value all = Value::object();
      Value known = Value::array();
      for (const std::string& type : types) {
        if (type != "?") known.push_back(type);
      }
      if (types.contains("any") || known.elements().empty()) return all;
      all.set("type", known.elements().size() == 1 ? known[0] : known);
      if (!names.empty()) all.set("enum", choices());
      if (range.low > -1e15) all.set(range.low_excluded ? "exclusiveMinimum" : "minimum", range.low);
      if (range.high < 1e15) all.set("maximum", range.high);
      if (counts.first > 0) all.set("minItems", counts.first);
      if (!items.empty() && counts.second < limits::any.max_count) all.set("maxItems", counts.second);
      if (!items.empty()) all.set("items", items.front().schema());
      if (!entries.empty()) all.set("additionalProperties", entries.front().schema());
      if (!members.empty()) add_members(all);
      return all;
    }
    [[nodiscard]] Value choices() const {
      Value list = Value::array();
      for (const std::string& name : names) list.push_back(name);
      if (types.contains("null")) list.push_back(nullptr);
      return list;
    }
    void add_members(Value& all) const {
      Value properties;
      Value needed;
      for (const Shape& member : members) {
        properties.set(member.key, member.schema());
        if (member.times_needed >= times_listed) needed.push_back(member.key);
      }
      if (!needed.is_null()) all.set("required", needed);
      all.set("additionalProperties", false).set("properties", properties);
    }
  };

  struct Visit {
    Shape* shape;
    bool was_looked_at = false;
    bool was_typed = false;
  };

  SchemaProbe(Shape& root, const Choices& choices, std::size_t pass)
      : choices_(choices),
        pass_(pass),
        seeming_(std::array{Value::object(), text_, Value::array()}[pass % 3]),
        open_{{&root}} {
    if (!seems_full() || !seeming_.is_object()) return;
    for (const char* key : {"a", "b", "c", "d"}) seeming_.set(key, 0);
  }

  [[nodiscard]] bool seems_full() const { return pass_ % seemings >= 3; }

  static Shape& only(std::list<Shape>& shapes) {
    return shapes.empty() ? shapes.emplace_back() : shapes.front();
  }
  Shape& here() { return *open_.back().shape; }
  bool enter(Shape& shape) {
    is_ok_ = true;
    open_.push_back({&shape});
    return true;
  }
  Shape& note(const char* type) {
    is_ok_ = open_.back().was_typed = true;
    here().types.insert(type);
    return here();
  }
  void note_number(const char* type, const Limits& limits) {
    note(type).range = limits;
    if (limits.may_be_infinite) note("string");
  }

  const Choices& choices_;
  std::size_t pass_;
  Value text_ = "name";
  Value seeming_;
  mutable std::vector<Visit> open_;
  bool is_ok_ = true;
};

}  // namespace wits::test
