#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/version.hpp>
#include <wits/replay/detail/patch.hpp>
#include <wits/replay/detail/player.hpp>

namespace wits::detail {

inline constexpr std::size_t most_frames_searched = 2000;

inline Error malformed() { return {ErrorCode::syntax, "", "the recording is malformed"}; }

WITS_IMPL Player::Player(Shared<const RecordingIndex> index, PlaybackOptions options)
    : index_(std::move(index)), options_(std::move(options)), keys_(index_->keys) {}

WITS_IMPL Player::~Player() {
  if (world_) detail::Internals::tape(*world_) = nullptr;
}

WITS_IMPL Error Player::refusal_at(std::uint64_t tick, const Error& error) const {
  const bool lacks_definition = error.code == ErrorCode::unknown_name;
  return index_->refusal(
      error.code,
      concat("tick ", tick, ": ", error.message,
             lacks_definition ? " (a game's own code must be given to a Playback's set_up)" : ""));
}

WITS_IMPL bool Player::keeps_to(std::uint64_t hash, std::uint64_t tick) {
  const bool is_exact = world_->hash() == hash;
  if (index_->made_by == version) return is_exact;
  parted_at_ = is_exact ? std::nullopt : std::optional(parted_at_.value_or(tick));
  return true;
}

WITS_IMPL Error Player::mismatch(std::uint64_t tick) const {
  return index_->refusal(
      ErrorCode::conflict,
      concat("tick ", tick,
             " does not play back as it was recorded: the game's tasks or callbacks may have used or "
             "changed something that was not recorded"));
}

WITS_IMPL Result<void> Player::make_world() {
  Shared<Scenario> scenario;
  Shared<World> world;
  if (index_->scenario.is_null()) {
    world = make_shared_object<World>(
        WorldOptions{.parallel_for = options_.parallel_for, .max_vector_lanes = options_.max_vector_lanes});
  } else {
    Result<Scenario> loaded = detail::Internals::from_source<Scenario>(
        index_->scenario, ScenarioOptions{.read_level = options_.read_level,
                                          .kinds = options_.kinds,
                                          .parallel_for = options_.parallel_for,
                                          .max_vector_lanes = options_.max_vector_lanes});
    WITS_TRY(loaded);
    scenario = make_shared_object<Scenario>(std::move(*loaded));
    world = Shared<World>(scenario, &scenario->world());
  }
  if (options_.set_up) WITS_TRY(options_.set_up(*world));
  detail::Internals::tape(*world) = this;
  scenario_ = std::move(scenario);
  world_ = std::move(world);
  definitions_.reset();
  as_set_up_ = {};
  return {};
}

WITS_IMPL Result<void> Player::add_systems(const Value& definitions) {
  const auto systems = [&] {
    const Value held = to_value(DefinitionsOf{*world_});
    Vector<Name> names;
    for (const Value::Member& system : held.members()) names.push_back(system.name);
    return names;
  };
  Vector<Name> names = systems();
  for (const Value::Member& system : definitions.members()) {
    if (std::ranges::find(names, system.name) != names.end()) continue;
    if (!add_built_in_system(*world_, system.name))
      return Error(ErrorCode::unknown_name, "", concat("unknown system ", quote(system.name)));
    names = systems();
  }
  // The game's order has each system after those that it needs, so it suits this world too. One that wits has
  // come to need since an earlier version goes before all that were added after it.
  auto& added = Internals::systems(*world_);
  Vector<std::size_t> ranks(added.size());
  std::size_t next_rank = definitions.members().size();
  for (std::size_t index = added.size(); index-- > 0;) {
    const auto recorded = std::ranges::find(definitions.members(), names[index], &Value::Member::name);
    const bool is_recorded = recorded != definitions.members().end();
    if (!is_recorded && (index_->made_by == version || !added[index].is_built_in)) {
      return Error(ErrorCode::conflict, "set_up",
                   concat("adds ", quote(names[index]), ", a system that the game did not have"));
    }
    ranks[index] =
        is_recorded ? static_cast<std::size_t>(recorded - definitions.members().begin()) : next_rank;
    next_rank = math::smaller(next_rank, ranks[index]);
  }
  std::ranges::sort(added, {}, [&](const auto& one) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(names, Name(one.system->name())) - names.begin());
    return std::pair(ranks[index], index);
  });
  return {};
}

WITS_IMPL Result<void> Player::define(std::size_t definitions, std::uint64_t tick) {
  if (definitions_ == definitions) return {};
  definitions_ = SIZE_MAX;  // If this is refused halfway, the next seek makes a new world.
  const PackedDefinitions& wanted = index_->definitions[definitions];
  const std::optional<Value> tree = unpack(wanted.tree, keys_);
  if (!tree) return refusal_at(tick, malformed());
  const DefinitionsOf held{*world_};
  const auto define_all = [&]() -> Result<void> {
    if (hash_of(held) != wanted.hash) WITS_TRY(read_tree(*tree, {}, visit_of(held)));
    return {};
  };
  // A game that rewinds takes definitions away, which loading these over the last ones does not.
  const bool was_defined = !as_set_up_.bytes().empty();
  const bool has_systems = was_defined && tree->members().size() == Internals::systems(*world_).size();
  if (!has_systems || !define_all() || hash_of(held) != wanted.hash) {
    if (was_defined) world_->rewind(as_set_up_);
    if (const Result<void> added = add_systems(*tree); !added) return refusal_at(tick, added.error());
    world_->checkpoint(as_set_up_);
    if (const Result<void> defined = define_all(); !defined) return refusal_at(tick, defined.error());
  }
  definitions_ = definitions;
  return {};
}

WITS_IMPL Result<void> Player::load(std::string_view packed, std::uint64_t hash, std::uint64_t tick) {
  const std::optional<Value> tree = unpack(packed, keys_);
  if (!tree) return refusal_at(tick, malformed());
  const Result<LoadReport> loaded = load_value(*world_, *tree);
  if (!loaded) return refusal_at(tick, loaded.error());
  if (keeps_to(hash, tick)) return {};
  if (loaded->changed.empty()) return mismatch(tick);
  return refusal_at(tick, Error(ErrorCode::conflict, loaded->changed.front(),
                                "is not defined as it was in the game; see set_up"));
}

WITS_IMPL Result<void> Player::restore(std::size_t frame) {
  const Frame& stored = index_->frames[frame];
  // No call takes a system away again.
  if (!world_ || definitions_ > stored.state_definitions) {
    if (const Result<void> made = make_world(); !made) return refusal_at(stored.tick, made.error());
  }
  WITS_TRY(define(stored.state_definitions, stored.tick));
  parted_at_.reset();
  WITS_TRY(load(stored.state, stored.hash, stored.tick));
  frame_ = frame;
  return {};
}

WITS_IMPL bool Player::unfold_changes(const Frame& frame) {
  const bool is_from_last = (frame.flags & StepFlags::from_last) != 0;
  after_.shrink_to(0);
  if (index_->version == 1) return apply_delta(after_, is_from_last ? before_.view() : "", frame.changes);
  std::swap(patch_, last_patch_);
  patch_.shrink_to(0);
  return apply_delta(patch_, is_from_last ? last_patch_.view() : "", frame.changes) &&
         apply_patch(after_, before_.view(), patch_.view());
}

WITS_IMPL Result<void> Player::make_changes(const Frame& frame) {
  const bool is_changed = (frame.flags & StepFlags::changed) != 0;
  const bool is_from_last = is_changed && (index_->version > 1 || (frame.flags & StepFlags::from_last) != 0);
  if (!is_changed && definitions_ == frame.definitions) return {};
  // Defining may disturb the state, so that is taken first and loaded last.
  before_.shrink_to(0);
  if (!is_changed || is_from_last) pack_fields(before_, keys_, visit_of(*world_));
  const bool fits = !is_changed || unfold_changes(frame);
  const auto load_state = [&](std::string_view state) -> Result<void> {
    WITS_TRY(define(frame.definitions, frame.tick));
    return load(state, frame.input_hash, frame.tick);
  };
  if (!is_from_last || !parted_at_) {
    Result<void> made =
        fits ? load_state(is_changed ? after_.view() : before_.view()) : refusal_at(frame.tick, malformed());
    if (made || !is_from_last || index_->made_by == version) return made;
    parted_at_ = frame.tick;
  }
  WITS_TRY(load_state(before_.view()));
  change_bodies();
  return {};
}

// A difference is from a state that this world no longer has. Only the bodies, which come first and are of
// one size in every version, still lie where it expects them.
WITS_IMPL void Player::change_bodies() {
  const std::optional<Value> bodies = unpack(member_of(after_.view(), "entities", keys_), keys_);
  if (!bodies || bodies->elements().size() < world_->entities().slot_count()) return;
  EntityManager& entities = world_->entities();
  for (std::uint32_t index = 0; index < entities.slot_count(); ++index) {
    const EntityId entity = entities.id_at(index);
    const Value& slot = (*bodies)[std::size_t{index}];
    const std::uint64_t generation = slot["generation"].to_uint64().value_or(0);
    if (entity && generation > entity.generation) entities.remove(entity);
  }
  (void)load_value(*world_, to_value(*world_).set("entities", *bodies));
}

WITS_IMPL Result<void> Player::play(const Frame& frame) {
  WITS_TRY(make_changes(frame));
  answers_.emplace(frame.answers);
  const bool by_scenario = scenario_ && (frame.flags & StepFlags::by_scenario) != 0;
  const Result<void> stepped = by_scenario ? scenario_->step() : world_->step(frame.dt);
  answers_.reset();
  if (!stepped) return refusal_at(frame.tick, stepped.error());
  if (!keeps_to(frame.hash, frame.tick)) return mismatch(frame.tick);
  if (!parted_at_ || frame.state.empty()) return {};
  WITS_TRY(define(frame.state_definitions, frame.tick));
  parted_at_.reset();
  return load(frame.state, frame.hash, frame.tick);
}

WITS_IMPL Result<void> Player::go_to(std::size_t frame) {
  if (is_at_frame_ && frame == frame_) return {};
  // From a checkpoint before it, so that the world has the events of the frame's own step.
  std::size_t checkpoint = frame == 0 ? 0 : frame - 1;
  const bool can_go_on = std::exchange(is_at_frame_, false) && frame_ < frame;
  while (index_->frames[checkpoint].state.empty() && !(can_go_on && checkpoint == frame_)) --checkpoint;
  if (!can_go_on || checkpoint != frame_) WITS_TRY(restore(checkpoint));
  for (; frame_ < frame; ++frame_) WITS_TRY(play(index_->frames[frame_ + 1]));
  is_at_frame_ = true;
  return {};
}

WITS_IMPL Result<void> Player::go_to_input(std::size_t frame) {
  WITS_TRY(go_to(frame - 1));
  is_at_frame_ = false;
  return make_changes(index_->frames[frame]);
}

WITS_IMPL std::optional<Value> Player::answer(const Question& question,
                                              FunctionRef<std::optional<Value>()> call) {
  if (!answers_) {
    std::optional<Value> given = call();
    return given ? given : latest_answer(question);
  }
  // A callback that the game had not set left nothing on the tape.
  ByteReader ahead = *answers_;
  const TapedAnswer next = take_answer(ahead, keys_);
  if (!ahead.ok() || !is_same(next.question, question)) return std::nullopt;
  answers_ = ahead;
  return unpack(next.packed, keys_);
}

WITS_IMPL std::optional<Value> Player::latest_answer(const Question& question) const {
  double age = 0;
  for (std::size_t frame = frame_;
       frame > 0 && age <= answer_lifetime && frame_ - frame < most_frames_searched; --frame) {
    std::string_view latest;
    for (ByteReader in(index_->frames[frame].answers); !in.at_end();) {
      const TapedAnswer taped = take_answer(in, keys_);
      if (is_same(taped.question, question)) latest = taped.packed;
    }
    if (!latest.empty()) return unpack(latest, keys_);
    age += index_->frames[frame].dt;
  }
  return std::nullopt;
}

}  // namespace wits::detail

namespace wits {

WITS_IMPL Result<Playback> Playback::start(const Recording& recording, PlaybackOptions options) {
  Playback playback(
      make_shared_object<detail::Player>(detail::Internals::index(recording), std::move(options)));
  WITS_TRY(playback.seek(recording.first_tick()));
  return playback;
}

WITS_IMPL Result<void> Playback::seek(std::uint64_t tick) {
  const detail::RecordingIndex& index = player_->index();
  if (const std::optional<std::size_t> frame = index.frame_at(tick)) return player_->go_to(*frame);
  return index.missing(tick);
}

WITS_IMPL Result<void> Playback::step() {
  const detail::RecordingIndex& index = player_->index();
  const std::size_t next = index.reach(player_->tick() + 1);
  return next < index.timeline.size() ? player_->go_to(index.timeline[next]) : seek(player_->tick() + 1);
}

WITS_IMPL bool Playback::at_end() const { return player_->tick() >= player_->index().frames.back().tick; }
WITS_IMPL std::optional<std::uint64_t> Playback::parted_at() const { return player_->parted_at(); }
WITS_IMPL const World& Playback::world() const { return player_->world(); }
WITS_IMPL const Scenario* Playback::scenario() const { return player_->scenario(); }

}  // namespace wits
