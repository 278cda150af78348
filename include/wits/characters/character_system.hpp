#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/characters/blow.hpp>
#include <wits/characters/detail/kit.hpp>
#include <wits/crowd/crowd_system.hpp>
#include <wits/perception/perception_system.hpp>
#include <wits/perception/relations.hpp>
#include <wits/tactics/position_query.hpp>
#include <wits/tactics/squad_system.hpp>

namespace wits {

/// Where an attacker is to stand, so that others have room too.
struct Stand {
  Vec3 position{};      ///< metres: what to walk to now
  float tolerance = 0;  ///< metres from there that will do
  bool waits = false;   ///< there is no room in reach, so it stays behind the others
};

/// What all characters share, the game's own and every kit's: a side, health, an enemy in mind, blows, and
/// one owner of the mind. It adds the systems that it needs, and raises "died", "gave_up", "zone_entered" and
/// "zone_left". The game deals all damage: it reads `blows`, and answers with `report_hit`.
class CharacterSystem final : public System {
 public:
  static constexpr std::string_view own_mind = "characters";

  explicit CharacterSystem(Stage& stage);

  /// As `use_map`: walls stop feet and sight, and muffle sound to `sound_through_walls`, 0 to 1.
  Result<void> set_map(const Shared<NavMap>& map, double sound_through_walls = 0.5);

  /// What it is built on.
  BrainRegistry& brains() { return brains_; }
  Relations& relations() { return relations_; }
  PerceptionSystem& perception() { return perception_; }
  CrowdSystem& crowd() { return crowd_; }
  PlaceSystem& places() { return places_; }
  OrderSystem& orders() { return orders_; }
  SquadSystem& squads() { return squads_; }

  /// Makes a character that senses, walks and runs a brain of the game's.
  Result<EntityId> spawn(const CharacterOptions& options);
  /// The same for an entity that exists. It keeps its name, position, heading and game id. Refuses one that
  /// is dead, or that a kit or another brain decides for.
  Result<void> add(EntityId entity, const CharacterOptions& options);
  /// Has every character sense, avoid, fight and mourn one that the game decides for, such as the player. One
  /// that is a character already only gains the faction, species or `perceivable`. Refuses another faction.
  Result<void> add_actor(EntityId entity, const ActorOptions& options = {});
  /// Leaves the body, and takes away the character of any kit, with its side, senses, orders and squad, so
  /// that it can be enlisted afresh. Not from inside a kit's state or behaviour.
  Result<void> remove(EntityId entity);

  /// Null if the entity is no character. Valid while it is one.
  [[nodiscard]] const Character* find(EntityId entity) const { return characters_.find(entity); }
  /// In id order.
  void for_each(FunctionRef<void(EntityId, const Character&)> visit) const;
  /// Visits, in id order, the living characters within `range` metres that are friendly to this one. `visit`
  /// must not call it again.
  void for_each_friend(EntityId character, float range, FunctionRef<void(EntityId)> visit);
  /// Whether the entity exists and has not died. It need not be a character.
  [[nodiscard]] bool is_alive(EntityId entity) const {
    const Character* found = characters_.find(entity);
    return stage_.entities().contains(entity) && (found == nullptr || !found->is_dead());
  }

  /// A character was hit, and has `health` left, 0 to 1. At 0 it dies. The hit gives the attacker's place
  /// away, and the attacker may be null or gone. These three do nothing to the dead.
  Result<void> report_hit(EntityId victim, EntityId attacker, double health);
  /// For a change that is no hit.
  Result<void> set_health(EntityId character, double health);
  /// Stops its brain, senses and walking. The body stays, to be found or eaten, until the game removes it.
  Result<void> kill(EntityId character, EntityId killer = {});

  /// Tells a character of a place, and of who is there, which may be null. One that sees its enemy ignores
  /// it.
  Result<void> alert(EntityId character, Vec3 position, EntityId enemy = {});
  /// Makes the target perceivable, if one is named.
  Result<void> set_rules(EntityId character, const EnemyRules& rules);
  /// Up to 65,536 points.
  Result<void> set_route(EntityId character, std::span<const Vec3> route);
  /// Whether the character would take the other for its enemy.
  [[nodiscard]] bool is_foe(EntityId character, EntityId other) const;
  /// Notes that a chase has failed, so that it is not begun again until something has changed. Raises
  /// "gave_up", with "too_far" or "unreachable". Does nothing for one with no enemy.
  void give_up_chase(EntityId character, bool was_outrun);

  /// Lists the blow and raises its event, if the target is in reach with nothing between, and it is the
  /// attacker's turn. A blast needs none of that. Neither of the two need be a character.
  Result<BlowOutcome> strike(Blow blow, const BlowRules& rules = {});
  /// All of the last step's, by attacker. Valid until the next step or load.
  [[nodiscard]] std::span<const Blow> blows() const { return blows_; }
  /// Call it at each update while closing in to strike from `reach` metres. None while the attacker has the
  /// target to itself or is far off, so that it may go straight for it.
  std::optional<Stand> stand_for(EntityId attacker, EntityId target, float reach);
  /// How many may strike this character in any one second; at least 1.
  Result<void> set_attack_tokens(EntityId character, std::uint32_t count);

  [[nodiscard]] std::string_view name() const override { return own_mind; }
  void sense() override;
  void commit() override;
  void prefetch(EntityId entity) const override { characters_.prefetch(entity); }
  void forget(EntityId entity) override;
  void fields(Archive& archive) override;
  /// "dead", or nothing.
  [[nodiscard]] Name activity(EntityId entity) const override;
  [[nodiscard]] Value explain(EntityId entity) const override;
  /// On the layers "targets", "health", "blows" and "shots".
  void draw(DebugDraw& draw) const override;

  // For kits and actions.

  /// `kit` must last as long as the stage.
  void add_kit(Name mind, detail::Kit& kit) { kits_.push_back({std::move(mind), &kit}); }
  /// Whether `enlist` would accept.
  [[nodiscard]] Result<void> can_enlist(EntityId entity, const detail::Enlisting& how) const;
  /// An empty faction or species leaves the one that it has.
  Character& enlist(EntityId entity, const detail::Enlisting& how);
  /// Makes the character if need be and changes nothing else, for a kit that loads what 1.0 saved.
  Character& restore(EntityId entity, const Name& mind);
  void restore_deaths(std::uint32_t count) { deaths_ = count; }
  /// Lists the last step's events of this name as its blows, for the same.
  void restore_blows(std::string_view event, BlowKind kind, FunctionRef<void(Blow&)> complete = [](Blow&) {});
  /// The same as `find`, to change.
  Character* edit(EntityId entity) { return characters_.find(entity); }
  /// Whether any character that picks its foes by `Relations` had senses in this step.
  [[nodiscard]] bool has_watchers() const { return has_watchers_; }
  /// Working memory that actions share.
  PositionSearch& position_search() { return position_search_; }

 private:
  class Picker;

  struct Attacker {
    EntityId target{};
    EntityId entity{};
    detail::Assault* assault = nullptr;
    // While places are given out. Angles are radians.
    float gap = 0;
    float radius = 0;
    float bearing = 0;
    float width = 0;
    float along = 0;  ///< from the start of its arc
    std::uint32_t arc = 0;
  };
  /// The tokens of one target.
  struct Siege {
    EntityId target{};
    std::uint32_t tokens_out = 0;
  };

  Result<Character*> expect(EntityId entity, std::string_view argument = "character");
  [[nodiscard]] Result<void> admit(const CharacterOptions& options) const;
  [[nodiscard]] Result<void> check_side(const Name& faction, const Name& species) const;
  Result<void> show(EntityId entity, const std::optional<PerceivableOptions>& perceivable);
  [[nodiscard]] detail::Kit* kit_of(const Character& character) const;
  void leave_crowd(EntityId dead);

  [[nodiscard]] bool is_foe(EntityId entity, const Character& character, const Order* order,
                            EntityId other) const;
  [[nodiscard]] std::uint64_t level_at(Vec3 position) const;
  void post(EntityId entity, Knowledge& knows);
  void watch_zones(EntityId entity, Character& character);

  [[nodiscard]] BlowOutcome judge(const Blow& blow, const BlowRules& rules) const;
  void press(Character& attacker, EntityId target) const;
  bool take_token(Character& attacker, EntityId target, double recovery);
  [[nodiscard]] std::uint32_t tokens_of(EntityId target) const;
  void hand_out_tokens(std::span<Attacker> attackers);
  void give_out_places(std::span<Attacker> attackers);

  Stage& stage_;
  Shared<detail::NameBook> names_;
  PerceptionSystem& perception_;
  Relations& relations_;
  PlaceSystem& places_;
  OrderSystem& orders_;
  SquadSystem& squads_;
  BrainRegistry& brains_;
  CrowdSystem& crowd_;
  NavSystem& nav_;
  Vector<Named<detail::Kit*>> kits_;

  EntityTable<Character> characters_;
  std::uint32_t deaths_ = 0;
  Vector<Blow> blows_;
  Vector<Blow> pending_blows_;

  // From one sense phase to its commit.
  bool has_watchers_ = false;
  Vector<Attacker> attackers_;
  Vector<Siege> sieges_;  ///< in id order

  // Scratch.
  Vector<VisibleTarget> in_view_;
  Vector<EntityId> nearby_;
  PositionSearch position_search_;
};

}  // namespace wits
