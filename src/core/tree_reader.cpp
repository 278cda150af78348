#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/detail/authored.hpp>
#include <wits/core/serialize.hpp>

#include "checking_backend.hpp"
#include "fold.hpp"

namespace wits::detail {
namespace {

class TreeReader final : public CheckingBackend {
 public:
  TreeReader(const Value& root, const ParseOptions& options) : options_(options) { open_.push_back({&root}); }

  bool enter_member(std::string_view key, const Limits& limits) override {
    if (!ok()) return false;
    asked_.emplace_back(key);
    const Value::Member* found = find_member(key);
    if (found == nullptr) {
      const bool is_needed = !options_.authored && !limits.never_needed;
      if (is_needed && open_.back().is_lenient) {
        note_misfit(key);
      } else if (is_needed || limits.always_needed) {
        refuse_missing(key);
      }
      return false;
    }
    Node& parent = open_.back();
    parent.next_member = static_cast<std::size_t>(found - node().members().data()) + 1;
    used_[parent.first_used + parent.next_member - 1] = 1;
    return CheckingBackend::enter_member(found->name, limits) && descend(found->value);
  }

  bool enter_element(std::size_t index) override {
    return CheckingBackend::enter_element(index) && descend(node()[index]);
  }

  bool enter_entry(std::size_t index, Name& name) override {
    if (!ok()) return false;
    const Value::Member& entry = node().members()[index];
    name = entry.name;
    return CheckingBackend::enter_member(entry.name, limits::any) && descend(entry.value);
  }

  void leave() override {
    open_.pop_back();
    CheckingBackend::leave();
  }

  bool begin_object() override {
    if (!expect_object()) return false;
    open_.back().first_used = used_.size();
    open_.back().first_asked = asked_.size();
    used_.resize(used_.size() + node().members().size(), 0);
    return true;
  }

  void end_object() override {
    const Node& object = open_.back();
    for (std::size_t index = 0; index < node().members().size() && ok(); ++index) {
      const Value::Member& member = node().members()[index];
      const bool is_for_editors = options_.authored && open_.size() == 1 && member.name == "$schema";
      if (used_[object.first_used + index] != 0 || is_for_editors) continue;
      object.is_lenient ? note_misfit(member.name) : refuse_unknown(member);
    }
    used_.resize(object.first_used);
    asked_.resize(object.first_asked);
  }

  std::size_t begin_array(std::size_t /*count*/, std::size_t fewest, std::size_t most) override {
    return expect(node().is_array(), "an array")
               ? CheckingBackend::begin_array(node().elements().size(), fewest, most)
               : 0;
  }

  std::size_t begin_dictionary(std::size_t /*count*/, std::size_t most) override {
    return expect_object() ? CheckingBackend::begin_dictionary(node().members().size(), most) : 0;
  }

  void scalar(bool& value) override {
    const Value given = unquoted();
    if (expect(given.is_bool(), "true or false")) value = given.as_bool();
  }

  void scalar(float& value, const Limits& limits) override {
    const double number = read_real();
    // From here up, rounding to a float gives infinity.
    if (math::is_finite(number) && std::abs(number) >= 0x1.ffffffp127) {
      return refuse(ErrorCode::invalid_value, {}, concat(number, " is too large"));
    }
    accept(value, static_cast<float>(number), limits);
  }
  void scalar(double& value, const Limits& limits) override { accept(value, read_real(), limits); }
  void scalar(std::int64_t& value, const Limits& limits) override {
    read_whole(value, unquoted().to_int64(), limits);
  }
  void scalar(std::uint64_t& value, const Limits& limits) override {
    read_whole(value, unquoted().to_uint64(), limits);
  }

  void scalar(Name& value, const Limits& limits) override {
    if (expect(node().is_string(), "a string")) accept(value, node().as_string(), limits);
  }

  void tree(Value& value) override {
    check_tree(node(), 0);
    if (ok()) value = node();
  }

  [[nodiscard]] const Value* source() const override { return &node(); }
  [[nodiscard]] const Value* source_member(std::string_view key) const override {
    const Value::Member* found = find_member(key);
    return found != nullptr ? &found->value : nullptr;
  }
  [[nodiscard]] bool is_authored() const override { return options_.authored; }
  bool entity_by_name(EntityId& id) override {
    if (!options_.find_entity) return false;
    if (const Result<EntityId> found = options_.find_entity(node())) {
      id = *found;
    } else {
      refuse(found.error().code, {}, found.error().cause);
    }
    return true;
  }
  LoadReport* report() override { return &report_; }
  void set_lenient(bool lenient) override { open_.back().is_lenient = lenient; }

  [[nodiscard]] SourcePlace place(std::string_view key) const override {
    const Value* member = key.empty() ? nullptr : source_member(key);
    return located(CheckingBackend::place(key), member != nullptr ? *member : node());
  }

  Result<LoadReport> result() {
    if (!ok()) return outcome().error();
    return std::move(report_);
  }

 private:
  struct Node {
    const Value* value = nullptr;
    std::size_t first_used = 0;   ///< where this object's flags start in `used_`
    std::size_t first_asked = 0;  ///< and its keys in `asked_`
    std::size_t next_member = 0;  ///< the likeliest to be asked for next
    bool is_lenient = false;
  };

  [[nodiscard]] const Value& node() const { return *open_.back().value; }

  bool descend(const Value& child) {
    const Fold* fold = Fold::of(child);
    if (fold != nullptr) fold->unfold_into(row_);
    open_.push_back({.value = fold != nullptr ? &row_ : &child, .is_lenient = open_.back().is_lenient});
    return true;
  }

  void note_misfit(std::string_view key) { report_.changed.emplace_back(CheckingBackend::place(key).path); }

  [[nodiscard]] const Value::Member* find_member(std::string_view key) const {
    const auto members = node().members();
    const std::size_t likely = open_.back().next_member;
    if (likely < members.size() && members[likely].name == key) return &members[likely];
    // The exact spelling first, because keys that are names, such as a style's, may differ only in case.
    for (const Value::Member& member : members) {
      if (member.name == key) return &member;
    }
    return options_.authored ? authored_member(node(), key) : nullptr;
  }

  [[nodiscard]] SourcePlace located(SourcePlace place, const Value& at) const {
    place.file = options_.file;
    place.line = at.line();
    place.column = at.column();
    return place;
  }

  bool expect(bool matches, std::string_view wanted) {
    if (matches) return ok();
    const bool is_container = node().is_array() || node().is_object();
    std::string found = is_container ? std::string(node().type_name()) : node().to_json();
    if (node().is_string()) found = "the string " + quote(node().as_string());
    refuse(ErrorCode::wrong_type, {}, concat("must be ", wanted, ", but is ", found));
    return false;
  }

  /// A script's empty table is a list as much as an object. Unlike what a file holds, it has no line.
  bool expect_object() {
    const bool is_empty_table =
        options_.authored && node().is_array() && node().elements().empty() && node().line() == 0;
    return expect(node().is_object() || is_empty_table, "an object");
  }

  template <class T>
  void accept(T& value, T found, const Limits& limits) {
    CheckingBackend::scalar(found, limits);
    if (ok()) value = std::move(found);
  }

  [[nodiscard]] Value unquoted() const { return options_.authored ? detail::unquoted(node()) : node(); }

  double read_real() {
    if (node().is_string() && node().as_string() == "inf") return math::infinity;
    if (node().is_string() && node().as_string() == "-inf") return -math::infinity;
    const Value given = unquoted();
    return expect(given.is_number(), "a number") ? given.as_number() : 0;
  }

  template <class Whole>
  void read_whole(Whole& value, std::optional<Whole> found, const Limits& limits) {
    if (found) return accept(value, *found, limits);
    if (node().is_number()) {
      double number = node().as_number();
      CheckingBackend::scalar(number, limits);
    }
    expect(false, "a whole number");
  }

  void refuse_missing(std::string_view key) {
    std::string cause = concat("the key ", quote(key), " is missing");
    for (std::size_t index = 0; index < node().members().size(); ++index) {
      const Name& given = node().members()[index].name;
      NearestName nearest(given);
      nearest.consider(key);
      if (used_[open_.back().first_used + index] == 0 && nearest.is_close()) {
        cause += concat("; is ", quote(given), " a misspelling of it?");
        break;
      }
    }
    refuse(ErrorCode::missing_key, {}, std::move(cause));
  }

  void refuse_unknown(const Value::Member& member) {
    const SourcePlace where = located(CheckingBackend::place({}), member.value);
    NearestName nearest(member.name);
    for (const Name& known : std::span(asked_).subspan(open_.back().first_asked)) {
      if (options_.authored && same_key(known, member.name)) {
        return refuse(
            Error(ErrorCode::duplicate, where, concat("the key ", quote(known), " is given twice")));
      }
      nearest.consider(known);
    }
    refuse(Error(ErrorCode::unknown_key, where, nearest.unknown("key")));
  }

  const ParseOptions& options_;
  Vector<Node> open_;
  Value row_;  ///< the fold that was last entered; none lies within another
  Vector<std::uint8_t> used_;
  Vector<Name> asked_;
  LoadReport report_;
};

}  // namespace

Result<LoadReport> read_tree(const Value& tree, const ParseOptions& options, Visit visit) {
  TreeReader reader(tree, options);
  Archive archive(reader, true);
  visit(archive);
  return reader.result();
}

}  // namespace wits::detail
