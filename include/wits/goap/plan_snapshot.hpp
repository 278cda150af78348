#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/core/serialize.hpp>

namespace wits::goap {

enum class PlanStatus : std::uint8_t { inactive, active, completed, failed };

constexpr std::array<std::string_view, 4> enum_names(PlanStatus /*status*/) {
  return {"inactive", "active", "completed", "failed"};
}

/// yuka-kit's snapshot of a running plan. It records the step, but not the progress within it.
struct PlanSnapshot {
  static constexpr std::string_view schema = "arcade-ai-yuka-goap-plan";
  static constexpr std::size_t max_steps = 1024;

  Name goal_id{};
  Vector<Name> plan{};
  std::uint32_t step = 0;
  std::uint32_t replans = 0;
  PlanStatus status = PlanStatus::inactive;

  void fields(Archive& archive) {
    constexpr Limits needed = limits::name.required();
    archive.format(schema, 1);
    archive.field("goalId", goal_id, needed);
    archive.field("plan", plan, needed.at_most_count(max_steps));
    archive.field("step", step, needed);
    archive.field("replans", replans, needed);
    archive.field("status", status, needed);
    archive.require(step <= plan.size(), "step", "is past the end of the plan");
    archive.require(step < plan.size() || plan.empty() || status > PlanStatus::active, "step",
                    "a plan that is to resume must have a step left");
  }
};

/// These check all that can be checked without a registry.
inline Result<PlanSnapshot> validate_plan_snapshot(const Value& snapshot, std::string_view file = {}) {
  return from_value<PlanSnapshot>(snapshot, {.file = file});
}
inline Result<PlanSnapshot> validate_plan_snapshot_json(std::string_view bytes, std::string_view file = {}) {
  return from_json<PlanSnapshot>(bytes, {.file = file});
}

}  // namespace wits::goap
