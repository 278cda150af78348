#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/kits/soldiers/self.hpp>

namespace wits {

/// A kind, and what is made from it once.
struct SoldierSystem::Definition {
  Name name;  ///< among brains and senses
  soldiers::Kind kind;
  std::uint64_t hash = 0;
  StateMachine machine;
  DriveBank conditions{};
  std::array<PositionQuery, 6> cover{};  ///< by `CoverType`
  PositionQuery search{};
};

template <class Call>
void SoldierSystem::as_own(const TaskContext& context, StateMachine& machine, Call call) {
  Row* row = soldiers_.find(context.self);
  Character* character = characters_.edit(context.self);
  if (row == nullptr || character == nullptr) return;
  const TaskContext focused = context.with(character->knows.enemy);
  soldiers::Self self(*this, *row, *character, focused, machine);
  call(focused.with(self));
}

namespace soldiers {

template <class Enum>
std::string_view word_of(Enum value) {
  return enum_names(value)[static_cast<std::size_t>(value)];
}

/// Raises "voice", unless the line is cooling down.
inline void speak(Stage& stage, EntityId entity, Soldier& soldier, const Kind& kind, Voice line) {
  if (!kind.uses.voice || !soldier.voice.can_say(line, stage.now())) return;
  soldier.voice.mark(line, stage.now(), kind.voice);
  (void)stage.raise(
      {event_names::voice, entity, {}, std::as_const(stage).entities()[entity].position, word_of(line)});
}

}  // namespace soldiers
}  // namespace wits
