#include "words.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace wits::detail::tiled {
namespace {

/// Without the "is" before it, or the number, the word for a layer and the plural after it.
std::string stem_of(std::string_view name) {
  const std::string whole = folded(name);
  std::string_view word = std::string_view(whole).substr(0, whole.find_last_not_of("0123456789") + 1);
  if (word.starts_with("is")) word.remove_prefix(2);
  for (const std::string_view suffix : {"layer", "s"}) {
    if (word.ends_with(suffix)) word.remove_suffix(suffix.size());
  }
  return std::string(word);
}

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) {
  return (letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) > 127;
}

std::string last_word(std::string_view name) {
  while (!name.empty() && !is_upper(name.back()) && !is_lower(name.back())) name.remove_suffix(1);
  std::size_t start = name.size();
  while (start > 0 && is_lower(name[start - 1])) --start;
  // One capital starts a word, and a word may be all capitals.
  const std::size_t capitals = start == name.size() || start + 1 == name.size() ? start : 1;
  for (std::size_t taken = 0; taken < capitals && start > 0 && is_upper(name[start - 1]); ++taken) --start;
  return folded(name.substr(start));
}

bool mentions(Words names, Words words) {
  return std::any_of(names.begin(), names.end(), [&](std::string_view name) {
    const std::string text = folded(name);
    return std::any_of(words.begin(), words.end(),
                       [&](std::string_view word) { return text.find(word) != std::string::npos; });
  });
}

}  // namespace

std::string folded(std::string_view name) {
  std::string word;
  for (const char letter : name) {
    if (letter == '\xA0' && word.ends_with('\xC2')) {  // A no-break space.
      word.pop_back();
      continue;
    }
    if (letter == ' ' || letter == '_' || letter == '-') continue;
    word += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + ('a' - 'A')) : letter;
  }
  return word;
}

bool is_one_of(std::string_view word, Words words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool is_usual_wall(std::string_view name) {
  const std::string stem = stem_of(name);
  // "Wall objects" hang on a wall, but "Collision objects" are walls.
  if (stem.starts_with("collision")) {
    return is_one_of(std::string_view(stem).substr(std::string_view("collision").size()),
                     {"", "tile", "object", "map", "mask", "shape", "box", "boxe"});
  }
  return is_one_of(stem, {"wall", "collide", "collider", "collidable", "obstacle", "solid", "blocked",
                          "blocking", "blocker", "barrier", "impassable", "unpassable", "unwalkable",
                          "nonwalkable", "notwalkable", "nowalk"});
}

bool is_scenery_wall(std::string_view name) { return stem_of(name) == "wall"; }

bool is_usual_spawn(Words names) {
  return mentions(names, {"spawn", "playerstart"}) && !mentions(names, {"despawn", "nospawn"});
}
bool is_usual_route(Words names) { return mentions(names, {"patrol", "route"}); }

Sort sort_of(std::string_view name) {
  const std::string word = last_word(name);
  const std::string_view singular =
      std::string_view(word).substr(0, word.size() - (word.ends_with('s') ? 1 : 0));
  const auto is = [&](Words words) { return is_one_of(word, words) || is_one_of(singular, words); };
  if (is_usual_wall(name) || is_usual_wall(word)) return Sort::wall;
  if (is({"block", "tree",   "bush",  "rock",   "stone",  "boulder", "crate",
          "box",   "barrel", "table", "pillar", "column", "statue",  "fence",
          "door",  "gate",   "sign",  "house",  "water",  "lava",    "pit"}))
    return Sort::fixture;
  if (is({"player", "hero", "enemy", "enemies", "npc", "mob", "monster", "zombie", "guard", "boss", "actor",
          "character", "spawn", "spawner", "spawnpoint", "start", "playerstart"}))
    return Sort::actor;
  if (is({"exit", "trigger", "warp", "portal", "teleport", "goal", "checkpoint", "item", "pickup", "powerup",
          "health", "coin", "key", "ammo", "potion", "weapon", "gun", "shotgun"}))
    return Sort::marker;
  if (is({"floor", "walkable", "passable", "empty", "open", "air", "none", "path", "ladder", "stair",
          "bridge"}))
    return Sort::floor;
  return is({"ground", "grass", "sand", "road", "mud"}) ? Sort::terrain : Sort::unknown;
}

}  // namespace wits::detail::tiled
