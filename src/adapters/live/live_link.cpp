// The game's side of the link: all of this runs on the thread that steps.
#include <adapters/inspector/page.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/adapters/live.hpp>
#include <wits/scenario.hpp>

#include "brain_watch.hpp"
#include "breakpoints.hpp"
#include "exchange.hpp"
#include "recent_edits.hpp"
#include "server.hpp"

namespace wits::detail::live {
namespace {

/// An entry keeps its type, because a task that reads it as another would assert.
Result<void> set_entry(World& world, const Command& command) {
  WITS_TRY(world.entities().expect(command.agent, "agent"));
  auto* const brains = world.find<BrainRegistry>();
  Blackboard* const board = brains != nullptr ? brains->blackboard(command.agent) : nullptr;
  const BoardEntry* const entry = board != nullptr ? Internals::entry(*board, command.key) : nullptr;
  if (entry == nullptr)
    return Error(ErrorCode::unknown_name, "key", concat("its blackboard has no ", quote(command.key)));
  Result<void> done;
  with_entry_type(entry->type, [&]<class T>(const T& /*sample*/) {
    done = [&]() -> Result<void> {
      const Result<T> value = from_value<T>(command.value, {.authored = true});
      if (!value.has_value()) return Error(value.error().code, command.key, value.error().cause);
      if constexpr (std::is_same_v<T, Vec3>) WITS_TRY(validate(command.key, *value, limits::coordinate));
      if constexpr (std::is_same_v<T, EntityId>) {
        if (*value) WITS_TRY(world.entities().expect(*value, command.key));
      }
      return board->set(BlackboardKey<T>{command.key}, *value);
    }();
  });
  return done;
}

std::string live_page(const Name& title) {
  return inspector::page_with(Value::object(
      {{"title", title}, {"note", ""}, {"isLive", true}, {"isDeflated", false}, {"clips", Value::array()}}));
}

}  // namespace

class Link final : public ReelSink {
 public:
  static Result<Shared<Link>> start(World& world, std::optional<Scenario> scenario, LiveOptions options) {
    WITS_TRY(FlightLoop::check_options(options.history));
    if (options.title.empty())
      options.title = scenario && !scenario->title().empty() ? scenario->title() : "Live";
    auto link = make_shared_object<Link>(world, std::move(scenario), std::move(options));
    Result<std::unique_ptr<Server>> server = Server::start(
        link->options_.port,
        [&exchange = link->exchange_](const Request& request) { return exchange.answer(request); });
    WITS_TRY(server);
    link->server_ = std::move(*server);
    return link;
  }

  Link(World& world, std::optional<Scenario> scenario, LiveOptions options)
      : world_(world),
        scenario_(std::move(scenario)),
        options_(std::move(options)),
        exchange_(live_page(options_.title)) {
    effort = {.drawn_numbers = 2000, .drawing_gap = 0.05};
  }
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() {
    exchange_.close();
    server_.reset();
    detach();
  }

  [[nodiscard]] const std::string& address() const { return server_->address(); }
  [[nodiscard]] bool is_attached() const { return reel_ != nullptr; }

  bool update() {
    if (world_.is_stepping()) return true;
    recent_edits_.forget_old_ones();
    const std::optional<std::string> news = brain_watch_.look(world_, recent_edits_);
    if (news && options_.log) options_.log(*news);
    if (is_attached() || exchange_.has_mail()) serve(news.has_value());
    return !is_paused_ || steps_asked_ > 0;
  }

  void begin_step() override { breakpoints_.catch_up(world_); }

  void take(Chunk kind, std::string_view chunk) override {
    if (kind == Chunk::keys || kind == Chunk::level || kind == Chunk::film) unsent_ += chunk;
  }

  void end_tick(const Shot& /*shot*/) override {
    steps_asked_ -= steps_asked_ > 0 ? 1 : 0;
    const std::optional<Breakpoints::Hit> hit = breakpoints_.check(world_);
    // A game that takes several steps in a frame hears of a pause only after them, so the first hit stands.
    if (hit && stopped_by_.is_null()) {
      is_paused_ = true;
      steps_asked_ = 0;
      stopped_by_ = Value::object({{"breakpoint", to_value(hit->breakpoint)},
                                   {"agent", to_value(hit->agent)},
                                   {"tick", world_.tick()}});
    }
    publish();
  }

 private:
  void serve(bool has_changed) {
    const Exchange::Mail mail = exchange_.collect();
    if (mail.has_new_page) {
      const Result<void> attached = attach();
      publish();
      exchange_.welcome(attached ? history_->so_far() : attached.error());
    }
    if (!mail.has_pages) detach();
    for (const std::shared_ptr<Exchange::Errand>& errand : mail.errands)
      exchange_.respond(*errand, carry_out(errand->command));
    if (!is_attached()) return;
    has_changed = has_changed || mail.has_new_page || !mail.errands.empty() || watched != mail.watched;
    if (!has_changed) return;
    watched = mail.watched;
    for (const EntityId agent : watched) {
      // The chunk is made first, because making it may add the keys that must go before it.
      const std::string reasons = world_.entities().contains(agent) ? reel_->reasons_chunk(agent) : "";
      unsent_ += reasons;
    }
    publish();
  }

  Result<void> attach() {
    if (is_attached()) return {};
    const Scenario* const scenario = scenario_ ? &*scenario_ : nullptr;
    Result<Shared<Reel>> reel = Reel::of(world_, scenario);
    WITS_TRY(reel);
    for (ReelSink* sink : (*reel)->sinks()) {
      if (sink != nullptr && !history_) history_ = sink->flight_loop();
    }
    if (!history_) {
      const Result<Shared<FlightLoop>> started = FlightLoop::start(world_, scenario, options_.history);
      WITS_TRY(started);
      history_ = *started;
    }
    reel_ = history_->reel();
    reel_->add(*this);
    return {};
  }

  /// With nobody watching, nothing may hold the game up or slow it down.
  void detach() {
    if (reel_) reel_->remove(*this);
    reel_.reset();
    history_.reset();
    breakpoints_.clear();
    watched.clear();
    unsent_.clear();
    resume();
  }

  void resume() {
    is_paused_ = false;
    steps_asked_ = 0;
    stopped_by_ = {};
  }

  Response carry_out(const Command& command) {
    constexpr int refused = 409;
    if (!is_attached()) return Response::refusal(refused, "no page is attached");
    if (command.action == Action::download) {
      const Result<RecordingParts> recording = history_->whole();
      if (!recording) return Response::refusal(refused, recording.error().message);
      return {.type = "application/octet-stream", .body = *recording, .download_name = "recording.wits"};
    }
    const Result<void> done = apply(command);
    return done ? Response::json(Value::object()) : Response::refusal(refused, done.error().message);
  }

  Result<void> apply(const Command& command) {
    if (command.action == Action::set) {
      WITS_TRY(set_entry(world_, command));
      recent_edits_.add([this, command] { (void)set_entry(world_, command); });
      return {};
    }
    if (command.breakpoint && command.action == Action::add_breakpoint)
      return breakpoints_.add(*command.breakpoint, world_);
    if (command.breakpoint) {
      breakpoints_.remove(*command.breakpoint);
    } else if (command.action == Action::resume) {
      resume();
    } else {
      is_paused_ = true;
      steps_asked_ = command.action == Action::step ? steps_asked_ + 1 : 0;
      if (command.action == Action::step) stopped_by_ = {};
    }
    return {};
  }

  void publish() {
    const Value status = Value::object({{"firstTick", history_ ? history_->first_tick() : 0},
                                        {"isPaused", is_paused_},
                                        {"stoppedBy", stopped_by_},
                                        {"breakpoints", breakpoints_.list()},
                                        {"news", brain_watch_.news()},
                                        {"refusals", brain_watch_.refusals()}});
    exchange_.publish(unsent_, status.to_json());
    unsent_.clear();
  }

  World& world_;
  std::optional<Scenario> scenario_;  ///< a copy, which shares the game's world
  LiveOptions options_;
  Exchange exchange_;
  std::unique_ptr<Server> server_;
  BrainWatch brain_watch_;
  RecentEdits recent_edits_{world_};

  // These are for as long as a page is attached.
  Shared<Reel> reel_;
  Shared<FlightLoop> history_;
  Breakpoints breakpoints_;
  std::string unsent_;
  bool is_paused_ = false;
  std::uint32_t steps_asked_ = 0;
  Value stopped_by_;
};

}  // namespace wits::detail::live

namespace wits {

Result<LiveLink> LiveLink::start(World& world, LiveOptions options) {
  const Result<Shared<detail::live::Link>> link =
      detail::live::Link::start(world, std::nullopt, std::move(options));
  WITS_TRY(link);
  return LiveLink(*link);
}

Result<LiveLink> LiveLink::start(Scenario& scenario, LiveOptions options) {
  const Result<Shared<detail::live::Link>> link =
      detail::live::Link::start(scenario.world(), scenario, std::move(options));
  WITS_TRY(link);
  return LiveLink(*link);
}

const std::string& LiveLink::address() const {
  WITS_ASSERT(link_, "the link has been moved from");
  return link_->address();
}

bool LiveLink::update() { return !link_ || link_->update(); }

bool LiveLink::is_attached() const { return link_ && link_->is_attached(); }

}  // namespace wits
