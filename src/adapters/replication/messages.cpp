// Each thing's writer is followed by its reader.
#include "messages.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace wits::detail::net {
namespace {

constexpr std::size_t max_texts = 1024;
constexpr std::size_t longest_kept_text = 512;  // bytes
constexpr std::array build_figures{&Vehicle::mass, &Vehicle::max_speed, &Vehicle::max_force,
                                   &Vehicle::max_turn_rate, &Vehicle::bounding_radius};

bool is_kept(const Name& text, std::size_t kept_so_far) {
  return kept_so_far < max_texts && text.view().size() <= longest_kept_text;
}

bool has_same_build(const Vehicle& a, const Vehicle& b) {
  return a.active == b.active &&
         std::ranges::all_of(build_figures, [&](auto figure) { return a.*figure == b.*figure; });
}

/// A followed goal moves and a drive counts down all the time, so those two alone are no news.
bool has_same_order(const NavAgent& a, const NavAgent& b) {
  return a.order == b.order && (a.order == MoveOrder::follow || a.goal == b.goal) && a.trip == b.trip &&
         a.facing == b.facing && a.drive.at_once == b.drive.at_once && a.drive.swerves == b.drive.swerves &&
         b.drive.seconds <= a.drive.seconds;
}

/// JSON of only what is not the default, so the options' field list stays the only one.
std::string text_of(const NavAgentOptions& options) {
  const Value usual = to_value(NavAgentOptions{});
  const Value given = to_value(options);
  Value differing = Value::object();
  for (const auto& [key, value] : given.members()) {
    if (value != usual[key.view()]) differing.append(key, value);
  }
  return differing.to_json();
}

}  // namespace

void copy_build(const Vehicle& from, Vehicle& to) {
  for (const auto figure : build_figures) to.*figure = from.*figure;
  to.active = from.active;
  to.user_id = from.user_id;
  to.name = from.name;
}

unsigned AgentState::catch_up(const NavAgent& now, EntityRef now_followed, const Vehicle& now_body) {
  NavAgentOptions now_options = now.options;
  now_options.remote = false;
  unsigned parts = 0;
  if (nav.route_serial != now.route_serial || nav.route.size() != now.route.size()) parts |= route | progress;
  if (nav.status != now.status || nav.route_index != now.route_index || nav.link != now.link ||
      nav.reason != now.reason)
    parts |= progress;
  if (!has_same_order(nav, now) || followed != now_followed) parts |= order;
  if (nav.options != now_options) parts |= options;
  if (!has_same_build(body, now_body)) parts |= build;
  if (body.user_id != now_body.user_id || body.name != now_body.name) parts |= identity;
  if (parts == 0) return 0;
  nav = now;
  nav.options.remote = false;
  nav.followed = {};
  followed = now_followed;
  copy_build(now_body, body);
  return parts;
}

void MessageWriter::text(const Name& name) {
  if (!out_.flag(!name.empty())) return;
  const auto known = std::ranges::lower_bound(texts_, name, {}, &Named<std::uint32_t>::name);
  if (out_.flag(known != texts_.end() && known->name == name)) return out_.brief(known->value);
  out_.number(name.view().size());
  out_.raw(std::as_bytes(std::span(name.view())));
  if (is_kept(name, texts_.size())) texts_.insert(known, {name, static_cast<std::uint32_t>(texts_.size())});
}

Name MessageReader::text() {
  if (!in_.flag()) return {};
  if (in_.flag()) {
    const std::uint32_t index = in_.brief(max_texts);
    return require(index < texts_.size()) ? texts_[index] : Name{};
  }
  const Bytes bytes = in_.raw(in_.number32());
  Name name = std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (ok() && is_kept(name, texts_.size())) texts_.push_back(name);
  return name;
}

void MessageWriter::id(NetId agent) {
  out_.number(agent.creator);
  out_.number(agent.serial);
}

NetId MessageReader::id() {
  const NetId agent{in_.number32(), in_.number32()};
  require(static_cast<bool>(agent));
  return agent;
}

void MessageWriter::reference(const EntityRef& entity) {
  if (!out_.flag(static_cast<bool>(entity))) return;
  if (out_.flag(static_cast<bool>(entity.agent))) return id(entity.agent);
  out_.number(entity.user_id);
}

EntityRef MessageReader::reference() {
  if (!in_.flag()) return {};
  return in_.flag() ? EntityRef{.agent = id()} : EntityRef{.user_id = in_.number(UINT64_MAX)};
}

void MessageWriter::point(Vec3 point, Vec3 from) {
  for (int axis = 0; axis < 3; ++axis)
    out_.signed_number(to_steps(point[axis], precision_) - to_steps(from[axis], precision_));
}

Vec3 MessageReader::point(Vec3 from) {
  for (int axis = 0; axis < 3; ++axis)
    from[axis] = from_steps(to_steps(from[axis], precision_) + in_.signed_number(), precision_);
  return from;
}

void MessageWriter::exact(Vec3 point) {
  for (int axis = 0; axis < 3; ++axis) out_.real(point[axis]);
}

Vec3 MessageReader::exact() {
  Vec3 point{};
  for (int axis = 0; axis < 3; ++axis) point[axis] = in_.real();
  return point;
}

void MessageWriter::trip(const TripOptions& trip) {
  if (out_.flag(trip.tolerance != TripOptions{}.tolerance)) out_.real(trip.tolerance);
  if (out_.flag(trip.pace != TripOptions{}.pace)) out_.real(trip.pace);
}

TripOptions MessageReader::trip() {
  TripOptions trip;
  if (in_.flag()) trip.tolerance = in_.real();
  if (in_.flag()) trip.pace = in_.real();
  return trip;
}

void MessageWriter::order(const AgentState& state) {
  const NavAgent& nav = state.nav;
  choice(nav.order);
  if (nav.order == MoveOrder::drive) {
    exact(nav.goal);
    out_.real(nav.drive.seconds);
    out_.flag(nav.drive.at_once);
    out_.flag(nav.drive.swerves);
  } else {
    point(nav.goal);
  }
  trip(nav.trip);
  reference(state.followed);
  if (out_.flag(nav.facing.has_value())) point(nav.facing.value_or(Vec3{}));
}

void MessageReader::order(AgentState& state) {
  NavAgent& nav = state.nav;
  nav.order = in_.choice(nav.order);
  if (nav.order == MoveOrder::drive) {
    nav.goal = exact();
    nav.drive.seconds = in_.real();
    nav.drive.at_once = in_.flag();
    nav.drive.swerves = in_.flag();
  } else {
    nav.goal = point();
  }
  nav.trip = trip();
  state.followed = reference();
  nav.facing = in_.flag() ? std::optional(point()) : std::nullopt;
}

void MessageWriter::route(std::span<const RoutePoint> points) {
  out_.brief(points.size());
  Vec3 previous{};
  for (const RoutePoint& corner : points) {
    point(corner.position, previous);
    // From where the reader has it, so that rounding does not add up.
    for (int axis = 0; axis < 3; ++axis)
      previous[axis] = from_steps(to_steps(corner.position[axis], precision_), precision_);
    text(corner.link);
    if (corner.ends_link()) choice(corner.via);
  }
}

void MessageReader::route(Vector<RoutePoint>& points) {
  const std::uint32_t count = in_.brief(NavAgent::max_route_points);
  points.clear();
  while (points.size() < count && ok()) {
    RoutePoint corner{.position = point(points.empty() ? Vec3{} : points.back().position)};
    corner.link = text();
    if (corner.ends_link()) corner.via = in_.choice(corner.via);
    points.push_back(std::move(corner));
  }
}

void MessageWriter::state(unsigned parts, const AgentState& state) {
  const NavAgent& nav = state.nav;
  out_.brief(parts - 1);
  if ((parts & AgentState::progress) != 0) {
    choice(nav.status);
    out_.brief(nav.route_index);
    text(nav.reason);
    text(nav.link);
    if (!nav.link.empty()) out_.real(nav.link_progress);
  }
  if ((parts & AgentState::route) != 0) route(nav.route);
  if ((parts & AgentState::order) != 0) order(state);
  if ((parts & AgentState::options) != 0) text(text_of(nav.options));
  if ((parts & AgentState::build) != 0) {
    for (const auto figure : build_figures) out_.real(state.body.*figure);
    out_.flag(state.body.active);
  }
  if ((parts & AgentState::identity) != 0) {
    out_.number(state.body.user_id);
    text(state.body.name);
  }
}

void MessageReader::change(AgentState& state) {
  NavAgent& nav = state.nav;
  const unsigned parts = in_.brief(AgentState::all - 1) + 1;
  if ((parts & AgentState::progress) != 0) {
    nav.status = in_.choice(nav.status);
    nav.route_index = in_.brief(NavAgent::max_route_points);
    nav.reason = text();
    nav.link = text();
    nav.link_progress = nav.link.empty() ? 0 : in_.real();
  }
  if ((parts & AgentState::route) != 0) {
    route(nav.route);
    ++nav.route_serial;
  }
  if ((parts & AgentState::order) != 0) order(state);
  if ((parts & AgentState::options) != 0) {
    const Result<NavAgentOptions> options = from_json<NavAgentOptions>(text().view(), {.authored = true});
    if (require(options && !options->remote)) nav.options = *options;
  }
  if ((parts & AgentState::build) != 0) {
    for (const auto figure : build_figures) state.body.*figure = in_.real();
    state.body.active = in_.flag();
  }
  if ((parts & AgentState::identity) != 0) {
    state.body.user_id = in_.number(UINT64_MAX);
    state.body.name = text();
  }
}

void MessageReader::check(const AgentState& state) {
  require(ok() && validate(state.nav) && validate(state.body));
}

void MessageWriter::offer(NetId id, std::span<const PeerId> former, const AgentState& state,
                          const Sample& sample, double time) {
  choice(MessageKind::offer);
  this->id(id);
  out_.brief(former.size());
  for (const PeerId peer : former) out_.number(peer);
  this->state(AgentState::all, state);
  write_time(out_, time);
  write_samples(out_, {&sample, 1});
}

std::uint32_t MessageReader::offer(Offer& offer) {
  offer.id = id();
  offer.former.resize(in_.brief(Offer::max_former));
  for (PeerId& peer : offer.former) peer = in_.number32();
  change(offer.state);
  check(offer.state);
  const double time = read_time(in_);
  Vector<Sample> samples;
  read_samples(in_, samples);
  if (!require(samples.size() == 1)) return 0;
  offer.motion = samples[0].motion(time, precision_);
  return samples[0].slot;
}

void MessageWriter::change(std::uint32_t slot, unsigned parts, const AgentState& state) {
  choice(MessageKind::change);
  out_.number(slot);
  this->state(parts, state);
}

void MessageWriter::event(std::uint32_t slot, const WireEvent& event) {
  choice(MessageKind::event);
  out_.number(slot);
  text(event.event.name);
  text(event.event.detail);
  if (out_.flag(!event.event.link.empty())) text(event.event.link);
  point(event.event.position);
  reference(event.other);
  if (out_.flag(event.event.amount != 0)) out_.bits(std::bit_cast<std::uint64_t>(event.event.amount), 64);
}

WireEvent MessageReader::event() {
  WireEvent read;
  read.event.name = text();
  read.event.detail = text();
  if (in_.flag()) read.event.link = text();
  read.event.position = point();
  read.other = reference();
  if (in_.flag()) read.event.amount = std::bit_cast<double>(in_.bits(64));
  require(ok() && validate(read.event));
  return read;
}

void MessageWriter::withdrawal(std::uint32_t slot, PeerId heir) {
  choice(MessageKind::withdrawal);
  out_.number(slot);
  out_.number(heir);
}

void MessageWriter::command(const WireCommand& command) {
  choice(MessageKind::command);
  id(command.agent);
  out_.number(command.serial);
  choice(command.command.kind);
  if (command.command.kind == AgentCommandKind::go_to) exact(command.command.goal);
  reference(command.target);
  text(command.command.style);
  if (out_.flag(command.command.trip.has_value())) trip(command.command.trip.value_or(TripOptions{}));
}

WireCommand MessageReader::command() {
  WireCommand read{.agent = id(), .serial = in_.number32()};
  read.command.kind = in_.choice(read.command.kind);
  if (read.command.kind == AgentCommandKind::go_to) read.command.goal = exact();
  read.target = reference();
  read.command.style = text();
  if (in_.flag()) read.command.trip = trip();
  require(ok() && validate(read.command));
  return read;
}

void MessageWriter::receipt(const WireCommand& command, bool is_refused) {
  choice(MessageKind::receipt);
  id(command.agent);
  out_.number(command.serial);
  out_.flag(is_refused);
}

bool MessageReader::receipt(WireCommand& command) {
  command.agent = id();
  command.serial = in_.number32();
  return in_.flag();
}

void MessageWriter::flush(Channel& channel) {
  if (out_.size() == 0) return;
  choice(MessageKind::end);
  channel.post(out_.bytes());
  out_.clear();
}

}  // namespace wits::detail::net
