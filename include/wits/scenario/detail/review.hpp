#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/detail/name_book.hpp>
#include <wits/scenario/detail/expectation.hpp>

namespace wits::detail {

/// Keys too, since some are names.
inline void for_each_text(const Value& tree, FunctionRef<void(const Name&)> visit) {
  if (tree.is_string()) visit(tree.as_string());
  for (const Value& element : tree.elements()) for_each_text(element, visit);
  for (const Value::Member& member : tree.members()) {
    visit(member.name);
    for_each_text(member.value, visit);
  }
}

/// Looks over a scenario that has been built, for what would otherwise do nothing, or the wrong thing,
/// without a word. It changes no state. It knows the built-in kinds by name, and leaves the keys of a game's
/// own alone.
class ScenarioReview {
 public:
  using FindAgents = FunctionRef<AgentRange(const Value& id)>;

  /// `root` and `find_agents` must outlive it. `brains` are named for their entries, and in the same order.
  ScenarioReview(const Trail& root, ScenarioSetup setup, FindAgents find_agents,
                 std::span<const Named<BrainSummary>> brains);

  /// Positions are judged only on the scenario's own map.
  Result<void> run(std::uint64_t last_tick, bool has_own_map);

 private:
  /// One element of `agents`.
  struct Entry {
    Trail at;
    Name kind;
    AgentRange range;
    Vector<Name> tasks{};       ///< that its steps and brains name
    Vector<Name> activities{};  ///< of its brain

    [[nodiscard]] bool is(std::initializer_list<std::string_view> kinds) const;
  };

  /// Null for a group with no members.
  [[nodiscard]] const Entry* entry_of(const Trail& id) const;
  /// Null likewise.
  [[nodiscard]] EntityId first_of(const Entry& entry) const;
  /// Stops at the first refusal.
  static Result<void> check_each(const Trail& from, std::string_view pattern,
                                 FunctionRef<Result<void>(const Trail&)> vet);
  [[nodiscard]] Result<void> check_ticks(std::uint64_t last_tick) const;
  [[nodiscard]] Result<void> check_order(const Trail& line) const;

  // review_names.hpp
  Result<void> check_names();
  void note_agent(NameList& names, const Entry& entry) const;
  /// `file` is the path, from the scenario's folder, of the file that it is in.
  void note_brain(NameList& names, NameList& zones, const Trail& at, const std::string& file);
  void note_file(const Name& relative, FunctionRef<void(const Trail&)> note);

  // review_expectations.hpp
  struct Outcomes;
  [[nodiscard]] Result<void> check_expectations() const;
  [[nodiscard]] Outcomes outcomes_for_all() const;
  void add_outcomes(Outcomes& outcomes, const Name& source) const;
  void add_outcomes(Outcomes& outcomes, const Entry& entry) const;
  void add_states(NameSet& states, const Entry& entry) const;
  [[nodiscard]] Result<void> check_outcome(const Trail& at, NameKind kind, const Outcomes& own,
                                           const Outcomes& shared, std::string_view whose) const;
  [[nodiscard]] Result<void> check_details(const Outcomes& all) const;

  // review_positions.hpp
  enum class Ground : std::uint8_t { anywhere, on_the_map };
  Result<void> check_positions();
  [[nodiscard]] bool walks(const Entry* entry) const;
  [[nodiscard]] bool has_swapped_axes(Vec3 position) const;
  [[nodiscard]] Result<void> check_points(const Trail& from, std::initializer_list<std::string_view> patterns,
                                          Ground ground) const;

  const Trail& root_;
  Trail agents_;
  ScenarioSetup setup_;
  FindAgents find_agents_;
  NameBook& book_;
  Vector<Entry> entries_;
  OrderedMap<Name, Value> files_;  ///< those of species, soldiers and brains, by path
  Vector<float> xs_near_axis_;     ///< on open ground, of the agents that stand by the line z = 0; in order
};

}  // namespace wits::detail
