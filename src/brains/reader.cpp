// What the four formats share: their first keys, the files that they name, and their limits.
#include "reader.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/brains/detail/paths.hpp>

namespace wits::detail {
namespace {

/// Nodes, conditions and states within one another, through all brains. It bounds the stack.
constexpr std::uint32_t max_levels = 160;

/// The same for every way to spell one path, so that a ring of files is seen to close.
std::filesystem::path tidy_path(std::string_view path) {
  return std::filesystem::path(std::u8string(path.begin(), path.end())).lexically_normal();
}

}  // namespace

BrainReader::BrainReader(const BrainLibrary& library, const BrainSource& source, Mode mode)
    : library_(library),
      source_(source),
      mode_(mode),
      options_{.authored = true, .find_entity = source.find_entity},
      library_tasks_(share(library.tasks())),
      scope_{.file = source.file, .needs_declarations = false},
      open_files_{source.file} {
  for (const auto& [name, key] : library.keys_.entries()) keys_.declare(name, {key.value}).value();
  if (options_.find_entity) return;
  options_.find_entity = [mode](const Value& /*name*/) -> Result<EntityId> {
    if (mode != Mode::reading) return EntityId{.generation = 1};
    return Error(ErrorCode::unknown_name, "",
                 "an entity cannot be named here; give {\"key\": …} in its place");
  };
}

BrainReader::Level::Level(BrainReader& reader, Archive& archive, bool is_brain)
    : reader_(reader), is_brain_(is_brain) {
  reader.brains_ += is_brain ? 1U : 0U;
  if (++reader.levels_ > max_levels || reader.brains_ > BrainLibrary::max_depth) {
    archive.refuse(ErrorCode::limit_exceeded, {},
                   concat("brains and states nest at most ", BrainLibrary::max_depth, " deep, and ",
                          max_levels, " with their nodes"));
  }
  if (reader.mode_ != Mode::describing && ++reader.parts_ > BrainLibrary::max_parts) {
    archive.refuse(ErrorCode::limit_exceeded, {},
                   concat("a brain has at most ", BrainLibrary::max_parts,
                          " parts, counting each use of a file or subtree"));
  }
}

BrainReader::Level::~Level() {
  --reader_.levels_;
  reader_.brains_ -= is_brain_ ? 1U : 0U;
}

void BrainReader::each_entry(Archive& archive, std::string_view key, const Limits& limits,
                             FunctionRef<void(const Name&)> read) {
  archive.member(key, limits, [&] {
    ArchiveBackend& backend = *Internals::backend(archive);
    const std::size_t count = backend.begin_dictionary(0, limits.max_count);
    Name name;
    for (std::size_t index = 0; index < count && backend.enter_entry(index, name); ++index) {
      archive.require(!name.empty(), {}, "needs a name");
      read(name);
      backend.leave();
    }
  });
}

void BrainReader::each_element(Archive& archive, std::string_view key, const Limits& limits,
                               FunctionRef<void()> read) {
  archive.list(key, 0, [](std::size_t) {}, [&](std::size_t) { read(); }, limits);
}

SourcePlace BrainReader::place_of(const Archive& archive, std::string_view key) const {
  SourcePlace place = archive.place(key);
  if (scope_.path.empty()) return place;
  return Error(ErrorCode::invalid_value, std::move(place), "").within(scope_.path).place;
}

void BrainReader::fail(Archive& archive, Error error) {
  if (!archive.ok()) return;
  if (error_) error_ = error;
  archive.refuse(std::move(error));
}

Result<void> BrainReader::read_apart(const Value& value, std::string path, Visit visit) {
  const Name file = scope_.file;
  ParseOptions options = options_;
  options.file = file;
  std::swap(scope_.path, path);
  const Result<LoadReport> read = read_tree(value, options, visit);
  std::swap(scope_.path, path);
  if (!read && error_) error_ = path.empty() ? read.error() : read.error().within(path);
  return error_;
}

Result<Task> BrainReader::read_whole(const Value& value, const std::string& path,
                                     FunctionRef<Task(Archive&)> read) {
  Task brain;
  WITS_TRY(read_apart(value, path, [&](Archive& archive) { brain = read(archive); }));
  WITS_TRY(keys_.judge_undeclared());
  return brain;
}

Result<Task> BrainReader::read_file(const Value& brain, std::string_view schema) {
  return read_whole(brain, {}, [&](Archive& archive) {
    if (!schema.empty() && Internals::backend(archive)->begin_object()) archive.format(schema, 1);
    return read_brain(archive, brain, {.file = scope_.file}, nullptr);
  });
}

Result<Task> BrainReader::read_in_place(const Value& brain, const std::string& path) {
  return read_whole(brain, path, [&](Archive& archive) { return read_task(archive); });
}

Task BrainReader::read_brain(Archive& archive, const Value& brain, Scope scope, Archive* use) {
  const Level level(*this, archive, true);
  const Value filled = instantiate(archive, use, brain, scope.file);
  if (!can_build(archive)) return {};
  scope.needs_declarations = scope_.needs_declarations;
  const std::size_t outer_keys = keys_.mark();
  std::swap(scope_, scope);
  Task task;
  const Result<void> read = read_apart(filled, scope_.path, [&](Archive& inner) {
    inner.as_object([&] {
      Name schema;
      inner.field("schema", schema, limits::any.required());
      if (inner.ok()) task = read_format(inner, schema);
      check_unused_subtrees(inner);
    });
  });
  std::swap(scope_, scope);
  keys_.forget_since(outer_keys);
  if (!read) fail(archive, read.error());
  return task;
}

Task BrainReader::read_format(Archive& archive, std::string_view schema) {
  if (used_.schema.empty()) used_.schema = schema;
  if (schema == BehaviorTree::schema) return read_tree_file(archive);
  if (schema == StateMachine::schema) return read_chart_file(archive);
  if (schema == UtilitySelector::schema) return read_utility_file(archive);
  if (schema == goap::PlanTask::schema) return read_planner_file(archive);
  archive.refuse(ErrorCode::unsupported, "schema", unknown_among(formats(), schema, "kind of brain"));
  return {};
}

void BrainReader::read_named_file(Archive& archive, NodeSpec& spec) {
  Name relative;
  spec.type = NodeType::task;
  archive.field("file", relative, limits::name.required().about("Its path, from the folder of this file."));
  archive.field("name", spec.name, limits::any.about("What saves and explanations call it."));
  if (!can_build(archive)) return static_cast<void>(read_parameters(archive, {}, nullptr));

  const Name path = path_beside(scope_.file, relative);
  const auto is_same = [tidy = tidy_path(path)](const Name& open) { return tidy_path(open) == tidy; };
  if (std::ranges::any_of(open_files_, is_same))
    return archive.refuse(ErrorCode::invalid_value, "file",
                          concat("the brain in ", quote(path), " contains itself"));
  if (!files_.contains(path)) {
    if (!source_.read_file) return archive.refuse(ErrorCode::io, "file", "no way to read files was given");
    const Result<std::string> bytes = source_.read_file(path);
    if (!bytes) return archive.refuse(bytes.error().code, "file", concat(path, ": ", bytes.error().cause));
    const Result<Value> parsed = parse_json(*bytes, {.file = path, .authored = true});
    if (!parsed) return fail(archive, parsed.error());
    files_.emplace(path, *parsed);
    used_.files.push_back(path);
  }
  open_files_.push_back(path);
  spec.task = read_brain(archive, files_[path], {.file = path}, &archive);
  open_files_.pop_back();
}

Name BrainReader::read_header(Archive& archive, std::string_view schema) {
  if (mode_ != Mode::describing && (!scope_.is_in_place || archive.source("version") != nullptr))
    archive.format(schema, 1);
  const bool is_older_format = schema == BehaviorTree::schema || schema == UtilitySelector::schema;
  if (!is_older_format || archive.source("keys") != nullptr) scope_.needs_declarations = true;

  Name name;
  Name description;
  archive.field("name", name, limits::any.about("What saves and explanations call it."));
  archive.field("description", description, limits::any.about("For people; wits ignores it."));
  each_entry(archive, "keys",
             limits::any.at_most_count(1024).about("The blackboard keys of this brain and those in it."),
             [&](const Name& key) { read_key(archive, key); });
  each_entry(archive, "parameters",
             limits::any.at_most_count(64).about("What a brain that names this file may set."),
             [&](const Name&) { list_declared_parameter(archive); });
  each_entry(archive, "subtrees", limits::any.about("Nodes that are used by name."),
             [&](const Name&) { describes(archive, "subtree"); });
  if (const Value* subtrees = archive.source("subtrees"); subtrees != nullptr && can_build(archive)) {
    if (subtrees->members().size() > 256)
      archive.refuse(ErrorCode::limit_exceeded, "subtrees", "a file has at most 256 subtrees");
    scope_.subtrees = *subtrees;
    scope_.subtrees_path = place_of(archive, "subtrees").path;
  }
  return name;
}

void BrainReader::read_key(Archive& archive, const Name& name) {
  if (describes(archive, "key")) return;
  BrainKeys::Key key;
  if (archive.source()->is_string()) {
    archive.value(key.type);
  } else {
    archive.as_object([&] {
      Name help;
      archive.field("type", key.type, limits::any.required().about("What it holds."));
      archive.member("value", limits::any.about("What it is given whenever the brain finds it unset."), [&] {
        if (!describes(archive, "any")) key.starting_value = read_entry(archive, key.type);
      });
      archive.field("help", help, limits::any.about("What it means."));
    });
  }
  if (!can_build(archive)) return;
  if (key.starting_value) write_entry(scope_.starting_values, name, *key.starting_value);
  if (const Result<void> declared = keys_.declare(name, key); !declared)
    archive.refuse(declared.error().code, {}, declared.error().cause);
}

Shared<const BrainFile> BrainReader::file_notes(const Value* hashed) {
  const Blackboard& values = scope_.starting_values;
  const std::uint64_t hash =
      (values.size() > 0 ? hash_of(values) : 0) ^ (hashed != nullptr ? hash_of_text(*hashed) : 0);
  return share(BrainFile{values, hash, library_tasks_});
}

void BrainReader::note_counts(const Value& counts) {
  if (brains_ == 1) counts_ = counts;
}

std::span<const BrainReader::Part> BrainReader::formats() {
  static constexpr std::array parts{
      Part{BehaviorTree::schema, "A behaviour tree.",
           [](BrainReader& reader, Archive& archive) {
             archive.as_object([&] { reader.read_tree_file(archive); });
           }},
      Part{StateMachine::schema, "A state chart, which is in one of its states at a time.",
           [](BrainReader& reader, Archive& archive) {
             archive.as_object([&] { reader.read_chart_file(archive); });
           }},
      Part{UtilitySelector::schema, "A utility set, which runs the action with the best score.",
           [](BrainReader& reader, Archive& archive) {
             archive.as_object([&] { reader.read_utility_file(archive); });
           }},
      Part{goap::PlanTask::schema, "A planner, which finds and runs the cheapest actions that meet a goal.",
           [](BrainReader& reader, Archive& archive) {
             archive.as_object([&] { reader.read_planner_file(archive); });
           }}};
  return parts;
}

}  // namespace wits::detail
