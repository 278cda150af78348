#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <wits/perception/detail/sensing.hpp>

namespace wits {
namespace detail {

inline double gain_at(double distance, const AttenuationOptions& options) {
  const double reference = options.ref_distance;
  if (distance <= reference) return 1;
  if (options.model == DistanceModel::inverse) {
    return reference / (reference + options.rolloff_factor * (distance - reference));
  }
  if (options.model == DistanceModel::linear) {
    const double travelled = math::smaller(distance, options.max_distance) - reference;
    return 1 - math::smaller(options.rolloff_factor, 1.0) * travelled / (options.max_distance - reference);
  }
  const double ratio = distance / reference;
  if (options.rolloff_factor == 1) return 1 / ratio;
  if (options.rolloff_factor == 2) return 1 / (ratio * ratio);
  return math::pow(ratio, -options.rolloff_factor);
}

inline bool is_audible(double level, double threshold) { return level > 0 && level >= threshold; }

inline double gain_within(double distance, double range, RangeFalloff falloff) {
  if (!(distance < range)) return 0;
  return falloff == RangeFalloff::linear ? 1 - distance / range
                                         : detail::fade((3 * distance / range - 1) / 2);
}

/// What is in the way shortens the range.
inline void test_ranged_noise(HearingReport& report, const NoiseEvent& event, const HearingOptions& options,
                              FunctionRef<double()> transmission) {
  const double range = event.range * options.keenness;
  report.range = range;
  if (const double reach = detail::carried_range(event.range, options); !(report.distance <= reach)) {
    report.range = reach;
    return;
  }
  if (!(event.loudness > 0)) return;
  report.level = event.loudness * gain_within(report.distance, range, options.falloff);
  report.transmission = detail::fraction_or_zero(transmission());
  const double muffled = range * *report.transmission;
  report.perceived = event.loudness * gain_within(report.distance, muffled, options.falloff);
  report.verdict = muffled > 0 && report.distance <= muffled ? SenseVerdict::sensed : SenseVerdict::wall;
}

inline bool is_louder(const HeardNoise& a, const HeardNoise& b) {
  if (a.perceived != b.perceived) return a.perceived > b.perceived;
  if (a.event.time != b.event.time) return a.event.time > b.event.time;
  if (a.event.kind != b.event.kind) return detail::utf16_less(a.event.kind, b.event.kind);
  return a.event.source < b.event.source;
}

}  // namespace detail

namespace detail {

WITS_IMPL HearingReport test_noise(Vec3 listener, const NoiseEvent& event, const HearingOptions& options,
                                   FunctionRef<double()> transmission) {
  HearingReport report{.verdict = SenseVerdict::range,
                       .distance = precise_distance(listener, event.position),
                       .threshold = options.threshold};
  if (event.range > 0) {
    test_ranged_noise(report, event, options, transmission);
    return report;
  }
  report.level = event.loudness * gain_at(report.distance, options.attenuation);
  if (!is_audible(report.level, options.threshold)) return report;
  report.transmission = fraction_or_zero(transmission());
  report.perceived = report.level * *report.transmission;
  report.verdict =
      is_audible(report.perceived, options.threshold) ? SenseVerdict::sensed : SenseVerdict::wall;
  return report;
}

WITS_IMPL double audible_range(double loudness, const HearingOptions& options) {
  if (!is_audible(loudness, options.threshold)) return -1;
  const AttenuationOptions& curve = options.attenuation;
  // A little under the gain that is needed, so that rounding never hides a noise.
  const double gain = options.threshold / loudness * (1 - 1e-9);
  if (curve.model == DistanceModel::linear) {
    const double rolloff = math::smaller(curve.rolloff_factor, 1.0);
    if (gain <= 1 - rolloff && rolloff < 1) return math::infinity;
    return curve.ref_distance + (1 - gain) / rolloff * (curve.max_distance - curve.ref_distance);
  }
  if (gain < 1e-300 || curve.rolloff_factor == 0) return math::infinity;
  if (curve.model == DistanceModel::inverse) {
    return curve.ref_distance * (1 + (1 / gain - 1) / curve.rolloff_factor);
  }
  return curve.ref_distance * math::exp(math::smaller(-math::log(gain) / curve.rolloff_factor, 100.0));
}

WITS_IMPL double carried_range(double range, const HearingOptions& options) {
  if (!math::is_finite(options.threshold) || options.keenness == 0) return -1;
  return std::min<double>(range * options.keenness, options.max_range);
}

// std::stable_sort would allocate. So while sorting, each `distance` is the noise's place in the input, and
// copies at the back of the list keep the true ones.
WITS_IMPL void sort_loudest_first(Vector<HeardNoise>& heard) {
  const std::size_t count = heard.size();
  if (count < 2) return;
  for (std::size_t index = 0; index < count; ++index) {
    heard.push_back(heard[index]);
    heard[index].distance = static_cast<double>(index);
  }
  const std::span<HeardNoise> front = std::span(heard).first(count);
  std::ranges::sort(front, [](const HeardNoise& a, const HeardNoise& b) {
    return is_louder(a, b) || (!is_louder(b, a) && a.distance < b.distance);
  });
  for (HeardNoise& noise : front)
    noise.distance = heard[count + static_cast<std::size_t>(noise.distance)].distance;
  heard.resize(count);
}

WITS_IMPL Result<void> validate_noise(const NoiseEvent& event) {
  const bool surely_valid = is_in_world(event.position) && event.loudness >= 0 &&
                            math::is_finite(event.loudness) && math::is_finite(event.time) &&
                            math::is_finite(event.range) && event.range >= 0 && event.range <= world_extent &&
                            !event.kind.empty() && is_valid_utf8(event.kind) &&
                            is_valid_utf8(event.source.name());
  return surely_valid ? Result<void>{} : validate(event);
}

}  // namespace detail

WITS_IMPL Result<double> attenuate_noise(double distance, const AttenuationOptions& options) {
  WITS_TRY(validate("distance", distance, Limits::between(0, 1e100)));
  WITS_TRY(validate(options));
  return detail::gain_at(distance, options);
}

WITS_IMPL std::optional<HeardNoise> perceive_noise(Vec3 listener, const NoiseEvent& event,
                                                   const HearingOptions& options) {
  return perceive_noise(listener, event, options, [](Vec3, Vec3, const NoiseEvent&) { return 1.0; });
}

WITS_IMPL std::optional<HeardNoise> perceive_noise(Vec3 listener, const NoiseEvent& event,
                                                   const HearingOptions& options,
                                                   NoiseOcclusionRef occlusion) {
  validate(options).value();
  if (!is_finite(listener) || !is_finite(event.position) || !math::is_finite(event.loudness)) return {};
  const HearingReport report = detail::test_noise(listener, event, options,
                                                  [&] { return occlusion(event.position, listener, event); });
  if (report.verdict != SenseVerdict::sensed) return {};
  return detail::as_heard(event, report);
}

WITS_IMPL Result<HearingSensor> HearingSensor::create(const HearingOptions& options,
                                                      NoiseOcclusion occlusion) {
  WITS_TRY(validate(options));
  HearingSensor sensor;
  sensor.options_ = options;
  sensor.occlusion_ = std::move(occlusion);
  return sensor;
}

WITS_IMPL Result<void> HearingSensor::hear(Vec3 listener, std::span<const NoiseEvent> events,
                                           Vector<HeardNoise>& heard) const {
  if (!is_in_world(listener)) return validate("listener", listener, limits::coordinate);
  for (std::size_t index = 0; index < events.size(); ++index) {
    const Result<void> valid = detail::validate_noise(events[index]);
    if (!valid) return valid.error().within(detail::concat("events[", index, ']'));
  }
  heard.clear();
  for (const NoiseEvent& event : events) {
    const HearingReport report = detail::test_noise(listener, event, options_, [&] {
      return occlusion_ ? occlusion_(event.position, listener, event) : 1;
    });
    if (report.verdict == SenseVerdict::sensed) heard.push_back(detail::as_heard(event, report));
  }
  detail::sort_loudest_first(heard);
  return {};
}

WITS_IMPL Result<HearingReport> HearingSensor::explain(Vec3 listener, const NoiseEvent& event) const {
  WITS_TRY(validate("listener", listener, limits::coordinate));
  WITS_TRY(validate("event", event));
  double passed = 1;
  const HearingReport report = detail::test_noise(listener, event, options_, [&] {
    return passed = occlusion_ ? occlusion_(event.position, listener, event) : 1;
  });
  WITS_TRY(validate("occlusion", passed));
  return report;
}

}  // namespace wits
