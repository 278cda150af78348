#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>
#include <wits/core/task.hpp>
#include <wits/utility/response_curve.hpp>

namespace wits {

/// What an action is aimed at. `entity` and `id` together tell one target from another.
struct UtilityTarget {
  EntityId entity{};
  std::uint64_t id = 0;  ///< the game's own, for a target that is not an entity
  Vec3 position{};       ///< metres

  void fields(Archive& archive) {
    archive.field("entity", entity);
    archive.field("id", id);
    archive.field("position", position);
  }
};

/// Calls `offer` once for each target that an action might have.
using UtilityTargets = Function<void(const TaskContext&, FunctionRef<void(const UtilityTarget&)> offer)>;

/// Reads one number: `double(const TaskContext&)`, or `double(const TaskContext&, const UtilityTarget&)`.
class UtilityInput : public Function<double(const TaskContext&, const UtilityTarget&)> {
 public:
  using Function::Function;

  template <class Read>
    requires std::is_invocable_r_v<double, const Read&, const TaskContext&>
  UtilityInput(Read read)
      : Function([read = std::move(read)](const TaskContext& context, const UtilityTarget&) {
          return read(context);
        }) {}
};

/// One reason for or against an action.
struct Consideration {
  Name input{};
  /// If empty, the input is the entry of that name in the context's blackboard, or 0 while that is unset.
  UtilityInput read{};
  ResponseCurve curve{};
  double low = 0;   ///< the input that the curve sees as 0
  double high = 1;  ///< and as 1; it must differ from `low`

  void fields(Archive& archive);
};

/// With p the product of its n considerations, an action scores weight · (p + p(1 - p)(1 - 1/n)).
struct UtilityAction {
  Name name{};
  Task task{};  ///< an empty one runs for as long as the action wins
  Vector<Consideration> considerations{};
  double weight = 1;          ///< 0 to 10⁹
  double momentum = 0.15;     ///< while it runs, its score is multiplied by 1 + this; 0 to 10⁹
  double cooldown = 0;        ///< seconds after it ends or is interrupted before it can win again, up to 10¹⁵
  std::int32_t tier = 0;      ///< any score in a higher tier beats every score in a lower one
  double min_score = 0;       ///< a score of this or less counts as 0, before lean and momentum
  bool interruptible = true;  ///< if not, only a higher tier takes over before its task ends
  UtilityTargets targets{};   ///< if given, the action is scored against each, and has no score without one
  Function<bool(const TaskContext&)> when{};  ///< if given, the action has no score unless it holds

  void fields(Archive& archive);
};

struct UtilityOptions {
  Vector<UtilityAction> actions{};
  double interval = 0;  ///< seconds between scorings while an action runs; infinity for none
  bool once = false;    ///< ends when its action does, and fails when nothing scores
  /// Added to each score above 0, before momentum: a taught or personal leaning. It cannot cross a tier.
  Function<double(const TaskContext&, const UtilityAction&)> lean{};

  void fields(Archive& archive);
};

/// What the names in a file of actions stand for.
struct UtilityLibrary {
  TaskRegistry tasks{};
  Registry<UtilityInput> inputs{"input"};
  Registry<UtilityTargets> targets{"target source"};
};

}  // namespace wits
