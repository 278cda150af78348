#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/core/stage.hpp>

namespace wits {

/// What one of the game's callbacks is being asked about.
struct Question {
  std::string_view callback{};  ///< its name in recordings, such as "line_of_sight"; unique in its world
  EntityId agent{};             ///< who asks
  EntityId other{};             ///< about whom, if anyone
  bool is_harmless = false;     ///< whether a recorder may ask it too, to give reasons between steps
};

namespace detail {

enum class Stepper : std::uint8_t { world, scenario };

class Reel;

/// Stands between a world and its game, to record what passes or to play it back.
class Tape {
 public:
  virtual ~Tape() = default;

  /// Calls `run`, which takes the step. A scenario's step has its world's within it.
  virtual Result<void> step(Stepper stepper, double dt, FunctionRef<Result<void>()> run) = 0;
  /// Empty if nobody answers. `call` runs the callback, and gives nothing if that is not set.
  virtual std::optional<Value> answer(const Question& question, FunctionRef<std::optional<Value>()> call) = 0;
  virtual void stage_destroyed() = 0;
  /// Null unless it records.
  [[nodiscard]] virtual Shared<Reel> reel() { return nullptr; }
};

template <class Answer>
Value answer_as_value(const Answer& answer) {
  if constexpr (std::is_arithmetic_v<Answer>) {
    return answer;
  } else if constexpr (requires { answer.has_value(); }) {
    return answer ? answer_as_value(*answer) : Value{};
  } else {
    return to_value(answer);
  }
}

/// A callback may answer NaN, which a field may not hold, and a recording may hold anything.
template <class Answer>
Answer answer_from_value(const Value& value) {
  if constexpr (std::is_same_v<Answer, bool>) {
    return value.is_bool() && value.as_bool();
  } else if constexpr (std::is_floating_point_v<Answer>) {
    return value.is_number() ? static_cast<Answer>(value.as_number()) : Answer{};
  } else if constexpr (requires(Answer answer) { answer.has_value(); }) {
    return value.is_null() ? Answer{} : Answer{answer_from_value<typename Answer::value_type>(value)};
  } else {
    Result<Answer> read = from_value<Answer>(value);
    return read ? std::move(*read) : Answer{};
  }
}

}  // namespace detail

/// Calls one of the game's callbacks so that a recording keeps its answer, and a playback gives that back
/// without the game. Empty if the callback is not set. The answer may be of any type that a field may be.
/// Call it only on the thread that steps.
///
///     const double light = wits::ask(stage, {"light", observer, target}, light_at, position).value_or(1);
template <class Answer, class... Parameters, class... Arguments>
std::optional<Answer> ask(const Stage& stage, const Question& question,
                          const Function<Answer(Parameters...)>& callback, const Arguments&... arguments) {
  std::optional<Answer> answer;
  detail::Tape* const tape = detail::Internals::tape(stage);
  if (tape == nullptr) {
    if (callback) answer.emplace(callback(arguments...));
    return answer;
  }
  const std::optional<Value> taped = tape->answer(question, [&]() -> std::optional<Value> {
    if (!callback) return std::nullopt;
    return detail::answer_as_value(answer.emplace(callback(arguments...)));
  });
  if (taped && !answer) answer.emplace(detail::answer_from_value<Answer>(*taped));
  return answer;
}

}  // namespace wits
