#include "replay.hpp"

#include <fmt/format.h>

#include "viewer_files.hpp"

namespace wits::cli {
namespace {

// These keep a page within a few tens of megabytes.
constexpr std::size_t frame_bytes_budget = std::size_t{40} << 20U;
constexpr std::uint64_t most_frames = 20000;
constexpr std::size_t most_events = 100000;

/// To the centimetre, which is as fine as the page draws.
void append_numbers(std::string& out, std::span<const double> numbers) {
  for (const double number : numbers) {
    if (out.back() != '[') out += ',';
    detail::append_number(out, math::is_finite(number) ? std::round(number * 100) / 100 + 0.0 : 0.0);
  }
}

void start_element(std::string& list) { list += list.empty() ? "[" : ",["; }

/// Whether a convex polygon of either winding covers a point, as seen from above.
bool covers(std::span<const Vec3> corners, Vec3 point) {
  bool left = false;
  bool right = false;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const float side =
        cross(corners[(index + 1) % corners.size()] - corners[index], point - corners[index]).y;
    left |= side > 0;
    right |= side < 0;
  }
  return !(left && right);
}

/// The walkable surface as seen from above, with all of its floors in one.
Grid footprint_of(const NavMap& map) {
  const NavBounds bounds = map.bounds();
  const Vec3 size = bounds.high - bounds.low;
  const float cell_size = std::max({size.x / 1024, size.z / 1024, 0.05F});
  const auto cells = [&](float metres) { return static_cast<std::int32_t>(metres / cell_size) + 1; };
  const std::int32_t width = cells(size.x);
  const std::int32_t height = cells(size.z);
  const std::vector<float> blocked(static_cast<std::size_t>(width) * static_cast<std::size_t>(height), 0);
  Result<Grid> made = Grid::from_costs(width, height, blocked, {cell_size, bounds.low});
  if (!made) return {};
  Grid& grid = *made;
  map.for_each_polygon([&](std::span<const Vec3> corners) {
    const auto [left, right] = std::ranges::minmax(corners, {}, [](Vec3 corner) { return corner.x; });
    const auto [top, bottom] = std::ranges::minmax(corners, {}, [](Vec3 corner) { return corner.z; });
    for (std::int32_t y = grid.cell_at(top).y; y <= grid.cell_at(bottom).y; ++y) {
      for (std::int32_t x = grid.cell_at(left).x; x <= grid.cell_at(right).x; ++x) {
        if (grid.contains({x, y}) && covers(corners, grid.centre_of({x, y})))
          grid.set_walkable({x, y}, true).value();
      }
    }
  });
  return std::move(grid);
}

/// Runs of blocked and walkable cells in turn, row by row, starting with blocked.
Value map_of(const Level& level) {
  if (!level.map) return {};
  const Shared<const Grid> shown = level.grid ? level.grid : share(footprint_of(*level.map));
  const Grid& grid = *shown;
  if (grid.width() == 0) return {};
  Value runs = Value::array();
  std::size_t run = 0;
  for (std::int32_t y = 0; y < grid.height(); ++y) {
    for (std::int32_t x = 0; x < grid.width(); ++x, ++run) {
      if (grid.is_walkable({x, y}) != (runs.elements().size() % 2 == 1))
        runs.push_back(std::exchange(run, 0));
    }
  }
  runs.push_back(run);
  const Vec3 origin = grid.placement().origin;
  return Value::object({{"width", grid.width()},
                        {"height", grid.height()},
                        {"cellSize", grid.cell_size()},
                        {"x", origin.x},
                        {"z", origin.z},
                        {"runs", runs}});
}

/// With no `<` in it, nothing from a user's file can end the script element or open a comment.
std::string inert(std::string_view json) {
  std::string out;
  out.reserve(json.size());
  for (const char byte : json) {
    if (byte == '<') {
      out += "\\u003c";
    } else {
      out += byte;
    }
  }
  return out;
}

}  // namespace

Replay::Replay(const Scenario& scenario, std::string_view file, std::uint64_t ticks)
    : scenario_(scenario),
      title_(scenario.title().empty() ? file.substr(file.find_last_of("/\\") + 1) : scenario.title().view()),
      last_tick_(scenario.world().tick() + ticks) {
  record_frame();
}

void Replay::record() {
  const World& world = scenario_.world();
  for (const Event& event : world.events()) {
    if (events_.elements().size() == most_events) {
      ++events_left_out_;
    } else {
      events_.push_back(Value::array({world.tick(), word(event.name), agent_index(event.agent),
                                      agent_index(event.other), word(event.detail)}));
    }
  }
  if (world.tick() >= next_frame_tick_ || world.tick() == last_tick_) record_frame();
}

void Replay::record_frame() {
  const World& world = scenario_.world();
  const std::size_t size_before = frames_.size();
  start_element(frames_);
  frames_ += detail::concat(world.tick(), ",[");
  for (const EntityId agent : scenario_.agents()) {
    const Vehicle& body = world.entities()[agent];
    append_numbers(frames_, std::array<double, 6>{static_cast<double>(agent_index(agent)), body.position.x,
                                                  body.position.y, body.position.z, yaw_of(body.heading),
                                                  static_cast<double>(word(scenario_.state(agent)))});
  }
  shapes_.clear();
  world.draw(*this);
  frames_ += detail::concat("],[", shapes_, "]]");

  const std::size_t bytes_left = frame_bytes_budget - std::min(frame_bytes_budget, frames_.size());
  const std::uint64_t frames_left =
      std::clamp<std::uint64_t>(bytes_left / (frames_.size() - size_before), 1, most_frames);
  ticks_per_frame_ = std::max(ticks_per_frame_, (last_tick_ - world.tick() + frames_left - 1) / frames_left);
  next_frame_tick_ = world.tick() + ticks_per_frame_;
}

std::size_t Replay::word(std::string_view text) {
  if (const auto known = word_indices_.find(text); known != word_indices_.end()) return known->second;
  words_.push_back(text);
  return word_indices_.emplace(text, word_indices_.size()).first->second;
}

std::int64_t Replay::agent_index(EntityId entity) {
  if (const auto known = agent_indices_.find(entity); known != agent_indices_.end()) return known->second;
  const Vehicle* body = scenario_.world().entities().find(entity);
  if (body == nullptr || body->name.empty()) return -1;
  const bool has_mind = !scenario_.world().activity(entity).empty();
  agents_.push_back(
      Value::object({{"id", body->name}, {"radius", body->bounding_radius}, {"hasMind", has_mind}}));
  return agent_indices_.emplace(entity, static_cast<std::int64_t>(agent_indices_.size())).first->second;
}

void Replay::add_shape(Shape shape, const DrawStyle& style, std::span<const double> numbers) {
  start_element(shapes_);
  shapes_ += detail::concat(static_cast<int>(shape), ',', word(style.layer), ',', style.color, ',',
                            agent_index(style.entity));
  append_numbers(shapes_, std::array<double, 1>{style.opacity});
  append_numbers(shapes_, numbers);
  shapes_ += ']';
}

void Replay::line(Vec3 from, Vec3 to, const DrawStyle& style) { polyline(std::array{from, to}, style); }

void Replay::polyline(std::span<const Vec3> points, const DrawStyle& style) {
  // The page has the map once, not in every frame.
  if (style.layer == "map") return;
  std::vector<double> numbers;
  for (const Vec3 point : points) numbers.insert(numbers.end(), {point.x, point.z});
  if (points.size() > 1) add_shape(Shape::polyline, style, numbers);
}

void Replay::circle(Vec3 centre, float radius, const DrawStyle& style) {
  add_shape(Shape::circle, style, std::array<double, 3>{centre.x, centre.z, radius});
}

void Replay::cone(Vec3 apex, Vec3 forward, float range, float half_angle, const DrawStyle& style) {
  add_shape(Shape::cone, style, std::array<double, 5>{apex.x, apex.z, range, yaw_of(forward), half_angle});
}

void Replay::text(Vec3 position, std::string_view text, const DrawStyle& style) {
  add_shape(Shape::text, style,
            std::array<double, 3>{position.x, position.z, static_cast<double>(word(text))});
}

std::string Replay::page() const {
  std::string data = Value::object({{"title", title_},
                                    {"dt", scenario_.dt()},
                                    {"map", map_of(scenario_.level())},
                                    {"words", words_},
                                    {"agents", agents_},
                                    {"events", events_},
                                    {"eventsLeftOut", events_left_out_}})
                         .to_json();
  data.pop_back();
  data += detail::concat(",\"frames\":[", frames_, "]}");
  return detail::concat(viewer_page, "<script id=\"replay\" type=\"application/json\">", inert(data),
                        "</script>\n<script>\n", viewer_script, "</script>\n");
}

}  // namespace wits::cli
