#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/archive.hpp>
#include <wits/core/function.hpp>

/// Everything that a field list gives a type: JSON, validation, checkpoints and a hash.
namespace wits {

/// A running task that a load could not resume, because a patch changed it or took it away.
struct Restart {
  EntityId agent{};  ///< null unless the task was in a brain of the `BrainRegistry`
  Name task{};       ///< the name of its node, state, goal, action or brain
  Name path{};       ///< where it is in the save
};

/// What a successful load found.
struct LoadReport {
  /// The paths of the maps and definitions that differ from those the state was saved under, and of the
  /// fields that a task or a game's system has gained or lost since.
  Vector<Name> changed{};
  /// Each of these is stopped at its agent's next update, and its branch starts afresh.
  Vector<Restart> restarted{};
};

/// xxHash (XXH3, 64 bits).
std::uint64_t hash_bytes(std::span<const std::byte> bytes);

namespace detail {

struct DefinitionSet;

using Visit = FunctionRef<void(Archive&)>;

/// See `ArchiveBackend::takes_notes`.
enum class Notes : std::uint8_t { taken, left_out };

struct WrittenText {
  std::string text;
  std::uint64_t sum_of_keys = 0;  ///< of all that is under the top-level key `summed`
};

Value write_tree(Visit visit, Notes notes = Notes::taken);
/// The JSON of that tree, which is never made.
WrittenText write_text(Visit visit, std::string_view summed = {});
Result<LoadReport> read_tree(const Value& tree, const ParseOptions& options, Visit visit);
Result<void> validate_in_place(Visit visit);

/// A field list is not const, because it also loads. The other modes never write through it.
template <class T>
auto visit_of(const T& object, const Limits& limits = limits::any) {
  return [&object, &limits](Archive& archive) { archive.value(const_cast<T&>(object), limits); };
}

}  // namespace detail

/// An in-memory copy of an object's fields, for this build of the program only. Reusing one allocates
/// nothing once it has grown to fit.
class Checkpoint {
 public:
  template <class T>
  void capture(const T& object) {
    Archive archive(bytes_);
    detail::visit_of(object)(archive);
    size_ = archive.bytes_used();
    definitions_ = nullptr;
  }

  /// `object` must be the one captured, or one set up with the same definitions.
  template <class T>
  void restore(T& object) const {
    Archive archive(bytes());
    archive.value(object);
    WITS_ASSERT(archive.at_end(), "the checkpoint is of another object, or of a world with other systems");
  }

  [[nodiscard]] std::span<const std::byte> bytes() const { return {bytes_.data(), size_}; }
  [[nodiscard]] std::uint64_t hash() const { return hash_bytes(bytes()); }

 private:
  friend struct detail::Internals;

  Vector<std::byte> bytes_;
  std::size_t size_ = 0;
  Shared<detail::DefinitionSet> definitions_;  ///< those in force, if `World::checkpoint` made it
};

/// The same on every little-endian platform. To hash without allocating, keep a `Checkpoint`.
template <class T>
std::uint64_t hash_of(const T& object) {
  Checkpoint checkpoint;
  checkpoint.capture(object);
  return checkpoint.hash();
}

/// Runs the limits and cross-field checks. Allocates only to refuse.
template <class T>
Result<void> validate(const T& object) {
  return detail::validate_in_place(detail::visit_of(object));
}

/// Checks one argument, and blames it by `name`.
template <class T>
Result<void> validate(std::string_view name, const T& argument, const Limits& limits = limits::any) {
  const Result<void> valid = detail::validate_in_place(detail::visit_of(argument, limits));
  return valid ? valid : valid.error().within(name);
}

template <class T>
Value to_value(const T& object) {
  return detail::write_tree(detail::visit_of(object));
}

template <class T>
std::string to_json(const T& object, int indent = 0) {
  return indent > 0 ? to_value(object).to_json(indent) : detail::write_text(detail::visit_of(object)).text;
}

/// Loads into a live object. A refusal leaves every listed field as it was.
template <class T>
Result<LoadReport> load_value(T& object, const Value& tree, const ParseOptions& options = {}) {
  Checkpoint before;
  before.capture(object);
  Result<LoadReport> loaded = detail::read_tree(tree, options, detail::visit_of(object));
  if (!loaded) before.restore(object);
  return loaded;
}

template <class T>
Result<LoadReport> load_json(T& object, std::string_view bytes, const ParseOptions& options = {}) {
  const Result<Value> tree = detail::parse_folded_json(bytes, options);
  if (!tree) return tree.error();
  return load_value(object, *tree, options);
}

/// Reads a new object, starting from `T{}`.
template <class T>
Result<T> from_value(const Value& tree, const ParseOptions& options = {}) {
  T object{};
  WITS_TRY(detail::read_tree(tree, options, detail::visit_of(object)));
  return object;
}

template <class T>
Result<T> from_json(std::string_view bytes, const ParseOptions& options = {}) {
  const Result<Value> tree = parse_json(bytes, options);
  if (!tree) return tree.error();
  return from_value<T>(*tree, options);
}

}  // namespace wits
