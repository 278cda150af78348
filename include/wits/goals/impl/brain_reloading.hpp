#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/detail/float_mode.hpp>
#include <wits/core/detail/internals.hpp>
#include <wits/core/detail/reloading.hpp>
#include <wits/goals/brain_registry.hpp>

/// How the registry replaces a brain under the agents that run it.
namespace wits {

WITS_IMPL void BrainRegistry::replace(Brain brain) {
  const detail::StandardFloatMode mode;
  const Shared<const Brain> old = *brains_.find(brain.name);
  brain.retired = old->retired;
  brain.retired.insert(brain.retired.begin(), old->task);
  const Shared<Brain> fresh = make_shared_object<Brain>(std::move(brain));
  brains_.remove(old->name);
  brains_.add(old->name, fresh).value();
  brains_hash_ += fresh->hash - old->hash;
  stage_.note_redefinition(this);

  const detail::KnownTasks known{[&](detail::TaskVisitor visit) { visit_retired(*fresh, visit); },
                                 &known_tasks_};
  detail::Leftovers needed;
  agents_.for_each(stage_.entities(), [&](EntityId entity, Agent& agent) {
    if (agent.brain != old) return;
    const detail::Leftovers left =
        detail::carry_over(agent.slot, agent.dropped, old->task, fresh->task, old->name, known);
    needed = {needed.of_last || left.of_last, needed.of_earlier || left.of_earlier};
    agent.brain = fresh;
    if (fresh->options.rate != old->options.rate) stagger(entity, agent);
    if (fresh->options.repeat && agent.slot.is_empty()) agent.slot.prepare(fresh->task);
  });
  if (!needed.of_earlier) fresh->retired.resize(1);
  if (!needed.of_last) fresh->retired.erase(fresh->retired.begin());
}

WITS_IMPL void BrainRegistry::visit_retired(const Brain& brain, detail::TaskVisitor visit) const {
  for (const Task& task : brain.retired) visit(brain.name, task);
  // A playback may come to a reload by a seek, and not from the version before it.
  if (detail::Internals::tape(stage_) == nullptr) return;
  for (const Brain& version : versions_) {
    if (version.name == brain.name) visit(brain.name, version.task);
  }
}

WITS_IMPL void BrainRegistry::keep_version(const Brain& brain) {
  std::erase_if(versions_, [&](const Brain& version) { return version.hash == brain.hash; });
  versions_.push_back({brain.name, brain.task, brain.options, brain.hash, {}, brain.source});
}

namespace detail {

inline Result<std::string> text_of_file(const FileResolver& read_file, std::string_view path) {
  if (!read_file) return Error(ErrorCode::io, "", "no file resolver was given, so the brain cannot be read");
  const Result<std::string> bytes = read_file(path);
  return bytes ? decode_text(*bytes, path) : bytes;
}

}  // namespace detail

WITS_IMPL Result<void> BrainRegistry::put_from(Name name, Source source, const FileResolver& read_file,
                                               BrainOptions options) {
  source.files = Value::object();
  Result<Task> brain = source.make([&](std::string_view path) {
    Result<std::string> text = detail::text_of_file(read_file, path);
    if (text) source.files.set(path, *text);
    return text;
  });
  WITS_TRY(brain);
  source.hash = hash_of(source.files);
  return put({.name = std::move(name),
              .task = std::move(*brain),
              .options = options,
              .source = source.files.members().empty() ? nullptr : share(std::move(source))});
}

WITS_IMPL Result<void> BrainRegistry::define_from_files(Name name, Maker make, FileResolver read_file,
                                                        const BrainOptions& options) {
  if (!make) return Error(ErrorCode::invalid_value, "make", "must be set");
  const Source source{std::move(make), std::move(read_file)};
  return put_from(std::move(name), source, source.read_file, options);
}

WITS_IMPL Result<bool> BrainRegistry::reload(std::string_view name) {
  WITS_TRY(expect_defined(name));
  const Shared<const Brain> brain = *brains_.find(name);
  if (!brain->source) return false;
  const Source& source = *brain->source;
  const auto is_as_it_was = [&](const Value::Member& file) {
    const Result<std::string> text = detail::text_of_file(source.read_file, file.name);
    return text && file.value.as_string() == *text;
  };
  if (std::ranges::all_of(source.files.members(), is_as_it_was)) return false;
  WITS_TRY(put_from(brain->name, source, source.read_file, brain->options));
  return true;
}

WITS_IMPL Vector<Name> BrainRegistry::brains_from_files() const {
  Vector<Name> names;
  for (const Named<Shared<const Brain>>& brain : brains_.entries()) {
    if (brain.value->source) names.push_back(brain.name);
  }
  return names;
}

// A playback's own files may have been edited since, so it makes each brain again from the recorded ones.
WITS_IMPL void BrainRegistry::list_files(Archive& archive) {
  Vector<Named<Value>> listed;
  for (const Name& name : archive.is_loading() ? Vector<Name>{} : brains_from_files())
    listed.push_back({name, (*brains_.find(name))->source->files});
  archive.field("files", listed, limits::any.optional());
  for (std::size_t index = 0; index < listed.size() && archive.is_loading() && archive.ok(); ++index) {
    const Value& files = listed[index].value;
    const Shared<const Brain>* held = brains_.find(listed[index].name);
    if (held == nullptr || !(*held)->source || (*held)->source->files == files) continue;
    const auto read_recorded = [&](std::string_view path) -> Result<std::string> {
      if (files[path].is_string()) return files[path].as_string().str();
      return Error(ErrorCode::not_found, "", "the recording does not hold this file");
    };
    if (const Result<void> made = put_from((*held)->name, *(*held)->source, read_recorded, (*held)->options);
        !made)
      archive.refuse(made.error().code, "files", made.error().message);
  }
}

// Of a brain that is code, a recording carries only which version was in force.
WITS_IMPL void BrainRegistry::definitions(Archive& archive) {
  if (!archive.is_validating()) {
    for (const Named<Shared<const Brain>>& brain : brains_.entries()) {
      if (brain.value->source) archive.value(const_cast<std::uint64_t&>(brain.value->source->hash));
    }
    return archive.value(brains_hash_);
  }
  list_files(archive);
  Vector<Name> in_force;
  if (!archive.is_loading()) {
    for (const Named<Shared<const Brain>>& brain : brains_.entries())
      in_force.emplace_back(detail::to_hex(brain.value->hash));
  }
  archive.field("versions", in_force, limits::any.optional());
  if (!archive.is_loading() || !archive.ok()) return;
  for (const Brain& version : versions_) {
    const Shared<const Brain>* held = brains_.find(version.name);
    const bool is_wanted = std::ranges::find(in_force, Name(detail::to_hex(version.hash))) != in_force.end();
    if (is_wanted && held != nullptr && (*held)->hash != version.hash) replace(version);
  }
}

}  // namespace wits
