#pragma once

#include <algorithm>
#include <wits/kits/creatures/detail/species_file.hpp>

namespace wits::detail::creature {

inline bool is_among(std::span<const Name> names, const Name& name) {
  return std::ranges::find(names, name) != names.end();
}

/// Follows a path through a species and through the entry that it was read from, as far as that goes.
struct Trail {
  const Value* node = nullptr;
  std::string path{};

  [[nodiscard]] Trail key(std::string_view name) const {
    Trail next{node, concat(path, path.empty() ? "" : ".", name)};
    if (node == nullptr) return next;
    for (const Value::Member& member : node->members()) {
      if (same_key(member.name, name)) next.node = &member.value;
    }
    return next;
  }
  [[nodiscard]] Trail element(std::size_t index) const {
    const bool has_it = node != nullptr && index < node->elements().size();
    return {has_it ? &(*node)[index] : node, concat(path, '[', index, ']')};
  }
};

class NameChecker {
 public:
  NameChecker(const Vocabulary& vocabulary, const Species& species, std::string_view file)
      : species_(species),
        file_(file),
        inputs_(vocabulary.inputs_of(species)),
        behaviors_(vocabulary.behaviors) {
    behaviors_.insert(behaviors_.end(), behavior_names.begin(), behavior_names.end());
  }

  [[nodiscard]] Result<void> check_names(const Trail& entry) const {
    WITS_TRY(check_list(species_.actions, entry.key("actions")));
    return check_list(species_.extra_actions, entry.key("extra_actions"));
  }

 private:
  [[nodiscard]] Error refusal(const Trail& at, std::string cause) const {
    SourcePlace place{at.path, std::string(file_)};
    if (at.node != nullptr) {
      place.line = at.node->line();
      place.column = at.node->column();
    }
    return {ErrorCode::unknown_name, std::move(place), std::move(cause)};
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
    for (std::size_t index = 0; index < action.considerations.size(); ++index) {
      const Name& input = action.considerations[index].input;
      if (Input::named(input).source != Source::declared || is_among(inputs_, input)) continue;
      return refusal(
          at.key("considerations").element(index).key("input"),
          unknown_in(inputs_, input, "input") + " (one that the game sets is declared under \"inputs\")");
    }
    return {};
  }

  const Species& species_;
  std::string_view file_;
  Vector<Name> inputs_;
  Vector<Name> behaviors_;
};

class SpeciesReader {
 public:
  SpeciesReader(Vocabulary vocabulary, FunctionRef<const Species*(std::string_view)> find,
                bool takes_on_trust)
      : read_{.vocabulary = std::move(vocabulary)}, find_(find), takes_on_trust_(takes_on_trust) {}

  Result<SpeciesFile> read(const Value& tree, std::string_view file) {
    const Result<LoadReport> listed =
        read_tree(tree, {.file = file, .authored = true}, [&](Archive& archive) {
          if (!is_wrapped(archive)) return read_entries(archive);
          archive.as_object([&] { read_wrapper(archive); });
        });
    WITS_TRY(misnamed_);
    WITS_TRY(listed);
    return std::move(read_);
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
    if (entry == read_.species.end()) {
      const Species* known = find_(id);
      // It would otherwise define a second species, and silently patch nothing.
      if (known != nullptr && known->id != id)
        return archive.refuse(
            ErrorCode::conflict, "id",
            concat(quote(id), " differs from ", quote(known->id), " only in case or separators"));
      entry = read_.species.insert(entry, known != nullptr ? *known : Species{});
    }
    archive.value(*entry);
    if (!archive.ok()) return;
    const SourcePlace place = archive.place();
    misnamed_ = NameChecker(read_.vocabulary, *entry, place.file).check_names({archive.source(), place.path});
    if (!misnamed_) archive.refuse(misnamed_.error().code, {}, {});
  }

  SpeciesFile read_;
  FunctionRef<const Species*(std::string_view)> find_;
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
  return NameChecker(*this, species, {}).check_names({});
}

WITS_IMPL Result<SpeciesFile> read_species_file(const Value& tree, std::string_view file,
                                                Vocabulary vocabulary,
                                                FunctionRef<const Species*(std::string_view id)> find,
                                                bool takes_on_trust) {
  return SpeciesReader(std::move(vocabulary), find, takes_on_trust).read(tree, file);
}

}  // namespace wits::detail::creature
