// The node `set`.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "reader.hpp"

namespace wits::detail {
namespace {

enum class Change : std::uint8_t { assign, add, subtract, multiply, erase };

struct Write {
  Name key{};
  Change change = Change::assign;
  Operand operand{};
  std::optional<EntryType> type{};  ///< empty to keep the type that the entry has
  std::optional<BoardEntry> starting_value{};
  bool states_type = false;
  double lowest = -math::infinity;
  double highest = math::infinity;
  Reason unset{};
  Reason unfit{};

  bool operator()(const TaskContext& context) const {
    auto* const board = context.find<Blackboard>();
    if (change == Change::erase) {
      if (board != nullptr) board->erase(key);
      return board == nullptr || !starting_value || write_entry(*board, key, *starting_value);
    }
    if (board == nullptr) {
      context.note_failure("the context has no blackboard");
      return false;
    }
    std::optional<BoardEntry> value = operand.get(context);
    if (!value) return false;
    const BoardEntry* held = Internals::entry(*board, key);
    if (held == nullptr && change != Change::assign) {
      unset.note(context);
      return false;
    }
    value = result(held, *value);
    if (value && write_entry(*board, key, *value)) return true;
    unfit.note(context);
    return false;
  }

  [[nodiscard]] std::optional<BoardEntry> result(const BoardEntry* held, const BoardEntry& value) const {
    const EntryType wanted = type.value_or(held != nullptr ? held->type : value.type);
    if (states_type && held != nullptr && held->type != wanted) return std::nullopt;
    const bool is_copy = change == Change::assign && !math::is_finite(lowest) && !math::is_finite(highest);
    if (is_copy && wanted == value.type) return value;
    const std::optional<double> amount = value.number();
    if (!amount || (wanted != EntryType::integer && wanted != EntryType::number)) return std::nullopt;
    const double before = held != nullptr ? held->number().value_or(0) : 0;
    const std::array outcomes{*amount, before + *amount, before - *amount, before * *amount};
    const double after = math::clamp(outcomes[static_cast<std::size_t>(change)], lowest, highest);
    if (wanted == EntryType::number)
      return math::is_finite(after) ? std::optional(BoardEntry::of(after)) : std::nullopt;
    if (std::abs(after) > 0x1p53) return std::nullopt;
    return BoardEntry::of(static_cast<std::int64_t>(std::round(after)));
  }
};

/// A constant reads as it does in a `TreeNode::set`.
std::string text_of(const Operand& operand, const Archive& archive) {
  if (operand.from != Operand::From::constant) return archive.source()->to_json();
  return to_value(operand.constant)[type_name(operand.constant.type)].to_json();
}

struct ChangeKey {
  std::string_view key;
  Change change;
  std::string_view help;
};

constexpr std::array change_keys{
    ChangeKey{"value", Change::assign, "Its new value."},
    ChangeKey{"add", Change::add, "What is added to it."},
    ChangeKey{"subtract", Change::subtract, "What is taken from it."},
    ChangeKey{"multiply", Change::multiply, "What it is multiplied by. An integer is then rounded."}};

}  // namespace

bool write_entry(Blackboard& board, const Name& key, const BoardEntry& value) {
  const BoardEntry* held = Internals::entry(board, key);
  // A script or a game may have given a whole number as a number.
  if (held != nullptr && held->type == EntryType::number && value.type == EntryType::integer)
    return write_entry(board, key, BoardEntry::of(static_cast<double>(value.read<std::int64_t>())));
  if (held != nullptr && held->type != value.type) return false;
  bool is_written = false;
  with_entry_type(value.type, [&]<class T>(const T&) {
    is_written = board.set(BlackboardKey<T>{key}, value.read<T>()).has_value();
  });
  return is_written;
}

void BrainReader::list_write(Archive& archive, NodeSpec& spec) {
  Write write;
  archive.field("key", write.key,
                limits::name.required().about("The key of the blackboard that it changes."));
  const bool is_plain = std::ranges::none_of(
      change_keys, [&](const ChangeKey& by) { return archive.source(by.key) != nullptr; });
  write.type = use_key(archive, "key", write.key, {.writes = true, .is_plain = is_plain});
  const auto refuse_type = [&](std::string_view field, std::string_view but) {
    archive.refuse(ErrorCode::wrong_type, field,
                   concat("the key ", quote(write.key), " has the type ",
                          type_name(write.type.value_or(EntryType::text)), but));
  };
  const bool is_amount = !write.type || write.type == EntryType::integer || write.type == EntryType::number;
  int changes = 0;
  std::string text;

  for (const ChangeKey& by : change_keys) {
    archive.member(by.key, limits::any.about(by.help), [&] {
      if (by.change != Change::assign && !is_amount) refuse_type({}, ", which is not a number");
      const bool keeps_type = by.change == Change::assign || (by.change != Change::multiply && write.type);
      write.operand = read_operand(archive, keeps_type ? write.type : EntryType::number);
      write.change = by.change;
      text = concat(by.key, ' ', archive.source()->to_json());
      ++changes;
    });
  }
  for (std::size_t index = 0; index < enum_names(EntryType{}).size(); ++index) {
    const auto type = static_cast<EntryType>(index);
    archive.member(type_name(type), limits::any.about("Its new value, which has this type."), [&] {
      if (write.type && write.type != type && mode_ != Mode::describing)
        refuse_type({}, concat(", not ", type_name(type)));
      write.type = type;
      write.states_type = true;
      write.operand = mode_ == Mode::describing ? Operand{.constant = read_entry(archive, type)}
                                                : read_operand(archive, type);
      text = text_of(write.operand, archive);
      ++changes;
    });
  }
  bool erases = false;
  archive.field("erase", erases,
                limits::any.about("Unsets it, or gives it its starting value if it has one."));
  archive.field("at_least", write.lowest, limits::any.about("A lower result becomes this."));
  archive.field("at_most", write.highest, limits::any.about("A higher result becomes this."));
  if (!can_build(archive)) return;

  archive.require(
      changes + (erases ? 1 : 0) == 1, {},
      "needs one of the keys value, add, subtract, multiply, boolean, integer, number, vector, entity "
      "and text, or \"erase\": true");
  archive.require(write.lowest <= write.highest, "at_most", "must not be below at_least");
  if (math::is_finite(write.lowest) || math::is_finite(write.highest)) {
    if (!is_amount) refuse_type("key", ", which is not a number");
    text += concat(", from ", write.lowest, " to ", write.highest);
  }
  if (erases) write.change = Change::erase;
  if (const BrainKeys::Key* declared = keys_.find(write.key)) write.starting_value = declared->starting_value;
  write.unset = Reason(concat("the key ", quote(write.key), " is not set"));
  write.unfit =
      Reason(concat("the key ", quote(write.key), " holds another type, or the result is too large"));
  spec.type = NodeType::set;
  spec.name = write.key;
  spec.operands = erases ? "erase" : text;
  spec.holds = std::move(write);
}

}  // namespace wits::detail
