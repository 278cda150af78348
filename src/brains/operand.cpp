#include "operand.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/utility.hpp>

namespace wits::detail {
namespace {

/// Walks a list of parameters, enters only those that are bound, and writes them. Allocates nothing.
class Binder final : public ArchiveBackend {
 public:
  Binder(std::span<const Binding> bindings, std::span<const BoardEntry> values, std::uint32_t chosen)
      : bindings_(bindings), values_(values), on_path_{chosen} {}

  bool enter_member(std::string_view key, const Limits& /*limits*/) override { return enter(key, 0); }
  bool enter_element(std::size_t index) override { return enter({}, index); }
  bool enter_entry(std::size_t /*index*/, Name& name) override { return enter(name, 0); }
  void leave() override { --depth_; }

  bool begin_object() override { return true; }
  void end_object() override {}
  std::size_t begin_array(std::size_t count, std::size_t /*fewest*/, std::size_t /*most*/) override {
    return count;
  }
  std::size_t begin_dictionary(std::size_t count, std::size_t /*most*/) override { return count; }

  void scalar(bool& value) override { take(value, true); }
  void scalar(float& value, const Limits& limits) override {
    const std::optional<double> number = number_within(limits);
    const bool fits = number && std::abs(*number) < 1e38 &&
                      (!limits.low_excluded || static_cast<float>(*number) > static_cast<float>(limits.low));
    if (accept(fits)) value = static_cast<float>(number.value_or(0));
  }
  void scalar(double& value, const Limits& limits) override {
    const std::optional<double> number = number_within(limits);
    if (accept(number.has_value())) value = number.value_or(0);
  }
  void scalar(std::int64_t& value, const Limits& limits) override {
    const std::optional<double> number = number_within(limits);
    if (given().type != EntryType::number) return take(value, number.has_value());
    const std::optional<std::int64_t> whole = number ? Value(*number).to_int64() : std::nullopt;
    if (accept(whole.has_value())) value = whole.value_or(0);
  }
  void scalar(std::uint64_t& value, const Limits& limits) override {
    auto whole = static_cast<std::int64_t>(value);
    scalar(whole, limits);
    value = static_cast<std::uint64_t>(whole);
  }
  void scalar(Name& value, const Limits& limits) override {
    take(value, limits.may_be_empty || !given().text.empty());
  }
  void tree(Value& /*value*/) override {}
  bool entity_by_name(EntityId& id) override {
    take(id, true);
    return true;
  }
  bool whole_vector(Vec3& vector, const Limits& limits) override {
    const auto wanted = given().read<Vec3>();
    take(vector, is_within(wanted.x, limits) && is_within(wanted.y, limits) && is_within(wanted.z, limits));
    return true;
  }

  /// An optional parameter that is bound is never null.
  [[nodiscard]] const Value* source() const override { return &something_; }
  [[nodiscard]] SourcePlace place(std::string_view /*key*/) const override { return {}; }
  void refuse(ErrorCode /*code*/, std::string_view /*key*/, std::string /*cause*/) override {
    is_ok_ = false;
  }
  [[nodiscard]] bool ok() const override { return is_ok_; }

  /// The one that was written last, which a check of several together is blamed on.
  [[nodiscard]] const Binding& blamed() const { return bindings_[current_]; }

 private:
  bool enter(std::string_view key, std::size_t index) {
    std::uint32_t matching = 0;
    for (std::uint32_t rest = is_ok_ ? on_path_[depth_] : 0; rest != 0; rest &= rest - 1) {
      const auto number = static_cast<std::size_t>(std::countr_zero(rest));
      const Vector<PathStep>& path = bindings_[number].path;
      if (depth_ >= path.size() || path[depth_].key != key || path[depth_].index != index) continue;
      matching |= 1U << number;
      current_ = number;
    }
    if (matching != 0) on_path_[++depth_] = matching;
    return matching != 0;
  }

  static bool is_within(double number, const Limits& limits) {
    return (limits.low_excluded ? number > limits.low : number >= limits.low) && number <= limits.high &&
           math::is_finite(number);
  }
  [[nodiscard]] const BoardEntry& given() const { return values_[current_]; }
  [[nodiscard]] std::optional<double> number_within(const Limits& limits) const {
    const std::optional<double> number = given().number();
    return number && is_within(*number, limits) ? number : std::nullopt;
  }
  bool accept(bool fits) { return is_ok_ = is_ok_ && fits; }
  template <class T>
  void take(T& value, bool fits) {
    if (accept(fits && given().type == entry_type_of<T>())) value = given().read<T>();
  }

  std::span<const Binding> bindings_;
  std::span<const BoardEntry> values_;
  std::array<std::uint32_t, Binding::max_depth + 1> on_path_;  ///< the bindings, as bits, at each depth
  Value something_ = true;
  std::size_t depth_ = 0;
  std::size_t current_ = 0;
  bool is_ok_ = true;
};

/// What an input is being read for, or else what the enclosing utility set has chosen.
UtilityTarget target_in_mind(const TaskContext& context, const UtilityTarget& scored) {
  if (scored.entity || scored.id != 0 || scored.position != Vec3{}) return scored;
  const auto* selector = context.objects.find<UtilitySelector>([](const UtilitySelector& candidate) {
    const std::uint32_t index = index_by_name(candidate.options().actions, candidate.action().view());
    return index != no_index && candidate.options().actions[index].targets;
  });
  return selector != nullptr ? selector->target() : scored;
}

}  // namespace

std::optional<BoardEntry> Operand::get(const TaskContext& context, const UtilityTarget& target) const {
  if (from == From::constant) return constant;
  if (from == From::self) return BoardEntry::of(context.self);
  if (from == From::chosen_entity) return BoardEntry::of(target_in_mind(context, target).entity);
  if (from == From::chosen_position) return BoardEntry::of(target_in_mind(context, target).position);
  if (from == From::input) {
    const std::optional<double> number = input(context, target_in_mind(context, target));
    if (!number) return std::nullopt;
    if (math::is_finite(*number)) return BoardEntry::of(*number);
    if (!math::is_nan(*number)) return BoardEntry::of(std::copysign(0x1.fffffffffffffp1023, *number));
  } else if (const auto* board = context.find<Blackboard>()) {
    if (const BoardEntry* entry = Internals::entry(*board, name)) return *entry;
  }
  missing.note(context);
  return std::nullopt;
}

std::string Operand::describe() const {
  if (from == From::key) return "the key " + quote(name);
  if (from == From::input) return "the input " + quote(name);
  return from == From::constant ? "the value" : "the chosen target";
}

bool fetch_bound(std::span<const Binding> bindings, const TaskContext& context, const UtilityTarget& target,
                 std::span<BoardEntry> values) {
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    std::optional<BoardEntry> value = bindings[index].operand.get(context, target);
    if (!value) return false;
    if (value->type == EntryType::entity && !value->is_true()) {
      bindings[index].operand.missing.note(context);
      return false;
    }
    values[index] = *std::move(value);
  }
  return true;
}

bool write_bound(std::span<const Binding> bindings, std::span<const BoardEntry> values, std::uint32_t chosen,
                 const TaskContext& context, Visit list) {
  Binder binder(bindings, values, chosen);
  Archive archive(binder, true);
  list(archive);
  if (!binder.ok()) binder.blamed().unfit.note(context);
  return binder.ok();
}

std::optional<double> Measure::read_bound(const TaskContext& context, const UtilityTarget& target) const {
  std::array<BoardEntry, Binding::most> values;
  double number = 0;
  const auto read = [&](Archive& archive) {
    number = reading.read_bound(reading.object.get(), context, target, archive);
  };
  const bool has_all = fetch_bound(*bindings, context, target, values) &&
                       write_bound(*bindings, values, (1U << bindings->size()) - 1, context, read);
  return has_all ? std::optional(number) : std::nullopt;
}

}  // namespace wits::detail
