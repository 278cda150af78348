#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/replay/detail/film.hpp>

// A shot is its flags, tick and time, and then its clues, bodies, events, reasons and any drawing.
namespace wits::detail {

struct ShotFlags {
  static constexpr std::uint8_t key = 1;
  static constexpr std::uint8_t has_drawing = 2;
};

/// What has changed of a body. The lowest three bits are for the axes on which it did not go on as before.
struct BodyChange {
  static constexpr std::uint8_t heading = 8;
  static constexpr std::uint8_t state = 16;
  static constexpr std::uint8_t identity = 32;
};

WITS_IMPL void FilmMemory::forget() {
  for (Track& track : tracks) {
    track.reasons.clear();
    track = {.reasons = std::move(track.reasons)};
  }
  reasons.clear();
  own_state.clear();
}

inline void put_identity(ByteWriter& out, const Identity& who) {
  out.put_count(who.entity.generation);
  if (!who.entity) return;
  out.put_text(who.name);
  out.put_count(who.user_id);
  out.put_text(who.group);
  out.put(who.radius);
  out.put(static_cast<std::uint8_t>(who.has_mind));
}

inline void put_event(ByteWriter& out, KeyTable& keys, const Event& event) {
  keys.put(out, event.name);
  put_entity(out, event.agent);
  put_entity(out, event.other);
  out.put(event.position);
  out.put_text(event.detail);
  out.put(event.amount);
  out.put_text(event.link);
}

inline void put_drawing(ByteWriter& out, const Drawing& drawing) {
  out.put_count(drawing.styles.size());
  for (const Drawing::Style& style : drawing.styles) {
    out.put(style.shape);
    out.put_text(style.layer);
    out.put_count(style.color);
  }
  out.put_count(drawing.texts.size());
  for (const Name& text : drawing.texts) out.put_text(text);
  out.put_count(drawing.figures.size());
  std::size_t first = 0;
  for (const Drawing::Figure& figure : drawing.figures) {
    for (const std::uint32_t number : {figure.owner, figure.style, figure.count}) out.put_count(number);
    out.put(figure.opacity);
    // Each point of a line is a step from the one before.
    const bool is_line = drawing.styles[figure.style].shape == Shape::polyline;
    for (std::size_t at = first; at < first + figure.count; ++at)
      out.put_signed(drawing.numbers[at] - (is_line && at >= first + 3 ? drawing.numbers[at - 3] : 0));
    first += figure.count;
  }
}

// Each body that has changed is the count of slots since the last such, its `BodyChange`, and the changes.
WITS_IMPL void FilmWriter::put_bodies(ByteWriter& out, KeyTable& keys, std::span<const SeenBody> bodies) {
  memory_.tracks.resize(bodies.size());
  out.put_count(bodies.size());
  std::size_t gap = 1;
  for (std::size_t slot = 0; slot < bodies.size(); ++slot, ++gap) {
    const SeenBody& body = bodies[slot];
    FilmMemory::Track& track = memory_.tracks[slot];
    const auto bits = std::bit_cast<std::array<std::uint32_t, 3>>(body.position);
    const std::array heading{static_cast<std::int8_t>(hundredths(math::clamp(body.heading.x, -1.0F, 1.0F))),
                             static_cast<std::int8_t>(hundredths(math::clamp(body.heading.z, -1.0F, 1.0F)))};
    std::array<std::uint32_t, 3> surprises{};
    unsigned change = (heading != track.heading ? BodyChange::heading : 0U) |
                      (body.state != track.body.state ? BodyChange::state : 0U) |
                      (body.who != track.body.who ? BodyChange::identity : 0U);
    for (std::size_t axis = 0; axis < bits.size(); ++axis) {
      const std::uint32_t step = bits[axis] - track.bits[axis];
      surprises[axis] = step - std::exchange(track.steps[axis], step);
      change |= surprises[axis] != 0 ? 1U << axis : 0U;
    }
    track.bits = bits;
    if (change == 0) continue;

    out.put_count(std::exchange(gap, 0));
    out.put(static_cast<std::uint8_t>(change));
    for (const std::uint32_t surprise : surprises) {
      if (surprise != 0) out.put_signed(static_cast<std::int32_t>(surprise));
    }
    if ((change & BodyChange::heading) != 0) out.put(track.heading = heading);
    if ((change & BodyChange::state) != 0) keys.put(out, track.body.state = body.state);
    if ((change & BodyChange::identity) == 0) continue;
    put_identity(out, track.body.who = body.who);
    track.steps = {};  // Its jump from nowhere is no speed to go on at.
  }
  out.put_count(0);
}

WITS_IMPL void FilmWriter::put_change(ByteWriter& out, std::string_view before, std::string_view after) {
  delta_.shrink_to(0);
  if (!after.empty()) put_delta(delta_, before, after);
  out.put_text(delta_.view());
}

WITS_IMPL void FilmWriter::put(ByteWriter& out, KeyTable& keys, const Shot& shot, const Clues& clues) {
  if (is_key_) memory_.forget();
  out.put(static_cast<std::uint8_t>((std::exchange(is_key_, false) ? ShotFlags::key : 0U) |
                                    (shot.has_drawing ? ShotFlags::has_drawing : 0U)));
  out.put_count(shot.tick);
  out.put(shot.now);
  out.put_count(clues.digests.size());
  for (const std::uint32_t digest : clues.digests) out.put(digest);
  put_change(out, memory_.own_state, clues.own_state.view());
  memory_.own_state = clues.own_state.view();

  put_bodies(out, keys, shot.bodies);
  out.put_count(shot.events.size());
  for (const Event& event : shot.events) put_event(out, keys, event);
  out.put_count(shot.reasons.size());
  for (const auto& [entity, why] : shot.reasons) {
    packed_.shrink_to(0);
    pack_value(packed_, keys, why, true);
    out.put_count(entity.index);
    put_change(out, memory_.base_of(entity.index), packed_.view());
    memory_.tracks[entity.index].reasons = memory_.reasons = packed_.view();
  }
  if (shot.has_drawing) put_drawing(out, shot.drawing);
}

WITS_IMPL void put_reasons(ByteWriter& out, KeyTable& keys, std::span<const Reasons> reasons) {
  for (const auto& [entity, why] : reasons) {
    put_entity(out, entity);
    pack_value(out, keys, why, true);
  }
}

}  // namespace wits::detail
