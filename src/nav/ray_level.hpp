#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "baked_map.hpp"

namespace wits::detail {

/// What a level answered for one column.
struct ColumnFloors {
  /// A floor's height, `rise_x`, `rise_z` and ceiling; and then which floor it joins, counted from 1, in the
  /// column towards -x and in that towards -z.
  static constexpr std::size_t numbers_in_floor = 6;
  static constexpr float no_ceiling = 1e10F;

  std::uint32_t column = 0;  ///< counted row by row
  Vector<float> floors{};

  void fields(Archive& archive);
};

/// The columns in which one surface differs from another, in order. A surface is baked again from these, so
/// whatever a save or a recording holds, the map is one that a bake can make.
struct ColumnChange {
  Vector<ColumnFloors> columns{};

  void transfer(Archive& archive);
};

/// The level of a map that is baked from the game's raycast. That cannot be asked about the past, so what is
/// kept is its answers. The first bake to end is the level as it was made.
class RayLevel final : public KeptLevel {
 public:
  /// With no callbacks, it stands in for a recorded map.
  RayLevel(BakedMap& map, LevelRays rays, bool asks_game)
      : KeptLevel(map), baked_(map), rays_(std::move(rays)), asks_game_(asks_game) {}

  /// Begins the first bake, or takes its result.
  void start(const std::optional<ColumnChange>& first);

  Result<void> rebake(const NavBounds& area) override;
  [[nodiscard]] bool is_ready() const override { return shown_ != nullptr; }
  bool update() override;
  [[nodiscard]] std::uint64_t first_hash() const override { return first_ ? first_->surface->hash : 0; }
  [[nodiscard]] bool asks_game() const override { return asks_game_; }

  [[nodiscard]] bool can_cast() const { return rays_.raycast || rays_.terrain; }
  [[nodiscard]] std::optional<RayHit> cast(Vec3 from, Vec3 to) const;
  /// None until the first bake has ended.
  [[nodiscard]] std::optional<ColumnChange> first_columns() const;

 private:
  struct Version {
    ColumnChange change;
    std::uint64_t hash = 0;
    Shared<const BakedSurface> surface;
  };
  using Held = Shared<const Version>;

  [[nodiscard]] bool is_changed() const override { return updates_left_ > 0 || shown_ != first_; }
  void change_fields(Archive& archive) override;
  void undo_changes() override;
  [[nodiscard]] std::uint64_t unchanged_hash() const override { return first_hash(); }

  [[nodiscard]] Shared<const BakedSurface> rebuild(const Shared<const BakedSurface>& old,
                                                   const ColumnChange& change) const;
  Held version_of(const ColumnChange& change, Shared<const BakedSurface> surface = nullptr);
  void set_first(Shared<const BakedSurface> surface);
  void need_first();
  [[nodiscard]] std::optional<std::uint64_t> job_key() const;
  ColumnJob& job();
  void begin_waiting();
  void end_bake();
  ColumnChange finish_job();
  void show(const Held& version, bool is_news);

  BakedMap& baked_;
  LevelRays rays_;
  bool asks_game_;
  Held first_;

  Held shown_;  ///< null while the first bake is being spread
  Vector<NavBounds> baking_;
  Vector<NavBounds> waiting_;  ///< reported while those were being baked
  std::uint32_t updates_left_ = 0;

  // The rest can be worked out again.
  std::optional<ColumnJob> job_;
  Recent<const Version> versions_;
  Recent<const Version> versions_by_job_;
  ColumnChange loaded_;
  Checkpoint hashed_change_;
};

}  // namespace wits::detail
