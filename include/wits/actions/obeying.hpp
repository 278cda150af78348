#pragma once

#include <cstdint>
#include <string_view>
#include <wits/actions/fleeing.hpp>
#include <wits/actions/strike.hpp>
#include <wits/tactics/orders.hpp>

namespace wits::actions {

/// Carries out the agent's standing order, and each that follows it, and ends them in the `OrderSystem`. It
/// ends as the last one did. It fails at once with no order, or with a custom one, which is the game's.
struct Obey {
  static constexpr std::string_view kind = "obey";

  float pace = 0.7F;  ///< the share of `max_speed`, unless the order says to run; above 0 and at most 1
  /// For "attack", and for "hold" when an enemy comes in reach.
  Strike strike{};
  float safe_distance = 20;  ///< metres, 0 or more, for "flee"
  std::uint32_t serial = 0;  ///< of the order in hand
  detail::Escape escape{};

  [[nodiscard]] static bool can_start(const TaskContext& context);
  Status update(const TaskContext& context);
  static void stop(const TaskContext& context) { Strike::stop(context); }

  void parameters(Archive& archive);
  void fields(Archive& archive);

 private:
  Status carry_out(const TaskContext& context, const Order& order);
  Status attack(const TaskContext& context, const Order& order);
  void hold(const TaskContext& context, const Order& order, float stride);
};

}  // namespace wits::actions
