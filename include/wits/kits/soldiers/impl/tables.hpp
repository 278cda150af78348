#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/kits/soldiers/animation.hpp>
#include <wits/kits/soldiers/weapons.hpp>

namespace wits::soldiers {
namespace detail {

using namespace wits::detail;

/// In an authored file, an entry changes only the keys that it gives of the item with its name, or else
/// adds an item.
template <class Item>
void list_merged(Archive& archive, std::string_view key, Vector<Item>& items) {
  constexpr Limits few = limits::any.at_most_count(256);
  if (!archive.is_authored()) return archive.field(key, items, few);
  const auto merge = [&](std::size_t) {
    const Value& name = (*archive.source())["name"];
    const std::uint32_t known =
        name.is_string() ? detail::index_by_name(items, name.as_string()) : detail::no_index;
    archive.value(known != detail::no_index ? items[known] : items.emplace_back());
  };
  archive.list(key, 0, [](std::size_t) {}, merge, few);
}

}  // namespace detail

WITS_IMPL void Armory::fields(Archive& archive) {
  detail::list_merged(archive, "weapons", weapons);
  detail::require_unique(archive, "weapons", weapons, &Weapon::name, "name");
  const auto list_recipe = [&](std::size_t index) {
    archive.as_object([&] {
      LoadoutRecipe& recipe = loadouts[index];
      recipe.fields(archive);
      require_known(archive, "primary", recipe.loadout.primary);
      require_known(archive, "secondary", recipe.loadout.secondary);
      require_known(archive, "if_preferred", recipe.if_preferred);
    });
  };
  archive.list(
      "loadouts", loadouts.size(), [&](std::size_t count) { loadouts.assign(count, {}); }, list_recipe,
      limits::any.at_most_count(256));
  detail::require_unique(archive, "loadouts", loadouts, &LoadoutRecipe::rank, "rank");
  archive.field("spare_magazines", spare_magazines, Limits::between(0, 1000));
  archive.field("many", many);
  archive.field("hurt", hurt, limits::fraction);
  archive.field("healthy", healthy, limits::fraction);
}

WITS_IMPL Vector<AnimationClip> AnimationOptions::default_clips() {
  constexpr AnimationLayer legs = AnimationLayer::legs;
  constexpr AnimationLayer torso = AnimationLayer::torso;
  return {{"idle", "idle"},
          {"camp", "idle"},
          {"patrol", "walk"},
          {"alert", "walk_alert"},
          {"search", "walk_search"},
          {"take_cover", "crouch"},
          {"flee", "run", 14},
          {"evade_grenade", "sprint", 14},
          {"retreat", "run_fire", 14},
          {"wounded", "crawl", 6},
          {"stalk", "stalk", 8},
          {"sleep", "sleep", 4, true, legs, false},
          {"combat", "combat", 12, false, torso},
          {"grenade", "throw", 10, false, torso, false},
          {"psi_attack", "psi", 10, false, torso, false},
          {"charge", "charge", 14, false},
          {"leap", "leap", 14, false},
          {"dead", "death", 8, false, legs, false}};
}

WITS_IMPL AnimationRequest AnimationOptions::request(std::string_view state, std::string_view weapon,
                                                     Compass direction) const {
  if (clips.empty()) return {};
  const std::uint32_t listed = detail::index_by_name(clips, state);
  const AnimationClip& clip = clips[listed != detail::no_index ? listed : 0];
  const std::uint32_t known = detail::index_by_name(weapons, weapon);
  const Name& held = known != detail::no_index ? weapons[known].value : other_weapon;
  const std::string_view bearing = enum_names(direction)[static_cast<std::size_t>(direction)];
  const std::array<std::string_view, 5> parts{clip.base, "_", held, clip.has_direction ? "_" : "",
                                              clip.has_direction ? bearing : ""};

  AnimationRequest made{{}, clip.loop, clip.frame_rate, clip.layer, clip.frames / clip.frame_rate};
  std::array<char, 32> text{};
  std::size_t size = 0;
  for (const std::string_view part : parts) {
    if (size + part.size() <= text.size()) std::ranges::copy(part, text.data() + size);
    size += part.size();
  }
  made.key = size <= text.size() ? Name(std::string_view(text.data(), size))
                                 : Name(detail::concat(parts[0], parts[1], parts[2], parts[3], parts[4]));
  return made;
}

WITS_IMPL void AnimationOptions::fields(Archive& archive) {
  detail::list_merged(archive, "clips", clips);
  detail::require_unique(archive, "clips", clips, &AnimationClip::name, "name");
  for (const AnimationClip& clip : clips) archive.require(!clip.base.empty(), "clips", "each needs a base");
  archive.field("weapons", weapons, limits::name.at_most_count(256));
  archive.field("other_weapon", other_weapon, limits::name);
  archive.field("priorities", priorities);
  archive.field("turn_tolerance", turn_tolerance, limits::speed);
}

}  // namespace wits::soldiers
