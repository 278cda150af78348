#pragma once

#include <adapters/files/document.hpp>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <wits/adapters/tiled.hpp>

namespace wits::detail::tiled {

/// What a tile, object or layer says of the cells under it.
struct Effect {
  std::optional<bool> wall{};
  std::optional<float> cost{};

  /// This, with what it leaves unsaid taken from `base`.
  [[nodiscard]] Effect over(const Effect& base) const {
    return {wall ? wall : base.wall, cost ? cost : base.cost};
  }
};

/// What a layer means, its groups included.
struct LayerRole {
  Effect effect{};
  bool may_be_backdrop = false;  ///< it is walls only because it is called "wall"
  bool is_floor = false;
  bool holds_spawns = false;
  bool holds_routes = false;
};

struct LayerNames {
  Name path{};
  Name name{};
  Name type{};
};

/// The options, and the usual names that stand in for those not given. It notes which names the map has.
class Rules {
 public:
  explicit Rules(const TiledOptions& options);

  [[nodiscard]] const TiledOptions& options() const { return options_; }

  Effect effect_of(const Document& source, const Value& properties, const Name& type);
  /// Of one of the values that LDtk paints cells with, by its name and its group's.
  Effect effect_of_value(const Name& name, const Name& group);
  LayerRole role_of(const Document& source, const LayerNames& layer, const Value& properties,
                    const LayerRole& group);
  bool is_spawn(const TiledObject& object, const LayerRole& layer);
  bool is_route(const TiledObject& object, const LayerRole& layer);
  [[nodiscard]] bool is_wall_tile(std::uint32_t id) const;

  /// Refuses a name in the options that the map does not have.
  [[nodiscard]] Result<void> check_names(std::string_view file) const;

 private:
  struct Wanted {
    std::string_view option;
    std::string_view what;
    Name name;
    NearestName nearest;
    float cost = 0;
    bool found = false;
  };

  void want(std::string_view option, std::string_view what, std::span<const Name> names);
  /// The last name of the option that is among `names`, or null.
  const Wanted* match(std::string_view option, std::initializer_list<std::string_view> names);

  const TiledOptions& options_;
  Vector<Wanted> wanted_;
  Vector<std::uint32_t> wall_tiles_;  ///< sorted
};

}  // namespace wits::detail::tiled
