#pragma once

#include <optional>
#include <utility>
#include <wits/characters/character_system.hpp>
#include <wits/core/task.hpp>
#include <wits/utility/utility_selector.hpp>

namespace wits {
namespace detail {

/// Null unless the agent is a character.
inline Character* character_of(const TaskContext& context) {
  auto* characters = context.stage != nullptr ? context.stage->find<CharacterSystem>() : nullptr;
  return characters != nullptr ? characters->edit(context.self) : nullptr;
}

inline Status fail(const TaskContext& context, const char* why) {
  context.note_failure(why);
  return Status::failed;
}

inline constexpr const char* no_subject = "it has no subject: there is no enemy, or the other is gone";
inline constexpr const char* no_character = "the agent is no character";
inline constexpr Limits pace_limits = Limits::above(0, 1).about("The share of its top speed to go at.");

}  // namespace detail

/// What an action is about: an entity, a fixed place or, with neither, the context's `Focus`, the target of
/// the utility action that runs it, or else the character's present enemy.
struct Subject {
  EntityId other{};
  std::optional<Vec3> target{};  ///< metres

  [[nodiscard]] bool is_given() const { return other || target; }

  /// Without a position if the entity is gone, or if there is no focus.
  [[nodiscard]] Focus resolve(const TaskContext& context) const {
    if (other) {
      const Vehicle* body = std::as_const(context.get<EntityManager>()).find(other);
      return body != nullptr ? Focus{other, body->position, true, true} : Focus{};
    }
    if (target) return {.position = target, .in_view = true};
    if (const Focus* focus = context.find<Focus>()) return *focus;
    const auto has_target = [](const UtilitySelector& chooser) {
      return chooser.target().entity || chooser.target().id != 0 || chooser.target().position != Vec3{};
    };
    if (const auto* chooser = context.objects.find<UtilitySelector>(has_target))
      return {chooser->target().entity, chooser->target().position, true};
    const Character* character = detail::character_of(context);
    return character != nullptr ? character->knows.enemy : Focus{};
  }

  /// Lists its keys beside those of the action.
  void list(Archive& archive) {
    archive.field("other", other, limits::any.about("The entity to act on. By default, the present enemy."));
    archive.field("target", target, limits::coordinate.about("A place to act on, in place of an entity."));
  }
};

}  // namespace wits
