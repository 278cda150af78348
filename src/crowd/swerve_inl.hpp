// How each body would change its velocity to get past the others, for one vector width. Included like
// core/lanes_inl.hpp, and after it.

struct Level {
  Floats x;
  Floats z;
};

WITS_INLINE Floats along(const Level& a, const Level& b) { return a.x * b.x + a.z * b.z; }
WITS_INLINE Floats across(const Level& a, const Level& b) { return a.x * b.z - a.z * b.x; }
WITS_INLINE Floats positive(Floats value) { return larger(value, splat(0)); }

/// One block of bodies, and the sums over their neighbours.
struct Swervers {
  Level position;
  Floats feet;
  Floats head;
  Floats radius;
  Level course;  ///< the velocity that it expects to have
  Level bearing;
  Floats favour;
  Floats standing;
  Floats margin;
  Floats look;
  Floats horizon;

  Level sidestep;
  Floats urgency;
  Level brake;
  Floats excess;
  Floats oncoming;
  Floats company;
};

WITS_INLINE Swervers load_swervers(const CrowdView& crowd, std::uint32_t first) {
  const float* const* const columns = crowd.columns.data();
  const Floats zero = splat(0);
  const Level wanted{load(columns[CrowdView::wanted_x] + first), load(columns[CrowdView::wanted_z] + first)};
  const Level bearing{load(columns[CrowdView::bearing_x] + first),
                      load(columns[CrowdView::bearing_z] + first)};
  const Floats habit = splat(tuning::habit);
  return {{load(columns[CrowdView::x] + first), load(columns[CrowdView::z] + first)},
          load(columns[CrowdView::feet] + first),
          load(columns[CrowdView::head] + first),
          load(columns[CrowdView::radius] + first),
          {wanted.x + (load(columns[CrowdView::velocity_x] + first) - wanted.x) * habit,
           wanted.z + (load(columns[CrowdView::velocity_z] + first) - wanted.z) * habit},
          bearing,
          along(bearing, {splat(tuning::favoured_x), splat(tuning::favoured_z)}),
          load(columns[CrowdView::standing] + first),
          load(columns[CrowdView::margin] + first),
          load(columns[CrowdView::look] + first),
          load(columns[CrowdView::horizon] + first),
          {zero, zero},
          zero,
          {zero, zero},
          zero,
          zero,
          zero};
}

/// Offers one candidate to every lane, and returns the lanes that may touch it. A lane that it is too far
/// from adds zero, so a lane's sums depend only on its own neighbours, in cell order.
WITS_INLINE std::uint32_t meet(Swervers& own, const float* const* columns, std::size_t at) {
  const Floats zero = splat(0);
  const Floats one = splat(1);
  const Floats tiny = splat(1e-9F);
  const Level offset{splat(columns[CrowdView::x][at]) - own.position.x,
                     splat(columns[CrowdView::z][at]) - own.position.z};
  const Floats apart = root(along(offset, offset));
  const Floats touching = own.radius + splat(columns[CrowdView::radius][at]);
  const Floats above =
      larger(splat(columns[CrowdView::feet][at]) - own.head, own.feet - splat(columns[CrowdView::head][at]));
  const Floats gap = choose(above < zero, apart - touching, splat(1e30F));
  const std::uint32_t may_touch = lanes_of(gap < own.margin + splat(columns[CrowdView::margin][at]));
  // A body finds itself too, but in no direction.
  const Mask is_near = choose(apart > zero, gap, own.look) < own.look;
  if (!any(is_near)) return may_touch;

  const Floats per_metre = only_if(is_near, one / larger(apart, tiny));
  const Level towards{offset.x * per_metre, offset.z * per_metre};
  const float bearing_x = columns[CrowdView::bearing_x][at];
  const float bearing_z = columns[CrowdView::bearing_z][at];
  const Floats opposed = positive(zero - along(own.bearing, {splat(bearing_x), splat(bearing_z)}));
  const Floats way = opposed * splat(tuning::right_of_way);
  const Mask gives_way = splat(bearing_x * tuning::favoured_x + bearing_z * tuning::favoured_z) > own.favour;
  const Floats lower =
      splat(columns[CrowdView::standing][at]) - own.standing + choose(gives_way, way, zero - way);
  const Floats share = smaller(positive(one + lower + lower), one);
  const Floats heed = smaller(positive(lower + lower), one) * splat(tuning::deference);

  const float velocity_x = columns[CrowdView::velocity_x][at];
  const float velocity_z = columns[CrowdView::velocity_z][at];
  const Level relative{
      own.course.x - splat(velocity_x) - heed * splat(columns[CrowdView::wanted_x][at] - velocity_x),
      own.course.z - splat(velocity_z) - heed * splat(columns[CrowdView::wanted_z][at] - velocity_z)};
  const Floats closing = along(towards, relative);
  const Floats passing = across(towards, relative);

  // Enough speed to one side to pass at a berth, the more urgently the sooner they would meet.
  const Floats notice =
      smaller(smaller(closing * splat(tuning::warning_seconds), own.look), own.horizon - touching);
  const Floats urgency = only_if(is_near, positive(notice - positive(gap)) / larger(notice, tiny)) * share;
  const Mask keeps_side = passing + closing * (opposed * splat(tuning::side_bias) + splat(0.01F)) >= zero;
  const Floats needed =
      root(along(relative, relative)) * smaller(touching * splat(tuning::berth) * per_metre, one);
  const Floats lacking = positive(needed - choose(keeps_side, passing, zero - passing)) * urgency;
  const Floats step = choose(keeps_side, lacking, zero - lacking);
  own.sidestep = {own.sidestep.x - towards.z * step, own.sidestep.z + towards.x * step};
  own.urgency = own.urgency + only_if(lacking > zero, urgency);

  // Each is weighted by itself, so that several ahead brake it little more than the nearest does.
  const Floats excess = positive(closing - positive(gap) * splat(1 / tuning::headway_seconds)) * share;
  own.brake = {own.brake.x - towards.x * excess * excess, own.brake.z - towards.z * excess * excess};
  own.excess = own.excess + excess;

  own.oncoming = own.oncoming + opposed * positive(along(own.bearing, towards));
  const Floats is_going = splat(bearing_x * bearing_x + bearing_z * bearing_z);
  own.company = own.company + only_if(is_near, only_if(gap < touching, is_going));
  return may_touch;
}

inline void note_touchable(const CrowdView& crowd, std::uint32_t first, std::uint32_t lanes,
                           std::uint32_t other) {
  const float* const radius = crowd.columns[CrowdView::radius];
  for (; lanes != 0; lanes &= lanes - 1) {
    const std::uint32_t at = first + static_cast<std::uint32_t>(std::countr_zero(lanes));
    Touchable& list = crowd.touchable[at];
    if (list.count == list.others.size()) continue;
    list.others[list.count] = other;
    list.count +=
        static_cast<std::uint32_t>(radius[at] == radius[other] ? at < other : radius[at] < radius[other]);
  }
}

inline void swerve_block(const CrowdView& crowd, std::uint32_t first, std::uint32_t count) {
  Swervers own = load_swervers(crowd, first);
  for (std::uint32_t lane = 0; lane < count; ++lane) crowd.touchable[first + lane].count = 0;

  const CellOrder& cells = *crowd.cells;
  const std::uint32_t used = (1U << count) - 1;
  const std::uint32_t width =
      crowd.key(first + count - 1) - crowd.key(first) + 2 * CrowdView::columns_per_reach + 1;
  for (std::uint32_t row = 0; row < 3; ++row) {
    // In a narrow table the rows overlap, and each gives way to the next.
    const std::uint32_t key = crowd.key(first) - CrowdView::columns_per_reach + (row - 1) * cells.stride();
    for (const auto [begin, end] :
         cells.runs(key, row < 2 && width > cells.stride() ? cells.stride() : width)) {
      for (std::uint32_t at = begin; at < end; ++at)
        note_touchable(crowd, first, meet(own, crowd.columns.data(), at) & used, at);
    }
  }

  const Floats sidestep = splat(tuning::sidestep) / larger(own.urgency, splat(1));
  const Floats brake = splat(tuning::braking) / larger(own.excess, splat(1e-9F));
  const Floats veer = smaller(own.oncoming * splat(tuning::veer), splat(tuning::most_veer));
  std::array<std::array<float, lane_count>, 3> answers;
  store(own.sidestep.x * sidestep + own.brake.x * brake - own.course.z * veer, answers[0].data());
  store(own.sidestep.z * sidestep + own.brake.z * brake + own.course.x * veer, answers[1].data());
  store(own.company, answers[2].data());
  // Lanes beyond `count` are another block's, and perhaps another thread's.
  for (std::uint32_t lane = 0; lane < count; ++lane) {
    for (std::size_t answer = 0; answer < answers.size(); ++answer)
      crowd.columns[CrowdView::swerve_x + answer][first + lane] = answers[answer][lane];
  }
}

inline void find_swerves(const CrowdView& crowd, std::uint32_t begin, std::uint32_t end) {
  while (begin < end) {
    std::uint32_t count = end - begin < lane_count ? end - begin : lane_count;
    while (crowd.key(begin + count - 1) - crowd.key(begin) > CrowdView::widest_block) --count;
    swerve_block(crowd, begin, count);
    begin += count;
  }
}
