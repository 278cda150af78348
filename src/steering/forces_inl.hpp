// The kernels that sum forces and apply them, for one vector width. Included like core/records_inl.hpp, and
// after it.

static_assert(offsetof(Vehicle, velocity) == 12 && offsetof(Vehicle, heading) == 24 &&
              offsetof(Vehicle, mass) == 36 && offsetof(Vehicle, max_speed) == 40 &&
              offsetof(Vehicle, max_force) == 44 && offsetof(Vehicle, max_turn_rate) == 48 &&
              offsetof(Vehicle, active) == 60 && offsetof(Vehicle, moved_by_game) == 61);

inline constexpr std::uint32_t active_bit =
    std::bit_cast<std::uint32_t>(std::array<std::uint8_t, 4>{1, 0, 0, 0});
inline constexpr std::uint32_t moved_by_game_bit =
    std::bit_cast<std::uint32_t>(std::array<std::uint8_t, 4>{0, 1, 0, 0});

/// The first twelve floats of some vehicles.
struct Bodies {
  Vectors position;
  Vectors velocity;
  Vectors heading;
  Floats mass;
  Floats max_speed;
  Floats max_force;
};

WITS_INLINE Bodies load_bodies(const PageView& page, std::size_t at) {
  for (std::size_t lane = 0; lane < lane_count; ++lane) VehiclePages::prefetch(page.next_bodies[at + lane]);
  const Vehicle* const first = page.bodies + at;
  const Quad a = load_quad(records_from(first), 0);
  const Quad b = load_quad(records_from(first), 16);
  const Quad c = load_quad(records_from(first), 32);
  return {a.first, {a.last, b.first.x, b.first.y}, {b.first.z, b.last, c.first.x}, c.first.y, c.first.z,
          c.last};
}

WITS_INLINE void store_bodies(const Bodies& body, Vehicle* first) {
  store_quad({body.position, body.velocity.x}, records_from(first), 0);
  store_quad({{body.velocity.y, body.velocity.z, body.heading.x}, body.heading.y}, records_from(first), 16);
  store_quad({{body.heading.z, body.mass, body.max_speed}, body.max_force}, records_from(first), 32);
}

inline bool add_force(MotionBatch& batch, const MotionBatch::Vectors& asked, std::size_t count) {
  bool any_unusable = false;
  for (std::size_t at = 0; at < count; at += lane_count) {
    const Vectors force = load(batch.force, at);
    const Vectors wanted = load(asked, at);
    const Floats limit = load(&batch.max_force[at]);
    const Mask usable = squared(wanted) < splat(unusable_force_squared);
    // Well within the limit nothing is cut, so leaving out the roots changes no bit.
    const Floats bound = (squared(force) + squared(wanted) + splat(1e-30F)) * splat(2.01F);
    if (all(bound < only_if(usable, limit * limit))) {
      store(force + wanted, batch.force, at);
      continue;
    }
    const Floats room = larger(limit - root(squared(force)), splat(0));
    store(force + kept(usable, truncated(wanted, room)), batch.force, at);
    any_unusable |= !all(usable);
  }
  return any_unusable;
}

using LeadingForces = std::array<MotionBatch::Vectors, Recipe::longest>;

/// The same forces as `Separation`, `Alignment`, `Cohesion` and `Seek` give.
WITS_INLINE void ask_leading(const PageView& page, std::size_t at, MotionBatch& batch, LeadingForces& asked) {
  const Bodies body = load_bodies(page, at);
  store(body.max_force, &batch.max_force[at]);
  const auto found = records_from(page.found + at);
  const Quad repulsion = load_quad(found, offsetof(Neighborhood, count));
  const Quad heading = load_quad(found, offsetof(Neighborhood, mean_heading));
  const Quad center = load_quad(found, offsetof(Neighborhood, to_center) - sizeof(float));
  const Quad weights = load_quad(records_from(page.recipes + at), offsetof(Recipe, weights));
  const Quad target = load_quad(records_from(page.recipes + at), offsetof(Recipe, target));

  const Mask has_neighbors = repulsion.first.x > splat(0);
  const Vectors separation = kept(has_neighbors, {repulsion.first.y, repulsion.first.z, repulsion.last});
  const Vectors alignment = kept(has_neighbors, heading.first - body.heading);
  const Vectors to_center{center.first.y, center.first.z, center.last};
  const Vectors cohesion = kept(has_neighbors, normalised(to_center * body.max_speed - body.velocity));
  const Vectors seek = normalised(target.first - body.position) * body.max_speed - body.velocity;

  const std::array<Floats, Recipe::longest> weight{weights.first.x, weights.first.y, weights.first.z,
                                                   weights.last};
  for (std::uint32_t priority = 0; priority < Recipe::longest; ++priority) {
    Vectors force{splat(0), splat(0), splat(0)};
    const auto bit = [&](std::uint32_t kind) { return Recipe::at_priority(kind, priority) & page.flags; };
    if (const std::uint32_t flag = bit(Recipe::separation))
      force = chosen(has_bits(target.last, flag), separation, force);
    if (const std::uint32_t flag = bit(Recipe::alignment))
      force = chosen(has_bits(target.last, flag), alignment, force);
    if (const std::uint32_t flag = bit(Recipe::cohesion))
      force = chosen(has_bits(target.last, flag), cohesion, force);
    if (const std::uint32_t flag = bit(Recipe::seek))
      force = chosen(has_bits(target.last, flag), seek, force);
    store(force * weight[priority], asked[priority], at);
  }
  // Stored while the flags are at hand, and read back by `sum_leading`.
  store(only_if(has_bits(target.last, Recipe::is_steered), repulsion.first.x + splat(1)),
        &batch.presence[at]);
}

inline void sum_leading(const PageView& page) {
  constexpr std::size_t count = ForceRound::capacity;
  MotionBatch batch;
  alignas(64) LeadingForces asked;
  for (std::size_t at = 0; at < count; at += lane_count) ask_leading(page, at, batch, asked);
  for (std::uint32_t priority = 0; priority < Recipe::longest; ++priority) {
    if ((page.flags & Recipe::at_priority(15, priority)) != 0) add_force(batch, asked[priority], count);
  }
  for (std::size_t at = 0; at < count; at += lane_count) {
    const auto recipes = records_from(page.recipes + at);
    const Mask is_planned = load(&batch.presence[at]) > splat(0);
    Vectors force = load(batch.force, at);
    if (!all(is_planned))
      force = chosen(is_planned, force, load_quad(recipes, offsetof(Recipe, force)).first);
    store_quad({force, only_if(is_planned, splat(1))}, recipes, offsetof(Recipe, force));
  }
}

WITS_INLINE Floats within_world(Floats coordinate) {
  const Floats raised = larger(coordinate, splat(-world_extent));
  return choose(raised > splat(world_extent), splat(world_extent), raised);
}

inline bool integrate(const PageView& page, float seconds) {
  const Floats dt = splat(seconds);
  const Floats zero = splat(0);
  const Floats one = splat(1);
  bool any_slow_turn = false;
  for (std::size_t at = 0; at < ForceRound::capacity; at += lane_count) {
    const Floats flags = load_quad(records_from(page.recipes + at), offsetof(Recipe, target)).last;
    const Quad force = load_quad(records_from(page.recipes + at), offsetof(Recipe, force));
    const Quad rest = load_quad(records_from(page.bodies + at), offsetof(Vehicle, max_turn_rate));
    const Floats moves =
        only_if(has_bits(flags, Recipe::is_steered), only_if(has_bits(rest.last, active_bit), force.last));
    Bodies body = load_bodies(page, at);

    const Vectors velocity = truncated(body.velocity + force.first * (dt / body.mass), body.max_speed);
    const Vectors to = body.position + velocity * dt;
    body.velocity = chosen(moves > zero, velocity, body.velocity);
    body.position = chosen(only_if(has_bits(rest.last, moved_by_game_bit, 0), moves) > zero,
                           {within_world(to.x), within_world(to.y), within_world(to.z)}, body.position);

    const Floats turns_at_once = only_if(has_bits(flags, Recipe::has_extras, 0),
                                         only_if(rest.first.x >= splat(math::infinity), moves));
    const Floats speed_squared = only_if(turns_at_once > zero, squared(velocity));
    const Floats resting = splat(resting_speed_squared);
    body.heading = chosen(speed_squared > resting, velocity * (one / root(larger(speed_squared, resting))),
                          body.heading);
    store_bodies(body, page.bodies + at);
    any_slow_turn |= any(turns_at_once < moves);
  }
  return any_slow_turn;
}

constexpr SteeringKernels kernels(std::string_view name) {
  return {name, lane_count, fill_columns, survey, sum_leading, add_force, integrate};
}
