#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/replay/detail/film.hpp>
#include <wits/replay/impl/film_writer.hpp>

namespace wits::detail {

/// A count of things that take at least a byte each.
inline std::size_t take_length(ByteReader& in) {
  const std::uint64_t count = in.take_count();
  if (count > in.rest().size()) in.fail();
  return in.ok() ? static_cast<std::size_t>(count) : 0;
}

inline Identity take_identity(ByteReader& in, std::size_t slot) {
  const auto generation = static_cast<std::uint32_t>(in.take_count());
  if (generation == 0) return {};
  return {.entity = {static_cast<std::uint32_t>(slot), generation},
          .name = in.take_text(),
          .user_id = in.take_count(),
          .group = in.take_text(),
          .radius = in.take<float>(),
          .has_mind = in.take<std::uint8_t>() != 0};
}

inline Event take_event(ByteReader& in, const KeyTable& keys) {
  return {keys.take(in),  take_entity(in),   take_entity(in), in.take<Vec3>(),
          in.take_text(), in.take<double>(), in.take_text()};
}

inline bool has_its_numbers(Shape shape, std::span<const std::int64_t> numbers, std::size_t texts) {
  if (shape == Shape::polyline) return numbers.size() >= 6 && numbers.size() % 3 == 0;
  if (shape == Shape::text) return numbers.size() == 4 && static_cast<std::uint64_t>(numbers[3]) < texts;
  return numbers.size() == (shape == Shape::cone ? 6U : 4U);
}

inline void take_figure(ByteReader& in, const Shot& shot, Drawing& drawing) {
  const std::uint64_t owner = in.take_count();
  const std::uint64_t style = in.take_count();
  const std::size_t count = take_length(in);
  const auto opacity = in.take<std::uint8_t>();
  if (owner > shot.bodies.size() || style >= drawing.styles.size()) return in.fail();
  const Shape shape = drawing.styles[static_cast<std::size_t>(style)].shape;
  constexpr std::int64_t largest = std::int64_t{1} << 50U;
  for (std::size_t at = 0; at < count; ++at) {
    const std::int64_t from = shape == Shape::polyline && at >= 3 ? drawing.numbers.end()[-3] : 0;
    drawing.numbers.push_back(
        math::clamp(from + math::clamp(in.take_signed(), -largest, largest), -largest, largest));
  }
  if (!has_its_numbers(shape, std::span(drawing.numbers).last(count), drawing.texts.size())) return in.fail();
  drawing.figures.push_back({static_cast<std::uint32_t>(owner), static_cast<std::uint32_t>(style),
                             static_cast<std::uint32_t>(count), opacity});
}

inline void take_drawing(ByteReader& in, Shot& shot) {
  Drawing& drawing = shot.drawing;
  drawing.clear();
  for (std::size_t left = take_length(in); left > 0 && in.ok(); --left) {
    const auto shape = static_cast<Shape>(in.take<std::uint8_t>() & 3U);
    drawing.styles.push_back(
        {shape, in.take_text(), static_cast<std::uint32_t>(in.take_count() & 0xFFFFFFU)});
  }
  for (std::size_t left = take_length(in); left > 0 && in.ok(); --left)
    drawing.texts.emplace_back(in.take_text());
  for (std::size_t left = take_length(in); left > 0 && in.ok(); --left) take_figure(in, shot, drawing);
}

WITS_IMPL void FilmReader::take_bodies(ByteReader& in, const KeyTable& keys) {
  // Empty slots take no room, so a count of them is trusted only as far as a world could have them.
  constexpr std::uint64_t most_slots = std::uint64_t{1} << 21U;
  const std::uint64_t slots = in.take_count();
  if (slots > most_slots) return in.fail();
  memory_.tracks.resize(static_cast<std::size_t>(slots));
  shot_.bodies.resize(memory_.tracks.size());
  std::uint64_t gap = in.take_count();
  for (std::size_t slot = 0; slot < slots; ++slot) {
    FilmMemory::Track& track = memory_.tracks[slot];
    const bool has_changed = gap == 1;
    gap -= gap > 0 ? 1 : 0;
    const unsigned change = has_changed ? in.take<std::uint8_t>() : 0U;
    for (std::size_t axis = 0; axis < track.bits.size(); ++axis) {
      if ((change >> axis & 1U) != 0) track.steps[axis] += static_cast<std::uint32_t>(in.take_signed());
      track.bits[axis] += track.steps[axis];
    }
    if ((change & BodyChange::heading) != 0) track.heading = in.take<std::array<std::int8_t, 2>>();
    if ((change & BodyChange::state) != 0) track.body.state = keys.take(in);
    if ((change & BodyChange::identity) != 0) {
      track.body.who = take_identity(in, slot);
      track.steps = {};
    }
    if (has_changed) gap = in.take_count();
    track.body.position = std::bit_cast<Vec3>(track.bits);
    track.body.heading = Vec3(track.heading[0], 0, track.heading[1]) / 100.0F;
    shot_.bodies[slot] = track.body;
  }
  if (gap != 0) in.fail();
}

WITS_IMPL void FilmReader::take_sampled_reasons(ByteReader& in, const KeyTable& keys) {
  for (std::size_t left = take_length(in); left > 0 && in.ok(); --left) {
    const std::uint64_t listed = in.take_count();
    if (listed >= shot_.bodies.size() || shot_.reasons.size() == shot_.bodies.size()) return in.fail();
    const auto slot = static_cast<std::uint32_t>(listed);
    unpacked_.shrink_to(0);
    const bool fits = apply_delta(unpacked_, memory_.base_of(slot), in.take_text());
    std::optional<Value> why = fits ? unpack(unpacked_.view(), keys) : std::nullopt;
    if (!why) return in.fail();
    memory_.tracks[slot].reasons = memory_.reasons = unpacked_.view();
    shot_.reasons.push_back({shot_.bodies[slot].who.entity, std::move(*why)});
  }
}

WITS_IMPL void FilmReader::drop_news() {
  shot_.events.clear();
  shot_.reasons.clear();
  shot_.has_drawing = false;
}

WITS_IMPL bool FilmReader::take(std::string_view bytes, const KeyTable& keys) {
  if (is_key(bytes)) memory_.forget();
  if (!is_key(bytes) && !has_key_) return false;
  drop_news();
  ByteReader in(bytes);
  shot_.has_drawing = (in.take<std::uint8_t>() & ShotFlags::has_drawing) != 0;
  shot_.tick = in.take_count();
  shot_.now = in.take<double>();
  clues_.digests.resize(take_length(in));
  for (std::uint32_t& digest : clues_.digests) digest = in.take<std::uint32_t>();
  clues_.own_state.shrink_to(0);
  if (!apply_delta(clues_.own_state, memory_.own_state, in.take_text()) || !math::is_finite(shot_.now))
    in.fail();
  memory_.own_state = clues_.own_state.view();

  take_bodies(in, keys);
  for (std::size_t left = take_length(in); left > 0 && in.ok(); --left)
    shot_.events.push_back(take_event(in, keys));
  take_sampled_reasons(in, keys);
  if (shot_.has_drawing) take_drawing(in, shot_);
  has_key_ = in.ok() && in.at_end();
  return has_key_;
}

WITS_IMPL bool FilmReader::take_reasons(std::string_view bytes, const KeyTable& keys) {
  ByteReader in(bytes);
  while (!in.at_end()) {
    const EntityId entity = take_entity(in);
    Value why = take_value(in, keys);
    if (in.ok() && shot_.find(entity) != nullptr) shot_.reasons.push_back({entity, std::move(why)});
  }
  return in.ok();
}

WITS_IMPL Result<void> Projector::go_to(std::size_t frame) {
  if (frame_ == frame) return {};
  const Vector<Frame>& frames = index_->frames;
  const std::optional<std::size_t> from = std::exchange(frame_, std::nullopt);
  std::size_t next = frame;
  while (next > 0 && from != next - 1 && !FilmReader::is_key(frames[next].film)) --next;
  for (; next <= frame; ++next) {
    const bool is_read = reader_.take(frames[next].film, index_->keys) &&
                         reader_.take_reasons(frames[next].reasons, index_->keys);
    if (!is_read || shot().tick != frames[next].tick)
      return index_->refusal(ErrorCode::syntax,
                             concat("tick ", frames[next].tick, ": the recording is malformed"));
  }
  frame_ = frame;
  return {};
}

}  // namespace wits::detail
