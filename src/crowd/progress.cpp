#include "progress.hpp"

#include <utility>

namespace wits::detail {
namespace {

constexpr float queueing_share = 0.1F;
constexpr float strides_a_record = 4;

}  // namespace

void Progress::watch(float left, float stride, float give, float dt, bool has_company) {
  if (least_left == unmeasured) least_left = left;
  if (record == unmeasured) record = left;
  wait(dt);
  if (left >= least_left - stride) {
    least_left = math::larger(least_left, left - give);
    held = math::smaller(held + dt, longest_counted);
    stalled = math::smaller(stalled + dt * (has_company ? queueing_share : 1), longest_counted);
    return;
  }
  least_left = left;
  held = stalled = 0;
  if (left >= record - strides_a_record * stride) return;
  record = left;
  is_trapped = false;
  // What was allowed for others to get out of its way runs on.
  grace = math::larger(grace - std::exchange(doubt, 0.0F), 0.0F);
}

void Progress::share(const Progress& other) {
  const float left = math::larger(seconds_left(), other.seconds_left());
  is_trapped = is_trapped && (other.is_trapped || other.doubt >= doubt);
  doubt = math::smaller(doubt, other.doubt);
  grace = math::clamp(left + doubt - patience, 0.0F, longest_counted);
}

void Progress::lengthen(float metres) {
  for (float* left : {&least_left, &record}) {
    if (*left != unmeasured) *left = math::larger(*left + metres, 0.0F);
  }
}

void Progress::fields(Archive& archive) {
  archive.field("record", record, Limits::between(0, unmeasured));
  archive.field("is_trapped", is_trapped);
  archive.field("held", held, Limits::between(0, longest_counted));
  archive.field("doubt", doubt, Limits::between(0, 2 * longest_counted));
  archive.field("grace", grace, Limits::between(0, longest_counted));
}

}  // namespace wits::detail
