#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/definitions.hpp>
#include <wits/core/detail/name_book.hpp>
#include <wits/perception/detail/bystanders.hpp>
#include <wits/perception/detail/sensing.hpp>
#include <wits/perception/perception_system.hpp>

namespace wits {

WITS_IMPL Result<void> PerceptionSystem::can_change(std::string_view call) const {
  if (!sensing_) return {};
  return Error(ErrorCode::wrong_state, call, "cannot be called from a perception callback");
}

WITS_IMPL Result<void> PerceptionSystem::expect_observer(EntityId entity) const {
  WITS_TRY(stage_.entities().expect(entity, "observer"));
  if (is_observer(entity)) return {};
  return Error(ErrorCode::not_found, "observer", "the entity has no senses: call add_observer first");
}

WITS_IMPL bool PerceptionSystem::seeks(const Observer& row, EntityId target) const {
  const PerceivableOptions* options = targets_.find(target);
  return options != nullptr && (options->mask & row.options.looks_for) != 0;
}

WITS_IMPL PerceptionSystem::PerceptionSystem(Stage& stage)
    : stage_(stage),
      names_(detail::NameBook::of(stage)),
      bystanders_(make_shared_object<detail::Bystanders>()) {
  stage.keep_definitions(this, [this] {
    return [this, senses = detail::copy_entries(definitions_), walls = walls_] {
      detail::restore_entries(definitions_, senses);
      walls_ = walls;
    };
  });
}

WITS_IMPL Result<void> PerceptionSystem::define_senses(const Name& name, const Senses& senses) {
  WITS_TRY(can_change("define_senses"));
  WITS_TRY(validate(senses));
  Definition definition(name, senses);
  definition.hash = hash_of(senses);
  const Shared<Definition>* existing = definitions_.find(name);
  if (existing != nullptr && (*existing)->hash == definition.hash) return {};
  stage_.note_redefinition(this);
  if (existing == nullptr) return definitions_.add(name, make_shared_object<Definition>(definition));
  **existing = definition;
  refit_observers(**existing);
  return {};
}

WITS_IMPL const Senses* PerceptionSystem::find_senses(std::string_view name) const {
  const Shared<Definition>* definition = definitions_.find(name);
  return definition != nullptr ? &(*definition)->senses : nullptr;
}

WITS_IMPL const Senses* PerceptionSystem::senses_of(EntityId observer) const {
  const Observer* row = observers_.find(observer);
  return row != nullptr ? &row->definition->senses : nullptr;
}

WITS_IMPL Shared<detail::SensesDefinition> PerceptionSystem::unnamed_definition(const Senses& senses) {
  if (!last_unnamed_ || last_unnamed_->senses != senses)
    last_unnamed_ = make_shared_object<Definition>(Name{}, senses);
  return last_unnamed_;
}

WITS_IMPL Result<void> PerceptionSystem::add_observer(EntityId entity, std::string_view senses,
                                                      const ObserverOptions& options) {
  const Shared<Definition>* definition = definitions_.find(senses);
  if (definition == nullptr) return Error(ErrorCode::unknown_name, "senses", definitions_.unknown(senses));
  return observe(entity, *definition, options);
}

WITS_IMPL Result<void> PerceptionSystem::add_observer(EntityId entity, const Senses& senses,
                                                      const ObserverOptions& options) {
  WITS_TRY(validate("senses", senses));
  return observe(entity, unnamed_definition(senses), options);
}

WITS_IMPL Result<void> PerceptionSystem::observe(EntityId entity, Shared<Definition> definition,
                                                 const ObserverOptions& options) {
  WITS_TRY(can_change("add_observer"));
  WITS_TRY(stage_.entities().expect(entity));
  Observer* existing = observers_.find(entity);
  Observer& row = existing != nullptr ? *existing : observers_.emplace(entity, Observer{});
  const bool keeps_rate = row.definition && row.definition->senses.rate == definition->senses.rate;
  row.definition = std::move(definition);
  row.options = options;
  fit_memory(row);
  if (!keeps_rate) stagger(entity, row);
  return {};
}

WITS_IMPL void PerceptionSystem::fit_memory(Observer& row) {
  row.memory.options_ = row.definition->senses.memory;
  row.memory.evict();
  if (!row.definition->senses.awareness) {
    for (Stored& record : row.memory.records_) {
      record.awareness = record.stimulus = 0;
      record.spotted = false;
    }
  }
  row.memory.records_.reserve(row.options.expected_targets);
  row.visible.reserve(row.options.expected_targets);
}

WITS_IMPL void PerceptionSystem::stagger(EntityId entity, Observer& row) const {
  const double rate = row.definition->senses.rate;
  const double period = rate > 0 ? math::smaller(1 / rate, 1e15) : 0;
  row.regulator = Regulator(stage_.now() + period * stage_.random_for(entity, name()).next());
}

WITS_IMPL void PerceptionSystem::refit_observers(const Definition& definition) {
  observers_.for_each(stage_.entities(), [&](EntityId entity, Observer& row) {
    if (row.definition.get() != &definition) return;
    fit_memory(row);
    stagger(entity, row);
  });
}

WITS_IMPL Result<void> PerceptionSystem::add_target(EntityId entity, const PerceivableOptions& options) {
  WITS_TRY(can_change("add_target"));
  WITS_TRY(stage_.entities().expect(entity));
  WITS_TRY(validate(options));
  targets_.emplace(entity, options);
  trails_.set_source(entity, options.scent);
  return {};
}

WITS_IMPL bool PerceptionSystem::remove_observer(EntityId entity) {
  can_change("remove_observer").value();
  return observers_.erase(entity);
}

WITS_IMPL bool PerceptionSystem::remove_target(EntityId entity) {
  can_change("remove_target").value();
  if (!targets_.erase(entity)) return false;
  trails_.erase(entity);
  if (removals_ + 1 == removals_before_listing) list_knowers();
  removals_ = math::smaller(removals_ + 1, removals_before_listing);
  if (removals_ < removals_before_listing) {
    observers_.for_each(stage_.entities(),
                        [&](EntityId observer, Observer& row) { lose_removed(observer, row, entity); });
    return true;
  }
  const std::span<const EntityId> knowers = knowers_.of(entity);
  for (const EntityId observer : knowers) observers_.prefetch(observer);
  for (const EntityId observer : knowers) {
    if (const Observer* row = observers_.find(observer)) row->prefetch_held();
  }
  for (const EntityId observer : knowers) {
    Observer* row = observers_.find(observer);
    if (row != nullptr && stage_.entities().contains(observer)) lose_removed(observer, *row, entity);
  }
  return true;
}

WITS_IMPL void PerceptionSystem::list_knowers() {
  knowers_.clear();
  observers_.for_each(stage_.entities(), [&](EntityId observer, const Observer& row) {
    prefetch(stage_.entities().id_at(observer.index + 3));
    for (const VisibleTarget& visible : row.visible) knowers_.add(visible.entity, observer);
    for (const Stored& record : row.memory.records_) knowers_.add(record.target.entity(), observer);
  });
}

WITS_IMPL void PerceptionSystem::lose_removed(EntityId observer, Observer& row, EntityId target) {
  drop_record(observer, row, target, "removed");
  const auto visible = std::ranges::find(row.visible, target, &VisibleTarget::entity);
  if (visible == row.visible.end()) return;
  lose(observer, row, *visible, "removed");
  row.visible.erase(visible);
}

WITS_IMPL void PerceptionSystem::forget(EntityId entity) {
  remove_observer(entity);
  remove_target(entity);
}

WITS_IMPL Result<void> PerceptionSystem::make_noise(NoiseEvent noise) {
  noise.time = stage_.now();
  WITS_TRY(detail::validate_noise(noise));
  WITS_TRY(names_->vet(detail::NameKind::noise, noise.kind, "kind"));
  // One that is removed during this step may still make its last noise.
  if (noise.source.entity() && !stage_.is_stepping()) {
    WITS_TRY(stage_.entities().expect(noise.source.entity(), "source"));
  }
  if (pending_.size() == max_pending_noises) {
    return Error(ErrorCode::limit_exceeded, "noise",
                 detail::concat("the limit is ", max_pending_noises, " a step"));
  }
  pending_.push_back(std::move(noise));
  return {};
}

WITS_IMPL std::optional<HeardNoise> PerceptionSystem::last_heard(EntityId observer) const {
  const Observer* row = observers_.find(observer);
  if (row == nullptr || !row->last_heard) return {};
  HeardNoise heard = *row->last_heard;
  const EntityId source = heard.event.source.entity();
  if (source && !stage_.entities().contains(source)) heard.event.source = {};
  return heard;
}

WITS_IMPL Result<void> PerceptionSystem::set_scent(const ScentOptions& options) {
  WITS_TRY(validate(options));
  trails_.options = options;
  return {};
}

WITS_IMPL Result<void> PerceptionSystem::set_wind(Vec3 wind) {
  ScentOptions options = scent();
  options.wind = wind;
  return set_scent(options);
}

WITS_IMPL std::optional<Awareness> PerceptionSystem::awareness(EntityId observer, EntityId target) const {
  const PerceptionMemory* known = memory(observer);
  const Stored* record = known != nullptr ? known->find(target) : nullptr;
  if (record == nullptr) return {};
  return PerceptionMemory::awareness_in(*record);
}

WITS_IMPL void PerceptionSystem::for_each_awareness(EntityId observer,
                                                    FunctionRef<void(const Awareness&)> visit) const {
  const PerceptionMemory* known = memory(observer);
  if (known == nullptr) return;
  for (const Stored& record : known->records_) {
    if (record.awareness > 0 && stage_.entities().contains(record.target.entity()))
      visit(PerceptionMemory::awareness_in(record));
  }
}

WITS_IMPL bool PerceptionSystem::forget_target(EntityId observer, const TargetId& target) {
  Observer* row = observers_.find(observer);
  return row != nullptr && row->memory.forget(target);
}

WITS_IMPL void PerceptionSystem::senses_fields(Archive& archive, Observer& row) {
  Name named = row.definition ? row.definition->name : Name{};
  archive.field("senses", named);
  if (named.empty()) {
    Senses values = row.definition ? row.definition->senses : Senses{};
    archive.field("own_senses", values);
    if (!archive.is_loading() || !archive.ok()) return;
    const bool fits = row.definition && row.definition->name.empty() && row.definition->senses == values;
    if (!fits) row.definition = unnamed_definition(values);
  } else if (!row.definition || row.definition->name != named) {
    const Shared<Definition>* definition = definitions_.find(named);
    if (definition != nullptr) {
      row.definition = *definition;
      return;
    }
    WITS_ASSERT(archive.is_validating(), "the checkpoint needs a senses definition that this world lacks");
    archive.refuse(ErrorCode::unknown_name, "senses", definitions_.unknown(named));
  }
}

WITS_IMPL void PerceptionSystem::observer_fields(Archive& archive, EntityId entity, Observer& row) {
  senses_fields(archive, row);
  row.options.fields(archive);
  archive.field("next_look", row.regulator);
  archive.field("visible", row.visible);
  row.memory.record_fields(archive, "memory", 100000, false);
  archive.field("last_heard", row.last_heard);
  if (archive.is_loading() && archive.ok()) fit_memory(row);
  if (!archive.is_validating()) return;
  EntityId previous;
  for (const VisibleTarget& visible : row.visible) {
    archive.require(is_target(visible.entity) && visible.entity != entity, "visible",
                    "must list only other entities that are targets");
    archive.require(previous < visible.entity, "visible", "entities must be listed once each, in id order");
    previous = visible.entity;
  }
  for (const PerceptionMemory::Stored& record : row.memory.records_) {
    archive.require(!record.target.entity() || is_target(record.target.entity()), "memory",
                    "remembers an entity that is not a target");
  }
}

WITS_IMPL void PerceptionSystem::definitions(Archive& archive) {
  detail::list_definitions(
      archive, "senses", definitions_,
      [](const Shared<Definition>& definition) -> const Senses& { return definition->senses; },
      [&](const Name& named, const Senses& senses) { return define_senses(named, senses); });
}

WITS_IMPL void PerceptionSystem::fields(Archive& archive) {
  targets_.fields(archive, "targets", stage_.entities());
  observers_.fields(archive, "observers", stage_.entities(),
                    [&](EntityId entity, Observer& row) { observer_fields(archive, entity, row); });
  archive.object("senses", [&] {
    for (const auto& [named, definition] : definitions_.entries()) {
      // Only observers share it with the registry. One that none uses is no part of the state.
      if (definition.use_count() > 1 && archive.definition(named, definition->hash))
        refit_observers(*definition);
    }
  });
  archive.object("scent", [&] {
    trails_.fields(archive, stage_.entities(), [&](EntityId entity) { return is_target(entity); });
  });
  archive.field("pending_noises", pending_, limits::any.at_most_count(max_pending_noises));
  archive.field("recent_noises", recent_, limits::any.at_most_count(max_recent_noises));
  if (!archive.is_loading()) return;
  known_inactive_.clear();
  removals_ = 0;
}

}  // namespace wits
