#pragma once

#include <string>
#include <string_view>
#include <wits/scenario/scenario.hpp>

namespace wits {

WITS_IMPL Result<Scenario> Scenario::read(std::string_view bytes, const ScenarioOptions& options) {
  return read_keeping_source(bytes, options, Review::wanted);
}

WITS_IMPL Result<Scenario> Scenario::read_keeping_source(std::string_view bytes,
                                                         const ScenarioOptions& options, Review review) {
  const auto files = make_shared_object<Value>(Value::object());
  ScenarioOptions keeping = options;
  if (options.read_file) {
    keeping.read_file = [files, read_file = options.read_file](std::string_view path) -> Result<std::string> {
      if (const Value* kept = files->find(path)) return kept->as_string().str();
      Result<std::string> file = read_file(path);
      if (file && files->is_object()) files->set(path, *file);
      return file;
    };
  }
  Result<Scenario> scenario = build(bytes, keeping, review);
  if (!scenario) return scenario;
  scenario->source_ = Value::object({{"file", options.file},
                                     {"bytes", bytes},
                                     {"seed", to_value(options.seed)},
                                     {"map_file", options.map_file},
                                     {"files", *files},
                                     {"level_defaults", 2}});
  *files = {};  // From now on, a brain that reloads reads its files as they then are.
  return scenario;
}

WITS_IMPL Result<Scenario> Scenario::from_source(const Value& source, ScenarioOptions options) {
  const auto text = [&](std::string_view key) {
    return source[key].is_string() ? source[key].as_string().view() : std::string_view();
  };
  options.file = text("file");
  options.seed = source["seed"].to_uint64();
  options.map_file = text("map_file");
  options.read_file = [files = source["files"]](std::string_view path) -> Result<std::string> {
    if (files[path].is_string()) return files[path].as_string().str();
    return Error(ErrorCode::not_found, place_in_text({}, 0, path), "the recording does not hold this file");
  };
  if (options.read_level && source["level_defaults"].is_null()) {
    options.read_level = [read_level = options.read_level](LevelSource level) {
      level.is_from_1_0_recording = true;
      return read_level(level);
    };
  }
  return read_keeping_source(text("bytes"), options, Review::skipped);
}

}  // namespace wits
