#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/nav/map.hpp>
#include <wits/replay/detail/shot.hpp>

namespace wits::detail {

/// How much a camera may spend. It is counted in work, so that the same run gives the same film.
struct Effort {
  double reasons = 0;        ///< agents explained in a tick, on average
  double spare_reasons = 0;  ///< how many it may save up, for ticks on which many agents change state
  double drawn_numbers = 0;  ///< in a tick, on average, besides two for each body
  double drawing_gap = math::infinity;  ///< the fewest seconds between two drawings

  /// Whatever is more of the two.
  [[nodiscard]] Effort with(const Effort& other) const;
};

/// How a picture of the ground begins. A grid goes on with its origin, cell size, width and height, and then
/// the length of each run of cells, closed ones first. Polygons go on with their bounds, and then for each a
/// count of corners, and each corner's step from the last in hundredths.
enum class Ground : std::uint8_t { grid, polygons };

/// Takes a shot of a world after each step. Bodies, states and events are in each one. Reasons and drawings
/// cost more, so they are in as many as the effort allows. It changes no state.
class Camera {
 public:
  /// `ground` is shown for as long as the world has no map of its own.
  void show_ground(Shared<const NavMap> ground) { ground_ = std::move(ground); }

  /// Those that are `watched` are explained whatever the effort. Valid until the next call.
  const Shot& shoot(const World& world, const Effort& effort, std::span<const EntityId> watched = {});
  /// The reasons of up to `most` of the last shot's agents, those with a mind first.
  [[nodiscard]] Vector<Reasons> explain_all(const World& world, std::size_t most) const;
  /// Has the next shot hold a drawing.
  void hasten_drawing() { drawn_at_.reset(); }

  [[nodiscard]] const Shot& shot() const { return shot_; }
  /// Empty for open ground.
  [[nodiscard]] std::string_view level() const { return level_.view(); }
  [[nodiscard]] bool is_level_new() const { return is_level_new_; }

 private:
  /// What has happened to an agent since it was last explained, in rising order of interest.
  enum class News : std::uint8_t { none, event, state };

  void look_at_bodies(const World& world);
  void note(std::uint32_t slot, News news);
  void explain(const World& world, std::uint32_t slot);
  void explain_news(const World& world, const Effort& effort);
  void explain_in_turn(const World& world);
  void look_at_drawing(const World& world, const Effort& effort);
  void look_at_level(const World& world);

  Shot shot_;
  Vector<News> news_;                    ///< by slot
  Vector<std::uint64_t> explained_in_;   ///< by slot: the number of the last shot that has its reasons
  Vector<std::uint32_t> slots_in_news_;  ///< in the order that it came
  std::uint64_t shots_ = 0;
  std::uint64_t turn_ = 0;  ///< counts slots, round and round
  double news_credit_ = math::infinity;
  double turn_credit_ = 0;
  double drawing_credit_ = 0;
  std::optional<double> drawn_at_;

  Shared<const NavMap> ground_;
  ByteWriter level_;
  std::optional<std::uint64_t> level_hash_;
  double level_credit_ = math::infinity;
  bool is_level_new_ = false;
};

}  // namespace wits::detail
