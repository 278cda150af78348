#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <wits/nav/search.hpp>

namespace wits {
class Stage;
}

namespace wits::detail {

struct MarkedMesh;

/// What `change_level` takes. At most one is set.
struct Geometry {
  Shared<const MarkedMesh> mesh{};  ///< as the map was first made
  Shared<const Grid> grid{};        ///< as it is now
};

/// What a map was made from, and how that has changed since. The level as it was made is a definition. Its
/// difference from that is state, so a checkpoint needs no history to be rewound to.
class KeptLevel {
 public:
  /// The map owns its level.
  explicit KeptLevel(NavMap& map) : map_(map) {}
  KeptLevel(const KeptLevel&) = delete;
  KeptLevel& operator=(const KeptLevel&) = delete;
  virtual ~KeptLevel() = default;

  /// Null if the map has none.
  static KeptLevel* of(const NavMap& map) { return map.kept_level_.get(); }
  [[nodiscard]] virtual Geometry geometry() const { return {}; }

  // Each of these backs the `NavMap` member of its name.
  virtual Result<void> change_level(const TriangleMesh& mesh, std::span<const std::uint8_t> areas);
  virtual Result<void> change_level(const Grid& grid);
  virtual Result<void> rebake(const NavBounds& area) = 0;
  [[nodiscard]] virtual const TriangleTree* triangles() const { return nullptr; }
  [[nodiscard]] virtual bool is_ready() const { return true; }
  virtual bool update() { return false; }

  /// Of the level as it was made.
  [[nodiscard]] virtual std::uint64_t first_hash() const = 0;
  /// Whether rays go to the game's callbacks.
  [[nodiscard]] virtual bool asks_game() const { return false; }
  /// Notices edits that were made with no call to the map.
  virtual void catch_up() {}

  /// Whether `fields` has anything to hold.
  [[nodiscard]] bool has_state() const { return news_ || is_changed(); }
  void fields(Archive& archive);
  /// Loads the state of a level that has none, where `has_saved_hash` says that it is from a save
  /// whose map had the hash that this one has now.
  void load_unchanged(bool has_saved_hash);

  /// The area that has changed since the last call. It is the whole map unless the caller last saw the hash
  /// that the map had then.
  std::optional<NavBounds> take_news(SplitHash seen_hash);

  /// Set while a world's system calls `update`, for `ask`.
  const Stage* stage = nullptr;

 protected:
  [[nodiscard]] virtual bool is_changed() const = 0;
  virtual void change_fields(Archive& archive) = 0;
  /// Goes back to the level as it was made.
  virtual void undo_changes() = 0;
  /// The map's hash while nothing is changed, if that is known.
  [[nodiscard]] virtual std::uint64_t unchanged_hash() const = 0;
  /// News that a kind works out only when it is asked.
  virtual void gather_news() {}

  /// Has the map's links, zones and caches follow a change, by a load too.
  void tell_map(const NavBounds& area) { map_.note_level_change(area); }
  /// Adds to what `take_news` gives.
  void add_news(const NavBounds& area, std::uint64_t hash_before);

  [[nodiscard]] const NavMap& map() const { return map_; }

 private:
  struct News {
    NavBounds area{};
    SplitHash since{};  ///< the map's hash before

    void fields(Archive& archive) {
      archive.field("area", area);
      archive.field("since", since);
    }
  };

  NavMap& map_;
  std::optional<News> news_;
};

/// A finished bake. It never changes, so keeping one is keeping a pointer.
struct Surface {
  virtual ~Surface() = default;
  /// About how much memory it holds that no other surface shares.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// The latest few of something that is costly to make, by a hash of what it was made from.
template <class T>
class Recent {
 public:
  static constexpr std::size_t most = 16;
  static constexpr std::size_t fewest = 2;
  static constexpr std::size_t most_bytes = std::size_t{64} << 20U;

  /// Null if it is not kept.
  Shared<T> find(std::uint64_t key) {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) return nullptr;
    std::rotate(entries_.begin(), found, found + 1);
    return entries_.front().value;
  }

  void add(std::uint64_t key, Shared<T> value, std::size_t bytes) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.key == key; });
    entries_.insert(entries_.begin(), {key, std::move(value), bytes});
    std::size_t kept = 0;
    for (std::size_t total = 0; kept < math::smaller(entries_.size(), most); ++kept) {
      total += entries_[kept].bytes;
      if (kept >= fewest && total > most_bytes) break;
    }
    entries_.resize(kept);
  }

 private:
  struct Entry {
    std::uint64_t key = 0;
    Shared<T> value;
    std::size_t bytes = 0;
  };

  Vector<Entry> entries_;  ///< the latest first
};

}  // namespace wits::detail
