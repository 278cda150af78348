#pragma once

#include <optional>
#include <string_view>
#include <wits/characters/character_system.hpp>

namespace wits::detail {

/// What a scenario's character is worth in a fight. It comes from the file, and is no state.
struct Toughness {
  std::optional<double> hit_points{};  ///< with none, nothing hurts it
  /// Of a shot from rest, at point-blank range, at one who stands in the open. With none, every shot hits.
  std::optional<double> accuracy = 0.7;
};

/// Plays the game's part for every character: turns the last step's blows into damage. It goes only by where
/// bodies are and how they move. It raises "hurt" and "exploded".
class Referee final : public System {
 public:
  explicit Referee(Stage& stage);

  void enrol(EntityId entity, const Toughness& toughness) { toughness_.emplace(entity, toughness); }
  [[nodiscard]] Toughness toughness_of(EntityId entity) const;
  void hurt(EntityId victim, EntityId attacker, double damage, const Name& cause);

  [[nodiscard]] std::string_view name() const override { return "referee"; }
  void sense() override;
  void fields(Archive& archive) override;

 private:
  struct Grenade {
    EntityId thrower{};
    Vec3 position{};
    float radius = 0;
    double damage = 0;
    double due = 0;

    void fields(Archive& archive);
  };

  [[nodiscard]] bool hits(const Blow& shot);
  void explode(const Grenade& grenade);

  Stage& stage_;
  CharacterSystem& characters_;
  EntityTable<Toughness> toughness_;
  Random random_;
  Vector<Grenade> grenades_;
  Vector<EntityId> nearby_;
};

}  // namespace wits::detail
