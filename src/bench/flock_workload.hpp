#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>
#include <wits/steering.hpp>

namespace wits::bench {

/// mulberry32, so that other libraries can be given the very same scenes.
class WorkloadRandom {
 public:
  explicit WorkloadRandom(std::uint32_t seed = 1) : state_(seed) {}

  /// In [0, 1).
  double next() {
    std::uint32_t bits = state_ += 0x6D2B79F5U;
    bits = (bits ^ bits >> 15U) * (bits | 1U);
    bits ^= bits + (bits ^ bits >> 7U) * (bits | 61U);
    return ((bits ^ bits >> 14U) >> 8U) / 16777216.0;
  }

 private:
  std::uint32_t state_;
};

struct Bird {
  static constexpr float max_speed = 2;
  static constexpr float max_force = 10;
  static constexpr float radius = 2;
  static constexpr double dt = 1.0 / 60;

  Vec3 position;
  Vec3 velocity;
  Vec3 heading;
  Vec3 target;
};

/// One bird a square metre, each tied to a target near its start, which keeps the density steady.
inline std::vector<Bird> make_birds(std::size_t count) {
  WorkloadRandom random;
  const auto centred = [&](double width) { return (random.next() - 0.5) * width; };
  const double side = std::sqrt(static_cast<double>(count));
  std::vector<Bird> birds(count);
  for (Bird& bird : birds) {
    const double x = centred(side);
    const double z = centred(side);
    bird.position = {x, 0, z};
    bird.velocity = {centred(2), 0, centred(2)};  // Braces fix the order of the draws.
    bird.heading = unit(bird.velocity);
    bird.target = {x + centred(4), 0, z + centred(4)};
  }
  return birds;
}

inline void add_birds(Stage& stage, const std::vector<Bird>& birds) {
  auto& steering = stage.add_system<SteeringSystem>();
  for (const Bird& bird : birds) {
    const EntityId id = *stage.entities().add({.position = bird.position,
                                               .velocity = bird.velocity,
                                               .heading = bird.heading,
                                               .max_speed = Bird::max_speed,
                                               .max_force = Bird::max_force,
                                               .neighborhood_radius = Bird::radius});
    for (const Behavior& behavior :
         std::initializer_list<Behavior>{Separation{}, Alignment{}, Cohesion{}, Seek{bird.target}}) {
      steering.add(id, behavior).value();
    }
  }
}

/// The baseline: an array of structs, and a vector of indices for each 2 m cell.
class PlainFlock {
 public:
  explicit PlainFlock(std::vector<Bird> start)
      : birds(std::move(start)),
        forces_(birds.size()),
        side_(static_cast<int>(std::sqrt(static_cast<double>(birds.size())) / Bird::radius) + 8),
        cells_(static_cast<std::size_t>(side_ * side_)) {}

  void step() {
    for (std::vector<std::uint32_t>& indices : cells_) indices.clear();
    for (std::uint32_t index = 0; index < birds.size(); ++index) {
      cell(line_of(birds[index].position.x), line_of(birds[index].position.z)).push_back(index);
    }
    for (std::uint32_t index = 0; index < birds.size(); ++index) forces_[index] = force_on(index);
    constexpr auto dt = static_cast<float>(Bird::dt);
    for (std::uint32_t index = 0; index < birds.size(); ++index) {
      Bird& bird = birds[index];
      bird.velocity = truncate(bird.velocity + forces_[index] * dt, Bird::max_speed);
      bird.position += bird.velocity * dt;
      if (length_squared(bird.velocity) > 1e-8F) bird.heading = unit(bird.velocity);
    }
  }

  std::vector<Bird> birds;

 private:
  [[nodiscard]] int line_of(float coordinate) const {
    return math::clamp(static_cast<int>(coordinate / Bird::radius + static_cast<float>(side_) / 2), 1,
                       side_ - 2);
  }
  std::vector<std::uint32_t>& cell(int x, int z) { return cells_[static_cast<unsigned>(z * side_ + x)]; }

  Vec3 force_on(std::uint32_t index) {
    const Bird& bird = birds[index];
    Vec3 separation{};
    Vec3 headings{};
    Vec3 offsets{};
    float count = 0;
    const int column = line_of(bird.position.x);
    const int row = line_of(bird.position.z);
    for (int z = row - 1; z <= row + 1; ++z) {
      for (int x = column - 1; x <= column + 1; ++x) {
        for (const std::uint32_t other : cell(x, z)) {
          const Vec3 away = bird.position - birds[other].position;
          const float size_squared = length_squared(away);
          if (other == index || size_squared > Bird::radius * Bird::radius) continue;
          if (size_squared > 0) separation += away * (1 / size_squared);
          headings += birds[other].heading;
          offsets -= away;
          ++count;
        }
      }
    }
    Vec3 total{};
    const auto add = [&](Vec3 force) {
      total += truncate(force, math::larger(Bird::max_force - length(total), 0.0F));
    };
    if (count > 0) {
      add(separation);
      add(headings * (1 / count) - bird.heading);
      add(unit(unit(offsets) * Bird::max_speed - bird.velocity));
    }
    add(unit(bird.target - bird.position) * Bird::max_speed - bird.velocity);
    return total;
  }

  std::vector<Vec3> forces_;
  int side_;
  std::vector<std::vector<std::uint32_t>> cells_;
};

}  // namespace wits::bench
