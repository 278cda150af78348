#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/kits/soldiers/animation.hpp>
#include <wits/kits/soldiers/figures.hpp>
#include <wits/kits/soldiers/morale.hpp>
#include <wits/kits/soldiers/rules.hpp>
#include <wits/kits/soldiers/suspicion.hpp>
#include <wits/kits/soldiers/voice.hpp>
#include <wits/kits/soldiers/weapons.hpp>
#include <wits/perception/relations.hpp>
#include <wits/perception/senses.hpp>
#include <wits/tactics/cover.hpp>
#include <wits/tactics/loopholes.hpp>
#include <wits/tactics/pack.hpp>
#include <wits/utility/drives.hpp>

namespace wits::soldiers {

/// A mutant is a monster that also has charge, stalk, leap and psi_attack.
enum class Preset : std::uint8_t { human, monster, mutant };

constexpr std::array<std::string_view, 3> enum_names(Preset /*preset*/) {
  return {"human", "monster", "mutant"};
}

/// The states that a kind has only if it asks for them.
enum class Handler : std::uint8_t { investigate, help_wounded, kill_wounded, eat_corpse, combat_transition };

constexpr std::array<std::string_view, 5> enum_names(Handler /*handler*/) {
  return {"investigate", "help_wounded", "kill_wounded", "eat_corpse", "combat_transition"};
}

/// What a kind makes use of. Any can be left out, and the states then do without it.
struct Subsystems {
  bool senses = true;  ///< without them it knows only what it is told
  bool cover = true;
  bool danger = true;  ///< dangerous and forbidden zones
  bool orders = true;
  bool squad = true;  ///< the shared target and the pack's alert
  bool morale = true;
  bool suspicion = true;
  bool conditions = true;
  bool ammunition = true;  ///< without it, no round is ever spent
  bool planning = true;
  bool animation = true;
  bool voice = true;

  void fields(Archive& archive);
};

/// Points arrows of the chart elsewhere.
struct Rerouting {
  Name from{};  ///< empty for every state that has the arrow
  Name name{};
  std::optional<Name> to{};  ///< none disables it

  void fields(Archive& archive) {
    archive.field("from", from);
    archive.field("name", name, limits::name.required());
    archive.field("to", to, limits::name.required());
  }
};

/// All that soldiers of one sort share. The defaults are the human's.
struct Kind {
  Preset preset = Preset::human;  ///< picks the states
  Subsystems uses{};
  Vector<Handler> handlers{};
  Vector<Rerouting> arrows{};  ///< applied in order

  BodyFigures body = BodyFigures();  // With braces, GCC 12 warns falsely of an uninitialised name.
  Senses senses = default_senses();
  PerceivableOptions perceivable{};
  MoraleOptions morale{};
  SuspicionOptions suspicion{};
  DriveBankOptions conditions{};
  Armory armory{};
  GrenadeOptions grenade{};
  MedkitOptions medkit{};
  TransitionRules rules{};
  Vector<AbilityRule> abilities = default_ability_rules();  ///< a mutant's
  CoverOptions cover_scores{.max_path = 18.75F};
  LoopholeOptions loopholes{};
  /// For a monster's chase, where the way is straight. None leaves it to the crowd.
  std::optional<PackSteering> pack_steering =
      PackSteering{.separation_radius = 1.5F, .separation_weight = 1.8F, .blend = 0.3F};
  AnimationOptions animation{};
  VoiceOptions voice{};

  RestFigures rest{};
  PatrolFigures patrol{};
  LairFigures lair{};
  SearchFigures search{};
  CombatFigures combat{};
  CoverFigures cover{};
  FlightFigures flight{};
  WoundedFigures wounded{};
  ChargeFigures charge{};
  StalkFigures stalk{};
  LeapFigures leap{};
  PsiFigures psi{};
  InvestigateFigures investigate{};
  HelpFigures help_wounded{};
  ExecutionFigures kill_wounded{};
  MealFigures eat_corpse{};
  PlanFigures planning{};

  static Kind of(Preset preset);
  static Senses default_senses();

  [[nodiscard]] bool is_monster() const { return preset != Preset::human; }
  /// Whether one of this rank is an elite.
  [[nodiscard]] bool plans_at(std::int32_t rank) const {
    return uses.planning && !is_monster() && rank >= planning.rank;
  }
  [[nodiscard]] bool has(Handler handler) const {
    return std::ranges::find(handlers, handler) != handlers.end();
  }

  /// An authored object changes only the keys that it gives, and adds to `arrows`.
  void fields(Archive& archive);
  /// The same, and refuses arrows and abilities that name no state or arrow of its chart.
  void read(Archive& archive);
};

/// A file of factions and kinds. Each kind starts from its `base`: a preset, or another kind.
struct Roster {
  static constexpr std::string_view schema = "wits-soldiers";

  Vector<Named<GroupRelations>> factions{};
  Vector<Named<Kind>> kinds{};
  Vector<Name> names{};  ///< that are meant, though each is a near miss of another

  /// Reads an authored file.
  static Result<Roster> read(std::string_view bytes, std::string_view file = {});
};

}  // namespace wits::soldiers
