#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/names.hpp>
#include <wits/core/stage.hpp>
#include <wits/tactics/detail/lock_table.hpp>

namespace wits {

namespace detail {
struct WallWatch;
}

/// Names a place in one registry. Ids rise and are never reused; 0 is null.
struct PlaceId {
  std::uint32_t number = 0;

  explicit operator bool() const { return number != 0; }
  friend auto operator<=>(PlaceId, PlaceId) = default;

  void transfer(Archive& archive) { archive.value(number); }
};

/// A place that agents take turns at: cover, food, water, a bed.
struct Place {
  static constexpr std::uint32_t unlimited = UINT32_MAX;

  Name kind = "cover";
  Vec3 position{};
  float radius = 0.75F;        ///< metres, 0 to 10⁶
  Vec3 facing{};               ///< for cover, towards what shields it, of any length; zero if unknown
  std::uint32_t capacity = 1;  ///< locks at once, 1 to `unlimited`
  Name tag{};                  ///< for removing several at once
  /// For cover: metres from the floor to the top of what shields it, above 0. Infinite hides one who stands.
  float height = math::infinity;

  /// Whether one must crouch to hide here, and can stand to shoot.
  [[nodiscard]] bool is_low() const { return math::is_finite(height); }

  void fields(Archive& archive) {
    archive.field("kind", kind, limits::name);
    archive.field("position", position, limits::coordinate.required());
    archive.field("radius", radius, Limits::between(0, 1e6));
    archive.field("facing", facing, limits::coordinate);
    archive.field("capacity", capacity, Limits::at_least(1));
    archive.field("tag", tag);
    if (archive.seldom("height", height != math::infinity)) {
      archive.field("height", height, Limits::above(0).or_infinite());
    } else if (archive.is_loading()) {
      height = math::infinity;
    }
  }
};

/// What `PlaceRegistry::lock` answers. As a condition, it is true only if the lock is held.
class [[nodiscard]] LockResult {
 public:
  explicit LockResult(bool is_held) : is_held_(is_held) {}
  LockResult(Error error) : request_(std::move(error)) {}

  explicit operator bool() const { return is_held_; }
  /// The same, for `WITS_TRY`.
  [[nodiscard]] bool has_value() const { return is_held_; }
  /// Whether the request was bad, as opposed to the place being full.
  [[nodiscard]] bool is_refused() const { return !request_; }
  /// False if the place is full. Asserts, with the error's message, if the request was refused.
  bool value() const {  // NOLINT(modernize-use-nodiscard): it may be called only to assert.
    request_.value();
    return is_held_;
  }
  bool operator*() const { return value(); }
  /// Why the lock is not held; the code is `conflict` if the place is full.
  [[nodiscard]] const Error& error() const;

 private:
  bool is_held_ = false;
  Result<void> request_;
};

/// Places, and timed locks on them. Alone, it needs `update` once a frame; in a world, add a
/// `PlaceSystem`. An empty `kind` in a query means any. The first query after a place is added, moved or
/// removed rebuilds an index; other queries are thread-safe.
class PlaceRegistry {
 public:
  static constexpr double default_lifetime = 10;  ///< seconds; a lifetime is above 0, and may be infinite
  static constexpr std::size_t max_places = std::size_t{1} << 20U;

  PlaceRegistry() = default;

  /// In a world, this and `set` refuse a kind that is a near miss of one that a definition names.
  Result<PlaceId> add(const Place& spot);
  /// Replaces a place and keeps its locks. Refuses a capacity below their number.
  Result<void> set(PlaceId place, const Place& spot);
  /// Its locks and claims go with it. Returns false, and does nothing, if it is gone.
  bool remove(PlaceId place);
  /// Each of these returns how many went, and takes about as long as removing one.
  std::size_t remove_all(std::span<const PlaceId> places);
  std::size_t remove_tagged(std::string_view tag);

  /// Null if it is gone. Valid until a place is added or removed.
  [[nodiscard]] const Place* find(PlaceId place) const;
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  /// Whether any place is of this kind.
  [[nodiscard]] bool has_kind(std::string_view kind) const;
  /// In id order.
  void for_each(FunctionRef<void(PlaceId, const Place&)> visit) const;
  /// Replaces `found` with the places within `range` metres (inclusive, in 3D), in id order.
  void find_near(Vec3 center, float range, std::string_view kind, Vector<PlaceId>& found) const;
  /// Visits the same places, in no set order and perhaps more than once.
  void visit_near(Vec3 center, float range, std::string_view kind,
                  FunctionRef<void(PlaceId, const Place&)> visit) const;
  /// The nearest place in range that is available to `seeker`; or, with no seeker, taken or not.
  [[nodiscard]] PlaceId nearest(Vec3 center, float range, std::string_view kind = {},
                                EntityId seeker = {}) const;
  /// The nearest place that has the point within its radius, or within `reach` if that is more.
  [[nodiscard]] PlaceId place_at(Vec3 point, std::string_view kind = {}, float reach = 0) const;

  /// Asks for a lock. Claims settle in id order at the next commit or `update`, so who asked first does
  /// not count. Afterwards `holds` has the answer. A holder's claim renews its lock.
  Result<void> claim(PlaceId place, EntityId holder, double lifetime = default_lifetime);
  /// Takes or renews a lock at once. False if the place is full.
  LockResult lock(PlaceId place, EntityId holder, double lifetime = default_lifetime);
  /// Starts the lifetime afresh. False, with nothing changed, if the lock is not held or the lifetime is bad.
  bool renew(PlaceId place, EntityId holder, double lifetime = default_lifetime);
  /// Gives up a lock and any claim, and returns whether there was one. During a step, others see the room
  /// only when claims settle.
  bool release(PlaceId place, EntityId holder);
  /// The same for all of the holder's, as when it dies.
  void release_all(EntityId holder);

  [[nodiscard]] bool holds(PlaceId place, EntityId holder) const;
  /// Whether a claim is waiting to be settled.
  [[nodiscard]] bool is_claiming(PlaceId place, EntityId holder) const;
  /// Whether the seeker holds it, or it has room.
  [[nodiscard]] bool is_available(PlaceId place, EntityId seeker = {}) const;
  [[nodiscard]] std::uint32_t lock_count(PlaceId place) const;
  /// The first place that the holder has a lock on, or null.
  [[nodiscard]] PlaceId held_by(EntityId holder) const;
  /// The game time at which the lock lapses; none if it is not held.
  [[nodiscard]] std::optional<double> expiry(PlaceId place, EntityId holder) const;

  /// Moves the clock on to `now` seconds, drops lapsed locks and settles claims. Not for a `PlaceSystem`.
  Result<void> update(double now);

  void fields(Archive& archive);
  /// Its locks and claims; null if it has none.
  [[nodiscard]] Value explain(EntityId holder) const;

 protected:
  explicit PlaceRegistry(Stage& stage);

  void begin_step();
  void settle();
  void draw_places(DebugDraw& draw) const;

 private:
  friend struct detail::WallWatch;

  struct Entry {
    PlaceId id;
    Place spot;
    std::uint32_t taken = 0;  ///< locks, with those released in this step
  };

  [[nodiscard]] double now() const { return stage_ != nullptr ? stage_->now() : now_; }
  [[nodiscard]] const Entry* entry_of(PlaceId place) const;
  Entry* entry_of(PlaceId place);
  [[nodiscard]] bool has_room(const Entry& entry, EntityId seeker) const;
  [[nodiscard]] Result<void> check_request(PlaceId place, EntityId holder, double lifetime) const;
  template <class Accepts>
  [[nodiscard]] PlaceId nearest_where(Vec3 center, float range, std::string_view kind, Accepts accepts) const;
  template <class Goes>
  std::size_t remove_if(Goes goes);
  void drop_lapsed();
  void refresh_index() const;
  bool take(Entry& entry, detail::Lock& lock, double lifetime);
  void give_up(detail::Lock& lock);
  void vacate(detail::Lock& lock);
  void announce(std::string_view what, const detail::Lock& lock);
  template <class Picks>
  void gather(Picks picks);
  void restore_lock(Archive& archive, const detail::Lock& saved);
  void lock_fields(Archive& archive);

  Stage* stage_ = nullptr;
  Shared<detail::NameBook> names_;  ///< null without a stage
  double now_ = 0;                  ///< without a stage
  std::uint32_t last_id_ = 0;
  Vector<Entry> entries_;  ///< in id order
  detail::LockTable locks_;

  bool is_unsettled_ = false;  ///< between a step's sense and commit phases
  Vector<detail::Lock> in_order_;
  mutable SpatialIndex index_;
  mutable Vector<Vec3> indexed_;
  mutable float widest_ = 0;
  mutable Vector<Name> kinds_;  ///< in order
  mutable bool index_is_stale_ = false;
};

/// A world's one registry, on the world's clock. It frees the locks of an entity that is removed or made
/// inactive, and raises "place_locked", "place_denied" and "place_lapsed".
class PlaceSystem final : public System, public PlaceRegistry {
 public:
  explicit PlaceSystem(Stage& stage);

  [[nodiscard]] std::string_view name() const override { return "places"; }
  void sense() override { begin_step(); }
  void commit() override;
  void forget(EntityId entity) override { release_all(entity); }
  void free_holdings(EntityId entity) override { release_all(entity); }
  void fields(Archive& archive) override;
  void definitions(Archive& archive) override;
  [[nodiscard]] Value explain(EntityId entity) const override { return PlaceRegistry::explain(entity); }
  void draw(DebugDraw& draw) const override { draw_places(draw); }

 private:
  friend struct detail::WallWatch;

  Shared<detail::WallWatch> walls_;
  bool has_followed_ = false;  ///< whether a change to the level has changed any cover
};

}  // namespace wits
