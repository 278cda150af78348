#pragma once

#include <wits/core/archive.hpp>
#include <wits/core/event_names.hpp>
#include <wits/core/state_names.hpp>

namespace wits {

/// Something that happened in a step, for the game to read afterwards.
struct Event {
  Name name{};       ///< one of `event_names`, or the game's own
  EntityId agent{};  ///< whom it happened to
  EntityId other{};  ///< the other party, if there is one
  Vec3 position{};   ///< metres
  Name detail{};     ///< such as a state, a sense or a reason
  double amount = 0;
  /// The id of the link or lift, for "link_started" and "link_finished". A world saves and rewinds it apart
  /// from these fields, so that it is in no hash.
  Name link{};

  void fields(Archive& archive) {
    archive.field("name", name, limits::name);
    archive.field("agent", agent);
    archive.field("other", other);
    archive.field("position", position, limits::coordinate);
    archive.field("detail", detail);
    archive.field("amount", amount);
  }
};

/// Word from one entity, or from the game, to another.
struct Message {
  Name name{};
  EntityId sender{};    ///< null for the game
  EntityId receiver{};  ///< null for the game
  Value data{};

  void fields(Archive& archive) {
    archive.field("name", name, limits::name);
    archive.field("sender", sender);
    archive.field("receiver", receiver);
    archive.field("data", data);
  }
};

}  // namespace wits
