#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/detail/float_mode.hpp>
#include <wits/core/version.hpp>
#include <wits/replay/detail/reel.hpp>
#include <wits/scenario/scenario.hpp>

namespace wits::detail {

WITS_IMPL Result<Shared<Reel>> Reel::of(World& world, const Scenario* scenario) {
  if (world.is_stepping()) return Error(ErrorCode::wrong_state, "start", "cannot be called during a step");
  Tape* const tape = Internals::tape(world);
  Shared<Reel> reel = tape != nullptr ? tape->reel() : make_shared_object<Reel>(world);
  if (!reel) return Error(ErrorCode::conflict, "world", "is being played back");
  if (reel->is_stepping_) return Error(ErrorCode::wrong_state, "start", "cannot be called during a step");
  WITS_TRY(validate(world));
  if (scenario != nullptr) reel->camera_.show_ground(scenario->level().map);
  return reel;
}

WITS_IMPL Value Reel::header_of(const Scenario* scenario) {
  if (scenario == nullptr) return Value::object({{"wits", version}, {"scenario", nullptr}});
  return Value::object(
      {{"wits", version}, {"title", scenario->title()}, {"scenario", Internals::source(*scenario)}});
}

WITS_IMPL void Reel::let_go() {
  if (world_ != nullptr && Internals::tape(*world_) == this) Internals::tape(*world_) = nullptr;
}

WITS_IMPL bool Reel::is_recording() const {
  return std::ranges::any_of(sinks_,
                             [](const ReelSink* sink) { return sink != nullptr && sink->takes_chunks; });
}

WITS_IMPL void Reel::add(ReelSink& sink) {
  std::erase(sinks_, nullptr);
  sinks_.push_back(&sink);
  Internals::tape(*world_) = this;
}

WITS_IMPL void Reel::remove(ReelSink& sink) {
  std::ranges::replace(sinks_, &sink, nullptr);
  if (std::ranges::count(sinks_, nullptr) == std::ssize(sinks_)) let_go();
}

WITS_IMPL void Reel::open_for(ReelSink& sink) {
  const bool is_first = !is_recording();
  const Shared<const std::string> definitions = definitions_;
  add(sink);
  add_definitions();
  if (definitions_ == definitions) sink.take(Chunk::definitions, *definitions);
  Capture& present = is_first ? left_ : found_;
  present.take(*world_);
  const std::uint64_t hash = hash_bytes(present.bytes());
  if (is_first) hash_ = hash;
  must_send_all_ = !is_first && (must_send_all_ || hash != hash_);

  put_state(hash);
  sink.take(Chunk::state, seal(Chunk::state));
  const Shared<const std::string> level = level_;
  put_film(present);
  if (level && level_ == level) sink.take(Chunk::level, *level);
  sink.take(Chunk::film, seal(Chunk::film));
  // The others have not had that shot, and so cannot go on from it.
  if (!is_first) film_.cut();
  sink.end_tick(camera_.shot());
}

WITS_IMPL std::string Reel::opening(const Value& header) {
  pack_value(contents_, keys_, header);
  const std::string header_chunk(seal(Chunk::header));
  ByteWriter texts;
  for (const Name& key : keys_.keys()) texts.put_text(key);
  ByteWriter keys_chunk;
  put_chunk(keys_chunk, Chunk::keys, texts.view());
  return concat(recording_opening(), keys_chunk.view(), header_chunk);
}

// The state lets two recordings be compared even where neither can be played.
WITS_IMPL std::string Reel::closing(bool has_state) {
  constexpr std::size_t most_explained = 2000;
  if (world_ == nullptr || world_->hash() != hash_) return {};
  std::string chunks;
  if (!has_state) {
    add_definitions();
    pack_state(hash_);
    chunks = seal(Chunk::state);
  }
  without_asking([&] { put_reasons(contents_, keys_, camera_.explain_all(*world_, most_explained)); });
  return chunks.append(seal(Chunk::reasons));
}

WITS_IMPL std::string Reel::reasons_chunk(EntityId agent) {
  without_asking([&] { put_reasons(contents_, keys_, std::array{Reasons{agent, world_->explain(agent)}}); });
  return std::string(seal(Chunk::reasons));
}

WITS_IMPL bool Reel::note_changes() {
  found_.take(*world_);
  if (!must_send_all_ && found_.is_like(left_)) return false;
  unchanged_.compare(left_, found_);
  patch_.shrink_to(0);
  pack_fields(patch_, keys_, visit_of(*world_), must_send_all_ ? nullptr : &unchanged_);
  changes_.shrink_to(0);
  put_delta(changes_, last_patch_.view(), patch_.view());
  return true;
}

WITS_IMPL Result<void> Reel::step(Stepper stepper, double dt, FunctionRef<Result<void>()> run) {
  if (is_stepping_) return run();
  const Shared<Reel> kept_alive = shared_from_this();
  for (ReelSink* sink : sinks_) {
    if (sink != nullptr) sink->begin_step();
  }
  if (!is_recording()) return run();
  add_definitions();
  const bool is_changed = note_changes();
  answers_.shrink_to(0);
  is_stepping_ = true;
  Result<void> stepped = run();
  is_stepping_ = false;
  if (!stepped || world_ == nullptr) return stepped;

  left_.take(*world_);
  hash_ = hash_bytes(left_.bytes());
  must_send_all_ = false;
  contents_.put_count(world_->tick());
  contents_.put(hash_);
  contents_.put(static_cast<std::uint8_t>((stepper == Stepper::scenario ? StepFlags::by_scenario : 0U) |
                                          (is_changed ? StepFlags::changed : 0U) |
                                          (last_patch_.size() > 0 ? StepFlags::from_last : 0U)));
  contents_.put(dt);
  if (is_changed) {
    contents_.put(hash_bytes(found_.bytes()));
    contents_.put_text(changes_.view());
    std::swap(patch_, last_patch_);
  }
  contents_.put_bytes(answers_.view());
  send(Chunk::step, seal(Chunk::step));
  end_step();
  return {};
}

WITS_IMPL void Reel::end_step() {
  const auto wants_checkpoint = [](const ReelSink* sink) {
    return sink != nullptr && sink->wants_checkpoint();
  };
  if (std::ranges::any_of(sinks_, wants_checkpoint)) {
    add_definitions();
    put_state(hash_);
    send(Chunk::state, seal(Chunk::state));
  }
  put_film(left_);
  send(Chunk::film, seal(Chunk::film));
  // By number, since a sink may add another.
  for (std::size_t number = 0, count = sinks_.size(); number < math::smaller(count, sinks_.size());
       ++number) {
    if (sinks_[number] != nullptr) sinks_[number]->end_tick(camera_.shot());
  }
}

WITS_IMPL void Reel::add_definitions() {
  const DefinitionsOf definitions{*world_};
  hashed_.capture(definitions);
  if (definitions_hash_ == hashed_.hash()) return;
  must_send_all_ = true;
  definitions_hash_ = hashed_.hash();
  contents_.put(*definitions_hash_);
  pack_fields(contents_, keys_, visit_of(definitions));
  definitions_ = share(std::string(seal(Chunk::definitions)));
  send(Chunk::definitions, *definitions_);
}

WITS_IMPL void Reel::pack_state(std::uint64_t hash) {
  contents_.put_count(world_->tick());
  contents_.put(hash);
  pack_fields(contents_, keys_, visit_of(*world_));
}

// A recording may be read from any state on, so nothing after it leans on what came before.
WITS_IMPL void Reel::put_state(std::uint64_t hash) {
  pack_state(hash);
  last_patch_.shrink_to(0);
  film_.cut();
  camera_.hasten_drawing();
}

WITS_IMPL void Reel::put_film(const Capture& capture) {
  Effort effort;
  watched_.clear();
  for (const ReelSink* sink : sinks_) {
    if (sink == nullptr) continue;
    effort = effort.with(sink->effort);
    watched_.insert(watched_.end(), sink->watched.begin(), sink->watched.end());
  }
  without_asking([&] { camera_.shoot(*world_, effort, watched_); });
  if (camera_.is_level_new()) {
    contents_.put_bytes(camera_.level());
    level_ = share(std::string(seal(Chunk::level)));
    send(Chunk::level, *level_);
  }
  gather_clues(capture);
  film_.put(contents_, keys_, camera_.shot(), clues_);
}

WITS_IMPL void Reel::gather_clues(const Capture& capture) {
  constexpr std::size_t most_digested = std::size_t{256} << 10U;
  constexpr std::size_t most_own_bytes = std::size_t{4} << 10U;
  clues_.digests.clear();
  ByteWriter& own = clues_.own_state;
  own.shrink_to(0);
  const std::size_t start = open_container(own, Tag::object);
  std::size_t own_bytes = 0;
  const PartMarks& marks = capture.marks();
  std::size_t mark = world_->entities().slot_count();
  for (const auto& added : Internals::systems(*world_)) {
    const std::span<const std::byte> bytes = capture.bytes_of(marks[mark]);
    mark = marks[mark].next;
    if (capture.bytes().size() <= most_digested)
      clues_.digests.push_back(static_cast<std::uint32_t>(hash_bytes(bytes)));
    if (added.is_built_in || own_bytes + bytes.size() > most_own_bytes) continue;
    own_bytes += bytes.size();
    keys_.put(own, added.system->name());
    pack_fields(own, keys_, visit_of(*added.system));
  }
  close_container(own, start);
  if (own_bytes == 0) own.shrink_to(0);
}

WITS_IMPL std::string_view Reel::seal(Chunk kind) {
  if (sent_keys_ < keys_.keys().size()) {
    ByteWriter texts;
    for (const Name& key : keys_.keys().subspan(sent_keys_)) texts.put_text(key);
    sent_keys_ = keys_.keys().size();
    sealed_.shrink_to(0);
    put_chunk(sealed_, Chunk::keys, texts.view());
    send(Chunk::keys, sealed_.view());
  }
  if (std::uint64_t{contents_.size()} > UINT32_MAX) {
    for (ReelSink* sink : sinks_) {
      if (sink != nullptr)
        sink->fail({ErrorCode::limit_exceeded, "", "a recording cannot hold a world of more than 4 GiB"});
    }
    contents_.shrink_to(0);
  }
  sealed_.shrink_to(0);
  put_chunk(sealed_, kind, contents_.view());
  contents_.shrink_to(0);
  return sealed_.view();
}

WITS_IMPL void Reel::send(Chunk kind, std::string_view chunk) const {
  for (ReelSink* sink : sinks_) {
    if (sink != nullptr) sink->take(kind, chunk);
  }
}

WITS_IMPL void Reel::without_asking(FunctionRef<void()> look) {
  const StandardFloatMode mode;
  is_looking_ = true;
  look();
  is_looking_ = false;
}

WITS_IMPL void Reel::keep(const Question& question, const Value& answer) {
  constexpr std::size_t most_kept = 16;
  if (!world_->entities().contains(question.agent)) return;
  if (question.agent.index >= kept_answers_.size())
    kept_answers_.resize(question.agent.index + std::size_t{1});
  Vector<KeptAnswer>& kept = kept_answers_[question.agent.index];
  auto place = std::ranges::find_if(kept, [&](const KeptAnswer& one) {
    return one.other == question.other && one.callback == question.callback;
  });
  if (place == kept.end())
    place =
        kept.size() < most_kept ? kept.emplace(place) : std::ranges::min_element(kept, {}, &KeptAnswer::time);
  *place = {question.callback, question.other, answer, world_->now()};
}

WITS_IMPL std::optional<Value> Reel::answer(const Question& question,
                                            FunctionRef<std::optional<Value>()> call) {
  if (is_looking_ && !question.is_harmless) {
    if (question.agent.index >= kept_answers_.size()) return std::nullopt;
    for (const KeptAnswer& kept : kept_answers_[question.agent.index]) {
      const bool is_recent = kept.time <= world_->now() && world_->now() - kept.time <= answer_lifetime;
      if (kept.other == question.other && kept.callback == question.callback && is_recent) return kept.answer;
    }
    return std::nullopt;
  }
  // A playback never runs the callback, so it will not ask what the callback itself asks.
  const bool is_kept = is_stepping_ && !is_answering_;
  const bool was_answering = std::exchange(is_answering_, true);
  std::optional<Value> given = call();
  is_answering_ = was_answering;
  if (!is_kept || !given) return given;
  put_answer(answers_, keys_, question, *given);
  if (!question.is_harmless) keep(question, *given);
  return given;
}

}  // namespace wits::detail
