#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/ask.hpp>
#include <wits/core/detail/name_book.hpp>
#include <wits/core/stage.hpp>

namespace wits {

Stage::Stage(WorldOptions options)
    : seed_(options.seed),
      parallel_for_(std::move(options.parallel_for)),
      max_vector_lanes_(options.max_vector_lanes),
      random_(Random::mixed(seed_, 0)),
      names_(make_shared_object<detail::NameBook>()) {
  provide(random_);
  provide(entities_);
  keep_definitions(names_.get(), [this] { return [this, kept = *names_] { names_->restore(kept); }; });
  entities_.on_remove_ = [this](EntityId id) {
    removed_.push_back(id);
    if (!is_stepping()) forget_removed();
  };
}

// Newest first, because a system may hold references to those that it asked for.
Stage::~Stage() {
  if (tape_ != nullptr) tape_->stage_destroyed();
  keeper_.release();
  while (!systems_.empty()) systems_.pop_back();
}

Random Stage::random_for(EntityId entity, std::string_view purpose) const {
  const std::uint64_t stream = std::uint64_t{entity.generation} << 32U | entity.index;
  return Random::mixed(seed_ ^ hash_bytes(std::as_bytes(std::span(purpose))), stream);
}

void Stage::adopt(Shared<System> system, std::string_view signature) {
  WITS_ASSERT(!is_stepping(), "systems cannot be added during a step");
  for (const AddedSystem& added : systems_) {
    WITS_ASSERT(added.system->name() != system->name(), "another system has this name");
  }
  Value as_added = to_value(*system);
  systems_.push_back(
      {std::move(system), std::move(as_added), detail::qualified_name(signature).starts_with("wits::")});
}

void Stage::set_service(detail::TypeKey type, void* object) {
  std::erase_if(services_, [&](const Service& service) { return service.type == type; });
  services_.push_back({type, object});
}

void Stage::note_redefinition(const void* owner) {
  keeper_.note_change(owner);
  keeper_.note_change(names_.get());
}

Result<void> Stage::raise(Event event) {
  WITS_TRY(validate("event", event));
  if (!event.link.empty()) WITS_TRY(validate("event.link", event.link, limits::name));
  events_.push(std::move(event));
  return {};
}

Result<void> Stage::intend(EntityId agent, Intent intent) {
  WITS_TRY(validate("agent", agent));
  WITS_TRY(validate("intent", intent));
  intents_.push({agent, std::move(intent)});
  return {};
}

Result<void> Stage::send(Message message, double delay) {
  WITS_TRY(validate("message", message));
  WITS_TRY(validate("delay", delay, Limits::between(0, 1e15)));
  mailbox_.post(std::move(message), now() + delay);
  return {};
}

void Stage::begin_step(double dt) {
  clock_.advance(dt);
  dt_ = dt;
  entities_.stepping_ = true;
}

void Stage::end_step() {
  entities_.refresh_index();
  mailbox_.collect(now(), entities_);
  for (const Message& message : messages()) {
    for (const AddedSystem& added : systems_) {
      if (message.receiver && !entities_.contains(message.receiver)) break;
      if (added.system->receive(message)) break;
    }
  }
  forget_removed();
  events_.publish();
  intents_.publish();
  dt_ = 0;
  entities_.stepping_ = false;
  entities_.refresh_index();
}

void Stage::defer_removals(FunctionRef<void()> call) {
  const bool was_forgetting = std::exchange(forgetting_, true);
  call();
  forgetting_ = was_forgetting;
  if (!is_stepping()) forget_removed();
}

void Stage::forget_removed() {
  if (forgetting_) return;
  forgetting_ = true;
  std::ranges::sort(removed_);
  // NOLINTNEXTLINE(modernize-loop-convert): a task that stops here may remove more, which grows the list.
  for (std::size_t next = 0; next < removed_.size(); ++next) {
    for (std::size_t index = systems_.size(); index-- > 0;) systems_[index].system->forget(removed_[next]);
  }
  for (const EntityId id : removed_) entities_.release(id.index);
  removed_.clear();
  forgetting_ = false;
}

void Stage::shared_fields(Archive& archive) {
  WITS_ASSERT(!is_stepping() && !forgetting_, "a world cannot be saved, loaded or hashed from inside a task");
  archive.field("seed", seed_);
  archive.field("clock", clock_);
  archive.field("random", random_);
  entities_.fields(archive);
  archive.field("events", events_);
  archive.field("intents", intents_);
  archive.field("messages", mailbox_);
}

void Stage::event_link_fields(Archive& archive) {
  bool has_any = false;
  for (std::size_t index = 0; index < events_.size(); ++index) {
    if (archive.is_loading()) events_[index].link = {};
    has_any = has_any || !events_[index].link.empty();
  }
  if (!archive.seldom("event_links", has_any)) return;
  archive.member("event_links", limits::any, [&] {
    archive.as_tuple(events_.size(), [&](std::size_t index) { archive.value(events_[index].link); });
  });
}

}  // namespace wits
