#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "level.hpp"

// What tolls must do on every kind of map.
namespace wits::test {

using MakeMap = FunctionRef<Shared<NavMap>(const TriangleMesh&)>;

inline float drawn(Random& random, double low, double high) {
  return static_cast<float>(random.between(low, high));
}

/// Two rooms on either side of z = 0, joined by passages at x = -6 and x = 6, and then turned.
struct TwoDoors {
  float width;
  float half_length;
  LocalFrame frame;
  Shared<NavMap> map;

  TwoDoors(Random& random, float least_width, MakeMap make_map)
      : width(drawn(random, least_width, 4)),
        half_length(random.next() < 0.5 ? 0.25F : drawn(random, 1, 6)),
        frame(local_frame(direction_of_yaw(drawn(random, 0, math::two_pi)))) {
    Level level;
    level.floor({-10, 0, -half_length - 7}, {10, 0, -half_length});
    level.floor({-10, 0, half_length}, {10, 0, half_length + 7});
    for (const float x : {-6.0F, 6.0F})
      level.floor({x - width / 2, 0, -half_length}, {x + width / 2, 0, half_length});
    for (Vec3& vertex : level.mesh.vertices) vertex = frame.to_world(vertex);
    map = make_map(level.mesh);
  }

  [[nodiscard]] Vec3 place(float x, float z) const { return frame.to_world({x, 0, z}); }
  [[nodiscard]] bool takes_far_door(const NavPath& path) const {
    const NavToll far_door{place(6, 0), width / 2};
    for (std::size_t leg = 1; leg < path.points.size(); ++leg) {
      if (far_door.is_entered_by(path.points[leg - 1].position, path.points[leg].position)) return true;
    }
    return false;
  }
};

/// A search in slices, with a save or a rewind between each two, ends as a whole one does.
inline void check_sliced(const NavMap& map, const NavSearch& whole) {
  const NavQuery& query = whole.query();
  NavSearch search;
  REQUIRE_OK(search.start(query.from, query.to, query.profile, query.options, query.tolls));
  const std::uint32_t budget = 1 + whole.path().expansions / 5;
  for (int slice = 0; search.is_searching(); ++slice) {
    Checkpoint before;
    before.capture(search);
    const std::uint32_t done = search.path().expansions;
    const std::uint64_t after = hash_of(search.resume(map, budget));
    REQUIRE(search.path().expansions <= done + budget);
    before.restore(search);
    if (slice % 2 == 0) search = from_json<NavSearch>(to_json(search)).value();
    REQUIRE(hash_of(search.resume(map, budget)) == after);
  }
  REQUIRE(hash_of(search.path()) == hash_of(whole.path()));
}

inline void check_two_doors(std::uint32_t seed, float least_width, MakeMap make_map) {
  Random random = Random::mixed(seed, 17);
  const TwoDoors rooms(random, least_width, make_map);
  const NavMap& map = *rooms.map;
  CAPTURE(seed, rooms.width, rooms.half_length);
  const Vec3 from = rooms.place(drawn(random, -8, -4), -rooms.half_length - 5);
  const Vec3 to = rooms.place(drawn(random, -8, -4), rooms.half_length + 5);
  const float along = drawn(random, -1, 1) * (rooms.half_length - 0.25F);
  const Vec3 middle = rooms.place(-6, along);
  const float plug = rooms.width / 2 + drawn(random, 0, 0.5F);
  NavSearch search;
  const auto find = [&](Vec3 start, std::initializer_list<NavToll> tolls) -> const NavPath& {
    const NavPath& path = search.find(map, start, to, {}, {}, tolls);
    REQUIRE(path.status == PathStatus::found);
    for (std::size_t leg = 1; leg < path.points.size(); ++leg)
      REQUIRE(map.is_clear(path.points[leg - 1].position, path.points[leg].position, 0.39F));
    return path;
  };
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the next search writes over it.
  const NavPath plain = find(from, {});
  REQUIRE_FALSE(rooms.takes_far_door(plain));

  // The far door is 8 to 25 m farther.
  CHECK(rooms.takes_far_door(find(from, {{middle, plug, 40}})));
  CHECK(search.path().cost < plain.cost + 40);
  check_sliced(map, search);
  const std::array<NavToll, 1> jam{{{middle, plug, 40}}};
  CHECK(count_allocations([&] { search.find(map, from, to, {}, {}, jam); }) == 0);
  CHECK_FALSE(rooms.takes_far_door(find(from, {{middle, plug, 4}})));
  CHECK(search.path().cost >= plain.length + 3);
  CHECK(search.path().length < plain.length + 1.5);
  CHECK_FALSE(rooms.takes_far_door(find(from, {{middle, plug, 1e6}, {rooms.place(6, 0), plug, 1e6}})));
  CHECK(search.path().cost == Approx(1e6 + plain.cost).margin(5));

  // Two that plug it only together, and one against a wall that leaves room.
  const auto beside = [&](float share) { return rooms.place(-6 + share * rooms.width, along); };
  const float quarter = rooms.width / 4 + 0.05F;
  CHECK(rooms.takes_far_door(find(from, {{beside(-0.25F), quarter, 40}, {beside(0.25F), quarter, 40}})));
  CHECK(find(from, {{beside(-0.5F), rooms.width / 2 - 0.3F, 40}}).cost < plain.cost + 5);
  CHECK_FALSE(rooms.takes_far_door(search.path()));
  CHECK(find(from, {{from * 0.65F + rooms.place(-6, -rooms.half_length) * 0.35F, 0.8F, 40}}).cost <
        plain.cost + 5);
  CHECK_FALSE(rooms.takes_far_door(search.path()));

  // One on another floor or off the route changes nothing.
  CHECK(hash_of(find(from, {{middle + Vec3{0, 2, 0}, plug, 40}, {rooms.place(6, 0), plug, 40}})) ==
        hash_of(plain));

  // From inside a disc, it is free to back away but not to go through.
  CHECK(rooms.takes_far_door(find(rooms.place(-6, along - plug - 0.1F), {{middle, 3, 90}})));
  CHECK(search.path().cost < 90);
  CHECK(find(rooms.place(-6, along + 1), {{middle, 3, 90}}).cost < 25);

  // A link through the disc pays, and so does a teleporter that ends in it, but not one that passes it by.
  const Vec3 before = rooms.place(-6, along - plug - 0.5F);
  const Vec3 after = rooms.place(-6, along + plug + 0.5F);
  lay(*rooms.map, {{.id = "door", .kind = LinkKind::door, .from = before, .to = after, .cost = 0.1F},
                   {.id = "into", .kind = LinkKind::teleporter, .from = from, .to = middle}});
  CHECK(rooms.takes_far_door(find(from, {{middle, plug, 60}})));
  lay(*rooms.map, {{.id = "past", .kind = LinkKind::teleporter, .from = before, .to = after}});
  CHECK(links_of(search.find(map, from, to, {}, {}, jam)) == "past");
}

}  // namespace wits::test
