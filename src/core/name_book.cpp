#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/core/detail/name_book.hpp>
#include <wits/core/stage.hpp>

namespace wits {

Result<void> declare_name(Stage& stage, const Name& name) {
  WITS_TRY(validate("name", name, limits::name));
  detail::NameBook::of(stage)->declare(name);
  return {};
}

namespace detail {

Error near_miss_error(NameKind kind, const Name& name, SourcePlace place, const Name& known,
                      const SourcePlace& known_place) {
  // In the order of `NameKind`.
  constexpr std::array<std::string_view, 21> words{"faction or species",
                                                   "squad",
                                                   "team",
                                                   "group",
                                                   "kind of place",
                                                   "input",
                                                   "action",
                                                   "weapon",
                                                   "clip",
                                                   "condition",
                                                   "creature",
                                                   "type of attack",
                                                   "kind of noise",
                                                   "label",
                                                   "map",
                                                   "cue",
                                                   "phase",
                                                   "tag",
                                                   "event",
                                                   "state",
                                                   "detail"};
  std::string cause = concat("unknown ", words[static_cast<std::size_t>(kind)], ' ', quote(name),
                             "; did you mean ", quote(known));
  if (known_place.line != 0) {
    cause += concat(", as on line ", known_place.line);
    if (known_place.file != place.file) cause += concat(" of ", known_place.file);
  }
  cause +=
      place.line != 0 ? "? If it is meant, list it under \"names\"" : "? If it is meant, declare the name";
  return {ErrorCode::unknown_name, std::move(place), std::move(cause)};
}

void NameList::note(const Trail& at, NameKind kind, NameRole role) {
  const Name name = at.text();
  if (name.empty() || name == "*") return;
  const auto [position, is_new] = positions_.try_emplace({kind, name}, uses_.size());
  if (is_new) return uses_.push_back({kind, name, role, at.place()});
  Use& use = uses_[position->second];
  ++use.count;
  if (role <= use.role) return;
  use.role = role;
  use.place = at.place();
}

void NameList::note(const Trail& root, std::span<const NameRule> rules) {
  for (const NameRule& rule : rules)
    root.each(rule.pattern, [&](const Trail& at) { note(at, rule.kind, rule.role); });
}

void NameList::note(const Name& name, NameKind kind, NameRole role) {
  const Value text(name);
  note(Trail(&text), kind, role);
}

void NameList::define(NameKind kind, std::span<const std::string_view> names) {
  for (const std::string_view name : names) note(name, kind, NameRole::defines);
}

void NameList::declare(const Trail& root) {
  root.each("names/*", [&](const Trail& at) { declared_.insert(at.text()); });
}

Shared<NameBook> NameBook::of(Stage& stage) { return Internals::names(stage); }

Result<void> NameBook::vet(NameKind kind, const Name& name, std::string_view argument) const {
  if (!is_open() || name.empty()) return {};
  const auto is_held = [&](std::uint32_t number) { return holders_[number].all > 0; };
  const std::optional<std::uint32_t> exact = names_.find(kind, name);
  if ((exact && is_held(*exact)) || is_declared(name)) return {};
  const std::optional<std::uint32_t> missed = names_.find_near(
      kind, name, [&](std::uint32_t number) { return is_held(number) && !is_declared(names_[number]); });
  if (!missed) return {};
  return near_miss_error(kind, name, {std::string(argument)}, names_[*missed]);
}

Result<void> NameBook::check_against(NameKind kind, const Name& name, const Name& known,
                                     std::string_view argument) const {
  if (!is_open() || !is_near_miss(name, known) || is_declared(name) || is_declared(known)) return {};
  return near_miss_error(kind, name, {std::string(argument)}, known);
}

NameBook::Holders NameBook::holders_but(const Holdings& replaced, std::uint32_t number) const {
  const auto own = replaced.find(number);
  if (own == replaced.end()) return holders_[number];
  return {holders_[number].all - 1, holders_[number].defining - (own->second ? 1U : 0U)};
}

Result<void> NameBook::judge(const NameList& list, const Name& origin) const {
  const Holdings none;
  const auto entered = origins_.find(origin);
  const Holdings& replaced = entered != origins_.end() ? entered->second : none;
  const auto is_meant = [&](const Name& name) { return is_declared(name) || list.declared().contains(name); };

  // The surest first, so that a pair is blamed on the weaker role, the rarer name, or the later one.
  Vector<const NameList::Use*> uses;
  for (const NameList::Use& use : list.uses()) uses.push_back(&use);
  std::ranges::sort(uses, [](const NameList::Use* a, const NameList::Use* b) {
    return std::tie(b->role, b->count, a) < std::tie(a->role, a->count, b);
  });
  NearNames surer;
  Vector<const NameList::Use*> surer_uses;
  for (const NameList::Use* use : uses) {
    const std::optional<std::uint32_t> exact = names_.find(use->kind, use->name);
    if (is_meant(use->name) || (exact && holders_but(replaced, *exact).all > 0)) continue;
    const auto counts = [&](std::uint32_t number) {
      const Holders holders = holders_but(replaced, number);
      const bool are_both_defined = use->role == NameRole::defines && holders.defining > 0;
      return holders.all > 0 && !are_both_defined && !is_meant(names_[number]);
    };
    // A name in the same file is the likelier to have been meant.
    const std::optional<std::uint32_t> missed =
        use->role < NameRole::adds ? surer.find_near(
                                         use->kind, use->name, [](std::uint32_t) { return true; })
                                   : std::nullopt;
    if (missed)
      return near_miss_error(use->kind, use->name, use->place, surer[*missed], surer_uses[*missed]->place);
    if (const std::optional<std::uint32_t> known = names_.find_near(use->kind, use->name, counts))
      return near_miss_error(use->kind, use->name, use->place, names_[*known]);
    surer.add(use->kind, use->name);
    surer_uses.push_back(use);
  }
  return {};
}

void NameBook::enter(const NameList& list, const Name& origin) {
  Holdings& holdings = origins_[origin];
  for (const auto& [number, defines] : holdings) holders_[number] = holders_but(holdings, number);
  holdings.clear();
  for (const NameList::Use& use : list.uses()) {
    const std::uint32_t number = names_.add(use.kind, use.name);
    if (number == holders_.size()) holders_.emplace_back();
    const bool defines = use.role >= NameRole::adds;
    holdings.emplace(number, defines);
    ++holders_[number].all;
    holders_[number].defining += defines ? 1U : 0U;
  }
  declared_.insert(list.declared().begin(), list.declared().end());
}

void NameBook::restore(const NameBook& kept) {
  names_ = kept.names_;
  holders_ = kept.holders_;
  origins_ = kept.origins_;
}

Result<void> NameBook::admit(const NameList& list, const Name& origin,
                             FunctionRef<void(NameList&)> note_in_play) {
  if (!is_open()) return {};
  const Name passing = "/in play";
  NameList in_play;
  note_in_play(in_play);
  enter(in_play, passing);
  Result<void> judged = judge(list, origin);
  enter({}, passing);
  if (judged) enter(list, origin);
  return judged;
}

}  // namespace detail
}  // namespace wits
