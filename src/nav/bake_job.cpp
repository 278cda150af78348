#include "bake_job.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace wits::detail {
namespace {

/// Copying or measuring this many columns counts as reading one from the level.
constexpr std::uint64_t light_work = 8;

constexpr float step_rounding = 1e-3F;  // metres

std::size_t passes_of(const BakePlan& plan) { return plan.options.kind == NavMapKind::waypoint ? 3 : 2; }
std::uint64_t light_row(const BakePlan& plan) {
  return static_cast<std::uint64_t>(plan.frame.width) / light_work + 1;
}

}  // namespace

BakeJob::BakeJob(const BakePlan& plan, const Floors& old, Vector<CellRect> areas, Shared<Sampler> sampler)
    : plan_(plan), old_(old), areas_(std::move(areas)), sampler_(std::move(sampler)) {
  made_.plan = plan;
  floors_.frame = plan.frame;
  floors_.slack = plan.frame.slack() / plan.frame.size;
  if (plan.frame.has_true_walls) floors_.walls = no_walls_yet(plan);
  floors_.starts.reserve(old.starts.size());
  floors_.starts.push_back(0);
  floors_.nodes.reserve(old.nodes.size());
  NavBakeOptions shaping = plan.options;
  shaping.bounds = plan.bounds;
  shaping.cell_size = static_cast<float>(plan.frame.size);
  shaping.spread = 0;
  shaping.exclude.clear();
  made_.hash = hash_of(shaping);
  if (plan.options.kind != NavMapKind::waypoint) return;
  made_.waypoints.block =
      static_cast<std::int32_t>(math::clamp(std::round(plan.options.spacing / plan.frame.size), 1.0, 256.0));
  made_.waypoints.blocks = made_.waypoints.block_of({plan.frame.width - 1, plan.frame.depth - 1});
  made_.waypoints.blocks = {made_.waypoints.blocks.x + 1, made_.waypoints.blocks.y + 1};
  made_.waypoints.starts.push_back(0);
}

void BakeJob::for_each_row(const BakePlan& plan, std::span<const CellRect> areas,
                           FunctionRef<void(std::uint64_t)> visit) {
  for (std::size_t pass = 0; pass < passes_of(plan); ++pass) {
    for (std::int32_t row = 0; row < plan.frame.depth; ++row) {
      std::int32_t read = 0;
      for (const CellRect& area : areas) {
        if (pass == 0 && area.is_within({area.low.x, row}, 0)) read += area.high.x - area.low.x + 1;
      }
      visit(static_cast<std::uint64_t>(math::smaller(read, plan.frame.width)) + light_row(plan));
    }
  }
}

std::uint64_t BakeJob::run(std::uint64_t budget) {
  constexpr std::array passes{&BakeJob::read_row, &BakeJob::measure_row, &BakeJob::place_waypoints};
  std::uint64_t spent = 0;
  while (pass_ < passes_of(plan_) && spent < budget) {
    nearby_areas_.clear();
    for (const CellRect& area : areas_) {
      if (area.is_within({area.low.x, row_}, clearance_reach())) nearby_areas_.push_back(area);
    }
    spent += (this->*passes[pass_])() + light_row(plan_);
    if (++row_ < plan_.frame.depth) continue;
    row_ = 0;
    ++pass_;
  }
  return spent;
}

BakedSurface BakeJob::take() {
  made_.floors_hash = made_.hash;
  words_ = tread_joins_;
  for (const TrueWall& wall : floors_.walls.all) {
    for (const float number :
         {wall.from_x, wall.from_z, wall.along_x, wall.along_z, wall.length, wall.height})
      words_.push_back(std::bit_cast<std::uint32_t>(number + 0.0F));  // The sum has no negative zero.
    words_.push_back(wall.x | std::uint32_t{wall.z} << 16U);
    words_.push_back(static_cast<std::uint32_t>(wall.kind));
  }
  if (!words_.empty()) made_.hash += hash_bytes(std::as_bytes(std::span(words_)));
  return std::move(made_);
}

bool BakeJob::is_near_change(GridCell cell, std::int32_t reach) const {
  return std::ranges::any_of(nearby_areas_,
                             [&](const CellRect& area) { return area.is_within(cell, reach); });
}

std::uint64_t BakeJob::read_row() {
  std::uint64_t read = 0;
  for (GridCell cell{0, row_}; cell.x < plan_.frame.width; ++cell.x) {
    samples_.clear();
    if (is_near_change(cell, 0)) {
      sampler_->sample(cell, samples_);
      ++read;
    } else {
      for (Node node = old_.in(cell).first; node < old_.in(cell).end; ++node)
        samples_.push_back(old_.nodes[node].sample);
    }
    constexpr std::size_t most_floors = 127;  // keeps every node's number below 2³¹
    samples_.resize(
        math::smaller(samples_.size(), plan_.options.kind == NavMapKind::multi_level ? most_floors : 1));
    for (const FloorSample& sample : samples_) {
      floors_.nodes.push_back({.sample = sample,
                               .x = static_cast<std::uint16_t>(cell.x),
                               .z = static_cast<std::uint16_t>(cell.y),
                               .region = static_cast<Node>(floors_.nodes.size())});
    }
    floors_.starts.push_back(static_cast<Node>(floors_.nodes.size()));
    for (Node node = floors_.in(cell).first; node < floors_.nodes.size(); ++node) {
      if (cell.x > 0) join(node, 2);
      if (cell.y > 0) join(node, 3);
    }
  }
  count_runs();
  if (plan_.frame.has_true_walls)
    wall_job_.follow(row_, [&](GridCell cell, std::int32_t reach) { return is_near_change(cell, reach); });
  hash_row();
  return read;
}

void BakeJob::join(Node node, std::size_t side) {
  const GridCell cell = cell_of(node);
  const GridCell beside{cell.x + cell_moves[side].x, cell.y + cell_moves[side].y};
  const NodeRange others = floors_.in(beside);
  Node joined = no_node;
  if (is_near_change(cell, 0) || is_near_change(beside, 0)) {
    for (Node other = others.first; other < others.end && joined == no_node; ++other) {
      if (floors_.nodes[other].next[side - 2] == no_node && can_step(node, other, side)) joined = other;
    }
  } else if (const Node was = old_.nodes[old_node(node, cell)].next[side]; was != no_node) {
    joined = was - old_.in(beside).first + others.first;
  }
  if (joined == no_node) return;
  floors_.nodes[node].next[side] = joined;
  floors_.nodes[joined].next[side - 2] = node;
  const Node one = root_of(node);
  const Node other = root_of(joined);
  floors_.nodes[math::larger(one, other)].region = math::smaller(one, other);
}

/// The step is measured between the centres, and where the two floors meet, so that a slope is no step.
bool BakeJob::is_one_step(Node from, Node to, std::size_t side) const {
  const float most = plan_.options.max_step + step_rounding;
  if (std::abs(floors_.nodes[from].sample.height - floors_.nodes[to].sample.height) <= most) return true;
  const Place edge = floors_.center_of(from) + Place{0.5 * cell_moves[side].x, 0.5 * cell_moves[side].y};
  return std::abs(floors_.height_at(from, edge) - floors_.height_at(to, edge)) <= most;
}

/// A tread that is shallower than a cell can lie between two centres.
bool BakeJob::has_tread_between(Node from, Node to) const {
  const auto [low, high] = std::minmax(floors_.nodes[from].sample.height, floors_.nodes[to].sample.height);
  const float most = plan_.options.max_step + step_rounding;
  if (!plan_.frame.has_true_walls || high - low > 2 * most) return false;
  const std::optional<float> tread =
      sampler_->tread_at((floors_.center_of(from) + floors_.center_of(to)) * 0.5, row_, high + most);
  return tread && std::abs(*tread - low) <= most && std::abs(high - *tread) <= most;
}

bool BakeJob::can_step(Node from, Node to, std::size_t side) const {
  const FloorSample& one = floors_.nodes[from].sample;
  const FloorSample& other = floors_.nodes[to].sample;
  const float headroom = math::smaller(one.ceiling, other.ceiling) - math::larger(one.height, other.height);
  return headroom >= plan_.options.agent_height - step_rounding &&
         (is_one_step(from, to, side) || has_tread_between(from, to)) &&
         !sampler_->is_walled(plan_.frame.point_in(cell_of(from), 0.5, one.height),
                              plan_.frame.point_in(cell_of(to), 0.5, other.height));
}

Node BakeJob::root_of(Node node) {
  Vector<Floor>& nodes = floors_.nodes;
  while (nodes[node].region != node) node = nodes[node].region = nodes[nodes[node].region].region;
  return node;
}

void BakeJob::count_runs() {
  const auto count = [&](Node node, std::size_t way, std::size_t corner) {
    Floor& floor = floors_.nodes[node];
    if (floor.next[2 * way] == no_node) return;
    const Floor& beside = floors_.nodes[floor.next[2 * way]];
    floor.open_run[way] = static_cast<std::uint16_t>(beside.open_run[way] + 1);
    if (floors_.diagonal(node, corner) != no_node)
      floor.edge_run[way] = static_cast<std::uint16_t>(beside.edge_run[way] + 1);
  };
  const NodeRange row = row_nodes();
  for (Node node = row.first; node < row.end; ++node) count(node, 1, 2);
  for (Node node = row.end; node-- > row.first;) count(node, 0, 3);
}

void BakeJob::hash_row() {
  words_.assign({static_cast<std::uint32_t>(made_.hash), static_cast<std::uint32_t>(made_.hash >> 32U)});
  for (Node node = row_nodes().first; node < floors_.nodes.size(); ++node) {
    const Floor& floor = floors_.nodes[node];
    for (const float number : {floor.sample.height, floor.sample.rise_x, floor.sample.rise_z})
      words_.push_back(std::bit_cast<std::uint32_t>(number));
    words_.push_back(floor.x);
    for (std::size_t side = 2; side < 4; ++side) {
      const Node next = floor.next[side];
      const bool is_by_tread =
          plan_.frame.has_true_walls && next != no_node && !is_one_step(node, next, side);
      if (is_by_tread) tread_joins_.insert(tread_joins_.end(), {node, next});
      words_.push_back(is_by_tread ? no_node : next);
    }
  }
  made_.hash = hash_bytes(std::as_bytes(std::span(words_)));
}

std::uint64_t BakeJob::measure_row() {
  const NodeRange row = row_nodes();
  for (Node node = row.first; node < row.end; ++node) {
    Floor& floor = floors_.nodes[node];
    floor.region = root_of(node);
    floor.clearance = is_near_change(cell_of(node), clearance_reach())
                          ? static_cast<float>(floors_.measure_clearance(node))
                          : old_.nodes[old_node(node, cell_of(node))].clearance;
  }
  return 0;
}

bool BakeJob::fits(Node node) const {
  const Stance stance(plan_.frame, plan_.options.agent_radius);
  return node != no_node &&
         floors_.room_at(node, stance.on_corner, stance.radius) >= stance.radius - plan_.frame.slack();
}

bool BakeJob::turns_a_corner(Node node) const {
  constexpr int far_enough = 3;
  const auto open_steps = [&](std::size_t side) {
    int steps = 0;
    for (Node at = floors_.nodes[node].next[side]; steps < far_enough && fits(at);
         at = floors_.nodes[at].next[side])
      ++steps;
    return steps;
  };
  for (std::size_t side = 0; side < 4; ++side) {
    if (fits(floors_.diagonal(node, side))) continue;
    const int one_way = open_steps(side);
    const int other_way = open_steps((side + 1) % 4);
    // Where both ways soon close, this is only a step in a slanting wall.
    if (math::smaller(one_way, other_way) > 0 && math::larger(one_way, other_way) == far_enough) return true;
  }
  return false;
}

/// The floors of a block that hang together get a waypoint on their roomiest spot, and one at each corner
/// of a wall, without which a doorway would be found only by luck.
void BakeJob::place_in_patch(Node seed, const CellRect& block) {
  patch_.assign(1, seed);
  is_in_patch_[seed] = 1;
  Node roomiest = no_node;
  const auto rank = [&](Node node) {
    const Place off = floors_.corner_of(node) * 2 -
                      Place{1.0 * block.low.x + block.high.x, 1.0 * block.low.y + block.high.y};
    return std::pair(math::smaller(floors_.nodes[node].clearance, static_cast<float>(made_.waypoints.block)),
                     -off.dot(off));
  };
  for (std::size_t index = 0; index < patch_.size(); ++index) {
    const Node node = patch_[index];
    for (const Node next : floors_.nodes[node].next) {
      if (next != no_node && block.is_within(cell_of(next), 0) && std::exchange(is_in_patch_[next], 1) == 0)
        patch_.push_back(next);
    }
    if (!fits(node)) continue;
    if (turns_a_corner(node)) {
      made_.waypoints.nodes.push_back(node);
    } else if (roomiest == no_node || rank(roomiest) < rank(node)) {
      roomiest = node;
    }
  }
  if (roomiest != no_node) made_.waypoints.nodes.push_back(roomiest);
}

std::uint64_t BakeJob::place_waypoints() {
  WaypointNetwork& network = made_.waypoints;
  if (row_ % network.block != 0) return 0;
  is_in_patch_.resize(floors_.nodes.size());
  for (std::int32_t first = 0; first < plan_.frame.width; first += network.block) {
    const CellRect block{{first, row_},
                         {math::smaller(first + network.block, plan_.frame.width) - 1,
                          math::smaller(row_ + network.block, plan_.frame.depth) - 1}};
    for (std::int32_t z = block.low.y; z <= block.high.y; ++z) {
      for (Node node = floors_.in({first, z}).first; node < floors_.in({block.high.x, z}).end; ++node) {
        if (is_in_patch_[node] == 0) place_in_patch(node, block);
      }
    }
    network.starts.push_back(static_cast<std::uint32_t>(network.nodes.size()));
  }
  return 0;
}

}  // namespace wits::detail
