#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/perception/noise.hpp>
#include <wits/perception/verdict.hpp>

namespace wits {

/// The distance models of Web Audio's `PannerNode`. Later versions may add more.
enum class DistanceModel : std::uint8_t { inverse, linear, exponential };

constexpr std::array<std::string_view, 3> enum_names(DistanceModel /*model*/) {
  return {"inverse", "linear", "exponential"};
}

struct AttenuationOptions {
  DistanceModel model = DistanceModel::inverse;
  double ref_distance = 1;      ///< metres within which the gain is 1; 10⁻⁶ to 10⁹
  double max_distance = 10000;  ///< metres at which `linear` stops falling; above `ref_distance`, to 10⁹
  double rolloff_factor = 1;    ///< 0 to 10⁶; `linear` takes more than 1 as 1

  friend bool operator==(const AttenuationOptions&, const AttenuationOptions&) = default;

  void fields(Archive& archive) {
    archive.field("model", model);
    archive.field("ref_distance", ref_distance, Limits::between(1e-6, 1e9));
    archive.field("max_distance", max_distance, Limits::above(0, 1e9));
    archive.field("rolloff_factor", rolloff_factor, Limits::between(0, 1e6));
    archive.require(model != DistanceModel::linear || max_distance > ref_distance, "max_distance",
                    "must be more than ref_distance for the linear model");
  }
};

/// How a noise with a range dies away. Later versions may add more.
enum class RangeFalloff : std::uint8_t {
  smooth,  ///< full for the first third of the way, and then an S
  linear,
};

constexpr std::array<std::string_view, 2> enum_names(RangeFalloff /*falloff*/) {
  return {"smooth", "linear"};
}

struct HearingOptions {
  double threshold = 0.1;  ///< the quietest level heard, 0 or more; infinity is deaf
  AttenuationOptions attenuation{};
  // For noises that have a range, which are heard under any threshold but infinity.
  double keenness = 1;               ///< multiplies the range, 0 to 1000
  float max_range = math::infinity;  ///< metres beyond which none is heard, 0 to infinity
  RangeFalloff falloff = RangeFalloff::smooth;

  friend bool operator==(const HearingOptions&, const HearingOptions&) = default;

  void fields(Archive& archive) {
    archive.field("threshold", threshold, Limits::at_least(0).or_infinite());
    attenuation.fields(archive);
    archive.field("keenness", keenness, Limits::between(0, 1000));
    archive.field("max_range", max_range, Limits::at_least(0).or_infinite());
    archive.field("falloff", falloff);
  }
};

/// The fraction of a noise that gets from where it was made to the listener: finite, and clamped to
/// [0, 1]. It is asked only about noises that would be heard with nothing in the way.
using NoiseOcclusion = Function<double(Vec3 from, Vec3 to, const NoiseEvent& event)>;
using NoiseOcclusionRef = FunctionRef<double(Vec3 from, Vec3 to, const NoiseEvent& event)>;

struct HeardNoise {
  NoiseEvent event{};
  double perceived = 0;     ///< the level that arrives
  double distance = 0;      ///< metres
  double transmission = 1;  ///< 0 to 1

  void fields(Archive& archive) {
    archive.field("event", event);
    archive.field("perceived", perceived, Limits::at_least(0));
    archive.field("distance", distance, Limits::at_least(0));
    archive.field("transmission", transmission, limits::fraction);
  }
};

/// Why a noise is or is not heard.
struct HearingReport {
  SenseVerdict verdict = SenseVerdict::silent;
  double distance = 0;                   ///< metres
  double level = 0;                      ///< loudness × gain: what would arrive with nothing in the way
  double threshold = 0;                  ///< the listener's
  std::optional<double> transmission{};  ///< 0 to 1; empty if the level was too low already
  double perceived = 0;                  ///< what does arrive
  std::optional<double> range{};  ///< metres that a noise with a range carries to this listener, unmuffled

  void fields(Archive& archive) {
    archive.field("verdict", verdict);
    archive.field("distance", distance);
    archive.field("level", level);
    archive.field("threshold", threshold, limits::any.or_infinite());
    archive.field("transmission", transmission);
    archive.field("perceived", perceived);
    archive.field("range", range);
  }
};

/// The gain, 0 to 1, at `distance` metres.
Result<double> attenuate_noise(double distance, const AttenuationOptions& options = {});

/// The noise as heard, if its level is above 0 and reaches the threshold. Asserts that the options are
/// valid. NaN is never heard, and an occlusion that is not finite blocks.
std::optional<HeardNoise> perceive_noise(Vec3 listener, const NoiseEvent& event,
                                         const HearingOptions& options);
std::optional<HeardNoise> perceive_noise(Vec3 listener, const NoiseEvent& event,
                                         const HearingOptions& options, NoiseOcclusionRef occlusion);

class HearingSensor {
 public:
  HearingSensor() = default;
  static Result<HearingSensor> create(const HearingOptions& options, NoiseOcclusion occlusion = {});

  /// Replaces `heard` with every audible noise: loudest first, then newest, then by kind, source and input
  /// order. Refuses a bad listener or event. An occlusion that is not finite blocks.
  Result<void> hear(Vec3 listener, std::span<const NoiseEvent> events, Vector<HeardNoise>& heard) const;

  /// Refuses a bad listener or event, and an occlusion that is not finite.
  [[nodiscard]] Result<HearingReport> explain(Vec3 listener, const NoiseEvent& event) const;

  [[nodiscard]] const HearingOptions& options() const { return options_; }

 private:
  HearingOptions options_;
  NoiseOcclusion occlusion_;
};

}  // namespace wits
