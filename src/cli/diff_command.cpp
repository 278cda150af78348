#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/perception.hpp>
#include <wits/replay.hpp>

#include "commands.hpp"
#include "recordings.hpp"

namespace wits::cli {
namespace {

std::string_view parting_words(Parting parting) {
  switch (parting) {
    case Parting::start:
      return "the first that they share";
    case Parting::input:
      return "in what the game fed in before the step";
    case Parting::answer:
      return "where a callback of the game's answered otherwise";
    case Parting::length:
      return "which only one of them has";
    default:
      return "in the step, from the same state";
  }
}

std::string shortened(const Value& value) {
  constexpr std::size_t longest = 100;
  std::string text = value.to_json();
  if (text.size() <= longest) return text;
  std::string_view rest = text;
  while (text.size() - rest.size() < longest) detail::take_code_point(rest);
  return text.substr(0, text.size() - rest.size()) + "...";
}

Value as_json(const FieldDifference& field) {
  const Name label = field.entity_name.empty() ? TargetId(field.entity).text() : field.entity_name;
  return Value::object({{"entity", field.entity ? Value(label) : Value{}},
                        {"field", field.field},
                        {"a", field.a},
                        {"b", field.b}});
}

}  // namespace

Result<Answer> diff_command(const DiffOptions& options) {
  const Result<Recording> a = open_recording(options.a);
  WITS_TRY(a);
  const Result<Recording> b = open_recording(options.b);
  WITS_TRY(b);
  const std::optional<Difference> found = diff(*a, *b, playback_options());
  if (!found) {
    const std::uint64_t first = std::max(a->first_tick(), b->first_tick());
    return Answer{
        .json = Value::object({{"same", true}, {"first_tick", first}, {"last_tick", a->last_tick()}}),
        .text = fmt::format("The recordings are the same from tick {} to {}.\n", first, a->last_tick())};
  }

  Answer answer{.is_positive = false};
  answer.text =
      fmt::format("The recordings part at tick {}, {}.\n", found->tick, parting_words(found->parting));
  if (found->parting != Parting::length && found->compared_at != found->tick) {
    answer.text +=
        found->compared_at
            ? fmt::format("They cannot both be played here, so their checkpoints of tick {} are compared.\n",
                          *found->compared_at)
            : "They cannot both be played here, and share no later checkpoint to compare.\n";
  }
  if (!found->systems.empty())
    answer.text += fmt::format("The systems that differ there are {}.\n", to_json(found->systems));

  Value fields = Value::array();
  for (const FieldDifference& field : found->fields) {
    const Value row = as_json(field);
    fields.push_back(row);
    answer.text +=
        fmt::format("  {}{}: {} and {}\n", field.entity ? row["entity"].as_string().str() + ", " : "",
                    field.field, shortened(field.a), shortened(field.b));
  }
  answer.json = Value::object({{"same", false}, {"tick", found->tick}});
  for (const char* key : {"entity", "field", "a", "b"})
    answer.json.set(key, std::as_const(fields)[std::size_t{0}][key]);
  answer.json.set("parting", to_value(found->parting))
      .set("compared_at", to_value(found->compared_at))
      .set("systems", to_value(found->systems))
      .set("fields", fields);
  return answer;
}

}  // namespace wits::cli
