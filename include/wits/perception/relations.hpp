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

  /// Empty if no list has the group.
  [[nodiscard]] std::optional<Attitude> listed(const Name& group) const {
    if (std::ranges::find(friends, group) != friends.end()) return Attitude::friendly;
    const std::optional<Attitude> named = unfriendly(group);
    return named ? named : unfriendly("*");
  }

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

/// Who is friend, foe or food to whom: species, factions, teams and personal feelings. A call refuses
/// a group that is a near miss of one that a definition names; see `declare_name`.
class Relations final : public System {
 public:
  explicit Relations(Stage& stage);

  /// Gives a group its lists, or new ones. They are a definition, so a save holds only their hash.
  Result<void> define_group(const Name& group, GroupRelations relations);
  /// Null if the group has no lists.
  [[nodiscard]] const GroupRelations* find_group(std::string_view group) const { return groups_.find(group); }

  /// An entity is in one group, or with an empty name in none. The group needs no definition.
  Result<void> set_group(EntityId entity, const Name& group);
  /// Members of one team are friendly, and of two teams hostile. 0 is no team.
  Result<void> set_team(EntityId entity, std::uint32_t team);
  /// A personal feeling, which outranks every other rule. Empty takes it away.
  Result<void> set_attitude(EntityId entity, EntityId other, std::optional<Attitude> attitude);
  /// A war or a truce in play, one way. It outranks the lists, and is saved. Empty takes it away.
  Result<void> set_group_attitude(const Name& group, const Name& other, std::optional<Attitude> attitude);

  [[nodiscard]] const Name& group(EntityId entity) const { return member(entity).group; }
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
  struct Feeling {
    EntityId other{};
    Attitude attitude = Attitude::ignore;

    void fields(Archive& archive);
  };
  struct Member {
    Name group{};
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
  Member& enrol(EntityId entity);
  [[nodiscard]] std::size_t treaty_position(const Name& group, const Name& other) const;
  [[nodiscard]] const Treaty* find_treaty(const Name& group, const Name& other) const;

  Stage& stage_;
  Shared<detail::NameBook> names_;
  Registry<GroupRelations> groups_{"group"};
  std::uint64_t groups_hash_ = 0;
  EntityTable<Member> members_;
  Vector<Treaty> treaties_;  ///< in name order
  Member nobody_;
};

namespace detail {

/// Two kits that share the player must agree on its group, or the first would stop reacting to it.
inline Result<void> expect_no_other_group(const Relations& relations, EntityId entity, const Name& group) {
  const Name& held = relations.group(entity);
  if (held.empty() || group.empty() || held == group) return {};
  return Error(ErrorCode::conflict, "entity",
               concat("is in the group ", quote(held),
                      ", and can be in only one; use that name, or leave it with Relations::set_group"));
}

}  // namespace detail

}  // namespace wits
