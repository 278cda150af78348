#pragma once

#include <cmath>
#include <limits>
#include <type_traits>
#include <wits/core/vec.hpp>

namespace wits {

namespace detail {

/// A whole-number coordinate is rounded, and stops at the ends of its type.
template <class Number>
void set_coordinate(Number& into, float value) {
  if constexpr (std::is_integral_v<Number>) {
    using Range = std::numeric_limits<Number>;
    into = static_cast<Number>(math::clamp(std::round(static_cast<double>(value)),
                                           math::larger(static_cast<double>(Range::lowest()), -9e18),
                                           math::smaller(static_cast<double>((Range::max)()), 9e18)));
  } else {
    into = static_cast<Number>(value);
  }
}

template <class Component>
auto& vector_in(Component& component) {
  if constexpr (requires { component.x; }) {
    return component;
  } else {
    static_assert(requires { component.value.x; }, "specialise wits::VectorAccess for this component");
    return component.value;
  }
}

template <class Component>
struct MemberAccess {
  /// A flat vector's x and y lie on the ground, and its z is 0.
  static constexpr bool is_flat = !requires(Component& component) { vector_in(component).z; };

  static Vec3 get(const Component& component) {
    const auto& vector = vector_in(component);
    if constexpr (is_flat) {
      return {vector.x, vector.y, 0};
    } else {
      return {vector.x, vector.y, vector.z};
    }
  }

  static void set(Component& component, Vec3 value) {
    auto& vector = vector_in(component);
    set_coordinate(vector.x, value.x);
    set_coordinate(vector.y, value.y);
    if constexpr (!is_flat) set_coordinate(vector.z, value.z);
  }
};

}  // namespace detail

/// How a bridge reads and writes a position or velocity, in the game's units. This one takes members `x`, `y`
/// and perhaps `z`, in the component or in its `value`. Specialise it for any other shape.
template <class Component>
struct VectorAccess : detail::MemberAccess<Component> {};

/// How a bridge reads health. This one takes a member `current`, `hp` or `value`. Specialise it for any
/// other.
template <class Component>
struct HealthAccess {
  static double get(const Component& component) {
    if constexpr (requires { component.current; }) {
      return static_cast<double>(component.current);
    } else if constexpr (requires { component.hp; }) {
      return static_cast<double>(component.hp);
    } else {
      static_assert(requires { component.value; }, "specialise wits::HealthAccess for this component");
      return static_cast<double>(component.value);
    }
  }
};

}  // namespace wits
