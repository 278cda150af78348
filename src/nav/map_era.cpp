#include "map_era.hpp"

#include <cstddef>
#include <utility>

namespace wits::detail {
namespace {

Checkpoint level_now(const NavMap& map) {
  Checkpoint state;
  KeptLevel& level = *KeptLevel::of(map);
  level.catch_up();
  state.capture(level);
  return state;
}

}  // namespace

// In a loop, because a long chain would overflow the stack.
MapEra::~MapEra() {
  while (next_.use_count() == 1) next_ = std::exchange(next_->next_, nullptr);
}

void MapEra::pass(Shared<MapEra>& present, const Shared<NavMap>& map) {
  if (present.use_count() == 1 || KeptLevel::of(*map) == nullptr) return;
  present->map_ = map;
  present->level_ = level_now(*map);
  present->next_ = make_shared_object<MapEra>();
  present = Shared<MapEra>(present->next_);
}

void MapEra::go_to(Shared<MapEra>& present, const Shared<MapEra>& wanted) {
  Vector<Shared<MapEra>> way;
  for (Shared<MapEra> era = wanted; era != present; era = era->next_) way.push_back(era);
  // Each step turns its link round, so that the checkpoints left behind can still be rewound to.
  for (std::size_t index = way.size(); index-- > 0; present = way[index]) {
    MapEra& era = *way[index];
    present->map_ = std::exchange(era.map_, {});
    if (const Shared<NavMap> map = present->map_.lock()) {
      present->level_ = level_now(*map);
      era.level_.restore(*KeptLevel::of(*map));
    }
    era.next_ = nullptr;
    present->next_ = way[index];
  }
}

}  // namespace wits::detail
