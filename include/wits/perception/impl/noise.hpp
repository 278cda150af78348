#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <wits/perception/detail/sensing.hpp>

namespace wits {

WITS_IMPL Result<NoiseBuffer> NoiseBuffer::create(const NoiseBufferOptions& options) {
  WITS_TRY(validate(options));
  NoiseBuffer buffer;
  buffer.options_ = options;
  return buffer;
}

WITS_IMPL Result<void> NoiseBuffer::emit(NoiseEvent event) {
  WITS_TRY(detail::validate_noise(event));
  if (events_.size() == options_.capacity) {
    const auto oldest = std::ranges::min_element(events_, {}, &NoiseEvent::time);
    if (event.time < oldest->time) return {};
    events_.erase(oldest);
  }
  events_.push_back(std::move(event));
  return {};
}

WITS_IMPL void NoiseBuffer::active(double now, Vector<NoiseEvent>& found) const {
  found.clear();
  for (const NoiseEvent& event : events_) {
    if (now - options_.ttl <= event.time && event.time <= now) found.push_back(event);
  }
}

WITS_IMPL std::size_t NoiseBuffer::prune(double now) {
  return std::erase_if(events_, [&](const NoiseEvent& event) { return event.time < now - options_.ttl; });
}

}  // namespace wits
