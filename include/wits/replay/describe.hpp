#pragma once

#include <cstdint>
#include <string>
#include <wits/world/world.hpp>

namespace wits {

/// One of an agent's reasons, for people. The wording may change between versions.
struct Sentence {
  Name system{};            ///< whose reason it is
  std::uint32_t depth = 0;  ///< one more than the sentence that it enlarges on
  std::string text{};
};

/// Puts what `world.explain(agent)` gave into plain sentences. The world supplies names and the time. What
/// a game's own system or task reports is listed by its keys.
Vector<Sentence> describe(const World& world, const Value& reasons);

/// An event as a sentence with no full stop, such as "red-3 was hurt by blue-4 (rifle, 25)".
std::string describe(const World& world, const Event& event);

/// Why the observer does or does not see, hear, smell and feel that one target. Refuses an entity with no
/// senses.
Result<Vector<Sentence>> describe(const World& world, EntityId observer, EntityId target);

}  // namespace wits
