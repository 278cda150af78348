#include <wits/core/time.hpp>

namespace wits {

// Compensated summation. It is out of line because a game built with fast-math would simplify it away.
void Clock::advance(double dt) {
  ++tick_;
  if (dt == 0) return;
  const double owed = dt + carry_;
  const double next = math::larger(now_, now_ + owed);
  carry_ = owed - (next - now_);
  now_ = next;
}

}  // namespace wits
