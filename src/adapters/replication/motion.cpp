#include "motion.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

namespace wits::detail::net {
namespace {

constexpr float velocity_coarseness = 4;  // a velocity's step is this many of a position's, each second
constexpr unsigned yaw_bits = 7;
constexpr double yaw_step = math::two_pi / (1U << yaw_bits);
constexpr unsigned widest_column = 44;

struct Column {
  std::int64_t least = 0;
  unsigned width = 0;
};

std::array<Column, Sample::columns> columns_of(std::span<const Sample> samples) {
  std::array<Column, Sample::columns> columns{};
  for (std::size_t index = 0; index < columns.size(); ++index) {
    std::int64_t least = samples.front().steps[index];
    std::int64_t most = least;
    for (const Sample& sample : samples) {
      least = math::smaller(least, sample.steps[index]);
      most = math::larger(most, sample.steps[index]);
    }
    columns[index] = {least, static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(most - least)))};
  }
  return columns;
}

}  // namespace

std::int64_t to_steps(float metres, float precision) {
  if (!math::is_finite(metres)) return 0;
  return static_cast<std::int64_t>(
      std::floor(double{math::clamp(metres, -world_extent, world_extent)} / precision + 0.5));
}

float from_steps(std::int64_t steps, float precision, float most) {
  return math::clamp(static_cast<float>(static_cast<double>(steps) * precision), -most, most);
}

Sample Sample::of(std::uint32_t slot, const Vehicle& body, float precision) {
  Sample sample{.slot = slot};
  for (int axis = 0; axis < 3; ++axis) {
    const auto column = static_cast<std::size_t>(axis);
    sample.steps[column] = to_steps(body.position[axis], precision);
    sample.steps[column + 3] = to_steps(body.velocity[axis], precision * velocity_coarseness);
  }
  const Vec3 rounded_way = unit(Vec3{sample.steps[3], 0, sample.steps[5]});
  sample.faces_velocity = dot(rounded_way, unit(on_ground(body.heading))) > 0.99F;
  if (!sample.faces_velocity && is_finite(body.heading))
    sample.yaw = static_cast<std::uint32_t>(std::round((yaw_of(body.heading) + math::two_pi) / yaw_step)) %
                 (1U << yaw_bits);
  return sample;
}

Motion Sample::motion(double time, float precision) const {
  Motion made{.time = time};
  for (int axis = 0; axis < 3; ++axis) {
    const auto column = static_cast<std::size_t>(axis);
    made.position[axis] = from_steps(steps[column], precision);
    made.velocity[axis] = from_steps(steps[column + 3], precision * velocity_coarseness, 2e6F);
  }
  const Vec3 way = unit(on_ground(made.velocity));
  made.heading = faces_velocity && length_squared(way) > 0 ? way : direction_of_yaw(yaw * yaw_step);
  return made;
}

std::size_t samples_that_fit(std::span<const Sample> samples, std::size_t bytes) {
  constexpr std::size_t most_for_columns = 64;  // bytes
  if (samples.empty() || bytes <= most_for_columns) return 0;
  std::uint32_t last_slot = 0;
  for (const Sample& sample : samples) last_slot = math::larger(last_slot, sample.slot);
  std::size_t each = 2 * static_cast<std::size_t>(std::bit_width(last_slot + 1)) + yaw_bits;
  for (const Column& column : columns_of(samples)) each += column.width;
  return math::smaller(samples.size(), (bytes - most_for_columns) * 8 / each);
}

void write_samples(BitWriter& out, std::span<const Sample> samples) {
  out.brief(samples.size());
  if (samples.empty()) return;
  const std::array columns = columns_of(samples);
  for (const Column& column : columns) {
    out.signed_number(column.least);
    out.brief(column.width);
  }
  std::uint32_t next_slot = 0;
  for (const Sample& sample : samples) {
    out.brief(sample.slot - next_slot);
    next_slot = sample.slot + 1;
    for (std::size_t index = 0; index < columns.size(); ++index)
      out.bits(static_cast<std::uint64_t>(sample.steps[index] - columns[index].least), columns[index].width);
    if (!out.flag(sample.faces_velocity)) out.bits(sample.yaw, yaw_bits);
  }
}

void read_samples(BitReader& in, Vector<Sample>& samples) {
  samples.clear();
  const std::uint32_t count = in.brief(max_slots);
  if (count == 0) return;
  std::array<Column, Sample::columns> columns{};
  for (Column& column : columns) {
    column.least = in.signed_number();
    column.width = in.brief(widest_column);
  }
  std::uint32_t next_slot = 0;
  while (samples.size() < count && in.ok()) {
    Sample& sample = samples.emplace_back();
    sample.slot = next_slot + in.brief(max_slots);
    next_slot = sample.slot + 1;
    in.require(sample.slot < max_slots);
    for (std::size_t index = 0; index < columns.size(); ++index)
      sample.steps[index] = columns[index].least + static_cast<std::int64_t>(in.bits(columns[index].width));
    sample.faces_velocity = in.flag();
    if (!sample.faces_velocity) sample.yaw = static_cast<std::uint32_t>(in.bits(yaw_bits));
  }
}

}  // namespace wits::detail::net
