#include <string>
#include <string_view>
#include <utility>
#include <wits/brains.hpp>

#include "reader.hpp"

namespace wits {

Result<void> BrainLibrary::add_task(Name name, Task task, Name help) {
  WITS_TRY(tasks_.add(name, std::move(task)));
  return task_help_.add(std::move(name), std::move(help));
}

Result<void> BrainLibrary::add_reading(Readings& readings, Name name, detail::Reading reading, Name help) {
  if (reading.read == nullptr) return Error(ErrorCode::invalid_value, name, "the callback is empty");
  return readings.add(std::move(name), {std::move(reading), std::move(help)});
}

Result<void> BrainLibrary::add_targets(Name name, UtilityTargets targets, Name help) {
  if (!targets) return Error(ErrorCode::invalid_value, name, "the callback is empty");
  return targets_.add(std::move(name), {std::move(targets), std::move(help)});
}

Result<Task> BrainLibrary::read(std::string_view bytes, const BrainSource& source,
                                BrainSummary* summary) const {
  const Result<Value> brain = parse_json(bytes, {.file = source.file, .authored = true});
  WITS_TRY(brain);
  return from_value(*brain, source, summary);
}

Result<Task> BrainLibrary::from_value(const Value& brain, const BrainSource& source,
                                      BrainSummary* summary) const {
  detail::BrainReader reader(*this, source);
  Result<Task> task = reader.read_file(brain);
  if (task && summary != nullptr) *summary = reader.summary(*task);
  return task;
}

Result<void> BrainLibrary::define(BrainRegistry& brains, Name name, const BrainSource& source,
                                  const BrainOptions& options) const {
  const auto make = [library = share(*this), file = Name(source.file),
                     find_entity = source.find_entity](const FileResolver& read_file) -> Result<Task> {
    const Result<std::string> text = read_file(file);
    if (text) return library->read(*text, {file, read_file, find_entity});
    const Error& error = text.error();
    return error.place.file.empty() ? Error(error.code, SourcePlace{.file = file.str()}, error.cause) : error;
  };
  return brains.define_from_files(std::move(name), make, source.read_file, options);
}

Task BrainLibrary::read_brain(Archive& archive, const BrainSource& source, BrainSummary* summary) const {
  if (!archive.is_authored() || detail::Internals::backend(archive)->note_shape("task") || !archive.ok())
    return {};
  detail::BrainReader reader(*this, source);
  const Result<Task> task = reader.read_in_place(*archive.source(), archive.place().path);
  if (!task) {
    archive.refuse(task.error());
    return {};
  }
  if (summary != nullptr) *summary = reader.summary(*task);
  return *task;
}

Result<Value> BrainLibrary::examine(const Value& brain, const BrainSource& source) const {
  detail::BrainReader reader(*this, source, detail::BrainReader::Mode::checking);
  const Result<Task> task = reader.read_file(brain);
  WITS_TRY(task);
  return reader.report(*task);
}

}  // namespace wits
