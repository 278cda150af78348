#pragma once

#include <cstddef>
#include <wits/core/detail/float_mode.hpp>
#include <wits/core/function.hpp>
#include <wits/core/math.hpp>

namespace wits {

/// The game's threads; wits has none. It calls `job(0)` to `job(count - 1)`, once each, in any order
/// and on any threads, and returns when all have finished. Results never depend on how it does so.
using ParallelFor = Function<void(std::size_t count, FunctionRef<void(std::size_t)> job)>;

/// Calls `work(begin, end)` over [0, total) in pieces of `grain`, through `parallel_for` if it is set.
template <class Work>
void for_each_chunk(const ParallelFor& parallel_for, std::size_t total, std::size_t grain, Work work) {
  const std::size_t count = (total + grain - 1) / grain;
  const auto job = [&](std::size_t chunk) { work(chunk * grain, math::smaller(total, (chunk + 1) * grain)); };
  if (parallel_for && count > 1) {
    return parallel_for(count, [&](std::size_t chunk) {
      const detail::StandardFloatMode mode;
      job(chunk);
    });
  }
  for (std::size_t chunk = 0; chunk < count; ++chunk) job(chunk);
}

}  // namespace wits
