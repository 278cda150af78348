#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <wits/core/detail/list_checks.hpp>
#include <wits/perception/perception_memory.hpp>

namespace wits {
namespace detail {

inline constexpr Limits half_life_limits = Limits::above(0);
inline constexpr Limits capacity_limits = Limits::between(1, 100000);

/// An object with the fields that `list_fields()` visits, or null.
template <class ListFields>
void nullable_object(Archive& archive, std::string_view key, bool& is_present, ListFields list_fields) {
  archive.member(key, limits::any, [&] {
    const bool present = archive.present(is_present);
    if (archive.is_loading()) is_present = present;
    if (present) archive.as_object(list_fields);
  });
}

}  // namespace detail

WITS_IMPL void MemoryOptions::fields(Archive& archive) {
  archive.field("half_life", half_life, detail::half_life_limits);
  archive.field("forget_below", forget_below, limits::fraction);
  archive.field("capacity", capacity, detail::capacity_limits);
  archive.field("hearing_confidence", hearing_confidence, limits::fraction);
}

WITS_IMPL void PerceptionMemory::Evidence::fields(Archive& archive) {
  archive.object("position", [&] {
    archive.field("x", position[0], limits::coordinate);
    archive.field("y", position[1], limits::coordinate);
    archive.field("z", position[2], limits::coordinate);
  });
  archive.field("time", time);
}

WITS_IMPL void PerceptionMemory::Stored::fields(Archive& archive, bool as_snapshot) {
  archive.field("targetId", target);
  archive.field("confidence", confidence, limits::fraction);
  archive.field("lastSensedTime", last_sensed_time);
  detail::nullable_object(archive, "lastSeen", was_seen, [&] { seen.fields(archive); });
  detail::nullable_object(archive, "lastHeard", was_heard, [&] {
    heard.fields(archive);
    archive.field("loudness", loudness, Limits::at_least(0));
    archive.field("kind", kind, limits::name);
  });
  if (!as_snapshot) {
    archive.field("awareness", awareness, limits::fraction);
    archive.field("stimulus", stimulus, limits::fraction);
    archive.field("spotted", spotted);
    archive.field("trace", trace);
    archive.field("tracedAt", traced_at, limits::coordinate);
  }
  if (!archive.is_validating()) return;
  archive.require(static_cast<bool>(target), "targetId", "must name someone");
  archive.require(was_seen || was_heard || is_traced(), {}, "needs lastSeen or lastHeard");
  archive.require(!was_seen || seen.time <= last_sensed_time, "lastSeen", "is later than lastSensedTime");
  archive.require(!was_heard || heard.time <= last_sensed_time, "lastHeard", "is later than lastSensedTime");
}

WITS_IMPL void PerceptionMemory::backdate(Stored& stored) const {
  const bool is_sighting = stored.was_seen && (!stored.was_heard || stored.seen.time >= stored.heard.time);
  const double newest = is_sighting ? stored.seen.time : stored.heard.time;
  const double share_left = decayed(1, newest, stored.last_sensed_time);
  if (stored.confidence > 0)
    stored.confidence = stored.confidence < share_left ? stored.confidence / share_left : 1;
  stored.last_sensed_time = newest;
}

// JSON is written in the order of the ids as text, which for entities is not id order.
WITS_IMPL void PerceptionMemory::record_fields(Archive& archive, std::string_view key, std::size_t most,
                                               bool as_snapshot) {
  const auto list = [&](Vector<Stored>& records) {
    archive.list(
        key, records.size(),
        [&](std::size_t count) {
          // A rewind overwrites all that is ever read.
          if (archive.is_validating()) records.clear();
          records.resize(count);
        },
        [&](std::size_t index) {
          archive.as_object([&] { records[index].fields(archive, as_snapshot && archive.is_validating()); });
        },
        limits::any.at_most_count(most));
  };
  if (!archive.is_validating()) return list(records_);
  if (!archive.is_loading()) {
    Vector<Stored> listed = records_;
    if (as_snapshot) {
      std::erase_if(listed, [](const Stored& stored) { return !stored.was_seen && !stored.was_heard; });
      for (Stored& stored : listed) backdate(stored);
    }
    std::ranges::sort(listed, [](const Stored& a, const Stored& b) {
      return detail::utf16_less(a.target.text().view(), b.target.text().view());
    });
    return list(listed);
  }
  list(records_);
  detail::require_unique(archive, key, records_, &Stored::target, "targetId");
  std::ranges::sort(records_, [](const Stored& a, const Stored& b) { return a.target < b.target; });
}

WITS_IMPL void PerceptionMemory::fields(Archive& archive) {
  archive.format(schema, 1);
  archive.field("halfLife", options_.half_life, detail::half_life_limits);
  archive.field("forgetBelow", options_.forget_below, limits::fraction);
  archive.field("capacity", options_.capacity, detail::capacity_limits);
  archive.field("hearingConfidence", options_.hearing_confidence, limits::fraction);
  record_fields(archive, "records", options_.capacity, true);
}

}  // namespace wits
