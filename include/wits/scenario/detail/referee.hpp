#pragma once

#include <string_view>
#include <wits/kits/soldiers/soldier_system.hpp>

namespace wits::detail {

/// What a scenario's soldier or actor is worth in a fight. It is set when the file is read, and never
/// changes.
struct Toughness {
  double hit_points = 100;
  double accuracy = 0.7;  ///< of a shot from rest, at point-blank range, at one who stands in the open

  void list(Archive& archive) {
    archive.field("hit_points", hit_points, Limits::between(1e-6, 1e9));
    archive.field("accuracy", accuracy, limits::fraction);
  }
};

/// Plays the game's part for soldiers: turns the last step's shots, blows and grenades into damage. It goes
/// only by where bodies are and how they move. It raises "hurt" and "exploded".
class Referee final : public System {
 public:
  explicit Referee(Stage& stage);

  void enrol(EntityId entity, const Toughness& toughness) { toughness_.emplace(entity, toughness); }
  void hurt(EntityId victim, EntityId attacker, double damage, const Name& cause);

  [[nodiscard]] std::string_view name() const override { return "referee"; }
  void sense() override;
  void fields(Archive& archive) override;
  void draw(DebugDraw& draw) const override;

 private:
  struct Grenade {
    EntityId thrower{};
    Vec3 position{};
    float radius = 0;
    double damage = 0;
    double due = 0;

    void fields(Archive& archive);
  };

  [[nodiscard]] double chance_of(const Event& shot) const;
  void explode(const Grenade& grenade);

  Stage& stage_;
  SoldierSystem& soldiers_;
  EntityTable<Toughness> toughness_;
  Random random_;
  Vector<Grenade> grenades_;
  Vector<EntityId> nearby_;
};

}  // namespace wits::detail
