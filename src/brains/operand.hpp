#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <wits/brains/detail/reading.hpp>
#include <wits/core/blackboard.hpp>

/// What a brain from a file reads while it runs.
namespace wits::detail {

/// Why something fails, worded when the file is read so that failing allocates nothing.
class Reason {
 public:
  Reason() = default;
  explicit Reason(std::string text) : text_(share(std::move(text))) {}

  void note(const TaskContext& context) const {
    if (text_ != nullptr) context.note_failure(text_->c_str());
  }

 private:
  Shared<const std::string> text_;
};

struct Binding;

/// A condition or an input with its parameters.
struct Measure {
  Reading reading{};
  Shared<const Vector<Binding>> bindings{};  ///< null if there are none

  /// Empty if a bound parameter cannot be had.
  std::optional<double> operator()(const TaskContext& context, const UtilityTarget& target) const {
    if (bindings != nullptr) return read_bound(context, target);
    return reading.read(reading.object.get(), context, target);
  }
  [[nodiscard]] std::optional<double> read_bound(const TaskContext& context,
                                                 const UtilityTarget& target) const;
};

/// A value that a file gives, or says where to find.
struct Operand {
  enum class From : std::uint8_t { constant, key, input, self, chosen_entity, chosen_position };

  From from = From::constant;
  std::optional<EntryType> type{};  ///< empty for a key that is not declared
  BoardEntry constant{};
  Name name{};  ///< of the key or input
  Measure input{};
  Reason missing{};

  /// Notes the failure if there is no value.
  [[nodiscard]] std::optional<BoardEntry> get(const TaskContext& context,
                                              const UtilityTarget& target = {}) const;
  /// Such as `the key "ammo"`.
  [[nodiscard]] std::string describe() const;
};

/// A member, or with no key an element.
struct PathStep {
  Name key{};
  std::size_t index = 0;
};

/// A parameter that follows an operand.
struct Binding {
  static constexpr std::size_t most = 16;  ///< of one task, condition or input
  static constexpr std::size_t max_depth = 8;

  Vector<PathStep> path{};
  Operand operand{};
  Reason unfit{};
};

/// Fetches a value for each binding. Returns false, with the failure noted, if one is missing.
bool fetch_bound(std::span<const Binding> bindings, const TaskContext& context, const UtilityTarget& target,
                 std::span<BoardEntry> values);

/// Writes the values whose bits are set in `chosen` into the parameters that `list` visits. Returns false,
/// with the failure noted, if their limits or checks refuse one.
bool write_bound(std::span<const Binding> bindings, std::span<const BoardEntry> values, std::uint32_t chosen,
                 const TaskContext& context, Visit list);

/// A task that runs `task` with its bound parameters kept up to date. `text` is all that tells the bindings
/// from others.
Task bound_task(Name name, Task task, Vector<Binding> bindings, const std::string& text);

}  // namespace wits::detail
