#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/authored.hpp>
#include <wits/kits/soldiers/detail/names.hpp>
#include <wits/kits/soldiers/soldier_system.hpp>

namespace wits::soldiers {

WITS_IMPL void Subsystems::fields(Archive& archive) {
  archive.field("senses", senses);
  archive.field("cover", cover);
  archive.field("danger", danger);
  archive.field("orders", orders);
  archive.field("squad", squad);
  archive.field("morale", morale);
  archive.field("suspicion", suspicion);
  archive.field("conditions", conditions);
  archive.field("ammunition", ammunition);
  archive.field("planning", planning);
  archive.field("animation", animation);
  archive.field("voice", voice);
}

WITS_IMPL Senses Kind::default_senses() {
  Senses human;
  human.sight.range = 9.375F;
  human.hearing.max_range = 15.625F;
  human.hearing.falloff = RangeFalloff::linear;
  human.memory.capacity = 8;
  return human;
}

WITS_IMPL Kind Kind::of(Preset preset) {
  Kind kind{.preset = preset};
  if (!kind.is_monster()) return kind;
  kind.uses.cover = kind.uses.planning = false;
  kind.armory.loadouts.clear();
  return kind;
}

WITS_IMPL void Kind::fields(Archive& archive) {
  archive.field("preset", preset);
  archive.field("uses", uses);
  archive.field("handlers", handlers, limits::any.at_most_count(5));
  detail::require_unique(archive, "handlers", handlers);
  const Vector<Rerouting> inherited = archive.is_authored() ? std::exchange(arrows, {}) : Vector<Rerouting>{};
  archive.field("arrows", arrows, limits::any.at_most_count(1024));
  arrows.insert(arrows.begin(), inherited.begin(), inherited.end());
  archive.field("body", body);
  archive.field("senses", senses);
  archive.field("perceivable", perceivable);
  archive.field("morale", morale);
  archive.field("suspicion", suspicion);
  archive.field("conditions", conditions);
  archive.field("armory", armory);
  archive.field("grenade", grenade);
  archive.field("medkit", medkit);
  archive.field("rules", rules);
  archive.field("abilities", abilities, limits::any.at_most_count(256));
  archive.field("cover_scores", cover_scores);
  archive.field("loopholes", loopholes);
  archive.field("pack_steering", pack_steering);
  archive.field("animation", animation);
  archive.field("voice", voice);
  archive.field("rest", rest);
  archive.field("patrol", patrol);
  archive.field("lair", lair);
  archive.field("search", search);
  archive.field("combat", combat);
  archive.field("cover", cover);
  archive.field("flight", flight);
  archive.field("wounded", wounded);
  archive.field("charge", charge);
  archive.field("stalk", stalk);
  archive.field("leap", leap);
  archive.field("psi", psi);
  archive.field("investigate", investigate);
  archive.field("help_wounded", help_wounded);
  archive.field("kill_wounded", kill_wounded);
  archive.field("eat_corpse", eat_corpse);
  archive.field("planning", planning);
}

WITS_IMPL void Kind::read(Archive& archive) {
  fields(archive);
  if (!archive.ok()) return;
  const Result<StateChart> chart = soldier_chart(*this);
  const Result<StateMachine> built = chart ? chart->build() : chart.error();
  if (built) return;
  const std::string_view key = archive.source("arrows") != nullptr ? "arrows" : "";
  const Error& error = built.error();
  archive.refuse(error.code, key, error.place.path == key ? error.cause : error.message);
}

namespace detail {

using namespace wits::detail;

inline void read_kinds(Archive& archive, Vector<Named<Kind>>& kinds) {
  Vector<Named<Kind>> bases;
  for (const Preset preset : {Preset::human, Preset::monster, Preset::mutant})
    bases.push_back({enum_names(preset)[static_cast<std::size_t>(preset)], Kind::of(preset)});
  const std::span<const Value::Member> listed = archive.source()->members();
  if (listed.size() > 1024) archive.refuse(ErrorCode::limit_exceeded, {}, "a file holds at most 1024 kinds");
  for (const Value::Member* next : detail::bases_first(listed)) {
    const Value::Member& member = *next;
    archive.object(member.name, [&] {
      archive.require(!member.name.empty(), {}, "a kind needs a name");
      if (detail::index_by_name(bases, member.name) != detail::no_index)
        return archive.refuse(ErrorCode::duplicate, {}, "a preset has this name; use it as the \"base\"");
      Name base = "human";
      archive.field("base", base);
      const std::uint32_t index = detail::index_by_name(bases, base);
      if (index == detail::no_index)
        return archive.refuse(ErrorCode::unknown_name, "base", detail::unknown_among(bases, base, "kind"));
      Kind kind = bases[index].value;
      kind.read(archive);
      kinds.push_back({member.name, kind});
      bases.push_back(kinds.back());
    });
  }
}

}  // namespace detail

WITS_IMPL Result<Roster> Roster::read(std::string_view bytes, std::string_view file) {
  detail::NameBook book;
  detail::enter_soldier_names(book);
  return detail::read_roster(bytes, file, book);
}

}  // namespace wits::soldiers

namespace wits::detail {

WITS_IMPL Result<soldiers::Roster> read_roster(std::string_view bytes, std::string_view file,
                                               NameBook& book) {
  const ParseOptions parsing{.file = file, .authored = true, .max_bytes = std::size_t{16} << 20U};
  const Result<Value> tree = parse_json(bytes, parsing);
  WITS_TRY(tree);
  soldiers::Roster roster;
  WITS_TRY(read_tree(*tree, parsing, [&](Archive& archive) {
    archive.as_object([&] {
      archive.format(soldiers::Roster::schema, 1);
      Name ignored;
      archive.field("description", ignored);
      archive.field("factions", roster.factions, limits::any.at_most_count(4096));
      for (const auto& faction : roster.factions)
        archive.require(!faction.name.empty(), "factions", "a faction needs a name");
      list_declared_names(archive, roster.names);
      archive.object("kinds", [&] { soldiers::detail::read_kinds(archive, roster.kinds); });
    });
  }));
  NameList names;
  note_roster(names, Trail(&*tree, file));
  WITS_TRY(book.admit(names, file));
  return roster;
}

}  // namespace wits::detail
