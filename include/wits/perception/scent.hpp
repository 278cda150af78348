#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/core/entity_table.hpp>
#include <wits/core/spatial_index.hpp>
#include <wits/core/time.hpp>
#include <wits/perception/verdict.hpp>

namespace wits {

struct ScentOptions {
  Vec3 wind{};         ///< metres a second, within ±1000
  float spacing = 1;   ///< metres between the marks of a trail, 0.01 to 10⁶
  double fade = 0.08;  ///< the strength that a mark loses in a second, 0 to 10⁶

  void fields(Archive& archive) {
    archive.field("wind", wind, Limits::between(-1000, 1000));
    archive.field("spacing", spacing, Limits::between(0.0099, 1e6));
    archive.field("fade", fade, Limits::between(0, 1e6));
  }
};

struct ScentMark {
  Vec3 position{};     ///< metres
  float strength = 1;  ///< above 0 and at most 1

  void fields(Archive& archive) {
    archive.field("position", position, limits::coordinate);
    archive.field("strength", strength, Limits::above(0, 1));
  }
};

/// Why a trail is or is not smelt, by the mark that is remembered or else the one that comes closest.
struct SmellReport {
  SenseVerdict verdict = SenseVerdict::silent;
  Vec3 position{};      ///< metres: the mark's
  float distance = 0;   ///< metres, on the ground
  float range = 0;      ///< metres that the mark carries towards this nose, in this wind
  double strength = 0;  ///< 0 to 0.7

  void fields(Archive& archive) {
    archive.field("verdict", verdict);
    archive.field("position", position);
    archive.field("distance", distance);
    archive.field("range", range);
    archive.field("strength", strength);
  }
};

namespace detail {

/// The scent trails of one world.
class ScentTrails {
 public:
  struct Whiff {
    EntityId source;
    SmellReport report;
  };

  ScentOptions options;

  /// Sets how strong the source's new marks are. With 0, what it has left fades as usual.
  void set_source(EntityId source, float scent);
  void erase(EntityId source) { is_indexed_ = !trails_.erase(source) && is_indexed_; }

  /// Ten times a second of game time: drifts and fades the marks, and lays new ones.
  void advance(const EntityManager& entities, double now, double dt);

  /// Oldest first.
  [[nodiscard]] std::span<const ScentMark> marks(EntityId source) const {
    const Trail* trail = trails_.find(source);
    return trail != nullptr ? std::span<const ScentMark>(trail->marks) : std::span<const ScentMark>();
  }
  /// Each trail that the nose finds, in id order. Valid until the next call.
  std::span<const Whiff> sniff(const EntityManager& entities, Vec3 nose, double keenness);
  [[nodiscard]] SmellReport explain(EntityId source, Vec3 nose, double keenness) const;

  void fields(Archive& archive, const EntityManager& entities, FunctionRef<bool(EntityId)> is_target);

 private:
  struct Trail {
    float scent = 0;
    Vector<ScentMark> marks{};
  };
  struct IndexedMark {
    EntityId source;
    float strength;
  };

  static constexpr std::size_t max_marks = 64;
  static constexpr double rate = 10;

  void index(const EntityManager& entities);

  EntityTable<Trail> trails_;
  Regulator regulator_;

  bool is_indexed_ = false;
  SpatialIndex index_;
  Vector<Vec3> positions_;
  Vector<float> heights_;
  Vector<IndexedMark> indexed_;
  Vector<std::uint32_t> hits_;
  Vector<Whiff> whiffs_;
};

}  // namespace detail
}  // namespace wits
