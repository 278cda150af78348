// The steering kernels, for one vector width. Included like core/lanes_inl.hpp, and after it.

/// The sums over the neighbours of one block of bodies.
struct Sums {
  Floats count;
  Vectors repulsion;
  Vectors heading;
  Vectors offset;
};

/// Each candidate is offered to all lanes at once. A lane that it is too far from adds zero, so a lane's
/// sums depend only on its own neighbours, in cell order. Each body also finds itself.
template <bool Level>
inline Sums sum_neighbors(const FlockView& flock, std::uint32_t first, std::uint32_t last) {
  const Vectors own = load(flock.position, first);
  const Floats radius_squared = load(flock.radius_squared + first);
  const Floats zero = splat(0);
  const Floats one = splat(1);
  const Floats closest = splat(closest_distance_squared);
  Sums sums{zero, {zero, zero, zero}, {zero, zero, zero}, {zero, zero, zero}};

  const detail::CellOrder& cells = *flock.cells;
  const std::uint32_t width = flock.key(last) - flock.key(first) + 2 * FlockView::columns_per_radius + 1;
  for (std::uint32_t row = 0; row < 3; ++row) {
    // In a narrow table the rows overlap, and each gives way to the next.
    const std::uint32_t key = flock.key(first) - FlockView::columns_per_radius + (row - 1) * cells.stride();
    for (const auto [begin, end] :
         cells.runs(key, row < 2 && width > cells.stride() ? cells.stride() : width)) {
      for (std::size_t at = begin; at < end; ++at) {
        const Floats x = own.x - splat(flock.position[0][at]);
        const Floats y = Level ? zero : own.y - splat(flock.position[1][at]);
        const Floats z = own.z - splat(flock.position[2][at]);
        const Floats size_squared = Level ? x * x + z * z : x * x + y * y + z * z;
        const Mask is_near = size_squared <= radius_squared;
        const Floats weight = one / larger(size_squared, closest);
        sums.count = sums.count + only_if(is_near, one);
        sums.offset.x = sums.offset.x + only_if(is_near, x);
        sums.offset.z = sums.offset.z + only_if(is_near, z);
        sums.repulsion.x = sums.repulsion.x + only_if(is_near, x) * weight;
        sums.repulsion.z = sums.repulsion.z + only_if(is_near, z) * weight;
        sums.heading.x = sums.heading.x + only_if(is_near, splat(flock.heading[0][at]));
        sums.heading.z = sums.heading.z + only_if(is_near, splat(flock.heading[2][at]));
        if constexpr (!Level) {
          sums.offset.y = sums.offset.y + only_if(is_near, y);
          sums.repulsion.y = sums.repulsion.y + only_if(is_near, y) * weight;
          sums.heading.y = sums.heading.y + only_if(is_near, splat(flock.heading[1][at]));
        }
      }
    }
  }
  return sums;
}

inline void survey_block(const FlockView& flock, std::uint32_t first, std::uint32_t count) {
  const std::uint32_t last = first + count - 1;
  const Sums sums =
      flock.is_level ? sum_neighbors<true>(flock, first, last) : sum_neighbors<false>(flock, first, last);
  const Floats one = splat(1);
  const Floats others = larger(sums.count - one, splat(0));
  const Floats share = only_if(others > splat(0), one / larger(others, one));

  std::array<float, lane_count> counts;
  std::array<std::array<float, lane_count>, 3> repulsion;
  std::array<std::array<float, lane_count>, 3> heading;
  std::array<std::array<float, lane_count>, 3> centre;
  store(others, counts.data());
  store(sums.repulsion, repulsion, 0);
  store((sums.heading - load(flock.heading, first)) * share, heading, 0);
  const Floats offset_length = root(squared(sums.offset));
  store(sums.offset * only_if(offset_length > splat(0), splat(-1) / larger(offset_length, splat(1e-30F))),
        centre, 0);
  for (std::uint32_t lane = 0; lane < count; ++lane) {
    Neighborhood& found = flock.found[first + lane];
    found.count = counts[lane];
    found.repulsion = {repulsion[0][lane], repulsion[1][lane], repulsion[2][lane]};
    found.mean_heading = {heading[0][lane], heading[1][lane], heading[2][lane]};
    found.to_centre = {centre[0][lane], centre[1][lane], centre[2][lane]};
  }
}

inline void survey(const FlockView& flock, std::uint32_t begin, std::uint32_t end) {
  while (begin < end) {
    std::uint32_t count = end - begin < lane_count ? end - begin : lane_count;
    while (flock.key(begin + count - 1) - flock.key(begin) > FlockView::widest_block) --count;
    if (any(load(flock.radius_squared + begin) >= splat(0))) survey_block(flock, begin, count);
    begin += count;
  }
}

inline bool add_force(MotionBatch& batch, const MotionBatch::Vectors& asked, std::size_t count) {
  bool any_unusable = false;
  for (std::size_t at = 0; at < count; at += lane_count) {
    const Vectors force = load(batch.force, at);
    const Floats room = larger(load(&batch.max_force[at]) - root(squared(force)), splat(0));
    const Vectors wanted = load(asked, at);
    const Mask usable = squared(wanted) < splat(unusable_force_squared);
    const Vectors given = truncated(wanted, room);
    store(force + Vectors{only_if(usable, given.x), only_if(usable, given.y), only_if(usable, given.z)},
          batch.force, at);
    any_unusable |= !all(usable);
  }
  return any_unusable;
}

constexpr SteeringKernels kernels(std::string_view name) { return {name, lane_count, survey, add_force}; }
