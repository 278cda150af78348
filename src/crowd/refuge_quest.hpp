#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "traffic.hpp"

namespace wits::detail {

/// Seeks a place where one agent is out of the way of another, the root, and of all who rank as high.
class Traffic::RefugeQuest final : public Scout::Quest {
 public:
  enum class Aim : std::uint8_t {
    off_claims,         ///< it passes through nobody who ranks as high
    off_route,          ///< of the root's route alone, as if this round had no claims
    passing_place,      ///< it may drive the root back, to where there is room for both
    any_passing_place,  ///< the same, as if all who can move were gone
  };

  RefugeQuest(const Traffic& traffic, std::uint32_t own, std::uint32_t root, Aim aim);

  [[nodiscard]] float toll(const Scout::Place& from, Vec3 to) const override;
  [[nodiscard]] float end_cost(const Scout::Place& place) override;

  /// Has it keep to its own side of where the root will stand.
  void keep_off(Vec3 place) { kept_off_ = place; }

  /// Whether a search has come to a refuge, though its walk may be cut.
  [[nodiscard]] bool has_found() const { return has_found_; }
  /// Whether nothing forbids the next few metres.
  [[nodiscard]] bool is_passable(const Detour& detour) const;
  /// Whether it would meet the root head on before it is off the root's way.
  [[nodiscard]] bool meets_root(const Detour& detour) const;
  [[nodiscard]] bool still_serves(const Detour& detour) const;

 private:
  [[nodiscard]] bool must_heed(std::uint32_t other) const;
  [[nodiscard]] bool is_roots(const Claim& claim) const;
  [[nodiscard]] bool meets(const Claim& claim, const Scout::Place& from, Vec3 to) const;
  [[nodiscard]] bool slips_ahead(std::uint32_t other, const Scout::Place& from, Vec3 to) const;
  [[nodiscard]] float least_clearance(Vec3 at) const;
  template <class Test>
  bool holds_along(const Detour& detour, Test test) const;

  const Traffic& traffic_;
  const Throng& throng_;
  std::uint32_t own_;
  std::uint32_t root_;
  std::uint32_t rank_;
  Aim aim_;
  float radius_;
  bool has_found_ = false;
  std::optional<Vec3> kept_off_;
  std::array<Scout::Place, 16> lately_clear_{};  ///< a ring
  std::uint32_t clear_count_ = 0;
};

}  // namespace wits::detail
