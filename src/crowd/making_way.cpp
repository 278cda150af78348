// Making way: whoever stands on a claim walks to a refuge, which is a place that is clear of it.
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "crowd.hpp"
#include "refuge_quest.hpp"

namespace wits::detail {
namespace {

constexpr float cornered_seconds = 2;
/// Enough to tell that a long passage has no room to pass anywhere.
constexpr std::uint32_t far_places = 2 * Scout::usual_places;
/// By which one is put before another among the turns.
constexpr double head_start = 1e-4;

}  // namespace

bool Traffic::must_move(const Stander& stander, std::uint32_t root) const {
  const Claim& claim = claims_.all()[stander.claim];
  const Part own = peek(stander.index);
  const Walker& walker = throng_.walker(stander.index);
  if (own.is_settled || stander.index == root || (own.role == Role::goes && own.rank < peek(root).rank))
    return false;
  if (is_making_for(claim.owner, stander.index)) return false;
  // No trip is put off for one that is only going home.
  if (const Walker& senior = throng_.walker(root); senior.conduct.detour.kind == DetourKind::back &&
                                                   senior.passage != Passage::crossing &&
                                                   walker.is_under_way())
    return false;
  const bool walks = throng_.movers[stander.index].travels && walker.conduct.turn != Turn::waiting &&
                     !walker.conduct.detour.makes_way();
  if (!walks) return true;
  if (is_making_for(stander.index, claim.owner)) return false;
  if (const Walker& owner = throng_.walker(claim.owner);
      owner.passage == Passage::crossing && owner.progress.is_held_up())
    return owner.progress.blocker == throng_.entity(stander.index);
  const bool is_detour = throng_.walker(claim.owner).conduct.detour.makes_way();
  const bool is_fellow = own.role == Role::goes && own.rank == peek(root).rank;
  const float agreement = dot(throng_.course(stander.index), claim.direction);
  const float held = walker.progress.held;
  if (agreement < -0.3F && !is_fellow) return own.role != Role::goes || is_detour || claim.seconds < 2;
  if (agreement < -0.3F && is_detour) return held > 0.5F && claim.seconds < 2;
  // One that is crossing the way, or going along it, is left to get on unless the two are wedged.
  const bool stops_detour = is_detour && peek(claim.owner).pressed == stander.index;
  if (held < (own.role != Role::goes ? 0.5F
              : stops_detour         ? 1.5F
                                     : 5) ||
      claim.seconds > 1 || claim.breadth > 0)
    return false;
  if (is_detour) return !is_fellow && (agreement < 0.3F || own.blocker == claim.owner);
  return throng_.walker(claim.owner).conduct.insists > 0 && !queues_behind(claim.owner, stander.index);
}

/// The nearest is dealt with first, and all whom that one pushes before the next.
void Traffic::demand_way(std::uint32_t pusher, std::uint32_t root) {
  const Part own = part(pusher);
  for (std::uint32_t at = own.end_stander; at-- > own.first_stander;) {
    if (must_move(standers_[at], root)) demands_.push_back({standers_[at].index, pusher, root});
  }
}

void Traffic::send_aside(const Demand& demand, Detour detour, DetourKind kind) {
  Walker& walker = throng_.walker(demand.index);
  const Mover& mover = throng_.movers[demand.index];
  Conduct& conduct = walker.conduct;
  const Conduct& senior = throng_.walker(demand.root).conduct;
  detour.kind = kind;
  detour.since = (senior.detour.kind == DetourKind::escape ? senior.detour.since : senior.since) - head_start;
  conduct.detour = detour;
  conduct.insists = 0;
  conduct.has_yielded = true;
  if (walker.passage == Passage::queueing) walker.passage = Passage::none;
  if (mover.travels && conduct.turn == Turn::none) conduct.since = crowd_.stage.now();
  conduct.turn = mover.travels ? Turn::waiting : Turn::none;
  if (!mover.travels) conduct.waited = 0;
  if (!mover.travels) walker.keep_post(mover.position);
  // One that asked for the way home keeps at it while it lets out those whom it asked.
  const Walker& root = throng_.walker(demand.root);
  if (root.progress.blocker != throng_.entity(demand.index) || root.is_under_way())
    conduct.homing = Homing::straight;
  if (root.is_under_way()) walker.imposed = 0;
  throng_.walker(demand.root)
      .progress.allow_from_now((mover.turning_radius > 0 ? 4.0F : 2.0F) * detour.least_left /
                               mover.top_speed);
}

/// When two first meet, the one with much less far to back out does so. Returns whether that is the senior.
bool Traffic::change_places(const Demand& demand, float seconds) {
  Walker& junior = throng_.walker(demand.index);
  const Walker& senior = throng_.walker(demand.root);
  const Mover& mover = throng_.movers[demand.root];
  const float limit = (seconds - 1) / 1.5F * mover.top_speed;
  if (demand.pusher != demand.root || !mover.travels || !throng_.movers[demand.index].travels ||
      junior.conduct.has_yielded || senior.conduct.has_yielded || junior.agent.route.empty() || seconds < 2 ||
      senior.conduct.detour.kind != DetourKind::none)
    return false;
  RefugeQuest quest(*this, demand.root, demand.index, RefugeQuest::Aim::off_route);
  const std::optional<Detour> detour = find_detour(demand.root, quest, {Scout::usual_places, limit});
  if (!detour || detour->is_cut) return false;
  junior.conduct.turn = Turn::going;
  junior.conduct.since = senior.conduct.since - head_start;
  junior.conduct.has_yielded = true;
  return true;
}

/// For one that has no refuge. One that is pushed by a detour has that planned round it. One that is on a
/// route goes first instead: on its own trip if it has one, and otherwise to where the two can pass.
void Traffic::break_out(const Demand& demand) {
  Walker& walker = throng_.walker(demand.index);
  Conduct& conduct = walker.conduct;
  const Conduct& senior = throng_.walker(demand.root).conduct;
  // One that is only hemmed in by a throng will not be for long.
  if (part(demand.root).is_in_open && part(demand.root).neighbours > 2) {
    conduct.search_wait = 0.5F;
    return;
  }
  const bool has_tried = conduct.cornered > 0;
  conduct.cornered = cornered_seconds;
  if (conduct.detour.kind != DetourKind::none) finish_detour(demand.index);
  conduct.search_wait = 0.5F;
  if (throng_.walker(demand.pusher).conduct.detour.makes_way()) return;
  if (throng_.movers[demand.index].travels && !has_tried) {
    conduct.turn = Turn::going;
    conduct.since = senior.since - head_start;
    conduct.has_yielded = true;
    conduct.insists = cornered_seconds;
    return;
  }
  RefugeQuest quest(*this, demand.index, demand.root, RefugeQuest::Aim::passing_place);
  if (const std::optional<Detour> detour = find_detour_by_links(demand.index, quest, far_places)) {
    conduct.cornered = 0;
    send_aside(demand, *detour, DetourKind::escape);
    return;
  }
  RefugeQuest anywhere(*this, demand.index, demand.root, RefugeQuest::Aim::any_passing_place);
  if (find_detour_by_links(demand.index, anywhere, far_places)) return;
  walker.progress.is_trapped = walker.is_under_way();
  throng_.walker(demand.root).progress.is_trapped = true;
}

/// For the sake of one that is only going home, it goes where it can come back from if there is such a place,
/// and otherwise to where the two can change places. With neither, it stays and the other gives up.
bool Traffic::let_home(const Demand& demand) {
  for (const auto& [aim, can_return] : {std::pair{RefugeQuest::Aim::off_claims, true},
                                        {RefugeQuest::Aim::passing_place, true},
                                        {RefugeQuest::Aim::passing_place, false}}) {
    RefugeQuest quest(*this, demand.index, demand.root, aim);
    if (can_return) quest.keep_off(*throng_.walker(demand.root).post);
    const std::optional<Detour> detour = find_detour_by_links(demand.index, quest);
    if (!detour || !quest.has_found()) continue;
    const bool escapes = quest.meets_root(*detour) || (aim == RefugeQuest::Aim::passing_place && can_return);
    if (escapes && throng_.walker(demand.root).conduct.cornered > 0) continue;
    send_aside(demand, *detour, escapes ? DetourKind::escape : DetourKind::aside);
    return !escapes;
  }
  throng_.walker(demand.root).conduct.homing = Homing::closing;
  return false;
}

/// Returns whether it has a detour that the others must now make way for.
bool Traffic::find_refuge(const Demand& demand) {
  Conduct& conduct = throng_.walker(demand.index).conduct;
  RefugeQuest quest(*this, demand.index, demand.root, RefugeQuest::Aim::off_claims);
  if (conduct.detour.makes_way() && quest.still_serves(conduct.detour)) return true;
  // A wait to go home is no reason to stay in the way.
  if (conduct.cornered == 0 && !throng_.movers[demand.index].travels) conduct.search_wait = 0;
  if (!may_search(demand.index)) return false;
  if (const Walker& root = throng_.walker(demand.root);
      root.post && root.conduct.detour.kind == DetourKind::back && root.passage != Passage::crossing)
    return root.asks_way() && let_home(demand);
  const std::optional<Detour> detour = find_detour_by_links(demand.index, quest);
  if (!detour) {
    break_out(demand);
    return false;
  }
  if (change_places(demand, detour->least_left / throng_.movers[demand.index].top_speed)) return false;
  send_aside(demand, *detour, quest.meets_root(*detour) ? DetourKind::escape : DetourKind::aside);
  return true;
}

/// An escape is for the sake of another's trip, or of its way home.
EntityId Traffic::beneficiary(const Demand& demand) const {
  const Walker& root = throng_.walker(demand.root);
  if (root.conduct.detour.kind != DetourKind::escape || throng_.walker(demand.index).is_under_way())
    return throng_.entity(demand.root);
  const std::uint32_t other = throng_.index_of(root.progress.blocker).value_or(demand.index);
  return throng_.entity(other == demand.index || throng_.is_fixture(other) ? demand.root : other);
}

void Traffic::make_way(const Demand& demand) {
  Part& own = part(demand.index);
  if (own.is_settled) return;
  own.is_settled = true;
  own.blocker = demand.root;
  own.role = Role::waits;
  throng_.walker(demand.index).progress.blocker = beneficiary(demand);
  if (!find_refuge(demand)) return;
  own.role = Role::makes_way;
  own.rank = part(demand.root).rank;
  lay_detour(demand.index);
  // In the open it shoulders its way, and asks only those who stop it to move.
  if (part(demand.root).is_in_open)
    way_.resize(math::smaller<std::size_t>(way_.size(),
                                           throng_.walker(demand.index).conduct.detour.held > 0.5F ? 2 : 0));
  claim_way(demand.index);
  demand_way(demand.index, demand.root);
}

/// In single file, those who press on one another jam in a bend. So each keeps a gap to the one ahead.
void Traffic::keep_distance(std::uint32_t index) {
  constexpr float headway = 0.35F;  // seconds
  const Part own = part(index);
  const Mover& mover = throng_.movers[index];
  Walker& walker = throng_.walker(index);
  if (own.first_stander == own.end_stander || !throng_.can_make_way(index)) return;
  const auto [ahead, piece] = standers_[own.first_stander];
  const Mover& other = throng_.movers[ahead];
  const Vec3 offset = on_ground(other.position - mover.position);
  const float gap = length(offset) - 1.15F * (mover.radius + other.radius);
  // Nothing is gained by shoving one that has nowhere to go.
  if (throng_.walker(ahead).conduct.cornered > 0 && !throng_.walker(ahead).conduct.detour.makes_way() &&
      part(ahead).role != Role::goes) {
    walker.conduct.speed_limit = math::sqrt(mover.acceleration * math::larger(gap - mover.radius, 0.0F));
    return;
  }
  if (gap > 2 * headway * mover.top_speed || is_making_for(index, ahead) || other.bearing == Vec3{}) return;
  if (dot(offset, other.bearing + mover.bearing) <= 0 || dot(offset, other.bearing) <= -0.3F * length(offset))
    return;
  const bool is_in_file =
      walker.conduct.detour.makes_way()
          ? mover.has_scraped || length(other.velocity) < 0.3F * other.top_speed
          : !walker.agent.route.empty() &&
                walker.lookout->breadth(Lookout::mark_at(walker.route_left(mover.position), mover.radius) - 1,
                                        mover.radius) < breadth_to_pass(mover.radius, other.radius);
  if (is_in_file)
    walker.conduct.speed_limit = math::larger(dot(other.velocity, other.bearing) + gap / headway, 0.0F);
}

void Traffic::clear_ways() {
  for (const std::uint32_t root : goers_) {
    if (part(root).role != Role::goes) continue;
    part(root).is_settled = true;
    if (throng_.walker(root).conduct.detour.kind == DetourKind::escape && throng_.can_make_way(root)) {
      const RefugeQuest quest(*this, root, root, RefugeQuest::Aim::passing_place);
      if (!quest.is_passable(throng_.walker(root).conduct.detour)) {
        finish_detour(root);
        part(root).role = Role::none;
        continue;
      }
    }
    demand_way(root, root);
    while (!demands_.empty()) {
      const Demand demand = demands_.back();
      demands_.pop_back();
      make_way(demand);
    }
  }
  // One that nobody asks to move any more stops, unless it is nearly there.
  for (const std::uint32_t index : involved_) {
    if (part(index).role == Role::goes || part(index).role == Role::makes_way) keep_distance(index);
    const Detour& detour = throng_.walker(index).conduct.detour;
    if (detour.kind == DetourKind::aside && !part(index).is_settled &&
        (detour.least_left > 4 * throng_.movers[index].radius || detour.held > 0.5F))
      finish_detour(index);
  }
}

}  // namespace wits::detail
