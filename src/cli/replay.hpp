#pragma once

#include <map>
#include <string>
#include <wits/scenario/scenario.hpp>

namespace wits::cli {

/// Gathers what a run looks like, through the debug-draw interface, and makes a page that plays it.
/// viewer/types.ts describes the data.
class Replay final : private DebugDraw {
 public:
  /// Records the first frame. A long run, or one with many agents, keeps only every so many ticks.
  Replay(const Scenario& scenario, std::string_view file, std::uint64_t ticks);

  /// Call after each step.
  void record();

  /// One self-contained HTML file.
  [[nodiscard]] std::string page() const;

 private:
  enum class Shape : std::uint8_t { polyline, circle, cone, text };

  void record_frame();
  std::size_t word(std::string_view text);
  /// The agent's place in the page's list, or -1.
  std::int64_t agent_index(EntityId entity);
  void add_shape(Shape shape, const DrawStyle& style, std::span<const double> numbers);

  void line(Vec3 from, Vec3 to, const DrawStyle& style) override;
  void polyline(std::span<const Vec3> points, const DrawStyle& style) override;
  void circle(Vec3 centre, float radius, const DrawStyle& style) override;
  void cone(Vec3 apex, Vec3 forward, float range, float half_angle, const DrawStyle& style) override;
  void text(Vec3 position, std::string_view text, const DrawStyle& style) override;

  const Scenario& scenario_;
  std::string title_;
  std::uint64_t last_tick_;
  std::uint64_t ticks_per_frame_ = 1;
  std::uint64_t next_frame_tick_ = 0;

  std::map<std::string, std::size_t, std::less<>> word_indices_;
  Value words_ = Value::array();
  std::map<EntityId, std::int64_t> agent_indices_;
  Value agents_ = Value::array();
  Value events_ = Value::array();
  std::size_t events_left_out_ = 0;
  std::string frames_;
  std::string shapes_;
};

}  // namespace wits::cli
