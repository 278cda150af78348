#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/kits/creatures/detail/species_file.hpp>
#include <wits/kits/creatures/presets.hpp>
#include <wits/perception/detail/group_names.hpp>

namespace wits::detail::creature {

inline bool is_among(std::span<const Name> names, const Name& name) {
  return std::ranges::find(names, name) != names.end();
}

class NameChecker {
 public:
  NameChecker(const Vocabulary& vocabulary, const Species& species)
      : species_(species), behaviors_(vocabulary.behaviors) {
    behaviors_.insert(behaviors_.end(), behavior_names.begin(), behavior_names.end());
  }

  [[nodiscard]] Result<void> check_names(const Trail& entry) const {
    WITS_TRY(check_list(species_.actions, entry.key("actions")));
    return check_list(species_.extra_actions, entry.key("extra_actions"));
  }

 private:
  static Error refusal(const Trail& at, std::string cause) {
    return {ErrorCode::unknown_name, at.place(), std::move(cause)};
  }

  [[nodiscard]] Result<void> check_list(const Vector<CreatureAction>& actions, const Trail& list) const {
    for (std::size_t index = 0; index < actions.size(); ++index)
      WITS_TRY(check_action(actions[index], list.element(index)));
    return {};
  }

  [[nodiscard]] Result<void> check_action(const CreatureAction& action, const Trail& at) const {
    const Name& behavior = action.behavior_name();
    const Manner manner = manner_of(behavior);
    if (manner == Manner::games_own && !is_among(behaviors_, behavior))
      return refusal(at.key(action.behavior.empty() ? "name" : "behavior"),
                     unknown_in(behaviors_, behavior, "behavior"));
    if (manner == Manner::visit && action.need.empty())
      return refusal(at, "the behavior \"visit\" must be given a \"need\"");
    if (!action.need.empty() && index_by_name(species_.needs, action.need) == no_index)
      return refusal(at.key("need"), unknown_among(species_.needs, action.need, "need"));
    return {};
  }

  const Species& species_;
  Vector<Name> behaviors_;
};

class SpeciesReader {
 public:
  SpeciesReader(SpeciesSet& onto, bool takes_on_trust) : read_(onto), takes_on_trust_(takes_on_trust) {}

  Result<Vector<Name>> read(const Value& tree, std::string_view file) {
    const Result<LoadReport> listed =
        read_tree(tree, {.file = file, .authored = true}, [&](Archive& archive) {
          if (!is_wrapped(archive)) return read_entries(archive);
          archive.as_object([&] { read_wrapper(archive); });
        });
    WITS_TRY(misnamed_);
    WITS_TRY(listed);
    return std::move(ids_);
  }

 private:
  /// A lone entry is told from the object round a list by its id, and a misspelling of either by its keys.
  static bool is_wrapped(const Archive& archive) {
    if (archive.source("id") != nullptr) return false;
    return std::ranges::any_of(archive.source()->members(), [](const Value::Member& member) {
      NearestName nearest(member.name);
      for (const char* key : {"species", "schema", "inputs", "behaviors"}) nearest.consider(key);
      return nearest.is_close();
    });
  }

  void read_wrapper(Archive& archive) {
    if (archive.source("schema") != nullptr) archive.format(Species::schema, 1);
    Name ignored;
    archive.field("description", ignored);
    Vector<Name> meant;
    list_declared_names(archive, meant);

    Vector<Named<double>> inputs;
    list_declared_inputs(archive, inputs);
    for (const Named<double>& input : inputs) {
      if (const Result<void> declared = read_.vocabulary.declare(input); !declared)
        archive.refuse(declared.error().code, "inputs", declared.error().cause);
    }
    Vector<Name> behaviors;
    archive.field("behaviors", behaviors, limits::name.at_most_count(4096));
    Vector<Name>& known = read_.vocabulary.behaviors;
    for (const Name& behavior : behaviors) {
      if (is_among(known, behavior)) continue;
      if (!takes_on_trust_)
        archive.refuse(ErrorCode::unknown_name, "behaviors",
                       concat("the game has not defined ", quote(behavior)));
      known.push_back(behavior);
    }
    archive.member("species", limits::any, [&] { read_entries(archive); });
  }

  void read_entries(Archive& archive) {
    constexpr Limits most = limits::any.at_most_count(4096);
    if (archive.source()->is_object()) return read_entry(archive);
    archive.as_list(0, [](std::size_t) {}, [&](std::size_t) { read_entry(archive); }, most);
  }

  void read_entry(Archive& archive) {
    const Value* given = archive.source("id");
    const Name id = given != nullptr && given->is_string() ? given->as_string() : Name{};
    auto entry = std::ranges::find(read_.species, id, &Species::id);
    if (entry == read_.species.end()) entry = read_.species.emplace(entry);
    if (!is_among(ids_, id)) ids_.push_back(id);
    archive.as_object([&] {
      Vector<Name> meant;
      entry->fields(archive);
      list_declared_names(archive, meant);
    });
    if (!archive.ok()) return;
    const SourcePlace place = archive.place();
    misnamed_ =
        NameChecker(read_.vocabulary, *entry).check_names(Trail(archive.source(), place.file, place.path));
    if (!misnamed_) archive.refuse(misnamed_.error().code, {}, {});
  }

  SpeciesSet& read_;
  Vector<Name> ids_;
  bool takes_on_trust_;
  Result<void> misnamed_;
};

WITS_IMPL Result<void> Vocabulary::declare(const Named<double>& input) {
  WITS_TRY(validate("input", input.name, limits::name));
  WITS_TRY(validate("start", input.value, Limits::between(-1e6, 1e6)));
  const auto known = std::ranges::find(inputs, input.name, &Named<double>::name);
  if (known != inputs.end()) {
    known->value = input.value;
  } else if (inputs.size() < Species::max_inputs) {
    inputs.push_back(input);
  } else {
    return Error(ErrorCode::limit_exceeded, "input",
                 concat("at most ", Species::max_inputs, " may be declared"));
  }
  return {};
}

WITS_IMPL Vector<Name> Vocabulary::inputs_of(const Species& species) const {
  // The default actions read these three, and find 0 in a species that lacks one.
  Vector<Name> names{"hunger", "thirst", "tiredness"};
  const auto add = [&](const Name& name) {
    if (!is_among(names, name)) names.push_back(name);
  };
  for (const Need& need : species.needs) add(need.name);
  for (const Named<double>& input : species.inputs) add(input.name);
  for (const Named<double>& input : inputs) add(input.name);
  for (const std::string_view name : source_names) add(name);
  for (const std::string_view name : order_inputs) add(name);
  return names;
}

WITS_IMPL Result<void> Vocabulary::check_names(const Species& species) const {
  WITS_TRY(validate(species));
  return NameChecker(*this, species).check_names(Trail(nullptr));
}

WITS_IMPL void SpeciesSet::set(const Species& one) {
  const auto known = std::ranges::find(species, one.id, &Species::id);
  (known != species.end() ? *known : species.emplace_back()) = one;
}

WITS_IMPL Result<Vector<Name>> read_species_file(const Value& tree, std::string_view file, SpeciesSet& onto,
                                                 bool takes_on_trust) {
  return SpeciesReader(onto, takes_on_trust).read(tree, file);
}

inline constexpr std::array declared_input_names{NameRule{"inputs/*", NameKind::input, NameRole::adds},
                                                 NameRule{"inputs/@", NameKind::input, NameRole::adds}};
inline constexpr std::array species_names{NameRule{"id", NameKind::group, NameRole::adds},
                                          NameRule{"eats/*", NameKind::place},
                                          NameRule{"drinks/*", NameKind::place},
                                          NameRule{"needs/*/name", NameKind::input, NameRole::adds},
                                          NameRule{"actions/*/name", NameKind::action, NameRole::defines},
                                          NameRule{"extra_actions/*/name", NameKind::action, NameRole::adds}};

inline void note_one_species(NameList& names, const Trail& entry) {
  names.declare(entry);
  names.note(entry, species_names);
  names.note(entry, declared_input_names);
  note_group_lists(names, entry);
  for (const char* actions : {"actions/*", "extra_actions/*"}) {
    entry.each(actions, [&](const Trail& action) {
      action.each("places/*", [&](const Trail& at) { names.note(at, NameKind::place); });
      action.each("considerations/*/input", [&](const Trail& at) {
        // The built-in ones are taken in any case and style.
        if (Input::named(at.text().view()).source == Source::declared) names.note(at, NameKind::input);
      });
    });
  }
}

WITS_IMPL void note_species(NameList& names, const Trail& file) {
  if (file.value().is_array())
    return file.each("*", [&](const Trail& entry) { note_one_species(names, entry); });
  if (!file.key("id").value().is_null()) return note_one_species(names, file);
  names.declare(file);
  names.note(file, declared_input_names);
  file.each("species", [&](const Trail& entries) { note_species(names, entries); });
}

WITS_IMPL void enter_creature_names(NameBook& book) {
  NameList names;
  names.define(NameKind::input, source_names);
  names.define(NameKind::input, order_inputs);
  for (const Species& species : built_in_species()) {
    const Value listing = to_value(species);
    note_species(names, Trail(&listing));
    for (const CreatureAction& action : default_actions(species))
      names.note(action.name, NameKind::action, NameRole::defines);
  }
  book.enter(names, "creatures");
}

}  // namespace wits::detail::creature
