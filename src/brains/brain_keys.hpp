#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <wits/core/detail/board_entry.hpp>
#include <wits/core/detail/name_book.hpp>

namespace wits::detail {

/// The blackboard keys of one brain and all that is nested in it.
class BrainKeys {
 public:
  struct Key {
    EntryType type = EntryType::boolean;
    std::optional<BoardEntry> starting_value{};
  };
  struct Use {
    bool writes = false;
    /// Whether it is a use that needs no declaration in a file which declares nothing.
    bool is_plain = false;
  };

  /// Makes a key known until `forget_since`. Refuses, with no place, a key that has another type anywhere.
  Result<void> declare(const Name& name, Key key);
  [[nodiscard]] std::size_t mark() const { return visible_.size(); }
  void forget_since(std::size_t mark);

  /// Null unless it is declared here.
  [[nodiscard]] const Key* find(const Name& name) const;
  [[nodiscard]] std::string unknown(const Name& name) const;

  /// For a key that a file which declares nothing uses.
  void note_undeclared(const Name& name, Use use, FunctionRef<SourcePlace()> place);
  /// Refuses an undeclared key that looks like a slip, or that has no plain use.
  [[nodiscard]] Result<void> judge_undeclared() const;

 private:
  struct Declared {
    Key key{};
    std::uint32_t scopes = 0;  ///< how many of the open brains declare it
  };
  struct Undeclared {
    SourcePlace place{};
    std::size_t order = 0;
    std::size_t reads = 0;
    std::size_t writes = 0;
    bool has_plain_use = false;
  };

  OrderedMap<Name, Declared> declared_;
  Vector<Name> visible_;
  OrderedMap<Name, Undeclared> undeclared_;
};

}  // namespace wits::detail
