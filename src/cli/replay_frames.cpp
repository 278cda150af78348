#include "replay_frames.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wits::cli {
namespace {

constexpr std::size_t frame_bytes_budget = std::size_t{32} << 20U;
constexpr std::size_t most_frames = 50000;
constexpr std::size_t frames_per_key = 24;

/// Hundredths of a metre or radian are as fine as the page draws.
void append_hundredths(std::vector<std::int64_t>& row, std::initializer_list<double> numbers) {
  for (const double number : numbers)
    row.push_back(math::is_finite(number) ? std::llround(std::clamp(number, -1e12, 1e12) * 100) : 0);
}

void append_changes(std::string& out, std::span<const std::int64_t> row,
                    std::span<const std::int64_t> before) {
  const auto change = [&](std::size_t at) { return row[at] - (at < before.size() ? before[at] : 0); };
  append_varint(out, row.size());
  for (std::size_t at = 0; at < row.size();) {
    const std::size_t first = at;
    while (at < row.size() && change(at) == 0) ++at;
    if (at > first) {
      append_varint(out, (at - first) * 3);
    } else {
      const std::int64_t by = change(at++);
      append_varint(out, static_cast<std::uint64_t>(by > 0 ? by * 3 + 1 : -by * 3 + 2));
    }
  }
}

}  // namespace

std::int64_t WordList::index_of(std::string_view text) {
  if (const auto known = indices_.find(text); known != indices_.end()) return known->second;
  words_.push_back(text);
  return indices_.emplace(text, std::ssize(indices_)).first->second;
}

ReplayFrames::ReplayFrames(std::uint64_t ticks) : allowance_(frame_bytes_budget, ticks) {}

bool ReplayFrames::record(const World& world, std::span<const EntityId> agents, AgentIndex index_of,
                          bool is_last) {
  allowance_.earn();
  if (!allowance_.has_room(0.001) && !is_last) return false;

  std::swap(rows_, rows_before_);
  for (Row& row : rows_) row.clear();
  if (ticks_.elements().size() % frames_per_key == 0) rows_before_.clear();
  index_of_ = &index_of;
  for (const EntityId agent : agents) {
    const Vehicle& body = world.entities()[agent];
    append_hundredths(row_of(agent), {body.position.x, body.position.y, body.position.z, yaw_of(body.heading),
                                      body.bounding_radius});
  }
  world.draw(*this);
  index_of_ = nullptr;

  const std::size_t offset = bytes_.size();
  ticks_.push_back(world.tick());
  offsets_.push_back(offset);
  rows_before_.resize(rows_.size());
  append_varint(bytes_, rows_.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) append_changes(bytes_, rows_[row], rows_before_[row]);
  allowance_.spend(std::max(bytes_.size() - offset, frame_bytes_budget / most_frames));
  return true;
}

Value ReplayFrames::data() const {
  return Value::object({{"ticks", ticks_},
                        {"offsets", offsets_},
                        {"framesPerKey", frames_per_key},
                        {"words", words_.all()},
                        {"styles", styles_},
                        {"bytes", pack(bytes_)}});
}

ReplayFrames::Row& ReplayFrames::row_of(EntityId entity) {
  const auto row = static_cast<std::size_t>((*index_of_)(entity) + 1);
  if (row >= rows_.size()) rows_.resize(row + 1);
  return rows_[row];
}

ReplayFrames::Row& ReplayFrames::begin_shape(Shape shape, const DrawStyle& style, std::size_t count) {
  const std::int64_t layer = words_.index_of(style.layer);
  const auto [known, is_new] =
      style_indices_.try_emplace({shape, layer, style.color}, std::ssize(style_indices_));
  if (is_new) styles_.push_back(Value::array({static_cast<int>(shape), layer, style.color & 0xFFFFFFU}));
  // An agent's row starts with its body, so what is drawn for one that has gone belongs to nobody.
  Row& row = row_of(row_of(style.entity).empty() ? EntityId{} : style.entity);
  row.insert(row.end(), {known->second, static_cast<std::int64_t>(count)});
  append_hundredths(row, {style.opacity});
  return row;
}

void ReplayFrames::line(Vec3 from, Vec3 to, const DrawStyle& style) { polyline(std::array{from, to}, style); }

void ReplayFrames::polyline(std::span<const Vec3> points, const DrawStyle& style) {
  // The page has the map once, not in every frame.
  if (style.layer == "map" || points.size() < 2) return;
  Row& row = begin_shape(Shape::polyline, style, 3 * points.size());
  for (const Vec3 point : points) append_hundredths(row, {point.x, point.y, point.z});
}

void ReplayFrames::circle(Vec3 center, float radius, const DrawStyle& style) {
  append_hundredths(begin_shape(Shape::circle, style, 4), {center.x, center.y, center.z, radius});
}

void ReplayFrames::cone(Vec3 apex, Vec3 forward, float range, float half_angle, const DrawStyle& style) {
  append_hundredths(begin_shape(Shape::cone, style, 6),
                    {apex.x, apex.y, apex.z, yaw_of(forward), range, half_angle});
}

void ReplayFrames::text(Vec3 position, std::string_view text, const DrawStyle& style) {
  append_hundredths(begin_shape(Shape::text, style, 4),
                    {position.x, position.y, position.z, static_cast<double>(words_.index_of(text))});
}

}  // namespace wits::cli
