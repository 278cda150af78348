#include "page.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <viewer_files.hpp>
#include <wits/adapters/inspector.hpp>
#include <wits/core/version.hpp>
#include <wits/replay/detail/film.hpp>

namespace wits::detail::inspector {
namespace {

std::string finished_page(ClipMaker& clips, const Name& title, std::string_view note) {
  return page_with(Value::object({{"title", title},
                                  {"note", note},
                                  {"isLive", false},
                                  {"isDeflated", clips.deflates()},
                                  {"clips", clips.take()}}));
}

Result<std::string> played_page(const Recording& recording, const PageOptions& options, const Name& title) {
  const RecordingIndex& index = *Internals::index(recording);
  Result<Playback> playback = Playback::start(recording, options.playback);
  WITS_TRY(playback);
  const Scenario* scenario = playback->scenario();
  PageMaker maker(playback->world(), index.timeline.size() - 1,
                  scenario != nullptr ? scenario->level().map : nullptr);
  std::optional<std::uint64_t> parted_at = playback->parted_at();
  for (std::size_t done = 1; done < index.timeline.size(); ++done) {
    WITS_TRY(playback->step());
    if (!parted_at) parted_at = playback->parted_at();
    if (parted_at && index.has_film()) break;
    maker.add(playback->world());
    if (options.progress) options.progress(done);
  }
  if (!parted_at) return maker.page(title);
  const std::string cause =
      concat("wits ", quote(index.made_by), " made it, and had other results from tick ", *parted_at);
  if (index.has_film()) return index.refusal(ErrorCode::unsupported, cause);
  return maker.page(title, concat(cause, ". From there, this is the run of wits ", version, '.'));
}

Result<std::string> filmed_page(const Shared<const RecordingIndex>& index, const PageOptions& options,
                                const Name& title) {
  ClipMaker clips(index->timeline.size() - 1);
  Projector projector(index);
  std::string_view level;
  std::uint64_t done = 0;
  for (const std::size_t frame : index->timeline) {
    WITS_TRY(projector.go_to(frame));
    const std::string_view in_force = index->frames[frame].level;
    if (std::exchange(level, in_force).data() != in_force.data()) clips.set_level(level);
    clips.add(projector.shot(), frame == index->timeline.back());
    if (options.progress) options.progress(done++);
  }
  return finished_page(clips, title,
                       "Shown without the game's code, so reasons are those that the recording kept.");
}

}  // namespace

// With no `<` in the data, nothing from a user's file can end the script element or open a comment.
std::string page_with(const Value& data) {
  std::string page = concat(viewer_page, "<style>\n", viewer_style,
                            "</style>\n<script id=\"replay\" type=\"application/json\">");
  const std::string json = data.to_json();
  page.reserve(page.size() + json.size() + sizeof viewer_script + 64);
  for (std::string_view rest = json; !rest.empty();) {
    const std::size_t plain = std::min(rest.find('<'), rest.size());
    page.append(rest.substr(0, plain)).append(plain < rest.size() ? "\\u003c" : "");
    rest.remove_prefix(std::min(plain + 1, rest.size()));
  }
  return page.append("</script>\n<script>\n").append(viewer_script).append("</script>\n");
}

PageMaker::PageMaker(const World& world, std::uint64_t ticks, Shared<const NavMap> ground)
    : ticks_(ticks), clips_(ticks) {
  camera_.show_ground(std::move(ground));
  add(world);
}

// A few minds are each explained on every tick. An explanation costs as much as dozens of an agent's steps,
// so in a larger world they take turns.
Effort PageMaker::effort_for(const World& world) const {
  constexpr double few = 32;
  constexpr double longest_turn = 120;  // ticks
  constexpr double most_samples = 16000;
  const Vector<SeenBody>& bodies = camera_.shot().bodies;
  const auto minds = static_cast<double>(
      std::ranges::count_if(bodies, [](const SeenBody& body) { return body.who.has_mind; }));
  const double others = static_cast<double>(world.entities().size()) - minds;
  const double of_minds =
      minds <= few ? minds : std::max(few * few * few / (minds * minds), minds / longest_turn);
  return {.reasons = std::min(of_minds + std::clamp(others, 0.0, 8.0),
                              most_samples / static_cast<double>(ticks_ + 1)),
          .spare_reasons = 8000,
          .drawn_numbers = 4000 + 8 * minds,
          .drawing_gap = 0};
}

void PageMaker::add(const World& world) {
  constexpr std::size_t most_explained_at_the_end = 5000;
  const bool is_last = shots_++ == ticks_;
  if (is_last) camera_.hasten_drawing();
  const Shot& shot = camera_.shoot(world, effort_for(world));
  if (camera_.is_level_new()) clips_.set_level(camera_.level());
  clips_.add(shot, is_last);
  if (is_last) clips_.add_reasons(shot, camera_.explain_all(world, most_explained_at_the_end));
}

std::string PageMaker::page(const Name& title, std::string_view note) {
  return finished_page(clips_, title, note);
}

}  // namespace wits::detail::inspector

namespace wits {

Result<std::string> inspector_page(const Recording& recording, const PageOptions& options) {
  const Shared<const detail::RecordingIndex>& index = detail::Internals::index(recording);
  Name title = options.title.empty() ? index->title : options.title;
  if (title.empty())
    title = index->file.empty() ? "A recording" : detail::inspector::file_name_in(index->file);
  Result<std::string> played = detail::inspector::played_page(recording, options, title);
  const bool must_play = options.playback.set_up && !played && played.error().code != ErrorCode::unsupported;
  return played || must_play || !index->has_film() ? played
                                                   : detail::inspector::filmed_page(index, options, title);
}

}  // namespace wits
