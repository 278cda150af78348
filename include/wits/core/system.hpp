#pragma once

#include <string_view>
#include <wits/core/archive.hpp>
#include <wits/core/debug_draw.hpp>
#include <wits/core/event.hpp>

namespace wits {

/// One part of a world's AI, built in or the game's own. Its constructor takes the `Stage&` first, and
/// asks there for the systems that it needs. In each phase, systems run in the order they were added.
class System {
 public:
  System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  /// Its name in saves, unique in its world.
  [[nodiscard]] virtual std::string_view name() const = 0;

  /// Runs before anything changes, and may refuse the step.
  [[nodiscard]] virtual Result<void> can_step() const { return {}; }

  /// Reads bodies; writes what agents know.
  virtual void sense() {}
  /// Reads what agents know; writes what they want.
  virtual void decide() {}
  /// Reads what agents want; works out new velocities and positions, but writes no body.
  virtual void move() {}
  /// Writes bodies, and settles claims in id order.
  virtual void commit() {}

  /// A hint, given only in a large world, that this entity's brain is about to think: have the cache fetch
  /// what its tasks will ask this system for.
  virtual void prefetch(EntityId /*entity*/) const {}

  /// Offered each message that falls due, until one system returns true.
  virtual bool receive(const Message& /*message*/) { return false; }

  /// The entity was removed: stop its tasks and free what it held. Its body can still be read. Systems
  /// hear of it newest first, so each can still use those that it depends on.
  virtual void forget(EntityId /*entity*/) {}
  /// A patch has removed every trace of a task that this entity was running, so its `stop` cannot be called:
  /// free what a task may have taken for the entity, such as a lock or a trip.
  virtual void free_holdings(EntityId /*entity*/) {}

  /// Everything that a step or a call can change.
  virtual void fields(Archive& /*archive*/) {}
  /// Its maps and definitions that are plain data, so that a recording can carry them. Loading defines
  /// them. While `archive.is_validating()` is false they are only being hashed, as they are before every
  /// recorded step, so list a large one by its hash.
  virtual void definitions(Archive& /*archive*/) {}

  /// What the entity is doing, in one word, or empty if this system has no say in it.
  [[nodiscard]] virtual Name activity(EntityId /*entity*/) const { return {}; }
  /// True if it serves others' decisions, as the crowd does, so that their `activity` comes first.
  [[nodiscard]] virtual bool only_carries_out() const { return false; }
  /// Why, as data; or null.
  [[nodiscard]] virtual Value explain(EntityId /*entity*/) const { return {}; }
  virtual void draw(DebugDraw& /*draw*/) const {}
};

}  // namespace wits
