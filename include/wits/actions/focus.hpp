#pragma once

#include <optional>
#include <utility>
#include <wits/core/task_context.hpp>

namespace wits {

/// What an agent believes about the one it is dealing with. Give one to `TaskContext::with`, and actions
/// with no subject of their own act on it, and never on the truth behind it.
struct Focus {
  EntityId entity{};
  std::optional<Vec3> position{};  ///< metres; empty if the agent has nobody in mind
  bool in_view = false;            ///< whether `position` is where it is now
  bool is_known = false;           ///< whether the agent may read its body, as one without senses does

  void fields(Archive& archive) {
    archive.field("entity", entity);
    archive.field("position", position, limits::coordinate);
    archive.field("in_view", in_view);
    archive.field("is_known", is_known);
  }
};

/// What an action is about: an entity, a fixed place or, with neither, the context's `Focus`.
struct Subject {
  EntityId other{};
  std::optional<Vec3> target{};  ///< metres

  /// Without a position if the entity is gone, or if there is no focus.
  [[nodiscard]] Focus resolve(const TaskContext& context) const {
    if (other) {
      const Vehicle* body = std::as_const(context.get<EntityManager>()).find(other);
      return body != nullptr ? Focus{other, body->position, true, true} : Focus{};
    }
    if (target) return {.position = target, .in_view = true};
    const Focus* focus = context.find<Focus>();
    return focus != nullptr ? *focus : Focus{};
  }

  /// Lists its keys beside those of the action.
  void list(Archive& archive) {
    archive.field("other", other);
    archive.field("target", target, limits::coordinate);
  }
};

}  // namespace wits
