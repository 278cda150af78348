#pragma once

#include <span>
#include <string>
#include <string_view>
#include <wits/core/detail/name_book.hpp>
#include <wits/kits/creatures/detail/breed.hpp>

namespace wits::detail::creature {

/// What the names in a species may stand for, beyond the built-in inputs and behaviours.
struct Vocabulary {
  Vector<Named<double>> inputs{};
  Vector<Name> behaviors{};

  /// Adds an input, or gives it a new starting value.
  Result<void> declare(const Named<double>& input);
  /// The inputs that are built in or declared for the species.
  [[nodiscard]] Vector<Name> inputs_of(const Species& species) const;
  /// Refuses a value out of range, and a need or behaviour that there is not.
  [[nodiscard]] Result<void> check_names(const Species& species) const;
};

/// All that species files change.
struct SpeciesSet {
  Vector<Species> species{};  ///< each once
  Vocabulary vocabulary{};

  /// Adds a species, or replaces the one with its id.
  void set(const Species& one);
};

/// Applies a file to the species and inputs of `onto`, and returns the ids that it gives. Unless
/// `takes_on_trust`, each behaviour that the file expects of the game must be in the vocabulary.
Result<Vector<Name>> read_species_file(const Value& tree, std::string_view file, SpeciesSet& onto,
                                       bool takes_on_trust);

/// `file` is a species file in any of its forms.
void note_species(NameList& names, const Trail& file);
void enter_creature_names(NameBook& book);

/// The species must have passed `Vocabulary::check`.
Breed make_breed(const Species& species, const TaskRegistry& behaviors);

inline std::string unknown_in(std::span<const Name> names, std::string_view name, std::string_view what) {
  NearestName nearest(name);
  for (const Name& known : names) nearest.consider(known);
  return nearest.unknown(what);
}

}  // namespace wits::detail::creature
