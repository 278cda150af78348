#include "avoidance.hpp"

#include <atomic>

namespace wits::detail {
namespace {

constexpr std::size_t band_size = 1024;
/// Overlap, as a share of the distance at which two touch, that is left alone.
constexpr float slack = 0.002F;
/// Overlap at which sweeping stops.
constexpr float tolerated_overlap = 0.012F;
/// Bodies that began in one another part by this many times their joint radius a second.
constexpr float parting_rate = 4;

float size_of(Vec2 v) { return std::sqrt(v.x * v.x + v.y * v.y); }
float inner(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
Vec2 flattened(Vec3 v) { return {v.x, v.z}; }
Vec3 raised(Vec2 v) { return {v.x, 0, v.y}; }

/// A point in a square that depends only on the index: where a mover goes from a spot that it shares.
Vec2 scattered(std::size_t index) {
  const auto count = static_cast<std::uint32_t>(index + 1);
  return Vec2{static_cast<float>(count * 0xC13FA9A9U >> 8U), static_cast<float>(count * 0x91E10DA5U >> 8U)} *
             0x1p-23F -
         Vec2{1, 1};
}

float look_of(const Mover& mover) {
  if (mover.is_pinned) return 0;
  return math::clamp(mover.top_speed * tuning::look_seconds, 2 * mover.radius,
                     tuning::most_look_radii * mover.radius);
}

float margin_of(const Mover& mover, float dt) {
  const float gain = mover.is_pinned ? 0 : math::smaller(mover.acceleration * dt, mover.top_speed);
  return math::smaller((length(mover.velocity) + gain) * dt, 4 * mover.radius) + 0.25F * mover.radius;
}

/// The part of a push between two that the first takes.
float share_of(const Mover& first, const Mover& second) {
  if (first.is_pinned || second.is_pinned) return first.is_pinned ? 0.0F : 1.0F;
  const Vec3 favoured{tuning::favoured_x, 0, tuning::favoured_z};
  const float way = math::larger(-dot(first.bearing, second.bearing), 0.0F) * tuning::right_of_way;
  const bool gives_way = dot(second.bearing, favoured) > dot(first.bearing, favoured);
  return math::clamp(0.5F + second.standing - first.standing + (gives_way ? way : -way), 0.05F, 0.95F);
}

/// A vehicle goes only forwards or backwards, and turns only as it rolls.
void roll(Mover& cart, Vec3 target, float dt) {
  const Vec3 direction = unit(target);
  const float ahead = dot(direction, cart.heading);
  const bool makes_way = dot(target, cart.wanted) <= 0;
  const float pace = cart.reverses ? -0.4F : makes_way ? ahead : math::larger(ahead * std::abs(ahead), 0.4F);
  const float speed = dot(cart.velocity, cart.heading);
  const float gain = cart.acceleration * dt;
  const float next = speed + math::clamp(length(target) * pace - speed, -gain, gain);
  if (!makes_way) cart.heading = turned(cart.heading, direction, std::abs(next) * dt / cart.turning_radius);
  cart.velocity = cart.heading * next;
}

}  // namespace

Vec3 Footing::slide(Vec3 from, Vec3 to, float radius) const {
  if (map != nullptr) return map->slide(from, to, radius);
  constexpr int most_contacts = 3;
  const float skin = 1e-4F + math::larger(std::abs(from.x), std::abs(from.z)) * 0x1p-22F;
  for (int contact = 0; contact < most_contacts; ++contact) {
    const std::optional<ZoneHit> hit = obstacles->sweep(from, to, radius, true);
    if (!hit) return to;
    const Vec3 rest = (to - from) * (1 - hit->fraction);
    from += (to - from) * hit->fraction;
    to = from + rest + hit->normal * (skin - dot(rest, hit->normal));
  }
  return from;
}

void Avoidance::sort_into_cells() {
  Vec2 low{world_extent};
  Vec2 high{-world_extent};
  float widest = 0;
  float farthest = 0;
  const auto takes_room = [](const Mover& mover) { return mover.is_present && mover.radius > 0; };
  for (const Mover& mover : movers_) {
    if (!takes_room(mover)) continue;
    low = {math::smaller(low.x, mover.position.x), math::smaller(low.y, mover.position.z)};
    high = {math::larger(high.x, mover.position.x), math::larger(high.y, mover.position.z)};
    widest = math::larger(widest, mover.radius);
    farthest = math::larger(farthest, math::larger(look_of(mover), 2 * margin_of(mover, dt_)));
  }
  if (widest == 0) low = high = {};
  cells_.lay_out(low, high, movers_.size(), 1.001 * (2.0 * widest + farthest), CrowdView::columns_per_reach,
                 CrowdView::widest_block + 2 * CrowdView::columns_per_reach + 1);
  const std::span<std::uint32_t> keys = cells_.keys_to_fill(movers_.size());
  for_each_chunk(*parallel_for_, movers_.size(), 4 * band_size, [&](std::size_t begin, std::size_t end) {
    const CellOrder::Layout layout = cells_.layout();
    for (std::size_t index = begin; index < end; ++index) {
      const Mover& mover = movers_[index];
      keys[index] = takes_room(mover) ? layout.key_of(layout.cell_of(mover.position.x, mover.position.z))
                                      : cells_.key_count();
    }
  });
  cells_.sort();
  thin_out_piles();
}

/// Thousands on one spot would each have to meet all the others. Those deep in such a pile meet nobody, and
/// walk out of it.
void Avoidance::thin_out_piles() {
  constexpr std::size_t deepest_pile = 128;
  const std::span<const std::uint32_t> order = cells_.order();
  const std::span<std::uint32_t> keys = cells_.keys_to_fill(movers_.size());
  bool has_thinned = false;
  for (std::size_t at = order.size(); at-- > deepest_pile;) {
    const std::uint32_t below = order[at - deepest_pile];
    if (keys[order[at]] != keys[below]) continue;
    Mover& mover = movers_[order[at]];
    if (mover.is_pinned || distance(mover.position, movers_[below].position) > 2 * mover.radius) continue;
    mover.wanted = raised(scattered(order[at])) * mover.top_speed;
    keys[order[at]] = cells_.key_count();
    has_thinned = true;
  }
  if (has_thinned) cells_.sort();
}

void Avoidance::fill_columns(std::size_t begin, std::size_t end) {
  const auto columns = view_.columns;
  for (std::size_t at = begin; at < end; ++at) {
    const Mover& mover = movers_[cells_.order()[at]];
    columns[CrowdView::x][at] = mover.position.x;
    columns[CrowdView::z][at] = mover.position.z;
    columns[CrowdView::feet][at] = mover.position.y;
    columns[CrowdView::head][at] = mover.position.y + mover.height;
    columns[CrowdView::radius][at] = mover.radius;
    columns[CrowdView::velocity_x][at] = mover.velocity.x;
    columns[CrowdView::velocity_z][at] = mover.velocity.z;
    columns[CrowdView::wanted_x][at] = mover.wanted.x;
    columns[CrowdView::wanted_z][at] = mover.wanted.z;
    columns[CrowdView::bearing_x][at] = mover.bearing.x;
    columns[CrowdView::bearing_z][at] = mover.bearing.z;
    columns[CrowdView::standing][at] = mover.is_pinned ? 1000 : mover.standing;
    columns[CrowdView::margin][at] = margin_of(mover, dt_);
    columns[CrowdView::look][at] = look_of(mover);
    columns[CrowdView::horizon][at] = mover.horizon;
  }
}

void Avoidance::list_contacts(std::size_t begin, std::size_t end) {
  Band& band = bands_[begin / band_size];
  band.inner.clear();
  band.crossing.clear();
  const std::span<const std::uint32_t> order = cells_.order();
  const float easing = dt_ / (dt_ + tuning::easing_seconds);
  for (std::size_t at = begin; at < end; ++at) {
    Mover& mover = movers_[order[at]];
    const Vec3 swerve{view_.columns[CrowdView::swerve_x][at], 0, view_.columns[CrowdView::swerve_z][at]};
    mover.swerve += truncate(swerve * mover.caution, 2 * mover.top_speed) * easing;
    mover.has_company = view_.columns[CrowdView::company][at] > 0;

    for (const std::uint32_t other_at : std::span(touchable_[at].others).first(touchable_[at].count)) {
      const Mover& other = movers_[order[other_at]];
      if (mover.is_pinned && other.is_pinned) continue;
      const float touching = mover.radius + other.radius;
      Vec2 offset = flattened(other.position - mover.position);
      if (offset == Vec2{}) offset = (scattered(order[other_at]) - scattered(order[at])) * (1e-3F * touching);
      const float least = math::smaller(touching, size_of(offset) + parting_rate * touching * dt_);
      Vector<Contact>& list = other_at >= begin && other_at < end ? band.inner : band.crossing;
      list.push_back({order[at], order[other_at], offset, least, share_of(mover, other)});
    }
  }
}

void Avoidance::set_off(std::size_t index) {
  Mover& mover = movers_[index];
  if (!mover.is_present) return;
  if (!mover.is_pinned) {
    if (length_squared(mover.swerve) < 1e-4F * mover.radius * mover.radius) mover.swerve = {};
    const Vec3 target = truncate(mover.wanted + mover.swerve, mover.top_speed);
    const Vec3 change = target - mover.velocity;
    const float most = mover.acceleration * dt_;
    if (mover.turning_radius > 0) {
      roll(mover, target, dt_);
    } else {
      mover.velocity =
          length_squared(change) <= most * most ? target : mover.velocity + truncate(change, most);
    }
  }
  strides_[index] = {.move = flattened(mover.velocity) * dt_};
  confine(index);
}

/// Cuts a move short at the walls, and notes the wall for the sweeps. Returns whether there was one.
bool Avoidance::confine(std::size_t index) {
  Mover& mover = movers_[index];
  Stride& stride = strides_[index];
  if (stride.is_confined || !mover.is_present) return false;
  const Vec3 wanted = mover.position + raised(stride.move);
  stride.is_confined = true;
  stride.end = wanted;
  if (inner(stride.move, stride.move) <= mover.room * mover.room || !mover.footing.has_walls()) return false;

  stride.end = mover.footing.slide(mover.position, wanted, mover.radius);
  const Vec2 back = flattened(stride.end - wanted);
  const float depth = size_of(back);
  if (depth <= 1e-4F * mover.radius) return false;
  stride.move = flattened(stride.end - mover.position);
  stride.wall_normal = back / depth;
  stride.wall_limit = inner(stride.move, stride.wall_normal);
  stride.is_deflected = mover.has_scraped = true;
  return depth > tolerated_overlap * mover.radius;
}

/// Pushes each pair apart in turn, and returns the deepest overlap that it met.
float Avoidance::sweep(std::span<const Contact> contacts, bool evenly) {
  const auto push = [](Stride& stride, Vec2 by) {
    stride.move += by;
    stride.move +=
        stride.wall_normal * math::larger(stride.wall_limit - inner(stride.move, stride.wall_normal), 0.0F);
    stride.is_deflected = true;
    stride.is_confined = false;
  };
  float deepest = 0;
  for (const Contact& contact : contacts) {
    Stride& first = strides_[contact.first];
    Stride& second = strides_[contact.second];
    const Vec2 offset = contact.offset + (second.move - first.move);
    const float allowed = contact.least * (1 - slack);
    if (inner(offset, offset) >= allowed * allowed) continue;
    // Two that would have gone past each other's centres go back the way they came.
    const Vec2 line = inner(offset, contact.offset) > 0 ? offset : contact.offset;
    const Vec2 normal = line / math::larger(size_of(line), 1e-20F);
    const float depth = contact.least - inner(offset, normal);
    deepest = math::larger(deepest, depth / contact.least);
    const float share = evenly && contact.share > 0 && contact.share < 1 ? 0.5F : contact.share;
    if (share > 0) push(first, normal * (-depth * share));
    if (share < 1) push(second, normal * (depth * (1 - share)));
  }
  return deepest;
}

/// Returns whether any overlap is left that is worth another go.
bool Avoidance::separate(bool evenly) {
  constexpr int most_sweeps = 6;
  for_each_chunk(*parallel_for_, band_count_, 1, [&](std::size_t index, std::size_t /*end*/) {
    Band& band = bands_[index];
    band.deepest = 1;
    for (int count = 0; count < most_sweeps && band.deepest > tolerated_overlap; ++count)
      band.deepest = sweep(band.inner, evenly);
  });
  float deepest = 0;
  for (const Band& band : std::span(bands_).first(band_count_))
    deepest = math::larger(deepest, math::larger(band.deepest, sweep(band.crossing, evenly)));
  return deepest > tolerated_overlap;
}

void Avoidance::finish(std::size_t index) {
  Mover& mover = movers_[index];
  if (!mover.is_present) return;
  const Stride& stride = strides_[index];
  if (stride.is_deflected) {
    const float most = math::larger(mover.top_speed, length(mover.velocity));
    mover.velocity = truncate(raised(stride.move) / dt_, most);
    if (mover.turning_radius > 0) mover.velocity = mover.heading * dot(mover.velocity, mover.heading);
  }
  for (int axis = 0; axis < 3; ++axis)
    mover.position[axis] = math::clamp(stride.end[axis], -world_extent, world_extent);
}

void Avoidance::step(std::span<Mover> movers, float dt, const ParallelFor& parallel_for) {
  movers_ = movers;
  dt_ = dt;
  parallel_for_ = &parallel_for;
  sort_into_cells();

  const std::size_t column_size = movers.size() + CrowdView::padding;
  columns_.resize(column_size * CrowdView::column_count);
  touchable_.resize(movers.size());
  strides_.resize(movers.size());
  bands_.resize(math::larger(bands_.size(), (movers.size() + band_size - 1) / band_size));
  for (Band& band : bands_) {
    const std::size_t most = math::smaller(movers.size(), band_size) * Touchable{}.others.size();
    band.inner.reserve(most);
    band.crossing.reserve(movers.size() > band_size ? most : 0);
  }
  view_ = {.cells = &cells_, .touchable = touchable_.data()};
  for (std::size_t column = 0; column < CrowdView::column_count; ++column)
    view_.columns[column] = &columns_[column * column_size];

  const std::size_t sorted = cells_.order().size();
  band_count_ = (sorted + band_size - 1) / band_size;
  const auto for_each_mover = [&](auto visit) {
    for_each_chunk(parallel_for, movers.size(), band_size, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) visit(index);
    });
  };
  for_each_chunk(parallel_for, sorted, band_size,
                 [&](std::size_t begin, std::size_t end) { fill_columns(begin, end); });
  for_each_chunk(parallel_for, sorted, band_size, [&](std::size_t begin, std::size_t end) {
    kernel_(view_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end));
    list_contacts(begin, end);
  });
  for_each_mover([&](std::size_t index) { set_off(index); });

  // Right of way decides the first rounds. The later ones share evenly, which settles a crush sooner.
  constexpr int uneven_rounds = 2;
  constexpr int most_rounds = 10;
  std::atomic<bool> is_unsettled = true;
  for (int round = 0; round < most_rounds && is_unsettled; ++round) {
    is_unsettled = separate(round >= uneven_rounds);
    for_each_mover([&](std::size_t index) {
      if (!strides_[index].is_confined && confine(index)) is_unsettled.store(true, std::memory_order_relaxed);
    });
  }
  for_each_mover([&](std::size_t index) { finish(index); });
}

}  // namespace wits::detail
