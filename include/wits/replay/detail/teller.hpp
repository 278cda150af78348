#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <wits/replay/describe.hpp>

namespace wits::detail {

/// What an entity is called.
using Labels = FunctionRef<Name(EntityId)>;

/// The public `describe`, for reasons that were given at `now` by a world that is no longer to hand.
Vector<Sentence> describe_reasons(const Value& reasons, double now, Labels labels);
/// What the event's agent did or underwent, to follow its name: "was hurt by blue-4 (rifle, 25)".
std::string event_words(const Event& event, Labels labels);

/// Gathers sentences. Reasons may come from a game's own code, so every helper takes a value of any type.
class Teller {
 public:
  /// `labels` must outlive it.
  Teller(double now, Labels labels) : now_(now), labels_(labels) {}

  void begin(const Name& system) { system_ = system; }
  [[nodiscard]] const Name& system() const { return system_; }

  template <class... Parts>
  void say(const Parts&... parts) {
    sentences_.push_back({system_, depth_, concat(parts..., '.')});
  }

  /// What `tell()` says enlarges on the last sentence.
  template <class Tell>
  void within(Tell tell) {
    ++depth_;
    tell();
    --depth_;
  }

  /// For an entity as `[index, generation]` or `#index.generation`, or a name of the game's own.
  [[nodiscard]] std::string who(const Value& id) const;
  /// "just now", or "1.5 s ago".
  [[nodiscard]] std::string when(const Value& time) const;

  Vector<Sentence> take() { return std::move(sentences_); }

 private:
  double now_;
  Labels labels_;
  Name system_;
  std::uint32_t depth_ = 0;
  Vector<Sentence> sentences_;
};

inline double number_in(const Value& value) { return value.is_number() ? value.as_number() : 0; }
inline bool is_true(const Value& value) { return value == Value(true); }
inline bool is_word(const Value& value, std::string_view word) {
  return value.is_string() && value.as_string() == word;
}

/// A string as it is, a number rounded, and a list in brackets.
std::string spoken(const Value& value);
std::string in_quotes(const Value& value);
/// A key or an enum's name, with spaces for its `_` and `-`.
std::string spaced(std::string_view key);
/// "a, b, c".
std::string spoken_list(const Value& items);

/// Any reason at all. Each of the others returns false, and says nothing, for a shape that is not its own.
void tell_any(Teller& teller, std::string_view heading, const Value& reason);
bool tell_senses(Teller& teller, const Value& reason);
bool tell_choice(Teller& teller, const Value& reason);
bool tell_movement(Teller& teller, const Value& reason);
bool tell_soldiering(Teller& teller, const Value& reason);

/// Takes a `PerceptionReport`.
void tell_target(Teller& teller, const Value& report);

/// The members that are not in `told`, so that nothing is left out when a system reports more.
void tell_rest(Teller& teller, std::string_view heading, const Value& reason,
               std::initializer_list<std::string_view> told);

}  // namespace wits::detail
