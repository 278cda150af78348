#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>
#include <wits/world.hpp>

#include "replay_packing.hpp"

namespace wits::cli {

/// Texts that a page names by their index.
class WordList {
 public:
  std::int64_t index_of(std::string_view text);
  [[nodiscard]] const Value& all() const { return words_; }

 private:
  std::map<std::string, std::int64_t, std::less<>> indices_;
  Value words_ = Value::array();
};

/// The bodies and debug drawing of a run: `FramesData` of viewer/types.ts.
class ReplayFrames final : private DebugDraw {
 public:
  /// Gives an entity's place in the page's list of agents, or -1.
  using AgentIndex = FunctionRef<std::int64_t(EntityId)>;

  explicit ReplayFrames(std::uint64_t ticks);

  /// Call once a tick. Returns whether there was room to keep it; the last is always kept.
  bool record(const World& world, std::span<const EntityId> agents, AgentIndex index_of, bool is_last);
  [[nodiscard]] Value data() const;

 private:
  enum class Shape : std::uint8_t { polyline, circle, cone, text };
  using Row = std::vector<std::int64_t>;

  Row& row_of(EntityId entity);
  /// Returns the row that the shape's `count` numbers go in.
  Row& begin_shape(Shape shape, const DrawStyle& style, std::size_t count);

  void line(Vec3 from, Vec3 to, const DrawStyle& style) override;
  void polyline(std::span<const Vec3> points, const DrawStyle& style) override;
  void circle(Vec3 center, float radius, const DrawStyle& style) override;
  void cone(Vec3 apex, Vec3 forward, float range, float half_angle, const DrawStyle& style) override;
  void text(Vec3 position, std::string_view text, const DrawStyle& style) override;

  Allowance allowance_;
  const AgentIndex* index_of_ = nullptr;
  std::vector<Row> rows_;
  std::vector<Row> rows_before_;
  WordList words_;
  std::map<std::tuple<Shape, std::int64_t, std::uint32_t>, std::int64_t> style_indices_;
  Value styles_ = Value::array();
  Value ticks_ = Value::array();
  Value offsets_ = Value::array();
  std::string bytes_;
};

}  // namespace wits::cli
