#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/core/entity_table.hpp>
#include <wits/core/names.hpp>
#include <wits/core/registry.hpp>
#include <wits/core/stage.hpp>

namespace wits {

namespace detail {
class Bystanders;
}

/// How one entity feels about another. It need not be mutual.
enum class Attitude : std::uint8_t { ignore, curious, friendly, fear, hostile, prey };

constexpr std::array<std::string_view, 6> enum_names(Attitude /*attitude*/) {
  return {"ignore", "curious", "friendly", "fear", "hostile", "prey"};
}

/// The rules that can settle an attitude, in the order they are tried.
enum class AttitudeRule : std::uint8_t { personal, team, between_groups, same_group, listed, otherwise };

constexpr std::array<std::string_view, 6> enum_names(AttitudeRule /*rule*/) {
  return {"personal", "team", "between_groups", "same_group", "listed", "otherwise"};
}

/// Whether one who feels so would attack the other.
constexpr bool is_enmity(Attitude attitude) {
  return attitude == Attitude::hostile || attitude == Attitude::prey;
}

struct Relation {
  Attitude attitude = Attitude::ignore;
  AttitudeRule rule = AttitudeRule::otherwise;
};

/// How the members of a species or faction feel about other groups, which need not be defined. The lists are
/// tried in this order, and then again for "*", which is anyone but does nothing in `friends`.
struct GroupRelations {
  Vector<Name> friends{};
  Vector<Name> hunts{};
  Vector<Name> hostile_to{};
  Vector<Name> fears{};
  Attitude otherwise = Attitude::ignore;

  /// Empty if no list has the group by this name.
  [[nodiscard]] std::optional<Attitude> named(const Name& group) const {
    if (std::ranges::find(friends, group) != friends.end()) return Attitude::friendly;
    return unfriendly(group);
  }
  /// What the lists say of anyone.
  [[nodiscard]] std::optional<Attitude> unnamed() const { return unfriendly("*"); }

  void list_groups(Archive& archive) {
    constexpr Limits names = limits::name.at_most_count(4096);
    archive.field("friends", friends, names);
    archive.field("hunts", hunts, names);
    archive.field("hostile_to", hostile_to, names);
    archive.field("fears", fears, names);
  }
  void fields(Archive& archive) {
    list_groups(archive);
    archive.field("otherwise", otherwise);
  }

 private:
  [[nodiscard]] std::optional<Attitude> unfriendly(const Name& group) const {
    if (std::ranges::find(hunts, group) != hunts.end()) return Attitude::prey;
    if (std::ranges::find(hostile_to, group) != hostile_to.end()) return Attitude::hostile;
    if (std::ranges::find(fears, group) != fears.end()) return Attitude::fear;
    return std::nullopt;
  }
};

/// Who is friend, foe or food to whom: factions, species, teams and personal feelings. A group is a faction
/// or a species, and an entity may have one of each. A call refuses a group that is a near miss of one that
/// a definition names; see `declare_name`.
class Relations final : public System {
 public:
  explicit Relations(Stage& stage);

  /// Gives a group its lists, or new ones. They are a definition, so a save holds only their hash.
  Result<void> define_group(const Name& group, GroupRelations relations);
  /// Gives a species the lists that it is born with. Those of `define_group` are kept, and come first.
  Result<void> define_species(const Name& species, GroupRelations relations);
  /// Null if the group has no lists of either kind.
  [[nodiscard]] const GroupRelations* find_group(std::string_view group) const {
    const GroupRelations* given = groups_.find(group);
    return given != nullptr ? given : species_.find(group);
  }

  /// Sets the entity's faction, or with an empty name takes it away. The group needs no definition.
  Result<void> set_group(EntityId entity, const Name& group);
  /// The same for its species.
  Result<void> set_species(EntityId entity, const Name& species);
  /// Members of one team are friendly, and of two teams hostile. 0 is no team.
  Result<void> set_team(EntityId entity, std::uint32_t team);
  /// A personal feeling, which outranks every other rule. Empty takes it away.
  Result<void> set_attitude(EntityId entity, EntityId other, std::optional<Attitude> attitude);
  /// A war or a truce in play, one way. It outranks the lists, and is saved. Empty takes it away.
  Result<void> set_group_attitude(const Name& group, const Name& other, std::optional<Attitude> attitude);

  [[nodiscard]] const Name& faction(EntityId entity) const { return member(entity).group; }
  [[nodiscard]] const Name& species(EntityId entity) const { return member(entity).species; }
  /// Its faction or, if it has none, its species.
  [[nodiscard]] const Name& group(EntityId entity) const {
    const Member& found = member(entity);
    return found.group.empty() ? found.species : found.group;
  }
  [[nodiscard]] std::uint32_t team(EntityId entity) const { return member(entity).team; }

  /// The attitude, and the rule that settled it. An entity that is gone is ignored.
  [[nodiscard]] Relation relation(EntityId entity, EntityId other) const;
  [[nodiscard]] Attitude attitude(EntityId entity, EntityId other) const {
    return relation(entity, other).attitude;
  }
  [[nodiscard]] bool is_hostile(EntityId entity, EntityId other) const {
    return attitude(entity, other) == Attitude::hostile;
  }
  [[nodiscard]] bool is_friendly(EntityId entity, EntityId other) const {
    return attitude(entity, other) == Attitude::friendly;
  }

  [[nodiscard]] std::string_view name() const override { return "relations"; }
  void forget(EntityId entity) override { members_.erase(entity); }
  void fields(Archive& archive) override;
  void definitions(Archive& archive) override;
  [[nodiscard]] Value explain(EntityId entity) const override;

 private:
  friend class detail::Bystanders;

  struct Feeling {
    EntityId other{};
    Attitude attitude = Attitude::ignore;

    void fields(Archive& archive);
  };
  struct Member {
    Name group{};
    Name species{};
    std::uint32_t team = 0;
    Vector<Feeling> feelings{};  ///< in id order; those about the departed go at the next change

    void fields(Archive& archive);
  };
  struct Treaty {
    Name group{};
    Name other{};
    Attitude attitude = Attitude::ignore;

    void fields(Archive& archive);
  };

  [[nodiscard]] const Member& member(EntityId entity) const {
    const Member* found = members_.find(entity);
    return found != nullptr ? *found : nobody_;
  }
  [[nodiscard]] Result<void> check_group(const Name& group, std::string_view argument) const;
  Result<void> define(Registry<GroupRelations>& among, const Name& group, GroupRelations relations);
  /// What one of an entity's two groups makes of the other entity.
  [[nodiscard]] std::optional<Relation> feeling_of(const Name& group, const Member& other, bool is_kin) const;
  Member& enrol(EntityId entity);
  [[nodiscard]] std::size_t treaty_position(const Name& group, const Name& other) const;
  [[nodiscard]] const Treaty* find_treaty(const Name& group, const Name& other) const;

  Stage& stage_;
  Shared<detail::NameBook> names_;
  Registry<GroupRelations> groups_{"group"};
  Registry<GroupRelations> species_{"species"};
  std::uint64_t groups_hash_ = 0;
  EntityTable<Member> members_;
  Vector<Treaty> treaties_;  ///< in name order
  Member nobody_;
};

}  // namespace wits
