#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/core/detail/erased.hpp>
#include <wits/core/registry.hpp>
#include <wits/steering/steering_context.hpp>

namespace wits {

/// A steering behaviour is a copyable struct with a `kind` and a `force`. One with data members also needs
/// `fields`, or else says `static constexpr bool stateless = true` because they never differ. The rest is
/// optional:
///
///     struct Hover {
///       static constexpr std::string_view kind = "hover";  // its name in saves and data files
///       static constexpr bool thread_safe = true;          // may run on the game's threads
///       static constexpr bool uses_neighbors = false;      // reads `context.neighborhood()`
///       static constexpr bool directional = false;         // `clear_directional_behaviors` drops it
///       float height = 3;
///       wits::Vec3 force(const wits::SteeringContext& context);
///       void fields(wits::Archive& archive);
///       // For one that arrives somewhere. It is asked after `force`.
///       std::optional<wits::Destination> destination(const wits::SteeringContext& context) const;
///     };
template <class T>
concept BehaviorType = requires(T& behavior, const SteeringContext& context) {
  { behavior.force(context) } -> std::convertible_to<Vec3>;
  std::string_view(T::kind);
};

/// Names one behaviour of one vehicle, across saves too. Zero is null.
struct BehaviorId {
  std::uint32_t serial = 0;

  friend bool operator==(BehaviorId, BehaviorId) = default;
  void transfer(Archive& archive) { archive.value(serial); }
};

class Behavior;

namespace detail {

class SteeringStep;
struct Recipe;

/// Every built-in behaviour fits, so that a vehicle's behaviours are one block of memory.
inline constexpr std::size_t behavior_inline_size = 28;

/// Some vehicles, each asked for the force of its behaviour at one priority. Asking many at once lets
/// `force` be inlined into a loop.
struct ForceRound {
  static constexpr std::size_t capacity = 64;
  using Vectors = std::array<std::array<float, capacity>, 3>;

  struct Lane {
    SteeringContext context;
    Behavior* behaviors;
    std::size_t behavior_count;
  };

  std::array<Lane, capacity> lanes;
  std::size_t count = 0;
  std::size_t priority = 0;
  Vectors asked{};  ///< weighted; one array for each axis
};

struct BehaviorOps {
  ObjectOps object;
  /// Fills in `asked` from `lane` on, for as long as the behaviours are active and of this type, which
  /// the first must be. Returns the lane that it stopped at.
  std::size_t (*ask)(ForceRound& round, std::size_t lane);
  /// Null for a type that never arrives.
  std::optional<Destination> (*destination)(const void* object, const SteeringContext& context) = nullptr;
  bool is_inline = false;
  bool thread_safe = false;
  bool uses_neighbors = false;
  bool directional = false;
};

template <class T>
std::size_t ask_forces(ForceRound& round, std::size_t lane);

template <class T>
constexpr BehaviorOps make_behavior_ops() {
  BehaviorOps ops{.object = object_ops<T>(), .ask = &ask_forces<T>};
  ops.is_inline =
      sizeof(T) <= behavior_inline_size && alignof(T) <= alignof(void*) && std::is_trivially_copyable_v<T>;
  if constexpr (requires { T::thread_safe; }) ops.thread_safe = T::thread_safe;
  if constexpr (requires { T::uses_neighbors; }) ops.uses_neighbors = T::uses_neighbors;
  if constexpr (requires { T::directional; }) ops.directional = T::directional;
  if constexpr (requires(const T& behavior, const SteeringContext& seen) { behavior.destination(seen); }) {
    ops.destination = [](const void* object, const SteeringContext& context) -> std::optional<Destination> {
      return static_cast<const T*>(object)->destination(context);
    };
  }
  return ops;
}

template <class T>
inline constexpr BehaviorOps behavior_ops = make_behavior_ops<T>();

}  // namespace detail

/// Holds a behaviour of any type, with its weight.
class Behavior {
 public:
  static constexpr Limits weight_limits = Limits::between(-1e6, 1e6);

  /// Holds nothing until it is assigned or loaded.
  Behavior() = default;
  template <BehaviorType T>
  Behavior(const T& behavior, float weight = 1) : weight_(weight) {
    hold(&detail::behavior_ops<T>, &behavior);
  }
  Behavior(const Behavior& other) { *this = other; }
  Behavior(Behavior&& other) noexcept { *this = std::move(other); }
  Behavior& operator=(const Behavior& other);
  Behavior& operator=(Behavior&& other) noexcept;
  ~Behavior() { hold(nullptr, nullptr); }

  [[nodiscard]] std::string_view kind() const {
    return ops_ != nullptr ? ops_->object.kind : std::string_view{};
  }
  [[nodiscard]] float weight() const { return weight_; }
  [[nodiscard]] bool is_active() const { return active_; }
  [[nodiscard]] bool is_directional() const { return ops_ != nullptr && ops_->directional; }
  /// Null until a `SteeringSystem` holds it.
  [[nodiscard]] BehaviorId id() const { return id_; }

  /// Null unless it holds a T.
  template <class T>
  [[nodiscard]] const T* as() const {
    return ops_ == &detail::behavior_ops<T> ? static_cast<const T*>(object()) : nullptr;
  }

  /// Lists `type`, `weight`, `active` and the behaviour's own fields side by side.
  void fields(Archive& archive, const Registry<Behavior>& kinds);

 private:
  friend class SteeringSystem;
  friend class detail::SteeringStep;
  friend struct detail::Recipe;
  template <class T>
  friend std::size_t detail::ask_forces(detail::ForceRound& round, std::size_t lane);

  [[nodiscard]] void* object() const {
    void* place = const_cast<std::byte*>(storage_.data());
    if (!ops_->is_inline) std::memcpy(static_cast<void*>(&place), storage_.data(), sizeof(void*));
    return place;
  }
  void hold(const detail::BehaviorOps* ops, const void* from);

  alignas(void*) std::array<std::byte, detail::behavior_inline_size> storage_{};
  float weight_ = 1;
  const detail::BehaviorOps* ops_ = nullptr;
  BehaviorId id_;
  bool active_ = true;
};

template <class T>
std::size_t detail::ask_forces(ForceRound& round, std::size_t lane) {
  const std::size_t priority = round.priority;
  for (const std::size_t count = round.count; lane < count && priority < round.lanes[lane].behavior_count;
       ++lane) {
    Behavior& behavior = round.lanes[lane].behaviors[priority];
    if (behavior.ops_ != &behavior_ops<T> || !behavior.active_) break;
    void* object = behavior_ops<T>.is_inline ? behavior.storage_.data() : behavior.object();
    const Vec3 force = static_cast<T*>(object)->force(round.lanes[lane].context) * behavior.weight_;
    round.asked[0][lane] = force.x;
    round.asked[1][lane] = force.y;
    round.asked[2][lane] = force.z;
  }
  return lane;
}

}  // namespace wits
