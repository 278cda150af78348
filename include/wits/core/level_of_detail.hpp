#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/entity_table.hpp>
#include <wits/core/stage.hpp>

namespace wits {

/// How often agents sense and think when every viewer is far off.
struct DetailLevel {
  float beyond = 0;  ///< metres from the nearest viewer, 0 or more
  double rate = 1;   ///< turns a second at most, 10⁻⁶ or more

  void fields(Archive& archive) {
    archive.field("beyond", beyond, limits::distance.required());
    archive.field("rate", rate, Limits::at_least(1e-6).required());
  }
};

/// Has distant agents look and decide less often. They still hear, get messages and move in every step.
/// Until it has a viewer, it slows nobody.
class LevelOfDetail final : public System {
 public:
  static constexpr std::size_t max_viewers = 1024;

  explicit LevelOfDetail(Stage& stage) : stage_(stage) {}

  /// Nearest first, and at most 16.
  Result<void> set_levels(std::span<const DetailLevel> levels) {
    Levels given{{levels.begin(), levels.end()}};
    WITS_TRY(validate(given));
    levels_ = std::move(given);
    return {};
  }
  Result<void> set_levels(std::initializer_list<DetailLevel> levels) {
    return set_levels(std::span(levels.begin(), levels.size()));
  }
  [[nodiscard]] std::span<const DetailLevel> levels() const { return levels_.list; }

  /// A player, or an entity that the game keeps at its camera.
  Result<void> add_viewer(EntityId entity) {
    WITS_TRY(stage_.entities().expect(entity, "viewer"));
    const auto place = std::ranges::lower_bound(viewers_, entity);
    if (place != viewers_.end() && *place == entity) return {};
    if (viewers_.size() == max_viewers)
      return Error(ErrorCode::limit_exceeded, "viewers", detail::concat("the limit is ", max_viewers));
    viewers_.insert(place, entity);
    return {};
  }
  /// Returns false, and does nothing, if it is no viewer.
  bool remove_viewer(EntityId entity) { return std::erase(viewers_, entity) > 0; }

  /// An exempt agent, such as a boss, keeps its own rates at any distance.
  Result<void> set_exempt(EntityId entity, bool exempt) {
    WITS_TRY(stage_.entities().expect(entity));
    if (exempt) {
      exempt_.emplace(entity);
    } else {
      exempt_.erase(entity);
    }
    return {};
  }

  /// Turns a second; infinite for an entity that is not slowed.
  [[nodiscard]] WITS_INLINE double rate_limit(EntityId entity) const {
    const EntityManager& entities = stage_.entities();
    const Vehicle* body = entities.find(entity);
    double limit = math::infinity;
    if (body == nullptr || viewers_.empty() || exempt_.find(entity) != nullptr) return limit;
    float nearest = math::infinity;
    for (const EntityId viewer : viewers_)
      nearest = math::smaller(nearest, distance_squared(entities[viewer].position, body->position));
    for (const DetailLevel& level : levels_.list) {
      if (nearest > level.beyond * level.beyond) limit = level.rate;
    }
    return limit;
  }

  /// Whether the entity may sense and think in the present step. Neighbouring ids take their turns far
  /// apart in time, and one that comes near has its full rate back at once. `detail` may be null.
  [[nodiscard]] static bool allows(const LevelOfDetail* detail, EntityId entity) {
    if (detail == nullptr) return true;
    const double rate = detail->rate_limit(entity);
    const double dt = detail->stage_.dt();
    if (!math::is_finite(rate) || rate * dt >= 1) return true;
    constexpr std::uint32_t golden_turn = 0x9E3779B9;
    const double phase = ((entity.index + 1) * golden_turn) * 0x1p-32;
    const double now = detail->stage_.now();
    return std::floor(now * rate + phase) != std::floor((now - dt) * rate + phase);
  }

  [[nodiscard]] std::string_view name() const override { return "detail"; }

  void forget(EntityId entity) override {
    remove_viewer(entity);
    exempt_.erase(entity);
  }

  void fields(Archive& archive) override {
    levels_.fields(archive);
    archive.field("viewers", viewers_, limits::any.at_most_count(max_viewers));
    const auto exists = [&](EntityId viewer) { return stage_.entities().contains(viewer); };
    archive.require(std::ranges::all_of(viewers_, exists), "viewers", "no such entity exists");
    archive.require(std::ranges::adjacent_find(viewers_, std::greater_equal{}) == viewers_.end(), "viewers",
                    "must be listed once each, in id order");
    exempt_.fields(archive, "exempt", stage_.entities(), [](EntityId, Exempt&) {});
  }

  [[nodiscard]] Value explain(EntityId entity) const override {
    const double rate = rate_limit(entity);
    return math::is_finite(rate) ? Value::object({{"rate_limit", rate}}) : Value{};
  }

 private:
  struct Exempt {};
  struct Levels {
    Vector<DetailLevel> list;

    void fields(Archive& archive) {
      archive.field("levels", list, limits::any.at_most_count(16));
      archive.require(
          std::ranges::adjacent_find(list, std::greater_equal{}, &DetailLevel::beyond) == list.end(),
          "levels", "each must begin further off than the one before");
    }
  };

  Stage& stage_;
  Levels levels_{{{.beyond = 40, .rate = 5}, {.beyond = 100, .rate = 1}}};
  Vector<EntityId> viewers_;
  EntityTable<Exempt> exempt_;
};

}  // namespace wits
