#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/core/detail/name_book.hpp>
#include <wits/tactics/places.hpp>

namespace wits {
namespace detail {

inline constexpr Limits lifetime_limits = Limits::above(0).or_infinite();

inline bool comes_before(const Lock& a, const Lock& b) {
  return std::tie(a.holder, a.place) < std::tie(b.holder, b.place);
}

inline Error no_such_place(PlaceId place) {
  return {ErrorCode::unknown_name, "place", detail::concat("there is no place ", place.number)};
}

}  // namespace detail

WITS_IMPL const PlaceRegistry::Entry* PlaceRegistry::entry_of(PlaceId place) const {
  // Until a place is removed, an id is its position.
  const std::size_t usual = place.number - std::size_t{1};
  if (usual < entries_.size() && entries_[usual].id == place) return &entries_[usual];
  const auto found = std::ranges::lower_bound(entries_, place, {}, &Entry::id);
  return found != entries_.end() && found->id == place ? &*found : nullptr;
}

WITS_IMPL PlaceRegistry::Entry* PlaceRegistry::entry_of(PlaceId place) {
  return const_cast<Entry*>(std::as_const(*this).entry_of(place));
}

WITS_IMPL const Error& LockResult::error() const {
  static const Error full(ErrorCode::conflict, "place", "is full");
  return is_held_ || is_refused() ? request_.error() : full;
}

WITS_IMPL PlaceRegistry::PlaceRegistry(Stage& stage) : stage_(&stage), names_(detail::NameBook::of(stage)) {
  detail::NameList built_in;
  built_in.note(Place{}.kind, detail::NameKind::place);
  names_->enter(built_in, "places");
}

WITS_IMPL Result<PlaceId> PlaceRegistry::add(const Place& spot) {
  WITS_TRY(validate(spot));
  if (names_) WITS_TRY(names_->vet(detail::NameKind::place, spot.kind, "kind"));
  if (entries_.size() >= max_places || last_id_ == UINT32_MAX)
    return Error(ErrorCode::limit_exceeded, "places", "the registry has no room for another");
  entries_.push_back({PlaceId{++last_id_}, spot});
  index_is_stale_ = true;
  return entries_.back().id;
}

WITS_IMPL Result<void> PlaceRegistry::set(PlaceId place, const Place& spot) {
  Entry* entry = entry_of(place);
  if (entry == nullptr) return detail::no_such_place(place);
  WITS_TRY(validate(spot));
  if (names_ && spot.kind != entry->spot.kind)
    WITS_TRY(names_->vet(detail::NameKind::place, spot.kind, "kind"));
  if (spot.capacity < entry->taken)
    return Error(ErrorCode::conflict, "capacity", detail::concat("the place has ", entry->taken, " locks"));
  index_is_stale_ = index_is_stale_ || spot.position != entry->spot.position || spot.radius > widest_ ||
                    spot.kind != entry->spot.kind;
  entry->spot = spot;
  return {};
}

template <class Goes>
std::size_t PlaceRegistry::remove_if(Goes goes) {
  const std::size_t removed = std::erase_if(entries_, std::move(goes));
  if (removed == 0) return 0;
  index_is_stale_ = true;
  locks_.for_each([&](detail::Lock& lock) {
    if (entry_of({lock.place}) == nullptr) locks_.erase(lock);
  });
  return removed;
}

WITS_IMPL bool PlaceRegistry::remove(PlaceId place) {
  return remove_if([&](const Entry& entry) { return entry.id == place; }) > 0;
}

WITS_IMPL std::size_t PlaceRegistry::remove_all(std::span<const PlaceId> places) {
  if (places.empty()) return 0;
  Vector<PlaceId> gone(places.begin(), places.end());
  std::ranges::sort(gone);
  return remove_if([&](const Entry& entry) { return std::ranges::binary_search(gone, entry.id); });
}

WITS_IMPL std::size_t PlaceRegistry::remove_tagged(std::string_view tag) {
  return remove_if([gone = Name(tag)](const Entry& entry) { return entry.spot.tag == gone; });
}

WITS_IMPL const Place* PlaceRegistry::find(PlaceId place) const {
  const Entry* entry = entry_of(place);
  return entry != nullptr ? &entry->spot : nullptr;
}

WITS_IMPL void PlaceRegistry::for_each(FunctionRef<void(PlaceId, const Place&)> visit) const {
  for (const Entry& entry : entries_) visit(entry.id, entry.spot);
}

WITS_IMPL void PlaceRegistry::refresh_index() const {
  if (!index_is_stale_) return;
  indexed_.clear();
  kinds_.clear();
  widest_ = 0;
  for (const Entry& entry : entries_) {
    indexed_.push_back(entry.spot.position);
    widest_ = math::larger(widest_, entry.spot.radius);
    if (kinds_.empty() || kinds_.back() != entry.spot.kind) kinds_.push_back(entry.spot.kind);
  }
  std::ranges::sort(kinds_);
  kinds_.erase(std::unique(kinds_.begin(), kinds_.end()), kinds_.end());
  index_.build(indexed_);
  index_is_stale_ = false;
}

WITS_IMPL bool PlaceRegistry::has_kind(std::string_view kind) const {
  refresh_index();
  return std::ranges::binary_search(kinds_, kind, {}, &Name::view);
}

WITS_IMPL void PlaceRegistry::visit_near(Vec3 center, float range, std::string_view kind,
                                         FunctionRef<void(PlaceId, const Place&)> visit) const {
  refresh_index();
  if (!kind.empty() && !has_kind(kind)) return;
  index_.visit_near(center, range, [&](std::uint32_t index) {
    const Entry& entry = entries_[index];
    if (kind.empty() || entry.spot.kind == kind) visit(entry.id, entry.spot);
  });
}

WITS_IMPL void PlaceRegistry::find_near(Vec3 center, float range, std::string_view kind,
                                        Vector<PlaceId>& found) const {
  found.clear();
  visit_near(center, range, kind, [&](PlaceId place, const Place&) { found.push_back(place); });
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
}

template <class Accepts>
PlaceId PlaceRegistry::nearest_where(Vec3 center, float range, std::string_view kind, Accepts accepts) const {
  std::pair best{math::infinity, PlaceId{}};
  visit_near(center, range, kind, [&](PlaceId place, const Place& spot) {
    const std::pair rank{distance(center, spot.position), place};
    if (rank < best && accepts(place, spot, rank.first)) best = rank;
  });
  return best.second;
}

WITS_IMPL PlaceId PlaceRegistry::nearest(Vec3 center, float range, std::string_view kind,
                                         EntityId seeker) const {
  return nearest_where(center, range, kind, [&](PlaceId place, const Place&, float) {
    return !seeker || is_available(place, seeker);
  });
}

WITS_IMPL PlaceId PlaceRegistry::place_at(Vec3 point, std::string_view kind, float reach) const {
  refresh_index();
  return nearest_where(point, math::larger(widest_, reach), kind, [&](PlaceId, const Place& spot, float gap) {
    return gap <= math::larger(spot.radius, reach);
  });
}

WITS_IMPL bool PlaceRegistry::has_room(const Entry& entry, EntityId seeker) const {
  if (entry.taken < entry.spot.capacity) return true;
  const detail::Lock* own = locks_.find(entry.id.number, seeker);
  return seeker && own != nullptr && own->takes_room();
}

WITS_IMPL Result<void> PlaceRegistry::check_request(PlaceId place, EntityId holder, double lifetime) const {
  if (entry_of(place) == nullptr) return detail::no_such_place(place);
  if (stage_ != nullptr) WITS_TRY(stage_->entities().expect(holder, "holder"));
  WITS_TRY(validate("holder", holder, limits::name));
  return validate("lifetime", lifetime, detail::lifetime_limits);
}

WITS_IMPL Result<void> PlaceRegistry::claim(PlaceId place, EntityId holder, double lifetime) {
  WITS_TRY(check_request(place, holder, lifetime));
  if (!renew(place, holder, lifetime)) locks_.reach(place.number, holder).claimed = lifetime;
  return {};
}

WITS_IMPL LockResult PlaceRegistry::lock(PlaceId place, EntityId holder, double lifetime) {
  WITS_TRY(check_request(place, holder, lifetime));
  Entry& entry = *entry_of(place);
  return LockResult(has_room(entry, holder) && take(entry, locks_.reach(place.number, holder), lifetime));
}

WITS_IMPL bool PlaceRegistry::take(Entry& entry, detail::Lock& lock, double lifetime) {
  if (!has_room(entry, lock.holder)) return false;
  if (!lock.takes_room()) {
    ++entry.taken;
    announce(event_names::place_locked, lock);
  }
  lock = {.holder = lock.holder, .place = lock.place, .is_held = true, .expires = now() + lifetime};
  return true;
}

WITS_IMPL bool PlaceRegistry::renew(PlaceId place, EntityId holder, double lifetime) {
  detail::Lock* lock = locks_.find(place.number, holder);
  if (lock == nullptr || !lock->is_held || !(lifetime > 0)) return false;
  lock->expires = now() + lifetime;
  return true;
}

WITS_IMPL void PlaceRegistry::vacate(detail::Lock& lock) {
  if (lock.takes_room()) --entry_of({lock.place})->taken;
  lock = {.holder = lock.holder, .place = lock.place, .claimed = lock.claimed};
  if (lock.is_idle()) locks_.erase(lock);
}

WITS_IMPL void PlaceRegistry::give_up(detail::Lock& lock) {
  lock.claimed = 0;
  if (!is_unsettled_ || !lock.takes_room()) return vacate(lock);
  lock.is_held = false;
  lock.is_leaving = true;
}

WITS_IMPL bool PlaceRegistry::release(PlaceId place, EntityId holder) {
  detail::Lock* lock = locks_.find(place.number, holder);
  if (lock == nullptr) return false;
  const bool had_any = lock->is_held || lock->claimed > 0;
  give_up(*lock);
  return had_any;
}

WITS_IMPL void PlaceRegistry::release_all(EntityId holder) {
  locks_.for_each_of(holder, [&](detail::Lock& lock) { give_up(lock); });
}

WITS_IMPL bool PlaceRegistry::holds(PlaceId place, EntityId holder) const {
  return expiry(place, holder).has_value();
}

WITS_IMPL bool PlaceRegistry::is_claiming(PlaceId place, EntityId holder) const {
  const detail::Lock* lock = locks_.find(place.number, holder);
  return lock != nullptr && lock->claimed > 0;
}

WITS_IMPL bool PlaceRegistry::is_available(PlaceId place, EntityId seeker) const {
  const Entry* entry = entry_of(place);
  return entry != nullptr && has_room(*entry, seeker);
}

WITS_IMPL std::uint32_t PlaceRegistry::lock_count(PlaceId place) const {
  const Entry* entry = entry_of(place);
  return entry != nullptr ? entry->taken : 0;
}

WITS_IMPL PlaceId PlaceRegistry::held_by(EntityId holder) const {
  PlaceId first;
  locks_.for_each_of(holder, [&](const detail::Lock& lock) {
    if (lock.is_held && (!first || lock.place < first.number)) first = {lock.place};
  });
  return first;
}

WITS_IMPL std::optional<double> PlaceRegistry::expiry(PlaceId place, EntityId holder) const {
  const detail::Lock* lock = locks_.find(place.number, holder);
  return lock != nullptr && lock->is_held ? std::optional(lock->expires) : std::nullopt;
}

template <class Picks>
void PlaceRegistry::gather(Picks picks) {
  in_order_.clear();
  locks_.for_each([&](const detail::Lock& lock) {
    if (picks(lock)) in_order_.push_back(lock);
  });
  std::ranges::sort(in_order_, detail::comes_before);
}

WITS_IMPL void PlaceRegistry::announce(std::string_view what, const detail::Lock& lock) {
  if (stage_ == nullptr) return;
  const Place& spot = *find({lock.place});
  stage_->raise({what, lock.holder, {}, spot.position, spot.kind, static_cast<double>(lock.place)}).value();
}

WITS_IMPL void PlaceRegistry::drop_lapsed() {
  gather([&](const detail::Lock& lock) {
    const Vehicle* body = stage_ != nullptr ? std::as_const(*stage_).entities().find(lock.holder) : nullptr;
    return (body != nullptr && !body->active) || (lock.is_held && time_reached(now(), lock.expires));
  });
  for (const detail::Lock& lapsed : in_order_) {
    if (lapsed.is_held) announce(event_names::place_lapsed, lapsed);
    give_up(*locks_.find(lapsed.place, lapsed.holder));
  }
}

WITS_IMPL void PlaceRegistry::begin_step() {
  drop_lapsed();
  refresh_index();
  is_unsettled_ = true;
}

WITS_IMPL void PlaceRegistry::settle() {
  is_unsettled_ = false;
  locks_.for_each([&](detail::Lock& lock) {
    if (lock.is_leaving) vacate(lock);
  });
  gather([](const detail::Lock& lock) { return lock.claimed > 0; });
  for (const detail::Lock& claim : in_order_) {
    detail::Lock& lock = *locks_.find(claim.place, claim.holder);
    const bool is_gone = stage_ != nullptr && !stage_->entities().contains(claim.holder);
    if (!is_gone && take(*entry_of({claim.place}), lock, claim.claimed)) continue;
    if (!is_gone) announce(event_names::place_denied, claim);
    locks_.erase(lock);
  }
}

WITS_IMPL Result<void> PlaceRegistry::update(double now) {
  if (stage_ != nullptr) return Error(ErrorCode::wrong_state, "update", "the world steps its own registry");
  WITS_TRY(validate("now", now, Limits::between(now_, 1e15)));
  now_ = now;
  drop_lapsed();
  settle();
  return {};
}

WITS_IMPL void PlaceRegistry::restore_lock(Archive& archive, const detail::Lock& saved) {
  Entry* entry = entry_of({saved.place});
  archive.require(entry != nullptr, "place", "there is no such place");
  archive.require(stage_ == nullptr || stage_->entities().contains(saved.holder), "holder",
                  "no such entity exists");
  archive.require(saved.is_held != (saved.claimed > 0), "claimed", "a lock is either held or claimed");
  archive.require(saved.is_held || saved.expires == 0, "expires", "must be 0 for a claim");
  if (!archive.is_loading() || !archive.ok()) return;
  archive.require(!saved.is_held || entry->taken < entry->spot.capacity, "place", "it is over capacity");
  entry->taken += saved.is_held ? 1 : 0;
  locks_.reach(saved.place, saved.holder) = saved;
}

WITS_IMPL void PlaceRegistry::lock_fields(Archive& archive) {
  if (archive.is_loading()) locks_.clear();
  gather([](const detail::Lock&) { return true; });
  const auto each = [&](std::size_t index) {
    archive.as_object([&] {
      detail::Lock& lock = in_order_[index];
      archive.field("holder", lock.holder, limits::name.required());
      archive.field("place", lock.place);
      archive.field("is_held", lock.is_held);
      archive.field("expires", lock.expires, limits::duration.or_infinite());
      archive.field("claimed", lock.claimed, limits::duration.or_infinite());
      archive.require(index == 0 || comes_before(in_order_[index - 1], lock), "holder",
                      "locks must be listed once each, by holder and then by place");
      if (archive.is_loading() || archive.is_validating()) restore_lock(archive, lock);
    });
  };
  archive.list("locks", in_order_.size(), [&](std::size_t count) { in_order_.resize(count); }, each);
}

WITS_IMPL void PlaceRegistry::fields(Archive& archive) {
  if (stage_ == nullptr) archive.field("now", now_, Limits::between(0, 1e15));
  archive.field("last_id", last_id_);
  const auto each = [&](std::size_t index) {
    archive.as_object([&] {
      Entry& entry = entries_[index];
      archive.field("id", entry.id);
      entry.spot.fields(archive);
      if (archive.is_loading()) entry.taken = 0;
      archive.require(
          entry.id > (index > 0 ? entries_[index - 1].id : PlaceId{}) && entry.id.number <= last_id_, "id",
          "ids must rise, from 1 to `last_id`");
    });
  };
  archive.list(
      "places", entries_.size(), [&](std::size_t count) { entries_.resize(count); }, each,
      limits::any.at_most_count(max_places));
  if (archive.is_loading()) index_is_stale_ = true;
  if (archive.ok()) lock_fields(archive);
}

WITS_IMPL Value PlaceRegistry::explain(EntityId holder) const {
  Vector<detail::Lock> own;
  locks_.for_each_of(holder, [&](const detail::Lock& lock) { own.push_back(lock); });
  std::ranges::sort(own, detail::comes_before);
  Value listed;
  for (const detail::Lock& lock : own) {
    if (!lock.is_held && lock.claimed == 0) continue;
    const Place& spot = *find({lock.place});
    listed.push_back(Value::object({{"place", lock.place},
                                    {"kind", spot.kind},
                                    {"position", spot.position},
                                    {"status", lock.is_held ? "held" : "claimed"},
                                    {"seconds_left", lock.is_held ? lock.expires - now() : lock.claimed}}));
  }
  return listed;
}

WITS_IMPL void PlaceRegistry::draw_places(DebugDraw& draw) const {
  for (const Entry& entry : entries_) {
    const Place& spot = entry.spot;
    const DrawStyle style{"places", entry.taken > 0 ? 0xFFB224U : 0x12A594U, entry.taken > 0 ? 1 : 0.5F};
    draw.circle(spot.position, spot.radius, style);
    if (length_squared(spot.facing) > 0)
      draw.line(spot.position, spot.position + unit(spot.facing) * spot.radius, style);
  }
}

}  // namespace wits
