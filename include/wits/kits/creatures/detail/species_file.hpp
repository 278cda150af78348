#pragma once

#include <wits/kits/creatures/detail/breed.hpp>

namespace wits::detail::creature {

/// What the names in a species may stand for, beyond the built-in inputs and behaviours.
struct Vocabulary {
  Vector<Named<double>> inputs{};
  Vector<Name> behaviors{};

  /// Adds an input, or gives it a new starting value.
  Result<void> declare(const Named<double>& input);
  /// Every input that the species' considerations may read.
  [[nodiscard]] Vector<Name> inputs_of(const Species& species) const;
  /// Refuses a value out of range, and a name that stands for nothing.
  [[nodiscard]] Result<void> check_names(const Species& species) const;
};

struct SpeciesFile {
  Vector<Species> species{};  ///< each once, in the order first met
  Vocabulary vocabulary{};    ///< with what the file declares
};

/// `find` gives the species with that id, or else one with nearly that id, or null. Unless `takes_on_trust`,
/// each behaviour that the file expects of the game must be in the vocabulary.
Result<SpeciesFile> read_species_file(const Value& tree, std::string_view file, Vocabulary vocabulary,
                                      FunctionRef<const Species*(std::string_view id)> find,
                                      bool takes_on_trust);

/// The species must have passed `Vocabulary::check`.
Breed make_breed(const Species& species, const TaskRegistry& behaviors);

inline std::string unknown_in(std::span<const Name> names, std::string_view name, std::string_view what) {
  NearestName nearest(name);
  for (const Name& known : names) nearest.consider(known);
  return nearest.unknown(what);
}

}  // namespace wits::detail::creature
