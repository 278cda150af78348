#include "clip_maker.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/replay/detail/format.hpp>

#include "ground.hpp"

namespace wits::detail::inspector {
namespace {

// Bytes before packing. These keep a page within a few tens of megabytes.
constexpr std::size_t track_budget = std::size_t{16} << 20U;
constexpr std::size_t most_frames = 50000;
constexpr double reasons_budget = 96e6;
/// Much may happen at once, so reasons may run this far ahead of their share.
constexpr double reasons_overdraft = 0.25;
constexpr std::size_t reasons_block_bytes = 60000;
constexpr std::size_t most_events = 200000;
/// After this many, states are looked at only on the ticks that keep a frame.
constexpr std::size_t most_exact_state_changes = 500000;

/// What any system says sets the agent apart, such as "elite".
Name role_in(const Value& why) {
  for (const auto& [system, reason] : why.members()) {
    if (reason["role"].is_string()) return reason["role"].as_string();
  }
  return {};
}

}  // namespace

ClipMaker::ClipMaker(std::optional<std::uint64_t> ticks)
    : deflates_(ticks && can_deflate()),
      is_live_(!ticks),
      bodies_allowance_(track_budget, ticks),
      drawings_allowance_(track_budget, ticks),
      reasons_allowance_(reasons_budget, ticks) {}

std::int64_t ClipMaker::word(const Name& text) {
  const auto [known, is_new] = clip_.word_numbers.try_emplace(text, std::ssize(clip_.word_numbers));
  if (is_new) clip_.words.push_back(text);
  return known->second;
}

std::int64_t ClipMaker::number_of(EntityId entity) const {
  const auto known = numbers_.find({entity.index, entity.generation});
  return known != numbers_.end() ? known->second : -1;
}

Name ClipMaker::label_of(EntityId entity) const {
  const std::int64_t number = number_of(entity);
  return number >= 0 ? agents_[static_cast<std::size_t>(number)].label : Identity{entity}.label();
}

std::int64_t ClipMaker::meet(const Identity& who) {
  const auto [known, is_new] =
      numbers_.try_emplace({who.entity.index, who.entity.generation}, std::ssize(agents_));
  if (!is_new) return known->second;
  Name label = who.label();
  if (!labels_.insert(label).second) label = concat(label, Identity{who.entity}.label());
  agents_.push_back({{who.entity}, label});
  clip_.agents.push_back(Value::array({label, to_value(who.entity)}));
  return known->second;
}

void ClipMaker::note_traits(std::int64_t agent) {
  const Agent& known = agents_[static_cast<std::size_t>(agent)];
  clip_.traits.push_back(Value::array({agent, known.who.group, known.role, known.who.has_mind}));
}

void ClipMaker::note_state(std::int64_t agent, const Name& state, std::uint64_t tick) {
  Name& known = agents_[static_cast<std::size_t>(agent)].state;
  if (known == state) return;
  known = state;
  clip_.states.push_back(tick).push_back(agent).push_back(word(state));
  state_changes_ += is_live_ ? 0 : 1;
}

void ClipMaker::note_agents(const Shot& shot, bool notes_states) {
  in_slot_.resize(std::max(in_slot_.size(), shot.bodies.size()), -1);
  const SeenBody nobody;
  for (std::size_t slot = 0; slot < in_slot_.size(); ++slot) {
    const SeenBody& body = slot < shot.bodies.size() ? shot.bodies[slot] : nobody;
    std::int64_t& number = in_slot_[slot];
    if (number >= 0 && agents_[static_cast<std::size_t>(number)].who.entity != body.who.entity)
      note_state(std::exchange(number, -1), {}, shot.tick);
    if (!body.who.entity) continue;
    if (number < 0) number = meet(body.who);
    Identity& who = agents_[static_cast<std::size_t>(number)].who;
    if (who.group != body.who.group || who.has_mind != body.who.has_mind) {
      who = body.who;
      note_traits(number);
    }
    if (notes_states) note_state(number, body.state, shot.tick);
  }
}

void ClipMaker::note_events(const Shot& shot) {
  for (const Event& event : shot.events) {
    if (!is_live_ && ++events_ > most_events) continue;
    clip_.events.push_back(
        Value::array({shot.tick, event.name, number_of(event.agent), number_of(event.other),
                      event_words(event, [&](EntityId other) { return label_of(other); }), event.detail}));
  }
}

std::vector<Track::Row>& ClipMaker::begin_frame(Track& track, const Shot& shot) const {
  std::vector<Track::Row>& rows = track.begin_frame(shot.bodies.size() + 1);
  for (std::size_t slot = 0; slot < shot.bodies.size(); ++slot) {
    const SeenBody& body = shot.bodies[slot];
    if (!body.who.entity) continue;
    rows[slot + 1].assign({in_slot_[slot], hundredths(body.position.x), hundredths(body.position.y),
                           hundredths(body.position.z), hundredths(yaw_of(body.heading)),
                           hundredths(body.who.radius)});
  }
  return rows;
}

void ClipMaker::add_drawing(const Shot& shot) {
  const Drawing& drawing = shot.drawing;
  std::vector<std::int64_t> styles;
  for (const auto& [shape, layer, color] : drawing.styles) {
    const auto [known, is_new] =
        clip_.style_numbers.try_emplace({shape, layer, color}, std::ssize(clip_.style_numbers));
    if (is_new) clip_.styles.push_back(Value::array({static_cast<int>(shape), layer, color}));
    styles.push_back(known->second);
  }
  std::vector<Track::Row>& rows = begin_frame(drawings_, shot);
  std::span numbers(drawing.numbers);
  for (const Drawing::Figure& figure : drawing.figures) {
    Track::Row& row = rows[rows[figure.owner].empty() ? 0 : figure.owner];
    row.insert(row.end(), {styles[figure.style], figure.count, figure.opacity});
    row.insert(row.end(), numbers.begin(), numbers.begin() + figure.count);
    numbers = numbers.subspan(figure.count);
    if (drawing.styles[figure.style].shape == Shape::text)
      row.back() = word(drawing.texts[static_cast<std::size_t>(row.back())]);
  }
  drawings_allowance_.spend(std::max(drawings_.end_frame(shot.tick, shot.now), track_budget / most_frames));
}

void ClipMaker::close_block(std::size_t agent) {
  std::string& block = agents_[agent].open_block;
  if (block.empty()) return;
  clip_.reasons.push_back(Value::array({agent, agents_[agent].open_block_tick, pack(block, deflates_)}));
  block.clear();
}

void ClipMaker::add_reasons(const Shot& shot, std::span<const Reasons> reasons) {
  for (const auto& [entity, why] : reasons) {
    const std::int64_t number = number_of(entity);
    if (number < 0) continue;
    const auto index = static_cast<std::size_t>(number);
    Agent& agent = agents_[index];
    if (const Name role = role_in(why); std::exchange(agent.role, role) != role) note_traits(number);
    if (agent.open_block.empty()) {
      agent.open_block_tick = shot.tick;
      with_open_blocks_.push_back(index);
    }
    const std::size_t size_before = agent.open_block.size();
    reason_writer_.write(agent.open_block, shot.tick, shot.now, why,
                         [&](EntityId other) { return label_of(other); });
    reasons_allowance_.spend(agent.open_block.size() - size_before);
    if (agent.open_block.size() >= reasons_block_bytes) close_block(index);
  }
}

void ClipMaker::set_level(std::string_view picture) {
  const auto [known, is_new] = map_numbers_.try_emplace(checksum(picture), std::ssize(map_numbers_));
  if (is_new) clip_.maps.push_back(map_data(picture, deflates_));
  is_map_new_ = std::exchange(map_, known->second) != known->second || is_map_new_;
}

void ClipMaker::add(const Shot& shot, bool is_last) {
  const bool has_rewound = last_tick_ >= shot.tick;
  if (has_rewound) {
    end_clip();
    // The page drops what it had from this tick on, and so is told afresh how everything stands.
    for (Agent& agent : agents_) agent.state = "?";
    for (std::int64_t agent = 0; agent < std::ssize(agents_); ++agent) {
      if (shot.find(agents_[static_cast<std::size_t>(agent)].who.entity) == nullptr)
        note_state(agent, {}, shot.tick);
    }
  }
  last_tick_ = shot.tick;
  if (!clip_.from) clip_.from = shot.tick;
  if (std::exchange(is_map_new_, false) || has_rewound)
    clip_.map_changes.push_back(Value::array({shot.tick, map_}));

  for (Allowance* allowance : {&bodies_allowance_, &drawings_allowance_, &reasons_allowance_})
    allowance->earn();
  const bool has_frame = is_last || bodies_allowance_.has_room(0.001);
  note_agents(shot, has_frame || state_changes_ < most_exact_state_changes);
  note_events(shot);
  if (has_frame) {
    begin_frame(bodies_, shot);
    bodies_allowance_.spend(std::max(bodies_.end_frame(shot.tick, shot.now), track_budget / most_frames));
  }
  if (shot.has_drawing && (is_last || drawings_allowance_.has_room(0.001))) add_drawing(shot);
  if (is_last || reasons_allowance_.has_room(reasons_overdraft)) add_reasons(shot, shot.reasons);
}

void ClipMaker::end_clip() {
  for (const std::size_t agent : std::exchange(with_open_blocks_, {})) close_block(agent);
  if (!clip_.from && clip_.reasons.elements().empty()) return;
  const Clip clip = std::exchange(clip_, {});
  clips_.push_back(Value::object({{"from", to_value(clip.from)},
                                  {"agents", clip.agents},
                                  {"traits", clip.traits},
                                  {"outlines", reason_writer_.take_outlines()},
                                  {"maps", clip.maps},
                                  {"mapChanges", clip.map_changes},
                                  {"words", clip.words},
                                  {"styles", clip.styles},
                                  {"states", clip.states},
                                  {"events", pack(clip.events.to_json(), deflates_)},
                                  {"eventsLeftOut", events_ - std::min(events_, most_events)},
                                  {"bodies", bodies_.take(deflates_)},
                                  {"drawings", drawings_.take(deflates_)},
                                  {"reasons", clip.reasons}}));
}

Value ClipMaker::take() {
  end_clip();
  return std::exchange(clips_, Value::array());
}

}  // namespace wits::detail::inspector
