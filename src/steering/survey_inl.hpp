// The kernels that survey neighbours, for one vector width. Included like core/records_inl.hpp, and after it.

WITS_INLINE Vectors kept(Mask mask, const Vectors& v) {
  return {only_if(mask, v.x), only_if(mask, v.y), only_if(mask, v.z)};
}
WITS_INLINE Vectors chosen(Mask mask, const Vectors& yes, const Vectors& no) {
  return {choose(mask, yes.x, no.x), choose(mask, yes.y, no.y), choose(mask, yes.z, no.z)};
}
/// Zero stays zero.
WITS_INLINE Vectors normalised(const Vectors& v) {
  const Floats size = root(squared(v));
  return v * only_if(size > splat(0), splat(1) / larger(size, splat(1e-30F)));
}

inline void fill_columns(const FlockView& flock, std::uint32_t begin, std::uint32_t end) {
  const std::uint32_t* const order = flock.cells->order().data();
  for (std::size_t at = begin; at < end; at += lane_count) {
    std::array<const Neighborhood*, lane_count> bodies;
    for (std::size_t lane = 0; lane < lane_count; ++lane)
      bodies[lane] = flock.found + order[at + lane < end ? at + lane : at];
    const auto record = [&](std::size_t lane) { return bodies[lane]; };
    const Quad place = load_quad(record, offsetof(Neighborhood, count));
    const Floats radius = only_if(place.first.x <= splat(flock.reach), place.first.x);
    store(choose(radius > splat(0), radius * radius, splat(-1)), flock.radius_squared + at);
    store({place.first.y, place.first.z, place.last}, flock.position, at);
    store(load_quad(record, offsetof(Neighborhood, mean_heading)).first, flock.heading, at);
  }
}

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

  const CellOrder& cells = *flock.cells;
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
  Neighborhood unwanted;
  std::array<Neighborhood*, lane_count> found;
  const std::uint32_t* const order = flock.cells->order().data() + first;
  for (std::uint32_t lane = 0; lane < lane_count; ++lane) {
    found[lane] = lane < count ? flock.found + order[lane] : &unwanted;
    // The records are scattered, and have arrived by the time the sums are done.
    WITS_PREFETCH(&found[lane]->count);
    WITS_PREFETCH(&found[lane]->to_center.z);
  }

  const std::uint32_t last = first + count - 1;
  const Sums sums =
      flock.is_level ? sum_neighbors<true>(flock, first, last) : sum_neighbors<false>(flock, first, last);
  const Floats one = splat(1);
  const Floats others = larger(sums.count - one, splat(0));
  const Vectors heading = (sums.heading - load(flock.heading, first)) * (one / larger(others, one));
  const Vectors center = normalised(sums.offset) * splat(-1);

  const auto record = [&](std::size_t lane) { return found[lane]; };
  store_quad({{others, sums.repulsion.x, sums.repulsion.y}, sums.repulsion.z}, record,
             offsetof(Neighborhood, count));
  store_quad({heading, center.x}, record, offsetof(Neighborhood, mean_heading));
  store_quad({{heading.z, center.x, center.y}, center.z}, record,
             offsetof(Neighborhood, to_center) - sizeof(float));
}

inline void survey(const FlockView& flock, std::uint32_t begin, std::uint32_t end) {
  while (begin < end) {
    std::uint32_t count = end - begin < lane_count ? end - begin : lane_count;
    while (flock.key(begin + count - 1) - flock.key(begin) > FlockView::widest_block) --count;
    if (any(load(flock.radius_squared + begin) >= splat(0))) survey_block(flock, begin, count);
    begin += count;
  }
}
