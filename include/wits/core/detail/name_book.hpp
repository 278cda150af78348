#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <wits/core/archive.hpp>
#include <wits/core/detail/trail.hpp>
#include <wits/core/names.hpp>
#include <wits/core/serialize.hpp>

/// The one check of open-ended names. A file or a definition becomes a `NameList`, and a world's `NameBook`
/// judges that against what earlier ones hold.
namespace wits::detail {

/// A name is compared only with others of its kind.
enum class NameKind : std::uint8_t {
  group,
  squad,
  team,
  flock,
  place,
  input,
  action,
  weapon,
  clip,
  condition,
  creature,
  attack,
  noise,
  label,
  map,
  cue,
  phase,
  tag,
  event,
  state,
  detail,
};

/// Of two names that are near misses, the one with the earlier role is blamed.
enum class NameRole : std::uint8_t {
  mentions,  ///< as `hostile_to` does
  bears,     ///< as an agent's `faction` does
  adds,      ///< defines it, unless it changes something of that name that was there before
  defines,
};

/// Where a format keeps names; see `Trail::each`.
struct NameRule {
  std::string_view pattern;
  NameKind kind;
  NameRole role = NameRole::mentions;
};

template <class Key, class Item>
using OrderedMap = std::map<Key, Item, std::less<>, Allocator<std::pair<const Key, Item>>>;
using NameSet = std::set<Name, std::less<>, Allocator<Name>>;

/// Numbers names from 0, and finds the near misses of one in a time that does not grow with their number.
class NearNames {
 public:
  /// A name that is here already keeps its number.
  std::uint32_t add(NameKind kind, const Name& name);
  [[nodiscard]] std::optional<std::uint32_t> find(NameKind kind, const Name& name) const;
  /// The nearest of the near misses that `counts` takes. Allocates nothing.
  [[nodiscard]] std::optional<std::uint32_t> find_near(NameKind kind, std::string_view name,
                                                       FunctionRef<bool(std::uint32_t)> counts) const;
  [[nodiscard]] const Name& operator[](std::uint32_t number) const { return names_[number].second; }

 private:
  Vector<std::pair<NameKind, Name>> names_;
  OrderedMap<std::pair<NameKind, Name>, std::uint32_t> numbers_;
  /// By the hash of each way to leave letters out.
  std::unordered_multimap<std::uint64_t, std::uint32_t, std::hash<std::uint64_t>, std::equal_to<>,
                          Allocator<std::pair<const std::uint64_t, std::uint32_t>>>
      shortened_;
};

/// The names in one file or definition, or in a scenario and its files.
class NameList {
 public:
  struct Use {
    NameKind kind;
    Name name;
    NameRole role;  ///< the strongest
    SourcePlace place;
    std::size_t count = 1;
  };

  /// Each of these passes over what is no name: an empty string, "*", and any other type.
  void note(const Trail& at, NameKind kind, NameRole role = NameRole::mentions);
  void note(const Trail& root, std::span<const NameRule> rules);
  /// For names that are in no file.
  void note(const Name& name, NameKind kind, NameRole role = NameRole::mentions);
  void define(NameKind kind, std::span<const std::string_view> names);
  /// Takes the list under the key "names".
  void declare(const Trail& root);
  void declare(std::span<const Name> names) { declared_.insert(names.begin(), names.end()); }

  [[nodiscard]] std::span<const Use> uses() const { return uses_; }
  [[nodiscard]] const NameSet& declared() const { return declared_; }

 private:
  Vector<Use> uses_;
  OrderedMap<std::pair<NameKind, Name>, std::size_t> positions_;
  NameSet declared_;
};

/// Reads the key "names" of an authored file.
inline void list_declared_names(Archive& archive, Vector<Name>& names) {
  archive.field("names", names, limits::name);
}

/// The names that a world's definitions hold. It is no state, and holds none: what agents bear in play is
/// checked against it, and never entered.
class NameBook {
 public:
  /// While one lives, a book takes any name and enters none.
  class Pause {
   public:
    explicit Pause(NameBook& book) : book_(book) { ++book_.pauses_; }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() { --book_.pauses_; }

   private:
    NameBook& book_;
  };

  /// The stage's own.
  static Shared<NameBook> of(Stage& stage);

  /// For a world that plays a recording, whose names were taken when it was made.
  void close() { is_closed_ = true; }
  [[nodiscard]] bool is_open() const { return pauses_ == 0 && !is_closed_; }
  void declare(const Name& name) { declared_.insert(name); }
  [[nodiscard]] bool is_declared(const Name& name) const { return declared_.contains(name); }
  [[nodiscard]] const NameSet& declared() const { return declared_; }

  /// Judges one argument of a call. Allocates only to refuse.
  [[nodiscard]] Result<void> vet(NameKind kind, const Name& name, std::string_view argument) const;
  /// The same against one name that the book does not hold.
  [[nodiscard]] Result<void> check_against(NameKind kind, const Name& name, const Name& known,
                                           std::string_view argument) const;
  /// Judges a list that is to replace what `origin` last entered, and enters it. `note_in_play` may add the
  /// names that agents and places bear now, which count but are not entered.
  Result<void> admit(
      const NameList& list, const Name& origin, FunctionRef<void(NameList&)> note_in_play = [](NameList&) {});
  /// Enters a list unjudged, even during a pause.
  void enter(const NameList& list, const Name& origin);
  /// Holds what an earlier copy did. Names that were declared since stay so.
  void restore(const NameBook& kept);

 private:
  struct Holders {
    std::uint32_t all = 0;
    std::uint32_t defining = 0;
  };
  /// Whether it defines each name that it holds, by number.
  using Holdings = OrderedMap<std::uint32_t, bool>;

  [[nodiscard]] Result<void> judge(const NameList& list, const Name& origin) const;
  [[nodiscard]] Holders holders_but(const Holdings& replaced, std::uint32_t number) const;

  NearNames names_;
  Vector<Holders> holders_;
  OrderedMap<Name, Holdings> origins_;
  NameSet declared_;
  std::uint32_t pauses_ = 0;
  bool is_closed_ = false;
};

/// Reads an authored file that needs no world, and judges its names against each other.
template <class T>
Result<T> read_with_names(std::string_view bytes, std::string_view file, std::span<const NameRule> rules) {
  const ParseOptions options{.file = file, .authored = true};
  const Result<Value> tree = parse_json(bytes, options);
  WITS_TRY(tree);
  T object{};
  Vector<Name> declared;
  WITS_TRY(read_tree(*tree, options, [&](Archive& archive) {
    archive.as_object([&] {
      list_declared_names(archive, declared);
      object.fields(archive);
    });
  }));
  NameList names;
  names.declare(declared);
  names.note(Trail(&*tree, file), rules);
  WITS_TRY(NameBook().admit(names, file));
  return object;
}

/// The refusal of `name` as a near miss of `known`, which may have a place of its own.
Error near_miss_error(NameKind kind, const Name& name, SourcePlace place, const Name& known,
                      const SourcePlace& known_place = {});

}  // namespace wits::detail
