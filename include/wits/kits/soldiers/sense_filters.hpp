#pragma once

#include <algorithm>
#include <span>
#include <wits/perception/perception_system.hpp>
#include <wits/perception/relations.hpp>

/// Each filter narrows the caller's own list in place, and keeps its order.
namespace wits::soldiers {

/// Someone who may be sensed, or a report of them.
struct Contact {
  EntityId entity{};
  Vec3 position{};  ///< metres
  bool is_alive = true;
  double time = 0;        ///< seconds: when it was sensed
  double confidence = 1;  ///< 0 to 1
};

/// Keeps the living who are in the cone, and to whom `is_clear(origin, position)`.
inline void keep_visible(
    Vector<Contact>& contacts, Vec3 origin, Vec3 forward, const SightOptions& sight,
    FunctionRef<bool(Vec3, Vec3)> is_clear = [](Vec3, Vec3) { return true; }) {
  std::erase_if(contacts, [&](const Contact& contact) {
    return !contact.is_alive ||
           !in_vision_cone(origin, forward, contact.position, sight.range, sight.half_angle) ||
           !is_clear(origin, contact.position);
  });
}

/// Keeps the living who hear a sound that carries `range` metres, with a confidence that falls to 0 there.
inline void keep_hearing(Vector<Contact>& listeners, Vec3 sound, float range, float hearing_range = 15.625F) {
  std::erase_if(listeners, [&](const Contact& listener) {
    return !listener.is_alive || !(distance(listener.position, sound) <= math::smaller(range, hearing_range));
  });
  for (Contact& listener : listeners)
    listener.confidence = range > 0 ? 1 - distance(listener.position, sound) / range : 1;
}

/// Keeps those whom `self` is hostile to, or hunts.
inline void keep_hostile(Vector<Contact>& contacts, const Relations& relations, EntityId self) {
  std::erase_if(contacts,
                [&](const Contact& contact) { return !is_enmity(relations.attitude(self, contact.entity)); });
}

inline void keep_friendly(Vector<Contact>& contacts, const Relations& relations, EntityId self) {
  std::erase_if(contacts, [&](const Contact& contact) {
    return contact.entity == self || !relations.is_friendly(self, contact.entity);
  });
}

/// Keeps the reports that are at most `max_age` seconds old.
inline void keep_fresh(Vector<Contact>& contacts, double now, double max_age = 5) {
  std::erase_if(contacts, [&](const Contact& contact) { return !(now - contact.time <= max_age); });
}

/// The earliest of the nearest; null if there are none.
inline const Contact* closest(std::span<const Contact> contacts, Vec3 point) {
  const auto nearest = std::ranges::min_element(
      contacts, {}, [&](const Contact& contact) { return distance_squared(contact.position, point); });
  return nearest != contacts.end() ? &*nearest : nullptr;
}

/// Replaces `found` with the living enemies that the observer's last look found, in id order.
inline void scan_for_enemies(const Stage& stage, const PerceptionSystem& perception,
                             const Relations& relations, EntityId observer, Vector<Contact>& found) {
  found.clear();
  for (const VisibleTarget& target : perception.visible_targets(observer)) {
    const Vehicle* body = stage.entities().find(target.entity);
    if (body != nullptr && body->active) found.push_back({target.entity, target.position, true, stage.now()});
  }
  keep_hostile(found, relations, observer);
}

}  // namespace wits::soldiers
