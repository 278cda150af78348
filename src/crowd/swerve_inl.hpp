// How each body would change its velocity to get past the others, for one vector width. Included like
// core/records_inl.hpp, and after it.

struct Level {
  Floats x;
  Floats z;
};

WITS_INLINE Floats along(const Level& a, const Level& b) { return a.x * b.x + a.z * b.z; }
WITS_INLINE Floats across(const Level& a, const Level& b) { return a.x * b.z - a.z * b.x; }
WITS_INLINE Floats positive(Floats value) { return larger(value, splat(0)); }

inline constexpr std::array<float, 16> lane_numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/// Sorted positions, in order.
template <std::uint32_t Capacity>
struct Finds {
  std::array<std::uint32_t, Capacity + 8> positions;
  std::uint32_t count = 0;  ///< with those that did not fit

  [[nodiscard]] WITS_INLINE std::uint32_t kept() const { return count < Capacity ? count : Capacity; }

  /// Highway's own `CompressStore` copies its whole table at each call when GCC compiles it.
  WITS_INLINE void add(std::uint32_t first, Mask mask) {
    constexpr std::uint32_t group = lane_count < 8 ? lane_count : 8;
    const std::uint32_t lanes = lanes_of(mask);
    for (std::uint32_t from = 0; from < lane_count; from += group) {
      const std::uint32_t bits = lanes >> from & 0xFFU;
      std::array<std::uint32_t, group> found;
      for (std::uint32_t place = 0; place < group; ++place)
        found[place] = first + from + set_bits[bits][place];
      std::memcpy(&positions[kept()], found.data(), sizeof(found));
      count += static_cast<std::uint32_t>(std::popcount(bits));
    }
  }
};

using Noticed = Finds<32>;

/// Here the lanes are candidates. Finds those within `look` metres of one body, or those that it may touch,
/// or both.
template <bool Notices, bool Touches>
WITS_INLINE void look_round(const CrowdView& crowd, std::uint32_t own, float look, Noticed& noticed) {
  const auto& columns = crowd.columns;
  const Level position{splat(columns[CrowdView::x][own]), splat(columns[CrowdView::z][own])};
  const Floats radius = splat(columns[CrowdView::radius][own]);
  const Floats zero = splat(0);
  Finds<Touchable::capacity> touchable;
  noticed.count = 0;

  const CellOrder& cells = *crowd.cells;
  const std::uint32_t first_key =
      cells.keys()[cells.order()[own]] - CrowdView::columns_per_reach - cells.stride();
  constexpr std::uint32_t width = 2 * CrowdView::columns_per_reach + 1;
  for (std::uint32_t row = 0; row < 3; ++row) {
    // In a narrow table the rows overlap, and each gives way to the next.
    const std::uint32_t keys = row < 2 && width > cells.stride() ? cells.stride() : width;
    for (const auto [begin, end] : cells.runs(first_key + row * cells.stride(), keys)) {
      for (std::uint32_t at = begin; at < end; at += lane_count) {
        const Floats lane = load(lane_numbers.data());

        const Level offset{load(columns[CrowdView::x] + at) - position.x,
                           load(columns[CrowdView::z] + at) - position.z};
        const Floats above =
            larger(load(columns[CrowdView::feet] + at) - splat(columns[CrowdView::head][own]),
                   splat(columns[CrowdView::feet][own]) - load(columns[CrowdView::head] + at));
        const Mask counts =
            larger(above, lane - splat(static_cast<float>(static_cast<std::int32_t>(end - at)))) < zero;
        const Floats apart_squared = choose(counts, along(offset, offset), splat(math::infinity));
        const Floats other_radius = load(columns[CrowdView::radius] + at);
        if constexpr (Notices) {
          const Floats sight = radius + other_radius + splat(look);
          // A body finds itself too, but in no direction.
          noticed.add(at, apart_squared < only_if(apart_squared > zero, sight * sight));
        }
        if constexpr (Touches) {
          const Floats reach = radius + other_radius + load(columns[CrowdView::margin] + at) +
                               splat(columns[CrowdView::margin][own]);
          const Floats rank = choose(other_radius == radius,
                                     lane + splat(static_cast<float>(static_cast<std::int32_t>(at - own))),
                                     other_radius - radius);
          touchable.add(at, apart_squared < only_if(rank > zero, reach * reach));
        }
      }
    }
  }
  if constexpr (Touches) {
    crowd.touchable[own].count = touchable.kept();
    std::memcpy(crowd.touchable[own].others.data(), touchable.positions.data(), sizeof(Touchable::others));
  }
}

/// One block of bodies.
struct Swervers {
  Level position;
  Floats radius;
  Floats standing;
  Level course;  ///< the velocity that it expects to have
  Level bearing;
  Floats favour;
  Floats look;
  Floats horizon;
};

/// The sums over their neighbours.
struct Urges {
  Level sidestep;
  Floats urgency;
  Level brake;
  Floats excess;
  Floats oncoming;
  Floats company;
  Floats asked_to_yield;
  Floats stream;
  Floats stream_lead;  ///< in favour
  Floats rivalry;      ///< above 0 if it has more than those who oppose it
};

/// Each lane meets its own next neighbour. One that has no more meets itself, which adds nothing.
template <class Record>
WITS_INLINE void meet(const Swervers& own, Record other, Urges& sum) {
  const Floats zero = splat(0);
  const Floats one = splat(1);
  const Floats tiny = splat(1e-9F);
  const Quad place = load_quad(other, offsetof(Passer, x));
  const Level offset{place.first.x - own.position.x, place.first.y - own.position.z};
  const Floats apart = root(along(offset, offset));
  const Floats touching = own.radius + place.first.z;
  const Floats gap = positive(apart - touching);
  const Mask is_near = apart > zero;
  const Floats per_metre = only_if(is_near, one / larger(apart, tiny));
  const Level towards{offset.x * per_metre, offset.z * per_metre};

  const Quad intent = load_quad(other, offsetof(Passer, bearing_x));
  const Level bearing{intent.first.x, intent.first.y};
  const Floats agreement = only_if(is_near, along(own.bearing, bearing));
  const Floats lead = intent.first.z - own.favour;
  const Floats alike = positive(agreement - splat(0.5F));
  sum.stream = sum.stream + alike;
  sum.stream_lead = sum.stream_lead + alike * lead;

  const Floats opposed = positive(zero - agreement);
  const Floats ahead = along(own.bearing, towards);
  const Mask is_close = gap < only_if(is_near, touching);
  const Floats outweighed = (place.last - own.standing) * splat(2);
  sum.oncoming = sum.oncoming + opposed * positive(ahead) * smaller(positive(one + outweighed), one);
  sum.company = sum.company + only_if(is_close, along(bearing, bearing));

  // One that has the right of way and cannot use it asks those in front to hang back, and they pass that on.
  const Floats passed_on = only_if(
      agreement > zero, load_quad(other, offsetof(Passer, yielding)).first.x - splat(tuning::yield_fade));
  const Floats demanded = only_if(lead > zero, smaller(opposed + opposed, one) * intent.last);
  sum.asked_to_yield =
      larger(sum.asked_to_yield, only_if(is_close, only_if(ahead > zero, larger(passed_on, demanded))));

  const Floats way = opposed * splat(tuning::right_of_way);
  const Floats ceded = choose(lead > zero, way, zero - way);
  sum.rivalry = sum.rivalry - ceded;
  const Floats lower = outweighed + (ceded + ceded);
  const Floats share = smaller(positive(one + lower), one);
  const Floats heed = smaller(positive(lower), one) * splat(tuning::deference);
  const Quad motion = load_quad(other, offsetof(Passer, velocity_x));
  const Level relative{own.course.x - motion.first.x - heed * motion.first.z,
                       own.course.z - motion.first.y - heed * motion.last};
  const Floats closing = along(towards, relative);
  const Floats passing = across(towards, relative);

  // Enough speed to one side to pass at a berth, the more urgently the sooner they would meet.
  const Floats notice =
      smaller(smaller(closing * splat(tuning::warning_seconds), own.look), own.horizon - touching);
  const Floats urgency = positive(notice - gap) / larger(notice, tiny) * share;
  const Mask keeps_side = passing + closing * (opposed * splat(tuning::side_bias) + splat(0.01F)) >= zero;
  const Floats needed =
      root(along(relative, relative)) * smaller(touching * splat(tuning::berth) * per_metre, one);
  const Floats lacking = positive(needed - choose(keeps_side, passing, zero - passing)) * urgency;
  const Floats step = choose(keeps_side, lacking, zero - lacking);
  sum.sidestep = {sum.sidestep.x - towards.z * step, sum.sidestep.z + towards.x * step};
  sum.urgency = sum.urgency + only_if(lacking > zero, urgency);

  // Each is weighted by itself, so that several ahead brake it little more than the nearest does.
  const Floats excess = positive(closing - gap * splat(1 / tuning::headway_seconds)) * share;
  sum.brake = {sum.brake.x - towards.x * (excess * excess), sum.brake.z - towards.z * (excess * excess)};
  sum.excess = sum.excess + excess;
}

using Block = std::array<std::uint32_t, lane_count>;

inline void swerve_block(const CrowdView& crowd, const Block& block, std::uint32_t count) {
  std::array<Noticed, lane_count> noticed;
  std::array<float, lane_count> looks{};
  std::uint32_t most = 0;
  for (std::uint32_t lane = 0; lane < count; ++lane) {
    const Passer& passer = crowd.passers[block[lane]];
    looks[lane] = passer.look;
    look_round<true, true>(crowd, block[lane], passer.look, noticed[lane]);
    // In a throng it attends only to the nearest, who hide the rest anyway.
    if (const auto seen = static_cast<float>(noticed[lane].count); seen > tuning::most_noticed) {
      const float touching = 2 * passer.radius;
      const float sight = (touching + passer.look) * math::sqrt(tuning::most_noticed / seen);
      looks[lane] = math::smaller(math::larger(sight - touching, touching), passer.look);
      look_round<true, false>(crowd, block[lane], looks[lane], noticed[lane]);
    }
    most = math::larger(most, noticed[lane].kept());
  }

  std::array<std::array<const Passer*, lane_count>, 32> met;
  const auto self = [&](std::size_t lane) { return crowd.passers + block[lane < count ? lane : 0]; };
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const std::uint32_t kept = noticed[lane].kept();
    noticed[lane].positions[kept] = static_cast<std::uint32_t>(self(lane) - crowd.passers);
    for (std::uint32_t turn = 0; turn < most; ++turn)
      met[turn][lane] = crowd.passers + noticed[lane].positions[math::smaller(turn, kept)];
  }

  const Quad place = load_quad(self, offsetof(Passer, x));
  const Quad motion = load_quad(self, offsetof(Passer, velocity_x));
  const Quad intent = load_quad(self, offsetof(Passer, bearing_x));
  const Floats wish = splat(1 - tuning::habit);
  const Swervers own{{place.first.x, place.first.y},
                     place.first.z,
                     place.last,
                     {motion.first.x + motion.first.z * wish, motion.first.y + motion.last * wish},
                     {intent.first.x, intent.first.y},
                     intent.first.z,
                     load(looks.data()),
                     load_quad(self, offsetof(Passer, yielding)).first.z};
  const Floats zero = splat(0);
  Urges sum{{zero, zero}, zero, {zero, zero}, zero, zero, zero, zero, zero, zero, zero};
  for (std::uint32_t turn = 0; turn < most; ++turn)
    meet(own, [&](std::size_t lane) { return met[turn][lane]; }, sum);

  const Floats sidestep = splat(tuning::sidestep) / larger(sum.urgency, splat(1));
  const Floats brake = splat(tuning::braking) / larger(sum.excess, splat(1e-9F));
  const Floats veer = smaller(sum.oncoming * splat(tuning::veer) +
                                  smaller(sum.company, splat(4)) * intent.last * splat(tuning::jam_veer),
                              splat(tuning::most_veer));
  const Floats favour = own.favour + sum.stream_lead / (sum.stream + splat(0.5F));
  // Adding zero makes every zero positive, whichever of two equal ones a processor takes to be the larger.
  const Floats yielding = sum.asked_to_yield + zero;
  Swerve unwanted;
  const auto answer = [&](std::size_t lane) {
    return lane < count ? crowd.swerves + block[lane] : &unwanted;
  };
  store_quad({{sum.sidestep.x * sidestep + sum.brake.x * brake - own.course.z * veer + zero,
               sum.sidestep.z * sidestep + sum.brake.z * brake + own.course.x * veer + zero, favour + zero},
              yielding},
             answer, offsetof(Swerve, x));
  store_quad({{sum.company, sum.rivalry + zero, zero}, zero}, answer, offsetof(Swerve, company));
}

inline void find_swerves(const CrowdView& crowd, std::uint32_t begin, std::uint32_t end) {
  Block block{};
  std::uint32_t count = 0;
  Noticed unwanted;
  for (std::uint32_t at = begin; at < end; ++at) {
    if (crowd.passers[at].look == 0) {
      look_round<false, true>(crowd, at, 0, unwanted);
      continue;
    }
    block[count++] = at;
    if (count == lane_count) swerve_block(crowd, block, std::exchange(count, 0));
  }
  if (count > 0) swerve_block(crowd, block, count);
}
