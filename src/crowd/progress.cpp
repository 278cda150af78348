#include "progress.hpp"

namespace wits::detail {
namespace {

constexpr float queueing_share = 0.1F;
constexpr float strides_a_record = 4;
constexpr float longest_gain = 0.6F;  // seconds
constexpr float longest_counted = 1000;  // seconds

}  // namespace

void Progress::watch(float left, float stride, float give, float dt, bool has_company) {
  if (least_left == unmeasured) least_left = left;
  if (record == unmeasured) record = left;
  if (left >= least_left - stride) {
    least_left = math::larger(least_left, left - give);
    held = math::smaller(held + dt, longest_counted);
    stalled = math::smaller(stalled + dt * (has_company ? queueing_share : 1), longest_counted);
    return wait(dt);
  }
  if (left < record - strides_a_record * stride) {
    record = left;
    doubt = math::smaller(doubt, 0.0F);
    grace = -doubt;
  } else if (doubt > 0) {
    doubt = math::larger(doubt - math::smaller(held, longest_gain), 0.0F);
  }
  least_left = left;
  held = stalled = 0;
}

void Progress::allow(float seconds) {
  seconds = math::smaller(seconds, longest_counted);
  doubt = math::larger(doubt - math::larger(seconds - grace, 0.0F), -longest_counted);
  grace = math::larger(grace, seconds);
}

void Progress::lengthen(float metres) {
  for (float* left : {&least_left, &record}) {
    if (*left != unmeasured) *left = math::larger(*left + metres, 0.0F);
  }
}

void Progress::fields(Archive& archive) {
  archive.field("record", record, Limits::between(0, unmeasured));
  archive.field("held", held, Limits::between(0, longest_counted));
  archive.field("doubt", doubt, Limits::between(-longest_counted, longest_counted));
  archive.field("grace", grace, Limits::between(0, longest_counted));
}

}  // namespace wits::detail
