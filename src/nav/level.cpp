#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/nav/detail/level.hpp>

namespace wits {
namespace detail {

Result<void> KeptLevel::change_level(const TriangleMesh& /*mesh*/, std::span<const std::uint8_t> /*areas*/) {
  return Error(ErrorCode::unsupported, "mesh", "this map was not made from triangles");
}

Result<void> KeptLevel::change_level(const Grid& /*grid*/) {
  return Error(ErrorCode::unsupported, "grid", "this map was not made from a grid");
}

void KeptLevel::fields(Archive& archive) {
  change_fields(archive);
  archive.field("news", news_);
}

void KeptLevel::load_unchanged(bool has_saved_hash) {
  // A save that predates changes as state leaves it to the game to make them again before it loads.
  if (has_saved_hash && map_.hash() != unchanged_hash()) return;
  if (is_changed()) undo_changes();
  news_.reset();
}

void KeptLevel::add_news(const NavBounds& area, std::uint64_t hash_before) {
  if (!news_) news_ = {area, split_hash(hash_before)};
  news_->area.include(area);
}

std::optional<NavBounds> KeptLevel::take_news(SplitHash seen_hash) {
  gather_news();
  if (!news_) return {};
  const News news = *std::exchange(news_, {});
  return news.since == seen_hash ? news.area : map_.bounds();
}

}  // namespace detail

namespace {

Error no_level(std::string_view call) {
  return {ErrorCode::unsupported, call, "this map has no level to bake from"};
}

}  // namespace

bool NavMap::is_ready() const { return !kept_level_ || kept_level_->is_ready(); }

bool NavMap::update() { return kept_level_ && kept_level_->update(); }

Result<void> NavMap::change_level(const TriangleMesh& mesh, std::span<const std::uint8_t> areas) {
  return kept_level_ ? kept_level_->change_level(mesh, areas) : no_level("change_level");
}

Result<void> NavMap::change_level(const Grid& grid) {
  return kept_level_ ? kept_level_->change_level(grid) : no_level("change_level");
}

Result<void> NavMap::rebake(const NavBounds& area) {
  if (!kept_level_) return no_level("rebake");
  WITS_TRY(validate("area", area));
  return kept_level_->rebake(area);
}

const TriangleTree* NavMap::triangles() const { return kept_level_ ? kept_level_->triangles() : nullptr; }

void NavMap::catch_up() {
  if (kept_level_) kept_level_->catch_up();
  if (logged_surface_ != surface_changes()) note_level_change(bounds());
}

void NavMap::note_level_change(const NavBounds& area) {
  // What only rays can tell apart is a change too.
  if (logged_surface_ == surface_changes()) ++overlay_changes_;
  logged_surface_ = surface_changes();
  log_change(area);
  refind_jumps(area);
  lay_given(true);
}

void NavMap::log_change(const NavBounds& area) {
  change_log_[logged_++ % change_log_.size()] = {changes(), area};
}

std::optional<NavBounds> NavMap::changed_since(std::uint64_t count) const {
  if (count == changes()) return {};
  const bool is_forgotten =
      logged_ >= change_log_.size() && change_log_[logged_ % change_log_.size()].count > count;
  if (is_forgotten || logged_surface_ != surface_changes()) return bounds();
  std::optional<NavBounds> area;
  for (const LoggedChange& change : change_log_) {
    if (change.count <= count) continue;
    if (!area) area = change.area;
    area->include(change.area);
  }
  return area.value_or(bounds());
}

}  // namespace wits
