#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/ask.hpp>
#include <wits/core/detail/float_mode.hpp>
#include <wits/world/world.hpp>

namespace wits {
namespace detail {

inline constexpr std::uint32_t save_version = 1;

inline Error refusal_during_step(std::string_view call) {
  return {ErrorCode::wrong_state, call, "cannot be called during a step"};
}

/// The seal is a sum of the keys. It tells a save that has lost a key from one that never had it. A save
/// of 1.0 has none, and is taken at its word.
inline void read_seal(Archive& archive) {
  Name seal;
  archive.field("seal", seal, limits::any.optional());
  Internals::backend(archive)->trusts_keys =
      seal.empty() || seal == to_hex(sum_of_keys((*archive.source())["systems"]));
}

/// Returns the system to the state in which it was added.
inline Result<LoadReport> reset_system(System& system, const Value& as_added) {
  return read_tree(as_added, {}, [&](Archive& archive) {
    Internals::backend(archive)->set_lenient(true);
    archive.value(system);
  });
}

/// A field that a game's system has gained since the save has the value that it had when the system was
/// added.
inline void load_games_system(Archive& archive, System& system, const Value& as_added) {
  ArchiveBackend& backend = *Internals::backend(archive);
  const auto load = [&] {
    archive.object(system.name(), [&] {
      backend.set_lenient(backend.trusts_keys);
      system.fields(archive);
    });
  };
  LoadReport& report = *backend.report();
  const std::size_t changed = report.changed.size();
  const std::size_t restarted = report.restarted.size();
  load();
  if (!archive.ok() || report.changed.size() == changed) return;
  report.changed.resize(changed);
  report.restarted.resize(restarted);
  (void)reset_system(system, as_added);  // Whatever it refuses, the save then has its say.
  load();
}

}  // namespace detail

/// What saves and checkpoints hold. Hashes and recordings leave out the links of events, because recordings
/// that were made without them must still play.
struct World::Stored {
  static constexpr std::string_view schema = World::schema;

  explicit Stored(const World& whole) : world(const_cast<World&>(whole)) {}

  void fields(Archive& archive) {
    world.fields(archive);
    if (!archive.is_loading()) world.event_link_fields(archive);
  }

  World& world;
};

WITS_IMPL Result<void> World::step(double dt) {
  if (is_stepping()) return detail::refusal_during_step("step");
  const detail::StandardFloatMode mode;
  const auto run = [&]() -> Result<void> {
    WITS_TRY(validate("dt", dt, step_limits));
    WITS_TRY(entities().validate_vehicles(parallel_for()));
    for (const AddedSystem& added : systems()) WITS_TRY(added.system->can_step());

    begin_step(dt);
    for (const auto phase : {&System::sense, &System::decide, &System::move, &System::commit}) {
      entities().refresh_index();
      for (const AddedSystem& added : systems()) ((*added.system).*phase)();
    }
    end_step();
    return {};
  };
  detail::Tape* const tape = detail::Internals::tape(*this);
  return tape != nullptr ? tape->step(detail::Stepper::world, dt, run) : run();
}

WITS_IMPL std::string World::save() const {
  const detail::StandardFloatMode mode;
  detail::WrittenText save = detail::write_text(detail::visit_of(Stored(*this)), "systems");
  save.text.insert(save.text.size() - 1,
                   detail::concat(R"(,"seal":")", detail::to_hex(save.sum_of_keys), '"'));
  return std::move(save.text);
}

WITS_IMPL Result<LoadReport> World::load(std::string_view bytes, std::string_view file) {
  if (is_stepping()) return detail::refusal_during_step("load");
  const detail::StandardFloatMode mode;
  Stored stored(*this);
  Result<LoadReport> loaded = load_json(stored, bytes, {.file = file});
  if (loaded) loaded->changed.insert(loaded->changed.end(), unlike_save_.begin(), unlike_save_.end());
  return loaded;
}

WITS_IMPL void World::checkpoint(Checkpoint& into) const {
  const detail::StandardFloatMode mode;
  into.capture(Stored(*this));
  detail::Internals::definitions(into) = definition_keeper().in_force();
}

WITS_IMPL void World::rewind(const Checkpoint& to) {
  WITS_ASSERT(!to.bytes().empty(), "the checkpoint is empty: give it to checkpoint() first");
  const detail::StandardFloatMode mode;
  definition_keeper().restore(detail::Internals::definitions(to));
  to.restore(*this);
}

WITS_IMPL std::uint64_t World::hash() const {
  const detail::StandardFloatMode mode;
  hashed_.capture(*this);
  return hashed_.hash();
}

WITS_IMPL Name World::activity(EntityId entity) const {
  Name errand;
  for (std::size_t index = systems().size(); index-- > 0;) {
    const System& system = *systems()[index].system;
    Name word = system.activity(entity);
    if (!word.empty() && !system.only_carries_out()) return word;
    if (errand.empty()) errand = std::move(word);
  }
  return errand;
}

WITS_IMPL Value World::explain(EntityId entity) const {
  Value reasons = Value::object();
  for (const AddedSystem& added : systems()) {
    Value reason = added.system->explain(entity);
    if (!reason.is_null()) reasons.append(added.system->name(), std::move(reason));
  }
  return reasons;
}

WITS_IMPL void World::draw(DebugDraw& draw) const {
  for (const AddedSystem& added : systems()) added.system->draw(draw);
}

WITS_IMPL void World::definitions(Archive& archive) {
  // So that adding a system changes their hash, even if it has none.
  auto count = static_cast<std::uint32_t>(systems().size());
  if (!archive.is_validating()) archive.value(count);
  for (const AddedSystem& added : systems()) {
    archive.object(added.system->name(), [&] { added.system->definitions(archive); }, limits::any.optional());
  }
}

WITS_IMPL void World::fields(Archive& archive) {
  archive.format(schema, detail::save_version);
  if (archive.source() != nullptr) detail::read_seal(archive);
  shared_fields(archive);
  // The names tell a save from before a system was added from a save that has lost a key.
  Vector<Name> saved;
  if (archive.is_validating()) {
    for (const AddedSystem& added : systems()) saved.emplace_back(added.system->name());
    archive.field("system_names", saved, limits::name.at_most_count(1024));
    if (archive.is_loading()) unlike_save_.clear();
  }
  const auto place_of = [&](const Name& name) {
    return std::ranges::find_if(systems(),
                                [&](const AddedSystem& added) { return name == added.system->name(); });
  };
  for (const Name& name : saved) {
    if (place_of(name) != systems().end()) continue;
    NearestName nearest(name);
    for (const AddedSystem& added : systems()) nearest.consider(added.system->name());
    archive.refuse(ErrorCode::unknown_name, "system_names", nearest.unknown("system"));
  }
  if (!std::ranges::is_sorted(saved, {}, place_of)) unlike_save_.emplace_back("system_names");
  archive.object("systems", [&] {
    for (const AddedSystem& added : systems()) {
      const std::string_view name = added.system->name();
      if (archive.is_validating() && std::ranges::find(saved, Name(name)) == saved.end()) {
        if (!archive.ok()) return;
        if (const Result<LoadReport> reset = detail::reset_system(*added.system, added.as_added); !reset)
          archive.refuse(reset.error().code, name, reset.error().message);
        unlike_save_.emplace_back(detail::concat("systems.", name));
      } else if (archive.source() != nullptr && !added.is_built_in) {
        detail::load_games_system(archive, *added.system, added.as_added);
      } else {
        archive.member(name, limits::any, [&] {
          detail::Internals::part(archive, added.system.get(), 0U, [&] { archive.value(*added.system); });
        });
      }
    }
  });
  if (archive.is_loading()) event_link_fields(archive);
}

}  // namespace wits
