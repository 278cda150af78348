#pragma once

#include <type_traits>
#include <utility>
#include <wits/utility/utility_options.hpp>

namespace wits::detail {

/// A condition or an input of any type. A condition reads as 0 or 1.
struct Reading {
  Shared<const void> object{};
  double (*read)(const void*, const TaskContext&, const UtilityTarget&) = nullptr;
  /// A copy with the parameters that the archive is reading.
  Shared<const void> (*configure)(const void*, Archive&) = nullptr;
  /// Reads a passing copy with the parameters that the archive gives it, or gives 0 if it refuses them.
  double (*read_bound)(const void*, const TaskContext&, const UtilityTarget&, Archive&) = nullptr;
};

template <class T>
struct ReadingAdapter {
  static double read(const void* object, const TaskContext& context,
                     [[maybe_unused]] const UtilityTarget& target) {
    const T& self = *static_cast<const T*>(object);
    if constexpr (requires { self.holds(context); }) {
      return self.holds(context) ? 1 : 0;
    } else if constexpr (requires { self.read(context, target); }) {
      return static_cast<double>(self.read(context, target));
    } else if constexpr (requires { self.read(context); }) {
      return static_cast<double>(self.read(context));
    } else if constexpr (std::is_invocable_v<const T&, const TaskContext&>) {
      return static_cast<double>(self(context));
    } else {
      return static_cast<double>(self(context, target));
    }
  }
  static T configured(const void* object, [[maybe_unused]] Archive& archive) {
    T copy = *static_cast<const T*>(object);
    if constexpr (requires { &T::parameters; }) copy.parameters(archive);
    return copy;
  }
  static Shared<const void> configure(const void* object, Archive& archive) {
    return share(configured(object, archive));
  }
  static double read_bound(const void* object, const TaskContext& context, const UtilityTarget& target,
                           Archive& archive) {
    const T copy = configured(object, archive);
    return archive.ok() ? read(&copy, context, target) : 0;
  }
};

/// Empty for an empty callback.
template <class T>
Reading reading_of(T object) {
  if constexpr (std::is_pointer_v<T> || requires { object.operator bool(); }) {
    if (!object) return {};
  }
  using Adapter = ReadingAdapter<T>;
  return {share(std::move(object)), &Adapter::read, &Adapter::configure, &Adapter::read_bound};
}

}  // namespace wits::detail
