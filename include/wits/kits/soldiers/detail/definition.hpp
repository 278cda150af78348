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

/// Runs a soldier's machine, with the soldier in the context.
struct SoldierSystem::Brain {
  StateMachine machine;

  /// Does nothing for an entity that was given the brain but never enlisted.
  template <class Call>
  void as_soldier(const TaskContext& context, Call call) {
    auto& system = context.get<SoldierSystem>();
    Row* row = system.soldiers_.find(context.self);
    if (row == nullptr) return;
    const TaskContext focused = context.with(row->soldier.knows.enemy);
    soldiers::Self self(system, *row, focused, machine);
    ++system.running_brains_;
    call(focused.with(self));
    --system.running_brains_;
  }

  void start(const TaskContext& context) {
    as_soldier(context, [&](const TaskContext& inner) { machine.start(inner); });
  }
  Status update(const TaskContext& context) {
    if (!context.body().active) return Status::running;
    as_soldier(context, [&](const TaskContext& inner) {
      if (inner.get<SoldierSystem>().actor(inner.self)->is_dead() && !machine.is_in("dead"))
        (void)machine.change_to("dead", inner);
      machine.update(inner);
    });
    return Status::running;
  }
  void stop(const TaskContext& context) {
    as_soldier(context, [&](const TaskContext& inner) { machine.stop(inner); });
  }
  bool receive(const TaskContext& context, const Message& message) {
    bool handled = false;
    as_soldier(context, [&](const TaskContext& inner) { handled = machine.receive(inner, message); });
    return handled;
  }

  void fields(Archive& archive) { machine.fields(archive); }
  [[nodiscard]] Value explain() const { return machine.explain(); }
  [[nodiscard]] Name activity() const { return machine.state(); }
  [[nodiscard]] std::size_t nested_size() const { return machine.nested_size(); }
  void lend(std::span<std::byte> memory) { machine.lend(memory); }
};

namespace soldiers {

template <class Enum>
std::string_view word_of(Enum value) {
  return enum_names(value)[static_cast<std::size_t>(value)];
}

inline void set_lead(Beliefs& knows, Lead lead, EntityId enemy, Vec3 position, double time) {
  knows.enemy = {enemy, position, lead == Lead::sight};
  knows.lead = lead;
  knows.news_at = time;
}

inline void drop_lead(Beliefs& knows) {
  knows.enemy = {};
  knows.lead = Lead::none;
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
