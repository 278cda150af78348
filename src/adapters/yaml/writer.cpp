#include <yaml.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <wits/adapters/yaml.hpp>

#include "scalars.hpp"

namespace wits {
namespace {

/// Also what readers of YAML 1.1 would take for a boolean, a date or a number.
bool needs_quotes(std::string_view text) {
  if (text.empty() || text == "<<" ||
      std::string_view("0123456789+-.=").find(text.front()) != std::string_view::npos)
    return true;
  const Result<Value> meaning = detail::resolve_plain_scalar(text);
  return !meaning || !meaning->is_string() ||
         std::ranges::any_of(std::array{"y", "n", "yes", "no", "on", "off"},
                             [&](const char* word) { return detail::same_key(text, word); });
}

class YamlWriter {
 public:
  YamlWriter() {
    expect(yaml_emitter_initialize(&emitter_));
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, 100);
    const auto append = [](void* text, unsigned char* bytes, std::size_t count) {
      static_cast<std::string*>(text)->append(bytes, bytes + count);
      return 1;
    };
    yaml_emitter_set_output(&emitter_, append, &text_);
  }
  YamlWriter(const YamlWriter&) = delete;
  YamlWriter& operator=(const YamlWriter&) = delete;
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  std::string write(const Value& root) {
    emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    node(root);
    emit(yaml_document_end_event_initialize(&event_, 1));
    emit(yaml_stream_end_event_initialize(&event_));
    return text_;
  }

 private:
  static void expect(int succeeded) { WITS_ASSERT(succeeded != 0, "libyaml is out of memory"); }

  void emit(int is_made) {
    expect(is_made);
    expect(yaml_emitter_emit(&emitter_, &event_));
  }

  void scalar(std::string text, bool is_quoted) {
    emit(yaml_scalar_event_initialize(&event_, nullptr, nullptr, reinterpret_cast<yaml_char_t*>(text.data()),
                                      static_cast<int>(text.size()), 1, 1,
                                      is_quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE));
  }

  void text(const Name& given) {
    const Name valid = is_valid_utf8(given) ? given : parse_json(Value(given).to_json())->as_string();
    scalar(valid.str(), needs_quotes(valid) || valid.view().find_first_of("\r\n") != std::string_view::npos);
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the value.
  void node(const Value& value) {
    if (value.is_string()) return text(value.as_string());
    if (value.is_object()) {
      emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1, YAML_BLOCK_MAPPING_STYLE));
      for (const Value::Member& member : value.members()) {
        text(member.name);
        node(member.value);
      }
      return emit(yaml_mapping_end_event_initialize(&event_));
    }
    if (value.is_array()) {
      const bool is_flat = std::ranges::none_of(
          value.elements(), [](const Value& element) { return element.is_array() || element.is_object(); });
      emit(yaml_sequence_start_event_initialize(
          &event_, nullptr, nullptr, 1, is_flat ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE));
      for (const Value& element : value.elements()) node(element);
      return emit(yaml_sequence_end_event_initialize(&event_));
    }
    const std::string json = value.to_json();
    if (json.starts_with('"')) return text(json.substr(1, json.size() - 2));
    scalar(json, false);
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string text_;
};

}  // namespace

std::string to_yaml(const Value& value) { return YamlWriter().write(value); }

}  // namespace wits
