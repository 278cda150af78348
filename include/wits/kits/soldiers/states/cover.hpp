#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/kits/soldiers/self.hpp>

namespace wits::soldiers {

enum class CoverPhase : std::uint8_t { approach, wait, peek, fire, back };

constexpr std::array<std::string_view, 5> enum_names(CoverPhase /*phase*/) {
  return {"approach", "wait", "peek", "fire", "back"};
}

/// Goes to the cover that it holds, and then waits, steps out, fires and steps back, over and over.
struct CoverCycle {
  CoverPhase phase = CoverPhase::approach;
  double elapsed = 0;  ///< seconds in the phase
  double wait = 0;     ///< seconds, drawn for each wait
  Vec3 firing_place{};

  /// Returns why it has given the cover up, which is the name of an arrow; or empty.
  std::string_view update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    const Place* spot = self.cover();
    if (spot == nullptr) return "no_cover";
    elapsed += context.dt;
    calm_down(self, context.dt);
    self.face(self.knows.enemy.position);
    // There is no use in waiting behind a wall that hides nothing.
    const bool is_exposed = self.is_exposed();
    self.soldier.is_crouching = spot->is_low() && phase == CoverPhase::wait && !is_exposed;
    if (phase != CoverPhase::wait || is_exposed) self.shoot_enemy();
    if (is_exposed && phase == CoverPhase::wait) elapsed = 0;
    const std::string_view trouble = self.is_flanked() ? "flanked" : advance(self, spot->position);
    if (trouble.empty()) return {};
    self.soldier.failed_cover = self.soldier.cover;
    self.leave_cover();
    if (trouble == "flanked") self.soldier.next.cover.start(self.now, self.kind.cover.retry_interval);
    return trouble;
  }

  void fields(Archive& archive) {
    archive.field("phase", phase);
    archive.field("elapsed", elapsed, limits::duration);
    archive.field("wait", wait, limits::duration);
    archive.field("firing_place", firing_place, limits::coordinate);
  }
  [[nodiscard]] Value explain() const { return Value::object({{"cover_phase", to_value(phase)}}); }

 private:
  static void calm_down(const Self& self, double dt) {
    Morale& morale = self.soldier.morale;
    if (self.soldier.in_cover && morale.value() < 0)
      morale.adjust(math::smaller(self.kind.cover.calming * dt, -morale.value()));
  }

  std::string_view advance(const Self& self, Vec3 spot) {
    const CoverFigures& figures = self.kind.cover;
    switch (phase) {
      case CoverPhase::approach: {
        const Status walk = self.walk_to(spot);
        if (walk == Status::succeeded) start_waiting(self);
        const bool is_late = time_reached(elapsed, figures.walk_limit);
        return walk == Status::failed || is_late ? "no_cover" : "";
      }
      case CoverPhase::wait:
        self.walk_to(spot, 1, step_tolerance);
        if (!time_reached(elapsed, wait)) break;
        firing_place = self.firing_place();
        enter(CoverPhase::peek);
        break;
      case CoverPhase::peek:
        if (has_stepped(self, firing_place, figures.peek_pace, figures.peek)) enter(CoverPhase::fire);
        break;
      case CoverPhase::fire:
        self.stand();
        if (!time_reached(elapsed, figures.fire)) break;
        // Nobody is seen from behind a wall, so only a whole look that finds nothing counts.
        if (self.has_lost_sight() && self.unseen_for() >= elapsed) return "lost_sight";
        if (self.knows.enemy.in_view && self.enemy_distance() > self.reach()) return "out_of_range";
        enter(CoverPhase::back);
        break;
      case CoverPhase::back:
        if (has_stepped(self, spot, 1, figures.back)) start_waiting(self);
        break;
    }
    return {};
  }

  /// A step to the end of a wall may take longer than its time, but not for ever.
  [[nodiscard]] bool has_stepped(const Self& self, Vec3 to, float pace, double seconds) const {
    constexpr double most_extra = 2;
    const bool is_under_way = self.walk_to(to, pace, step_tolerance) == Status::running;
    return time_reached(elapsed, is_under_way ? seconds + most_extra : seconds);
  }

  void start_waiting(const Self& self) {
    self.soldier.in_cover = true;
    wait = self.random().between(self.kind.cover.min_wait, self.kind.cover.max_wait);
    enter(CoverPhase::wait);
  }

  void enter(CoverPhase next) {
    phase = next;
    elapsed = 0;
  }

  static constexpr float step_tolerance = 0.1F;
};

struct TakeCoverState : Drill {
  CoverCycle cycle{};

  static void start(const TaskContext& context) {
    Soldier& soldier = context.get<Self>().soldier;
    if (!soldier.cover) soldier.next.cover.clear();
  }
  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    if (!self.seek_cover(CoverUse::fight)) return self.fire("no_cover");
    if (self.cover() == nullptr) {
      cycle = {};
      return Status::running;
    }
    const std::string_view trouble = cycle.update(context);
    return trouble.empty() ? Status::running : self.fire(trouble);
  }
  void fields(Archive& archive) { cycle.fields(archive); }
  [[nodiscard]] Value explain() const { return cycle.explain(); }
};

}  // namespace wits::soldiers
