#include <array>
#include <cstddef>
#include <cstdint>
#include <wits/grid/detail/storage.hpp>

namespace wits::detail {
namespace {

std::array<std::uint32_t, 4> beside(std::uint32_t slot, std::uint32_t stride) {
  return {slot + 1, slot - 1, slot + stride, slot - stride};
}

}  // namespace

void GridRegions::build(const Vector<float>& costs, std::uint32_t stride) {
  constexpr std::uint32_t unlabelled = UINT32_MAX;
  stride_ = stride;
  sizes_.assign(1, 0);
  labels_.resize(costs.size());
  for (std::size_t slot = 0; slot < costs.size(); ++slot) labels_[slot] = costs[slot] > 0 ? unlabelled : 0;
  for (std::uint32_t slot = 0; slot < labels_.size(); ++slot) {
    if (labels_[slot] == unlabelled) relabel(slot, new_label());
  }
  floods_ = {};
}

std::uint32_t GridRegions::new_label() {
  if (spare_labels_.empty()) {
    sizes_.push_back(0);
    return static_cast<std::uint32_t>(sizes_.size() - 1);
  }
  const std::uint32_t label = spare_labels_.back();
  spare_labels_.pop_back();
  sizes_[label] = 0;
  return label;
}

void GridRegions::relabel(std::uint32_t seed, std::uint32_t label) {
  const std::uint32_t old_label = labels_[seed];
  Vector<std::uint32_t>& pending = floods_[0];
  pending.assign(1, seed);
  labels_[seed] = label;
  while (!pending.empty()) {
    const std::uint32_t slot = pending.back();
    pending.pop_back();
    ++sizes_[label];
    for (const std::uint32_t next : beside(slot, stride_)) {
      if (labels_[next] != old_label) continue;
      labels_[next] = label;
      pending.push_back(next);
    }
  }
}

void GridRegions::open(std::uint32_t slot) {
  std::uint32_t largest = 0;
  for (const std::uint32_t next : beside(slot, stride_)) {
    if (sizes_[labels_[next]] > sizes_[largest]) largest = labels_[next];
  }
  if (largest == 0) largest = new_label();
  labels_[slot] = largest;
  ++sizes_[largest];
  for (const std::uint32_t next : beside(slot, stride_)) {
    if (labels_[next] == 0 || labels_[next] == largest) continue;
    spare_labels_.push_back(labels_[next]);
    relabel(next, largest);
  }
}

void GridRegions::block(std::uint32_t slot) {
  if (--sizes_[labels_[slot]] == 0) spare_labels_.push_back(labels_[slot]);
  labels_[slot] = 0;
  const std::array<std::uint32_t, 4> sides = beside(slot, stride_);
  for (std::size_t second = 1; second < sides.size(); ++second) {
    for (std::size_t first = 0; first < second && labels_[sides[second]] != 0; ++first) {
      if (labels_[sides[first]] == labels_[sides[second]] && !split(sides[first], sides[second])) break;
    }
  }
}

// Floods from both cells in turn until they meet or one runs dry, so the work is bounded by the smaller
// side. That side becomes a new region.
bool GridRegions::split(std::uint32_t a, std::uint32_t b) {
  const std::uint32_t label = labels_[a];
  const std::array<std::uint32_t, 2> marks{new_label(), new_label()};
  floods_[0].assign(1, a);
  floods_[1].assign(1, b);
  labels_[a] = marks[0];
  labels_[b] = marks[1];
  bool met = false;
  std::size_t turn = 0;
  for (; !met && turn / 2 < floods_[turn % 2].size(); ++turn) {
    const std::size_t side = turn % 2;
    for (const std::uint32_t next : beside(floods_[side][turn / 2], stride_)) {
      met = met || labels_[next] == marks[1 - side];
      if (labels_[next] != label) continue;
      labels_[next] = marks[side];
      floods_[side].push_back(next);
    }
  }
  for (std::size_t side = 0; side < 2; ++side) {
    if (!met && side == turn % 2) {
      sizes_[marks[side]] = static_cast<std::uint32_t>(floods_[side].size());
      sizes_[label] -= sizes_[marks[side]];
    } else {
      for (const std::uint32_t slot : floods_[side]) labels_[slot] = label;
      spare_labels_.push_back(marks[side]);
    }
  }
  return !met;
}

}  // namespace wits::detail
