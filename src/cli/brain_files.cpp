#include "brain_files.hpp"

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <wits/actions.hpp>
#include <wits/core/detail/authored.hpp>

#include "commands.hpp"
#include "read_file.hpp"

namespace wits::cli {
namespace {

/// A brain that needs a game's own library may also mean the game's own task by the name of a ready one.
Result<Value> check_against_libraries(const Value& brain, const BrainSource& source) {
  const BrainLibrary ready = actions::library();
  Result<Value> found = ready.examine(brain, source);
  if (found) return found;
  Result<Value> bare = BrainLibrary().examine(brain, source);
  bool is_for_a_game = false;
  const Value known = ready.catalog();
  const Value named = bare ? (*bare)["unknown"] : Value{};
  for (const auto& [section, names] : named.members()) {
    for (const Value& name : names.elements())
      is_for_a_game = is_for_a_game || known[section.view()].find(name.as_string()) == nullptr;
  }
  if (!is_for_a_game) return found;
  return bare->set("notes",
                   Value::array({"with the ready library it would be refused: " + found.error().message}));
}

std::string parameter_in_words(const Value::Member& parameter) {
  const Value& about = parameter.value;
  std::string text = fmt::format("    {} ({}", parameter.name.view(), about["type"].as_string().view());
  if (about["unit"].is_string()) text += fmt::format(", {}", about["unit"].as_string().view());
  for (const std::string_view key : {"above", "minimum", "maximum", "choices", "default"}) {
    if (!about[key].is_null()) text += fmt::format(", {} {}", key, about[key].to_json());
  }
  text += about["required"].is_null() ? ")" : ", required)";
  return text + (about["help"].is_string() ? ": " + about["help"].as_string().str() : "") + '\n';
}

}  // namespace

Result<Value> check_brain(const CheckedFile& file) {
  const Result<Value> brain = parse_json(file.bytes, {.file = file.name, .authored = true});
  WITS_TRY(brain);
  const Result<Value> found = check_against_libraries(
      *brain,
      {.file = file.name, .read_file = [](std::string_view path) { return read_authored_file(path); }});
  WITS_TRY(found);
  const std::string_view schema = detail::find_authored(*brain, "schema")->as_string();
  Value summary = Value::object({{"kind", schema.substr(std::string_view("wits-").size())}});
  for (const Value::Member& member : found->members()) summary.set(member.name, member.value);
  return summary;
}

Result<Answer> catalog_command() {
  Answer answer{.json = actions::library().catalog()};
  for (const auto& [section, entries] : answer.json.members()) {
    if (entries.members().empty()) continue;
    answer.text += fmt::format("{}{}\n", answer.text.empty() ? "" : "\n", section.view());
    for (const auto& [name, entry] : entries.members()) {
      const std::string type =
          entry["type"].is_string() ? fmt::format(" ({})", entry["type"].as_string().view()) : "";
      answer.text += fmt::format("  {}{}: {}\n", name.view(), type, entry["help"].as_string().view());
      for (const Value::Member& parameter : entry["parameters"].members())
        answer.text += parameter_in_words(parameter);
    }
  }
  return answer;
}

}  // namespace wits::cli
