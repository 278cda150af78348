#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <wits/core/ask.hpp>
#include <wits/nav/nav_system.hpp>

namespace wits {
namespace {

/// Expansions charged for placing a search's ends, and for smoothing each point of its route.
constexpr std::int64_t search_overhead = 16;
constexpr std::int64_t smoothing_charge = 96;
constexpr std::uint64_t most_counted = std::uint64_t{1} << 53U;

void count(std::uint64_t& total, std::uint64_t more) { total = math::smaller(total + more, most_counted); }

/// What a map's `content_hash` is to a search, where there is no map.
std::uint64_t hash_of_obstacles(const ZoneSet& zones) {
  std::uint64_t hash = 1;
  for (const Zone& zone : zones.all()) {
    if (!zone.active || zone.kind != ZoneKind::obstacle) continue;
    for (const float figure : {zone.center.x, zone.center.y, zone.center.z, zone.radius, zone.half_size.x,
                               zone.half_size.y, zone.half_height, zone.yaw, zone.follows ? 1.0F : 0.0F})
      hash = (hash ^ std::bit_cast<std::uint32_t>(figure)) * 0x100000001B3U;
  }
  return hash;
}

}  // namespace

Result<void> NavSystem::check_request(const PathRequest& request) const {
  WITS_TRY(validate(request));
  if (!request.profile.empty() && profiles_.find(request.profile) == nullptr)
    return Error(ErrorCode::unknown_name, "profile", profiles_.unknown(request.profile));
  if (!request.map.empty() && maps_.find(request.map) == nullptr)
    return Error(ErrorCode::unknown_name, "map", maps_.unknown(request.map));
  return {};
}

Name NavSystem::map_for(const PathRequest& request) const {
  return request.map.empty() ? map_at(request.from) : request.map;
}

void NavSystem::start(NavSearch& search, const PathRequest& request) {
  const NavProfile plain;
  const NavProfile* profile = find_profile(request.profile);
  scratch_profile_ = profile != nullptr ? *profile : plain;
  scratch_profile_.radius = request.radius.value_or(scratch_profile_.radius);
  search.start(request.from, request.to, scratch_profile_, request.options, request.tolls).value();
}

Result<const NavPath*> NavSystem::find_path(const PathRequest& request) {
  WITS_TRY(check_request(request));
  const Shared<NavMap>* map = maps_.find(map_for(request).view());
  if (map == nullptr) return Error(ErrorCode::not_found, "map", "there are no maps");
  if (!(*map)->is_ready()) return Error(ErrorCode::wrong_state, "map", "it is still being baked");
  start(direct_search_, request);
  return &direct_search_.resume(**map);
}

void NavSystem::enqueue(EntityId agent, Client& client) {
  if (queue_.size() > 2 * waiting_ + 16) {
    std::erase_if(queue_, [&](const Ticket& ticket) {
      const Client* holder = clients_.find(ticket.agent);
      return holder == nullptr || holder->ticket != ticket.number;
    });
    head_ = 0;
  }
  client.ticket = next_ticket_++;
  queue_.push_back({client.ticket, agent});
  ++waiting_;
}

Result<void> NavSystem::request(EntityId agent, const PathRequest& request) {
  WITS_TRY(stage_.entities().expect(agent, "agent"));
  WITS_TRY(check_request(request));
  Client* existing = clients_.find(agent);
  Client& client = existing != nullptr ? *existing : clients_.emplace(agent, Client{});
  // Room for a usual route, so that answers to an agent that keeps asking do not allocate.
  client.answer.path.points.reserve(16);
  constexpr std::size_t usual_tolled_requests = 8;
  if (spare_tolls_.capacity() == 0) {
    spare_tolls_.resize(usual_tolled_requests);
    for (Vector<NavToll>& spare : spare_tolls_) spare.reserve(NavToll::most);
    search_.query_.tolls.reserve(NavToll::most);
  }
  if (!request.tolls.empty() && client.request.tolls.capacity() == 0 && !spare_tolls_.empty()) {
    client.request.tolls.swap(spare_tolls_.back());
    spare_tolls_.pop_back();
  }
  client.request = request;
  if (client.ticket == 0) enqueue(agent, client);
  return {};
}

void NavSystem::cancel(EntityId agent) {
  Client* client = clients_.find(agent);
  if (client == nullptr) return;
  if (std::exchange(client->ticket, 0) != 0) --waiting_;
  client->has_answer = false;
  if (served_ == agent) end_search();
}

bool NavSystem::is_pending(EntityId agent) const {
  const Client* client = clients_.find(agent);
  return client != nullptr && (client->ticket != 0 || served_ == agent);
}

const PathAnswer* NavSystem::take_answer(EntityId agent) {
  Client* client = clients_.find(agent);
  return client != nullptr && std::exchange(client->has_answer, false) ? &client->answer : nullptr;
}

void NavSystem::end_search() {
  served_ = {};
  served_map_ = {};
  search_.cancel();
}

/// A request whose map is still being baked goes to the back. `turns` keeps it from coming round again.
bool NavSystem::begin_next(std::size_t& turns) {
  while (turns > 0 && head_ < queue_.size()) {
    const Ticket ticket = queue_[head_++];
    Client* client = clients_.find(ticket.agent);
    if (client == nullptr || client->ticket != ticket.number) continue;
    --turns;
    --waiting_;
    client->ticket = 0;
    const Name name = map_for(client->request);
    if (const Shared<NavMap>* map = maps_.find(name); map != nullptr && !(*map)->is_ready()) {
      enqueue(ticket.agent, *client);
      continue;
    }
    served_ = ticket.agent;
    served_map_ = name;
    credit_ -= search_overhead;
    start(search_, client->request);
    if (client->request.tolls.capacity() > 0)
      spare_tolls_.push_back(std::exchange(client->request.tolls, {}));
    return true;
  }
  return false;
}

void NavSystem::serve() {
  Client& client = *clients_.find(served_);
  const Shared<NavMap>* map = maps_.find(served_map_);
  if (map != nullptr && !(*map)->is_ready()) {
    if (client.ticket == 0) enqueue(served_, client);
    return end_search();
  }
  const bool flies = search_.query().options.flies;
  if (map != nullptr || flies) {
    const NavMap* searched = map != nullptr ? map->get() : nullptr;
    const std::uint64_t hash = map != nullptr ? searched->content_hash() : hash_of_obstacles(zones());
    map != nullptr ? search_.follow(*searched) : search_.keep_to(hash);
    const std::uint32_t before = search_.path().expansions;
    const std::uint32_t budget =
        search_.after_restarts(static_cast<std::uint32_t>(math::larger<std::int64_t>(credit_, 0)));
    if (!flies) {
      search_.advance(**map, budget);
    } else if (map != nullptr && NavSearch::asks_game(**map) && detail::Internals::tape(stage_) != nullptr) {
      // A recording keeps the outcome and not the rays, which a search that was loaded casts again.
      const bool was_flying = std::exchange(search_.work_.is_flying, false);
      const auto fly = [&] {
        search_.work_.is_flying = was_flying;
        return search_.advance_in_air(searched, zones(), hash, budget);
      };
      search_.path_ = ask(stage_, {"flight", served_}, Function<NavPath()>(fly)).value_or(NavPath{});
    } else {
      search_.advance_in_air(searched, zones(), hash, budget);
    }
    const std::uint32_t after = search_.path().expansions;
    const std::uint32_t spent = after - math::smaller(before, after);
    credit_ -= spent;
    count(stats_.expansions, spent);
    if (search_.is_searching()) {
      credit_ = math::smaller<std::int64_t>(credit_, 0);
      return;
    }
    client.answer.path = search_.path();
    // It is never carried over, or a small budget would be spent on nothing else.
    const auto points = static_cast<std::int64_t>(search_.path().points.size());
    credit_ -= math::smaller(smoothing_charge * points, math::larger<std::int64_t>(credit_, 0));
  } else {
    client.answer.path.reset(PathStatus::unreachable, PathReason::no_map);
  }
  client.answer.map = served_map_;
  client.answer.goal = search_.query().to;
  client.has_answer = true;
  count(stats_.plans, 1);
  end_search();
}

void NavSystem::move() {
  credit_ += options_.budget;
  for (std::size_t turns = waiting_; credit_ > 0 && (served_ || begin_next(turns));) serve();
  credit_ = math::smaller<std::int64_t>(credit_, 0);
}

void NavSystem::rebuild_queue() {
  queue_.clear();
  clients_.for_each(stage_.entities(), [&](EntityId agent, const Client& client) {
    if (client.ticket != 0) queue_.push_back({client.ticket, agent});
  });
  std::ranges::sort(queue_, {}, [](const Ticket& ticket) { return std::pair(ticket.number, ticket.agent); });
  head_ = 0;
  waiting_ = queue_.size();
}

void NavSystem::client_fields(Archive& archive, EntityId agent, Client& client) {
  archive.field("ticket", client.ticket, Limits::between(0, static_cast<double>(next_ticket_ - 1)));
  if (client.ticket != 0 || served_ == agent) {
    archive.field("request", client.request);
    const Name& profile = client.request.profile;
    if (archive.is_validating() && !profile.empty() && profiles_.find(profile) == nullptr)
      archive.refuse(ErrorCode::unknown_name, "request", profiles_.unknown(profile));
  }
  archive.field("has_answer", client.has_answer);
  if (client.has_answer) archive.field("answer", client.answer);
}

void NavSystem::profile_fields(Archive& archive) {
  std::uint64_t all = 0;
  for (const auto& [named, definition] : profiles_.entries()) all = all * 0x100000001B3U + definition.hash;
  archive.definition("profiles", all);
}

void NavSystem::fields(Archive& archive) {
  archive.field("options", options_);
  map_fields(archive);
  profile_fields(archive);
  overlay_.fields(archive);
  for (std::size_t index = 0; index < zones().all().size() && archive.is_validating(); ++index) {
    const EntityId followed = zones().all()[index].follows;
    archive.require(!followed || stage_.entities().contains(followed), "zones",
                    "a zone follows an entity that does not exist");
  }
  archive.field("changes", changes_);
  archive.field("coming_changes", coming_changes_);
  archive.field("coming_events", coming_events_);
  archive.field("next_ticket", next_ticket_, Limits::between(1, 0x1p62));
  archive.field("served", served_);
  clients_.fields(archive, "clients", stage_.entities(),
                  [&](EntityId agent, Client& client) { client_fields(archive, agent, client); });
  archive.field("served_map", served_map_);
  archive.field("restarts", search_.restarts_, Limits::between(0, NavSearch::most_restarts));
  archive.field("credit", credit_, Limits::between(-0x1p33, 0));
  archive.field("search", search_);
  archive.field("stats", stats_);
  archive.require(
      search_.is_searching() == static_cast<bool>(served_) && (!served_ || clients_.find(served_) != nullptr),
      "served", "must be one of the clients while a search runs, and null otherwise");
  if (!archive.is_loading() || !archive.ok()) return;
  rebuild_queue();
  for (const auto& [named, map] : maps()) map->apply(overlay_, named);
  take_storeys();
}

Value NavSystem::explain(EntityId entity) const {
  const Client* client = clients_.find(entity);
  if (client == nullptr || (!is_pending(entity) && !client->has_answer)) return {};
  Value reasons = Value::object();
  if (served_ == entity)
    reasons.append("searching",
                   Value::object({{"map", served_map_}, {"expansions", search_.path().expansions}}));
  if (client->ticket != 0) {
    std::size_t ahead = 0;
    clients_.for_each(stage_.entities(), [&](EntityId, const Client& other) {
      ahead += other.ticket != 0 && other.ticket < client->ticket ? 1 : 0;
    });
    reasons.append("queued", Value::object({{"ahead", ahead}, {"request", to_value(client->request)}}));
  }
  if (client->has_answer) reasons.append("answer", to_value(client->answer));
  return reasons;
}

}  // namespace wits
