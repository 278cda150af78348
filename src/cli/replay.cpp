#include "replay.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/replay.hpp>

#include "viewer_files.hpp"

namespace wits::cli {
namespace {

// Bytes before packing. With the frames' budget, these keep a page within a few tens of megabytes.
constexpr double minds_reasons_budget = 64e6;
constexpr double bodies_reasons_budget = 6e6;
/// Shared by all, for the ticks on which something happens to an agent. Changes of state may overdraw it.
constexpr double news_reasons_budget = 32e6;
constexpr double overdraft_for_state_changes = 0.25;
constexpr std::size_t reasons_block_bytes = 60000;
constexpr std::size_t most_explained_agents = 5000;
constexpr std::size_t most_events = 200000;
/// After this many, states are looked at only on the ticks that keep a frame.
constexpr std::size_t most_exact_state_changes = 500000;

/// JSON with fractions cut to three places, or to three digits if they are small, which halves a page.
void append_rounded(std::string& out, const Value& value) {
  if (value.is_array() || value.is_object()) {
    out += value.is_array() ? '[' : '{';
    const std::size_t start = out.size();
    for (const Value& element : value.elements()) {
      if (out.size() > start) out += ',';
      append_rounded(out, element);
    }
    for (const auto& [key, member] : value.members()) {
      if (out.size() > start) out += ',';
      out += Value(key).to_json();
      out += ':';
      append_rounded(out, member);
    }
    out += value.is_array() ? ']' : '}';
  } else if (value.is_number() && std::abs(value.as_number()) < 1e12) {
    const double scale = std::abs(value.as_number()) < 0.1 ? 1e5 : 1e3;
    detail::append_number(out, std::round(value.as_number() * scale) / scale + 0.0);
  } else {
    out += value.to_json();
  }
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
      ticks_(ticks),
      last_tick_(scenario.world().tick() + ticks),
      frames_(ticks),
      news_allowance_(news_reasons_budget, ticks) {
  record_agents();
  maps_.record(scenario_.level(), scenario_.world().tick());
}

void Replay::record() {
  record_events();
  record_agents();
  maps_.record(scenario_.level(), scenario_.world().tick());
}

std::int64_t Replay::agent_index(EntityId entity) {
  if (!entity) return -1;
  if (entity.index >= agent_in_slot_.size()) agent_in_slot_.resize(entity.index + std::size_t{1}, -1);
  std::int64_t& index = agent_in_slot_[entity.index];
  if (index >= 0 && agents_[static_cast<std::size_t>(index)].entity == entity) return index;
  const Vehicle* body = scenario_.world().entities().find(entity);
  if (body == nullptr || body->name.empty()) return -1;
  const bool has_mind = !scenario_.world().activity(entity).empty();
  index = std::ssize(agents_);
  agents_.push_back({entity, body->name, has_mind,
                     Allowance(has_mind ? minds_reasons_budget : bodies_reasons_budget, ticks_)});
  return index;
}

void Replay::record_events() {
  const World& world = scenario_.world();
  for (const Event& event : world.events()) {
    const std::int64_t agent = agent_index(event.agent);
    if (agent >= 0) agents_[static_cast<std::size_t>(agent)].has_event = true;
    if (events_.elements().size() == most_events) {
      ++events_left_out_;
    } else {
      events_.push_back(Value::array({world.tick(), words_.index_of(event.name), agent,
                                      agent_index(event.other), words_.index_of(event.detail)}));
    }
  }
}

void Replay::record_agents() {
  const World& world = scenario_.world();
  const Vector<EntityId> living = scenario_.agents();
  for (const EntityId entity : living) agent_index(entity);
  const bool has_frame = frames_.record(
      world, living, [&](EntityId entity) { return agent_index(entity); }, world.tick() == last_tick_);
  if (has_frame || state_changes_ < most_exact_state_changes) {
    for (Agent& agent : agents_) record_state(agent);
  }

  const std::span explained = std::span(agents_).first(std::min(agents_.size(), most_explained_agents));
  const auto minds = std::ranges::count_if(explained, &Agent::has_mind);
  news_allowance_.earn();
  for (Agent& agent : explained) {
    agent.reasons_allowance.earn(1 /
                                 static_cast<double>(agent.has_mind ? minds : std::ssize(explained) - minds));
    const bool has_event = std::exchange(agent.has_event, false);
    const bool has_new_state = std::exchange(agent.has_new_state, false);
    if (!world.entities().contains(agent.entity)) continue;
    if (agent.reasons_allowance.has_room() || world.tick() == last_tick_) {
      record_reasons(agent, agent.reasons_allowance);
    } else if (has_new_state ? news_allowance_.has_room(overdraft_for_state_changes)
                             : has_event && news_allowance_.has_room()) {
      record_reasons(agent, news_allowance_);
    }
  }
}

void Replay::record_state(Agent& agent) {
  const World& world = scenario_.world();
  Name state = world.entities().contains(agent.entity) ? scenario_.state(agent.entity) : Name();
  if (state == agent.state) return;
  agent.states.push_back(world.tick()).push_back(words_.index_of(state));
  agent.state = std::move(state);
  agent.has_new_state = true;
  ++state_changes_;
}

void Replay::record_reasons(Agent& agent, Allowance& payer) {
  const World& world = scenario_.world();
  std::string& block = agent.open_block;
  if (block.empty()) agent.open_block_tick = world.tick();
  const std::size_t size_before = block.size();
  const Value reasons = world.explain(agent.entity);
  Value sentences = Value::array();
  for (const Sentence& sentence : describe(world, reasons))
    sentences.push_back(Value::array({sentence.system, sentence.depth, sentence.text}));
  block += detail::concat('[', world.tick(), ',', sentences.to_json(), ',');
  append_rounded(block, reasons);
  block += "]\n";
  payer.spend(block.size() - size_before);
  if (block.size() < reasons_block_bytes) return;
  agent.reason_blocks.push_back(Value::array({agent.open_block_tick, pack(block)}));
  block.clear();
}

std::string Replay::page() const {
  Value agents = Value::array();
  for (const Agent& agent : agents_) {
    Value blocks = agent.reason_blocks;
    if (!agent.open_block.empty())
      blocks.push_back(Value::array({agent.open_block_tick, pack(agent.open_block)}));
    agents.push_back(Value::object({{"id", agent.id},
                                    {"entity", to_value(agent.entity)},
                                    {"hasMind", agent.has_mind},
                                    {"states", agent.states},
                                    {"reasons", blocks}}));
  }
  const Value data = Value::object({{"title", title_},
                                    {"dt", scenario_.dt()},
                                    {"isDeflated", packing_deflates},
                                    {"maps", maps_.maps()},
                                    {"mapChanges", maps_.changes()},
                                    {"words", words_.all()},
                                    {"agents", agents},
                                    {"events", events_},
                                    {"eventsLeftOut", events_left_out_},
                                    {"frames", frames_.data()}});
  return detail::concat(viewer_page, "<style>\n", viewer_style,
                        "</style>\n<script id=\"replay\" type=\"application/json\">", inert(data.to_json()),
                        "</script>\n<script>\n", viewer_script, "</script>\n");
}

}  // namespace wits::cli
