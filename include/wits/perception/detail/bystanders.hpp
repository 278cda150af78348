#pragma once

#include <cstddef>
#include <cstdint>
#include <wits/core/spatial_index.hpp>
#include <wits/perception/perception_memory.hpp>
#include <wits/perception/relations.hpp>

namespace wits::detail {

constexpr bool is_bystander(Attitude attitude) {
  return attitude == Attitude::friendly || attitude == Attitude::ignore;
}

/// Keeps a look cheap for one who has far more neighbours than it can keep in mind. It looks at the nearest
/// of them, and farther off only for those who matter to it. Targets are numbered in the order of
/// `add_target`.
class Bystanders {
 public:
  static std::size_t enough_for(const MemoryOptions& memory) {
    return std::size_t{3} * memory.capacity / 2 + 1;
  }

  /// Halves the area within `reach` for as long as it holds `enough`, and finds those. `narrowings` is how
  /// often that was. It is also where the search starts, which does not change the answer.
  void find_nearest(const SpatialIndex& all, Vec3 center, float reach, std::size_t enough,
                    std::uint8_t& narrowings, Vector<std::uint32_t>& found);

  void forget_targets();
  [[nodiscard]] bool has_targets() const { return !targets_.empty(); }
  /// In id order.
  void add_target(const Relations& relations, EntityId target, Vec3 position);

  /// These two append, and may repeat what is there. Of a kind that it is only curious about, the nearest
  /// `enough` matter.
  void add_those_who_matter(const Relations& relations, EntityId observer, Vec3 center, float reach,
                            std::size_t enough, std::uint8_t narrowings, Vector<std::uint32_t>& found);
  void add_one(EntityId target, Vector<std::uint32_t>& found) const;

 private:
  /// Those of one faction, species and team. The last of `most_kinds` takes all the rest, and always matters.
  struct Kind {
    Vector<std::uint32_t> members;
    Vector<Vec3> positions;
    SpatialIndex index;
    bool is_indexed = false;
  };
  static constexpr std::size_t most_kinds = 16;

  [[nodiscard]] Attitude attitude_to(const Relations& relations, EntityId observer, std::size_t kind) const;

  Vector<EntityId> targets_;
  Vector<Kind> kinds_;
  std::size_t kind_count_ = 0;
  Vector<std::uint32_t> hits_;
  Vector<std::uint32_t> of_kind_;
};

}  // namespace wits::detail
