#include "ray_level.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <wits/core/ask.hpp>

#include "areas.hpp"

namespace wits::detail {
namespace {

constexpr std::size_t floor_size = ColumnFloors::numbers_in_floor;

GridCell column_cell(const CellFrame& frame, std::uint32_t column) {
  const auto width = static_cast<std::uint32_t>(frame.width);
  return {static_cast<std::int32_t>(column % width), static_cast<std::int32_t>(column / width)};
}

void read_column(const Floors& floors, GridCell cell, Vector<float>& numbers) {
  numbers.clear();
  for (Node node = floors.in(cell).first; node < floors.in(cell).end; ++node) {
    const Floor& floor = floors.nodes[node];
    const auto joined = [&](std::size_t side) {
      if (floor.next[side] == no_node) return 0.0F;
      const GridCell beside{cell.x + cell_moves[side].x, cell.y + cell_moves[side].y};
      return static_cast<float>(floor.next[side] - floors.in(beside).first + 1);
    };
    numbers.insert(numbers.end(),
                   {floor.sample.height, floor.sample.rise_x, floor.sample.rise_z,
                    math::smaller(floor.sample.ceiling, ColumnFloors::no_ceiling), joined(2), joined(3)});
  }
}

ColumnChange change_between(const Floors& old, const Floors& made) {
  ColumnChange change;
  Vector<float> before;
  Vector<float> after;
  for (std::uint32_t column = 0; column + 1 < made.starts.size(); ++column) {
    read_column(old, column_cell(made.frame, column), before);
    read_column(made, column_cell(made.frame, column), after);
    if (!std::ranges::equal(std::as_bytes(std::span(before)), std::as_bytes(std::span(after))))
      change.columns.push_back({column, after});
  }
  return change;
}

const ColumnFloors* find_column(const ColumnChange& change, std::uint32_t column) {
  const auto found = std::ranges::lower_bound(change.columns, column, {}, &ColumnFloors::column);
  return found != change.columns.end() && found->column == column ? &*found : nullptr;
}

std::optional<NavBounds> area_between(const BakePlan& plan, const ColumnChange& one,
                                      const ColumnChange& other) {
  std::optional<NavBounds> area;
  for (const auto& [ours, theirs] : {std::pair{&one, &other}, std::pair{&other, &one}}) {
    for (const ColumnFloors& column : ours->columns) {
      const ColumnFloors* twin = find_column(*theirs, column.column);
      if (twin != nullptr && twin->floors == column.floors) continue;
      const GridCell cell = column_cell(plan.frame, column.column);
      const NavBounds box{plan.frame.point_in(cell, 0, plan.bounds.low.y),
                          plan.frame.point_in(cell, 1, plan.bounds.high.y)};
      if (!area) area = box;
      area->include(box);
    }
  }
  return area;
}

/// Answers as a level did that made an old surface with some columns changed.
class ChangeSampler final : public Sampler {
 public:
  ChangeSampler(const Floors& old, const ColumnChange& change) : old_(old), change_(change) {}

  void sample(GridCell cell, Vector<FloorSample>& floors) override {
    read(cell, ours_);
    for (std::size_t at = 0; at < ours_.size(); at += floor_size)
      floors.push_back({ours_[at], ours_[at + 1], ours_[at + 2], ours_[at + 3]});
  }

  bool is_walled(Vec3 from, Vec3 to) override {
    const GridCell here = old_.frame.nearest_cell(from);
    const GridCell there = old_.frame.nearest_cell(to);
    read(here, ours_);
    read(there, theirs_);
    for (std::size_t at = 0; at < ours_.size(); at += floor_size) {
      const double joined = (ours_[at + (there.x < here.x ? 4 : 5)] - 1.0) * floor_size;
      if (ours_[at] == from.y && joined >= 0 && joined < static_cast<double>(theirs_.size()))
        return theirs_[static_cast<std::size_t>(joined)] != to.y;
    }
    return true;
  }

 private:
  void read(GridCell cell, Vector<float>& numbers) const {
    if (const ColumnFloors* changed =
            find_column(change_, static_cast<std::uint32_t>(cell.y * old_.frame.width + cell.x))) {
      numbers = changed->floors;
    } else {
      read_column(old_, cell, numbers);
    }
  }

  const Floors& old_;
  const ColumnChange& change_;
  Vector<float> ours_;
  Vector<float> theirs_;
};

}  // namespace

void ColumnFloors::fields(Archive& archive) {
  archive.field("column", column, Limits::between(0, 0x1p24));
  archive.field("floors", floors, Limits::between(-no_ceiling, no_ceiling));
  if (!archive.is_validating()) return;
  archive.require(floors.size() % floor_size == 0, "floors", "must hold whole floors");
  for (std::size_t at = floor_size; at < floors.size(); at += floor_size)
    archive.require(floors[at - floor_size] <= floors[at], "floors", "must be lowest first");
}

void ColumnChange::transfer(Archive& archive) {
  archive.value(columns);
  if (!archive.is_validating()) return;
  archive.require(std::ranges::adjacent_find(columns, std::ranges::greater_equal{}, &ColumnFloors::column) ==
                      columns.end(),
                  {}, "columns must be listed once each, in order");
}

void RayLevel::start(const std::optional<ColumnChange>& first) {
  if (first) {
    set_first(rebuild(blank_surface(baked_.plan()), *first));
    return show(first_, false);
  }
  waiting_ = {baked_.plan().bounds};
  begin_waiting();
}

std::optional<RayHit> RayLevel::cast(Vec3 from, Vec3 to) const {
  return cast_in_level(rays_, baked_.plan(), from, to);
}

std::optional<ColumnChange> RayLevel::first_columns() const {
  if (!first_) return {};
  return change_between(blank_surface(baked_.plan())->floors, first_->surface->floors);
}

Shared<const BakedSurface> RayLevel::rebuild(const Shared<const BakedSurface>& old,
                                             const ColumnChange& change) const {
  const auto make_sampler = [&](const BakePlan&) -> Shared<Sampler> {
    return make_shared_object<ChangeSampler>(old->floors, change);
  };
  const std::optional<NavBounds> area = old->hash != 0 ? area_between(old->plan, change, {}) : std::nullopt;
  return ColumnJob(old->plan, old,
                   columns_in(old->plan, area ? std::span(&*area, 1) : std::span<const NavBounds>()),
                   make_sampler)
      .finish_columns();
}

void RayLevel::set_first(Shared<const BakedSurface> surface) {
  first_ = share(Version{{}, hash_of(ColumnChange{}), std::move(surface)});
}

void RayLevel::need_first() {
  if (!first_) set_first(job().finish_columns());
  job_.reset();
}

RayLevel::Held RayLevel::version_of(const ColumnChange& change, Shared<const BakedSurface> surface) {
  if (change.columns.empty()) return first_;
  hashed_change_.capture(change);
  const std::uint64_t hash = hashed_change_.hash();
  if (shown_ && shown_->hash == hash) return shown_;
  if (Held kept = versions_.find(hash)) return kept;
  Held made = share(Version{change, hash, surface ? std::move(surface) : rebuild(first_->surface, change)});
  versions_.add(hash, made, made->surface->bytes());
  return made;
}

std::optional<std::uint64_t> RayLevel::job_key() const {
  if (!rays_.version || !shown_) return {};
  return hash_of(std::array{shown_->hash, hash_of(baking_), rays_.version()});
}

ColumnJob& RayLevel::job() {
  if (job_) return *job_;
  const BakePlan& plan = baked_.plan();
  return job_.emplace(plan, shown_ ? shown_->surface : blank_surface(plan),
                      columns_in(plan, shown_ ? std::span(baking_) : std::span<NavBounds>()),
                      [&](const BakePlan& kept) { return make_ray_sampler(rays_, kept); });
}

void RayLevel::begin_waiting() {
  baking_ = std::exchange(waiting_, {});
  if (baking_.empty()) return;
  updates_left_ = ColumnJob::updates_for(baked_.plan(), columns_in(baked_.plan(), baking_));
  if (updates_left_ == 0) end_bake();
}

Result<void> RayLevel::rebake(const NavBounds& area) {
  if (!can_cast()) return Error(ErrorCode::unsupported, "rebake", "this map has no level to bake from");
  if (!area.overlaps(baked_.plan().bounds)) return {};
  // Rays meet the game's new level at once, whatever becomes of the surface.
  add_news(area, map().hash());
  add_area(waiting_, area);
  if (updates_left_ == 0) {
    begin_waiting();
    return {};
  }
  // What a job made of this area must not depend on which rows it had read already, which a rewind forgets.
  const Vec3 rim{static_cast<float>(4 * baked_.plan().frame.size)};
  const NavBounds near{area.low - rim, area.high + rim};
  if (shown_ && std::ranges::any_of(baking_, [&](const NavBounds& other) { return other.overlaps(near); }))
    job_.reset();
  return {};
}

bool RayLevel::update() {
  if (updates_left_ == 0) return false;
  if (--updates_left_ == 0) {
    end_bake();
    begin_waiting();
  } else if (can_cast() && (shown_ || !first_)) {
    const std::optional<std::uint64_t> key = job_key();
    if (!key || !versions_by_job_.find(*key)) job().work(updates_left_ + 1);
  }
  return updates_left_ > 0;
}

ColumnChange RayLevel::finish_job() {
  if (!first_) {
    need_first();
    return stage != nullptr && Internals::tape(*stage) != nullptr ? *first_columns() : ColumnChange{};
  }
  const std::optional<std::uint64_t> key = job_key();
  Held version = key ? versions_by_job_.find(*key) : nullptr;
  if (!version) {
    const Shared<const BakedSurface> surface = job().finish_columns();
    version = version_of(change_between(first_->surface->floors, surface->floors), surface);
    if (key) versions_by_job_.add(*key, version, surface->bytes());
  }
  return version->change;
}

/// A bake that ends inside a step is one of the game's answers, so that a playback can do without its rays.
void RayLevel::end_bake() {
  Held made = first_;
  if (shown_ || !first_) {
    const Function<ColumnChange()> finish = [this] { return finish_job(); };
    const ColumnChange change =
        stage != nullptr ? ask(*stage, {"bake"}, finish).value_or(ColumnChange{}) : finish();
    if (!first_) set_first(rebuild(blank_surface(baked_.plan()), change));
    made = shown_ ? version_of(change) : first_;
  }
  job_.reset();
  baking_.clear();
  show(made, true);
}

void RayLevel::show(const Held& version, bool is_news) {
  const Held old = std::exchange(shown_, version);
  if (old == version) return;
  const std::optional<NavBounds> area =
      old && version ? area_between(baked_.plan(), old->change, version->change) : map().bounds();
  if (is_news && old && area) add_news(*area, map().hash());
  baked_.show(version ? version->surface : nullptr);
  if (area) tell_map(*area);
}

void RayLevel::change_fields(Archive& archive) {
  bool is_baked = shown_ != nullptr;
  archive.member("columns", limits::any, [&] {
    is_baked = archive.present(is_baked);
    if (is_baked)
      archive.value(archive.is_loading() || !shown_ ? loaded_ : const_cast<ColumnChange&>(shown_->change));
  });
  archive.field("updates_left", updates_left_);
  archive.field("baking", baking_, limits::any.at_most_count(most_areas));
  archive.field("waiting", waiting_, limits::any.at_most_count(most_areas));
  archive.require(
      (updates_left_ > 0) == !baking_.empty() && (updates_left_ > 0 || (is_baked && waiting_.empty())),
      "updates_left", "must be above 0 while a bake is under way, and only then");
  if (!archive.is_loading() || !archive.ok()) return;
  if (is_baked || first_) need_first();
  show(is_baked ? version_of(loaded_) : nullptr, false);
}

void RayLevel::undo_changes() {
  need_first();
  updates_left_ = 0;
  baking_.clear();
  waiting_.clear();
  show(first_, false);
}

}  // namespace wits::detail
