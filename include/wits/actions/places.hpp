#pragma once

#include <optional>
#include <string_view>
#include <wits/actions/moving.hpp>
#include <wits/tactics/position_query.hpp>

/// The actions that pick a place and go there. They need a world with `CharacterSystem`.
namespace wits::actions {

/// A `PositionQuery` as plain data. Its threat is the action's subject. Lengths are metres, 0 or more.
struct QueryRecipe {
  Name places = "cover";  ///< the kind of registered place to consider; empty for none
  float range = 12;       ///< from the asker, above 0
  float spacing = 1.5F;   ///< of a lattice of bare points to consider too; 0 for none
  bool hidden = true;     ///< from the threat's eye
  bool sees_threat = false;
  float away_from_threat = 3;
  bool safe = true;  ///< from danger zones
  /// The weights of the scores, each within ±10⁶.
  double close_to_self = 1;
  double far_from_threat = 0.3;
  double close_to_walls = 0;
  double registered = 0.3;  ///< for being a place, and no bare point
  double slack = 0;         ///< 0 or more: it picks at random among scores this near the best

  /// The figures must be in range.
  [[nodiscard]] PositionQuery compile() const;
  void fields(Archive& archive);
};

/// Picks the best place by its query, claims it if it is a registered one, and succeeds on getting there.
/// The lock then lapses by itself. It fails if no place passes, or none can be reached.
struct TakeCover {
  static constexpr std::string_view kind = "take_cover";

  Subject subject{};
  float pace = 1;  ///< the share of `max_speed`, above 0 and at most 1
  std::optional<Vec3> goal{};
  PlaceId place{};
  Vec3 threat_was{};

  TakeCover() : TakeCover(QueryRecipe{}) {}
  /// Asserts that the recipe is valid.
  explicit TakeCover(const QueryRecipe& recipe);

  [[nodiscard]] bool can_start(const TaskContext& context) const;
  Status update(const TaskContext& context);
  void stop(const TaskContext& context, Status outcome) const;

  void parameters(Archive& archive);
  void fields(Archive& archive);
  [[nodiscard]] Value explain() const { return goal ? Value::object({{"goal", *goal}}) : Value{}; }

 private:
  struct Question {
    QueryRecipe recipe;
    PositionQuery query;
  };

  bool pick(const TaskContext& context, Vec3 threat);

  Shared<const Question> question_;
};

/// Claims the nearest free place of a kind, walks there, stays for a time, and frees it. It fails if there is
/// none, or no way to it.
struct UsePlace {
  static constexpr std::string_view kind = "use_place";

  Name place_kind{};   ///< empty for any
  float range = 30;    ///< metres, 0 or more
  double seconds = 3;  ///< that it stays, 0 to infinity
  float pace = 0.7F;   ///< the share of `max_speed`, above 0 and at most 1
  PlaceId place{};
  Vec3 origin{};  ///< metres: where it looked from
  bool has_arrived = false;
  double used_for = 0;  ///< seconds

  [[nodiscard]] bool can_start(const TaskContext& context) const;
  Status update(const TaskContext& context);
  void stop(const TaskContext& context) const;

  void parameters(Archive& archive);
  void fields(Archive& archive);
  [[nodiscard]] Value explain() const {
    return Value::object({{"place", place.number}, {"has_arrived", has_arrived}, {"used_for", used_for}});
  }

 private:
  /// Gives up a place that it cannot get to for the next nearest. Returns false if there is none.
  bool try_farther(const TaskContext& context);
};

}  // namespace wits::actions
