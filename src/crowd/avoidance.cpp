#include "avoidance.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include "driving.hpp"

namespace wits::detail {
namespace {

constexpr std::size_t band_size = 1024;
constexpr std::size_t first_packed = 200;
constexpr int sweeps_a_round = 6;  // between looks at the walls
constexpr int most_rounds = 20;
/// Overlap, as a share of the distance at which two touch, that all but the first sweep leave alone.
constexpr float slack = 0.01F;
/// Overlap at which sweeping stops.
constexpr float tolerated_overlap = 0.022F;
/// Bodies that began in one another part by this many times their joint radius a second.
constexpr float parting_rate = 4;
constexpr float pinned_standing = 1000;

float size_of(Vec2 v) { return math::sqrt(v.x * v.x + v.y * v.y); }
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

inline float look_of(const Mover& mover) {
  if (mover.is_pinned) return 0;
  return math::clamp(mover.top_speed * tuning::look_seconds, 2 * mover.radius,
                     tuning::most_look_radii * mover.radius);
}

inline float margin_of(const Mover& mover, float dt) {
  const float gain = mover.is_pinned ? 0 : math::smaller(mover.acceleration * dt, mover.top_speed);
  return math::smaller((length(mover.velocity) + gain) * dt, 4 * mover.radius) + 0.25F * mover.radius;
}

/// Rises from 0 to 1 as a mover slows to a stand, and stays there.
float hindrance_of(const Mover& mover) {
  const float wanted = tuning::hindered_pace * dot(mover.wanted, mover.bearing);
  const float speed = dot(mover.velocity, mover.bearing);
  if (speed >= wanted || wanted <= 0) return 0;
  return math::smaller(1 - speed / wanted, 1.0F) *
         math::smaller(tuning::first_demand + tuning::demand_growth * mover.stalled, 1.0F);
}

/// The part of a push between two that the first takes.
float share_of(const Passer& first, const Passer& second) {
  if (first.standing == pinned_standing) return 0;
  if (second.standing == pinned_standing) return 1;
  const float opposed =
      math::larger(-first.bearing_x * second.bearing_x - first.bearing_z * second.bearing_z, 0.0F);
  const float way = opposed * (second.favour > first.favour ? tuning::right_of_way : -tuning::right_of_way);
  return math::clamp(0.5F + second.standing - first.standing + way, 0.05F, 0.95F);
}

void take_swerve(Mover& mover, const Swerve& found, float lot) {
  const float seconds = mover.glance_seconds;
  mover.yielding = math::larger(found.yielding, mover.yielding - seconds / tuning::yield_seconds);
  const Vec3 side{-mover.wanted.z, 0, mover.wanted.x};
  const Vec3 making_way = (side * tuning::yield_veer - mover.wanted * tuning::hanging_back) * mover.yielding;
  mover.urge = truncate((Vec3{found.x, 0, found.z} + making_way) * mover.caution, 2 * mover.top_speed);
  mover.has_company = found.company > 0;
  // A stream that has been held up for long gets its turn.
  const float impatience = math::clamp(4 * (mover.stalled - tuning::patient_stall), 0.0F, 8.0F);
  const float pace = math::clamp(dot(mover.velocity, mover.bearing) / mover.top_speed, -2.0F, 2.0F);
  const float earned = math::clamp(found.rivalry / tuning::right_of_way, -1.0F, 1.0F) +
                       tuning::pace_favour * pace + tuning::lot_favour * lot + impatience;
  mover.favour =
      mover.bearing == Vec3{}
          ? 0
          : found.favour + (earned - found.favour) * math::smaller(seconds / tuning::favour_seconds, 1.0F);
}

}  // namespace

void Avoidance::sort(std::span<Mover> movers, float dt, const ParallelFor& parallel_for) {
  dt_ = dt;
  movers_ = movers;
  parallel_for_ = &parallel_for;
  Vec2 low{world_extent};
  Vec2 high{-world_extent};
  float widest = 0;
  float farthest = 0;
  const auto takes_room = [](const Mover& mover) { return mover.is_present && mover.radius > 0; };
  has_walls_ = false;
  for (Mover& mover : movers_) {
    has_walls_ = has_walls_ || mover.footing.has_walls();
    if (!takes_room(mover)) continue;
    mover.margin = margin_of(mover, dt_);
    low = {math::smaller(low.x, mover.position.x), math::smaller(low.y, mover.position.z)};
    high = {math::larger(high.x, mover.position.x), math::larger(high.y, mover.position.z)};
    widest = math::larger(widest, mover.radius);
    farthest = math::larger(farthest, math::larger(look_of(mover), 2 * mover.margin));
  }
  if (widest == 0) low = high = {};
  widest_ = widest;
  cells_.lay_out(low, high, movers_.size(), 1.001 * (2.0 * widest + farthest), CrowdView::columns_per_reach,
                 2 * CrowdView::columns_per_reach + 1);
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

void Avoidance::fill_view(std::size_t begin, std::size_t end) {
  const auto columns = view_.columns;
  const std::span<const std::uint32_t> order = cells_.order();
  for (std::size_t at = begin; at < end; ++at) {
    prefetch_object(movers_[order[math::smaller(at + 8, end - 1)]]);
    const Mover& mover = movers_[order[at]];
    columns[CrowdView::x][at] = mover.position.x;
    columns[CrowdView::z][at] = mover.position.z;
    columns[CrowdView::feet][at] = mover.position.y;
    columns[CrowdView::head][at] = mover.position.y + mover.height;
    columns[CrowdView::radius][at] = mover.radius;
    columns[CrowdView::margin][at] = mover.margin;
    passers_[at] = {.x = mover.position.x,
                    .z = mover.position.z,
                    .radius = mover.radius,
                    .standing = mover.is_pinned ? pinned_standing : mover.standing,
                    .velocity_x = mover.velocity.x,
                    .velocity_z = mover.velocity.z,
                    .wish_x = mover.wanted.x - mover.velocity.x,
                    .wish_z = mover.wanted.z - mover.velocity.z,
                    .bearing_x = mover.bearing.x,
                    .bearing_z = mover.bearing.z,
                    .favour = mover.favour,
                    .hindrance = hindrance_of(mover),
                    .yielding = mover.yielding,
                    .look = mover.glance_seconds > 0 ? look_of(mover) : 0,
                    .horizon = mover.horizon,
                    .mover = order[at]};
    sorted_at_[order[at]] = static_cast<std::uint32_t>(at);
  }
}

void Avoidance::list_contacts(Band& band, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < end; ++at) {
    const Passer& own = passers_[at];
    for (const std::uint32_t other_at : std::span(touchable_[at].others).first(touchable_[at].count)) {
      const Passer& other = passers_[other_at];
      if (own.standing == pinned_standing && other.standing == pinned_standing) continue;
      const float touching = own.radius + other.radius;
      Vec2 offset{other.x - own.x, other.z - own.z};
      if (offset == Vec2{}) offset = (scattered(other.mover) - scattered(own.mover)) * (1e-3F * touching);
      const float least = math::smaller(touching, size_of(offset) + parting_rate * touching * dt_);
      (other_at >= begin && other_at < end ? band.inner : band.crossing)
          .push_back({own.mover, other.mover, offset, least, share_of(own, other)});
    }
  }
}

inline void Avoidance::set_off(std::size_t index) {
  Mover& mover = movers_[index];
  if (!mover.is_present) return;
  if (!mover.is_pinned) {
    if (cells_.keys()[index] == cells_.key_count()) {
      mover.urge = {};
    } else if (mover.glance_seconds > 0) {
      take_swerve(mover, swerves_[sorted_at_[index]], scattered(index).x);
    }
    mover.swerve += (mover.urge - mover.swerve) * easing_;
    if (mover.urge == Vec3{} && length_squared(mover.swerve) < 1e-4F * mover.radius * mover.radius)
      mover.swerve = {};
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
  if (is_fast(index)) has_fast_.store(true, std::memory_order_relaxed);
  if (mover.footing.has_walls()) confine(index);
}

/// Cuts a move short at the walls, and notes the wall for the sweeps. Returns whether there was one.
bool Avoidance::confine(std::size_t index) {
  Mover& mover = movers_[index];
  Stride& stride = strides_[index];

  const Vec3 wanted = mover.position + raised(stride.move);
  stride.is_confined = true;
  stride.end = wanted;
  if (inner(stride.move, stride.move) <= mover.room * mover.room) return false;

  stride.end = mover.footing.slide(mover.position, wanted, mover.radius);
  if (mover.minds_doors) stride.end = (*past_doors_)(index, stride.end);
  const Vec2 back = flattened(stride.end - wanted);
  const float depth = size_of(back);
  if (depth <= 1e-4F * mover.radius) return false;
  stride.move = flattened(stride.end - mover.position);
  stride.wall_normal = back / depth;
  stride.wall_limit = inner(stride.move, stride.wall_normal);
  stride.is_deflected = mover.has_scraped = true;
  return depth > slack * mover.radius;
}

/// Pushes each pair apart in turn, and returns the deepest overlap that it met. No two of each `together`
/// contacts in a row may share a body.
template <std::size_t together>
float Avoidance::sweep(std::span<const Contact> contacts, int number) {
  // Right of way decides the first sweeps. The later ones share evenly, which settles a crush sooner.
  const bool evenly = number >= 2 * sweeps_a_round;
  const float kept = number == 0 ? 1 : 1 - slack;
  const auto push = [has_walls = has_walls_](Stride& stride, Vec2 by) {
    stride.move += by;
    if (has_walls)
      stride.move +=
          stride.wall_normal * math::larger(stride.wall_limit - inner(stride.move, stride.wall_normal), 0.0F);
    stride.is_deflected = true;
    stride.is_confined = false;
  };
  Stride* const strides = strides_.data();
  float deepest = 0;
  std::array<const Contact*, together> pressed;
  std::array<Vec2, together> offsets;
  while (!contacts.empty()) {
    // Each is written, and kept only if it overlaps, because a branch on that is often guessed wrong.
    std::size_t count = 0;
    for (const Contact& contact : contacts.first(math::smaller(together, contacts.size()))) {
      const Vec2 offset = contact.offset + (strides[contact.second].move - strides[contact.first].move);
      const float allowed = contact.least * kept;
      pressed[count] = &contact;
      offsets[count] = offset;
      count += inner(offset, offset) >= allowed * allowed ? 0U : 1U;
    }
    contacts = contacts.subspan(math::smaller(together, contacts.size()));
    for (std::size_t at = 0; at < count; ++at) {
      const Contact& contact = *pressed[at];
      const Vec2 offset = offsets[at];
      // Two that would have gone past each other's centres go back the way they came.
      const Vec2 line = inner(offset, contact.offset) > 0 ? offset : contact.offset;
      const Vec2 normal = line / math::larger(size_of(line), 1e-20F);
      const float depth = contact.least - inner(offset, normal);
      deepest = math::larger(deepest, depth / contact.least);
      const float share = evenly && contact.share > 0 && contact.share < 1 ? 0.5F : contact.share;
      if (share > 0) push(strides[contact.first], normal * (-depth * share));
      if (share < 1) push(strides[contact.second], normal * (depth * (1 - share)));
    }
  }
  return deepest;
}

float Avoidance::sweep_waves(const Band& band, int number) {
  constexpr std::size_t most_together = 128;
  float deepest = 0;
  std::uint32_t first = 0;
  for (auto end = band.wave_starts.begin(); first < band.staggered.size(); first = *end++)
    deepest = math::larger(
        deepest, sweep<most_together>(std::span(band.staggered).subspan(first, *end - first), number));
  return deepest;
}

/// Each body's contacts keep their order, so a sweep gives the same bits. But neighbours in the list no
/// longer share a body, so the processor need not finish one push before it tests the next pair.
void Avoidance::stagger(Band& band) {
  band.waves.resize(band.inner.size());
  band.wave_starts.assign(band.inner.size() + 1, 0);
  for (std::size_t at = 0; at < band.inner.size(); ++at) {
    std::uint32_t& first = strides_[band.inner[at].first].free_wave;
    std::uint32_t& second = strides_[band.inner[at].second].free_wave;
    band.waves[at] = math::larger(first, second);
    first = second = band.waves[at] + 1;
    ++band.wave_starts[first];
  }
  std::partial_sum(band.wave_starts.begin(), band.wave_starts.end(), band.wave_starts.begin());
  band.staggered.resize(band.inner.size());
  for (std::size_t at = 0; at < band.inner.size(); ++at)
    band.staggered[band.wave_starts[band.waves[at]]++] = band.inner[at];
}

/// Returns whether any overlap is left that is worth another go.
bool Avoidance::separate(int round) {
  for_each_chunk(*parallel_for_, band_count_, 1, [&](std::size_t index, std::size_t /*end*/) {
    Band& band = bands_[index];
    band.deepest = 1;
    for (int count = 0; count < sweeps_a_round && band.deepest > tolerated_overlap; ++count) {
      if (count == 2 && band.staggered.empty()) stagger(band);
      const int number = round * sweeps_a_round + count;
      band.deepest = band.staggered.empty() ? sweep<1>(band.inner, number) : sweep_waves(band, number);
    }
  });
  float deepest = 0;
  for (const Band& band : std::span(bands_).first(band_count_))
    deepest =
        math::larger(deepest, math::larger(band.deepest, sweep<1>(band.crossing, round * sweeps_a_round)));
  return deepest > tolerated_overlap;
}

/// Pushing may leave a crush unsettled. Those who would end deeper in one another go less far, or stay.
void Avoidance::hold_back() {
  constexpr int gentle_passes = 3;
  constexpr int most_passes = 64;
  constexpr float deepest = 0.972F;  // as a share of the distance at which two touch
  bool has_held = true;
  for (int pass = 0; pass < most_passes && has_held; ++pass) {
    has_held = false;
    for_each_contact([&](const Contact& contact) {
      const Vec2 offset = contact.offset + (strides_[contact.second].move - strides_[contact.first].move);
      const float least = math::smaller(deepest * contact.least, 0.9999F * size_of(contact.offset));
      if (inner(offset, offset) >= least * least) return;
      for (const std::uint32_t index : {contact.first, contact.second}) {
        // One that is being driven off by a body that cannot be stopped is no better off staying.
        const std::uint32_t other = contact.first + contact.second - index;
        const Vec2 staying =
            contact.offset + (index == contact.first ? strides_[other].move : -strides_[other].move);
        if (movers_[index].is_pinned || strides_[index].move == Vec2{} ||
            (movers_[other].is_pinned && inner(staying, staying) <= inner(offset, offset)))
          continue;
        strides_[index].move *= pass < gentle_passes ? 0.5F : 0;
        strides_[index].is_deflected = has_held = true;
        if (movers_[index].footing.has_walls()) confine(index);
      }
    });
  }
}

inline void Avoidance::finish(std::size_t index) {
  Mover& mover = movers_[index];
  if (!mover.is_present) return;
  const Stride& stride = strides_[index];
  if (stride.is_deflected) {
    const float most = math::larger(mover.top_speed, length(mover.velocity));
    mover.velocity = truncate(raised(stride.move) / dt_, most);
    if (mover.turning_radius > 0) mover.velocity = mover.heading * dot(mover.velocity, mover.heading);
  }
  const Vec3 end = mover.footing.has_walls() ? stride.end : mover.position + raised(stride.move);
  const auto within_world = [](float metres) { return math::clamp(metres, -world_extent, world_extent); };
  mover.position = {within_world(end.x), within_world(end.y), within_world(end.z)};
}

void Avoidance::step(std::span<Mover> movers, float dt, const ParallelFor& parallel_for,
                     PastDoors past_doors) {
  past_doors_ = &past_doors;
  easing_ = dt / (dt + tuning::easing_seconds);
  sort(movers, dt, parallel_for);

  const std::size_t column_size = movers.size() + CrowdView::padding;
  columns_.resize(column_size * CrowdView::column_count);
  passers_.resize(movers.size());
  swerves_.resize(movers.size());
  sorted_at_.resize(movers.size());
  touchable_.resize(movers.size());
  strides_.resize(movers.size());
  bands_.resize(math::larger(bands_.size(), (movers.size() + band_size - 1) / band_size));
  for (Band& band : bands_) {
    // Enough for bodies that are packed as tightly as they can be: some at first, and all once it is half
    // used.
    const std::size_t packed = band.inner.size() > 3 * first_packed ? band_size : first_packed;
    const std::size_t most = 6 * math::smaller(movers.size(), packed);
    band.inner.reserve(most);
    band.staggered.reserve(most);
    band.waves.reserve(most);
    band.wave_starts.reserve(most + 1);
    band.crossing.reserve(movers.size() > band_size ? packed : 0);
  }
  view_ = {.cells = &cells_,
           .passers = passers_.data(),
           .touchable = touchable_.data(),
           .swerves = swerves_.data()};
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
                 [&](std::size_t begin, std::size_t end) { fill_view(begin, end); });
  for_each_chunk(parallel_for, sorted, band_size, [&](std::size_t begin, std::size_t end) {
    kernel_(view_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end));
    Band& band = bands_[begin / band_size];
    band.inner.clear();
    band.staggered.clear();
    band.crossing.clear();
    list_contacts(band, begin, end);
  });
  for_each_mover([&](std::size_t index) {
    const std::size_t later = sorted_at_[math::smaller(index + 8, movers.size() - 1)];
    if (later < swerves_.size()) prefetch_object(swerves_[later]);
    set_off(index);
  });

  std::atomic<bool> is_unsettled = true;
  int round = 0;
  for (; round < most_rounds && is_unsettled; ++round) {
    is_unsettled = separate(round);
    if (!has_walls_) continue;
    for_each_mover([&](std::size_t index) {
      if (!strides_[index].is_confined && movers[index].footing.has_walls() && confine(index))
        is_unsettled.store(true, std::memory_order_relaxed);
    });
  }
  if (round > 1) hold_back();
  if (has_fast_.exchange(false)) stop_fast_movers();
  for_each_mover([&](std::size_t index) { finish(index); });
}

}  // namespace wits::detail
