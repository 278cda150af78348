#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include <wits/brains/detail/schema_probe.hpp>

namespace wits::detail {
namespace {

/// A node seems an object, a string or an array, and seems to have no keys or all.
constexpr std::size_t seemings = 6;

class Probe final : public ArchiveBackend {
 public:
  using Choices = SchemaProbe::Choices;

  Probe(Shape& root, const Choices& choices, std::size_t pass, bool is_late)
      : choices_(choices),
        pass_(pass),
        is_late_(is_late),
        seeming_(std::array{Value::object(), text_, Value::array()}[pass % 3]),
        open_{{&root}} {
    if (!seems_full() || !seeming_.is_object()) return;
    for (const char* key : {"a", "b", "c", "d"}) seeming_.set(key, 0);
  }

  bool enter_member(std::string_view key, const Limits& limits) override {
    auto& members = here().members;
    auto found = std::ranges::find(members, key, &Shape::key);
    if (found == members.end()) found = members.insert(found, Shape{.key = std::string(key)});
    found->times_needed += limits.always_needed ? 1 : 0;
    if (!limits.help.empty()) found->help = limits.help;
    if (!limits.unit.empty()) found->unit = limits.unit;
    // The last passes leave out the objects that are known, to reach readers that stop at a refusal in one.
    if (is_late_ && !found->members.empty()) return false;
    return enter(*found);
  }
  bool enter_element(std::size_t /*index*/) override { return enter(only(here().items)); }
  bool enter_entry(std::size_t /*index*/, Name& name) override {
    name = "name";
    return enter(only(here().entries));
  }
  void leave() override {
    const Opened& visit = open_.back();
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

  void scalar(bool& value) override {
    note_default(value);
    note("boolean");
  }
  void scalar(float& value, const Limits& limits) override { note_number("number", value, limits); }
  void scalar(double& value, const Limits& limits) override { note_number("number", value, limits); }
  void scalar(std::int64_t& value, const Limits& limits) override { note_number("integer", value, limits); }
  void scalar(std::uint64_t& value, const Limits& limits) override { note_number("integer", value, limits); }
  void scalar(Name& value, const Limits& /*limits*/) override {
    if (!value.empty()) note_default(value);
    Shape& shape = note("string");
    if (const auto given = choices_.find(shape.key); given != choices_.end()) shape.names = given->second;
    if (!shape.names.empty()) value = shape.names[pass_ / seemings % shape.names.size()];
  }
  void tree(Value& /*value*/) override { note("any"); }
  void note_choices(std::span<const std::string_view> names) override {
    here().names.assign(names.begin(), names.end());
  }
  bool entity_by_name(EntityId& id) override {
    here().known_as = "entity";
    if (seems_full()) id = {.generation = 1};
    note("string");
    note("integer");
    return true;
  }
  bool whole_vector(Vec3& /*vector*/, const Limits& /*limits*/) override {
    here().known_as = "vector";
    return false;
  }
  /// The part that is being probed is read, and one within it is only named.
  bool note_shape(std::string_view shape) override {
    if (open_.size() > 1) note("any").known_as = shape;
    return open_.size() > 1;
  }

  [[nodiscard]] const Value* source() const override {
    open_.back().was_looked_at = true;
    return &seeming_;
  }
  [[nodiscard]] const Value* source_member(std::string_view key) const override {
    if (!seems_full()) return nullptr;
    const auto& members = open_.back().shape->members;
    const auto known = std::ranges::find(members, key, &Shape::key);
    const bool is_text = known != members.end() && known->types == decltype(Shape::types){"string"};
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
  struct Opened {
    Shape* shape;
    bool was_looked_at = false;
    bool was_typed = false;
  };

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
  /// An optional has been looked at, and then filled with a value that is not its default.
  void note_default(const Value& value) {
    if (here().types.empty() && !open_.back().was_looked_at) here().fallback = value;
  }
  void note_number(const char* type, const Value& value, const Limits& limits) {
    note_default(value);
    note(type).range = limits;
    if (limits.may_be_infinite) note("string");
  }

  const Choices& choices_;
  std::size_t pass_;
  bool is_late_;
  Value text_ = "name";
  Value seeming_;
  mutable std::vector<Opened> open_;
  bool is_ok_ = true;
};

}  // namespace

Value Shape::schema(FunctionRef<Value(const Shape&)> nested) const {
  Value all = Value::object();
  Value known = Value::array();
  for (const std::string& type : types) {
    if (type != "?") known.push_back(type);
  }
  if (types.contains("any") || known.elements().empty()) return all;
  all.set("type", known.elements().size() == 1 ? known[0] : known);
  Value choices;
  for (const std::string& name : names) choices.push_back(name);
  if (!names.empty()) all.set("enum", types.contains("null") ? choices.push_back(nullptr) : choices);
  if (range.low > -1e15) all.set(range.low_excluded ? "exclusiveMinimum" : "minimum", range.low);
  if (range.high < 1e15) all.set("maximum", range.high);
  if (counts.first > 0) all.set("minItems", counts.first);
  if (!items.empty() && counts.second < limits::any.max_count) all.set("maxItems", counts.second);
  if (!items.empty()) all.set("items", nested(items.front()));
  if (!entries.empty()) all.set("additionalProperties", nested(entries.front()));
  if (members.empty()) return all;
  Value properties;
  Value needed;
  for (const Shape& member : members) {
    properties.set(member.key, nested(member));
    if (needs(member)) needed.push_back(member.key);
  }
  if (!needed.is_null()) all.set("required", needed);
  return all.set("additionalProperties", false).set("properties", properties);
}

Value Shape::schema() const {
  return schema([](const Shape& inner) { return inner.schema(); });
}

Shape SchemaProbe::shape_of(Visit read, const Choices& choices) {
  Shape root;
  std::size_t most_names = 20;
  for (const auto& [key, names] : choices) most_names = std::max(most_names, names.size());
  for (std::size_t pass = 0; pass < (most_names + 1) * seemings; ++pass) {
    Probe probe(root, choices, pass, pass >= most_names * seemings);
    Archive archive(probe, true);
    read(archive);
  }
  return root;
}

Value SchemaProbe::schema_of(Visit list_fields, const Choices& choices) {
  return shape_of([&](Archive& archive) { archive.as_object([&] { list_fields(archive); }); }, choices)
      .schema();
}

}  // namespace wits::detail
