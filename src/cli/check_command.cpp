#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <wits/grid/moving_ai.hpp>

#include "commands.hpp"
#include "json_checks.hpp"
#include "levels.hpp"
#include "read_file.hpp"
#include "recordings.hpp"

namespace wits::cli {
namespace {

Result<Value> check_problems(const CheckedFile& file) {
  const Result<Vector<MovingAIProblem>> problems = read_moving_ai_problems(file.bytes, file.name);
  WITS_TRY(problems);
  return Value::object({{"kind", "scen"}, {"problems", problems->size()}});
}

bool looks_like_json(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos &&
         std::string_view("{[/").find(text[first]) != std::string_view::npos;
}

Result<Value> check_any(const CheckedFile& file) {
  if (looks_like_recording(file.bytes)) return check_recording(file.bytes, file.name);
  if (looks_like_moving_ai_problems(file.bytes)) return check_problems(file);
  if (format_of(file.bytes, {}) != MapFormat::unknown) return summarise_map(file.bytes, file.name);
  const Result<std::string> text = decode_text(file.bytes, file.name);
  const bool has_schema = text && text->find("\"schema\"") != std::string::npos;
  if (!has_schema && format_of({}, file.name) != MapFormat::unknown)
    return summarise_map(file.bytes, file.name);
  WITS_TRY(text);
  if (looks_like_json(*text) || has_extension(file.name, ".json") || has_extension(file.name, ".yaml") ||
      has_extension(file.name, ".yml"))
    return check_json(file);
  if (has_extension(file.name, ".tsx") || has_extension(file.name, ".tx")) {
    return Error(ErrorCode::unsupported, place_in_text({}, 0, file.name),
                 "a tileset or template is checked with the Tiled map that uses it");
  }
  if (has_extension(file.name, ".scen")) return check_problems(file);
  return Error(ErrorCode::unsupported, place_in_text({}, 0, file.name),
               text->empty()
                   ? "the file is empty"
                   : "not a file that wits reads: it is neither JSON, YAML, a map nor a .scen file");
}

}  // namespace

Result<Answer> check_command(const std::string& file) {
  const Result<std::string> bytes = read_authored_file(file);
  WITS_TRY(bytes);
  const Result<Value> summary = check_any({*bytes, file});
  WITS_TRY(summary);
  Answer answer{.json = *summary,
                .text = fmt::format("{}: a valid {}\n", file, (*summary)["kind"].as_string().view())};
  for (const Value::Member& member : summary->members().subspan(1)) {
    if (member.name != "notes")
      answer.text += fmt::format("  {}: {}\n", member.name.view(), member.value.to_json());
  }
  for (const Value& note : (*summary)["notes"].elements())
    answer.text += fmt::format("  note: {}\n", note.as_string().view());
  return answer;
}

}  // namespace wits::cli
