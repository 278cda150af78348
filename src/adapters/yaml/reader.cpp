// libyaml does the parsing. This builds the tree from its events, without recursion, and bounds what
// aliases can make of a small file.
#include <yaml.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/adapters/yaml.hpp>

#include "scalars.hpp"

namespace wits {
namespace {

constexpr std::size_t max_aliased_values = 1000000;
/// Long text counts as one value for each so many bytes.
constexpr std::size_t bytes_a_value = 16;
constexpr std::string_view standard_tags = "tag:yaml.org,2002:";

std::string_view text_of(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : std::string_view();
}

/// Without the standard prefix.
std::string_view tag_name(const yaml_char_t* tag) {
  const std::string_view name = text_of(tag);
  return name.starts_with(standard_tags) ? name.substr(standard_tags.size()) : name;
}

bool fits_tag(std::string_view tag, const Value& value) {
  if (tag == "int") return value.to_int64() || value.to_uint64();
  if (tag == "float") return value.is_number() || value == Value("inf") || value == Value("-inf");
  return tag == "bool" ? value.is_bool() : value.is_null();
}

class YamlReader {
 public:
  YamlReader(std::string_view text, const ParseOptions& options) : text_(text), options_(options) {
    const bool is_ready = yaml_parser_initialize(&parser_) != 0;
    WITS_ASSERT(is_ready, "libyaml is out of memory");
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()), text.size());
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Result<Value> read() {
    while (event_.type != YAML_STREAM_END_EVENT) {
      yaml_event_delete(&event_);
      if (yaml_parser_parse(&parser_, &event_) == 0) return syntax_error();
      WITS_TRY(take_event());
    }
    if (!root_) return Error(ErrorCode::syntax, place_at({}), "the file is empty");
    return *root_;
  }

 private:
  struct Node {
    Value value{};
    std::size_t weight = 1;    ///< values, with every alias written out
    std::uint32_t height = 0;  ///< levels of lists and mappings
    Name spelling{};           ///< of a scalar, which is what it means as a key
    bool is_merge_key = false;
  };
  struct Open {
    Node node;
    std::string anchor;
    std::optional<Node> key{};
    Vector<Value> merged{};
  };

  Result<void> take_event() {
    switch (event_.type) {
      case YAML_SCALAR_EVENT:
        return take_scalar();
      case YAML_ALIAS_EVENT:
        return take_alias();
      case YAML_SEQUENCE_START_EVENT:
        return open(Value::array(), event_.data.sequence_start.anchor, event_.data.sequence_start.tag, "seq");
      case YAML_MAPPING_START_EVENT:
        return open(Value::object(), event_.data.mapping_start.anchor, event_.data.mapping_start.tag, "map");
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        return close();
      default:
        return {};
    }
  }

  Result<Value> resolve(std::string_view text, std::string_view tag, bool is_plain) const {
    if (tag == "str" || tag == "!" || (tag.empty() && !is_plain)) return Value(text);
    if (!tag.empty() && tag != "int" && tag != "float" && tag != "bool" && tag != "null") return bad_tag(tag);
    Result<Value> value = detail::resolve_plain_scalar(text);
    if (!value) return refusal(value.error().code, value.error().cause);
    if (tag.empty() || fits_tag(tag, *value)) return value;
    return refusal(ErrorCode::wrong_type, detail::concat(detail::quote(text), " is not a !!", tag));
  }

  Result<void> take_scalar() {
    const auto& scalar = event_.data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const bool is_plain = scalar.style == YAML_PLAIN_SCALAR_STYLE;
    // A `---` with nothing after it is no document.
    if (open_.empty() && is_plain && text.empty()) return {};
    const Result<Value> value = resolve(text, tag_name(scalar.tag), is_plain);
    WITS_TRY(value);
    Node node{placed(*value), 1 + text.size() / bytes_a_value, 0, text, is_plain && text == "<<"};
    return attach(std::move(node), text_of(scalar.anchor));
  }

  Result<void> take_alias() {
    const std::string_view name = text_of(event_.data.alias.anchor);
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      if (std::ranges::find(open_, name, &Open::anchor) != open_.end())
        return refusal(ErrorCode::invalid_value, "an alias cannot be within what it names");
      NearestName nearest(name);
      for (const auto& anchor : anchors_) nearest.consider(anchor.first);
      return refusal(ErrorCode::unknown_name, nearest.unknown("anchor"));
    }
    Node node = found->second;
    aliased_ += node.weight;
    if (aliased_ > max_aliased_values) {
      return refusal(ErrorCode::limit_exceeded,
                     detail::concat("aliases repeat more than the limit of ", max_aliased_values, " values"));
    }
    WITS_TRY(check_depth(node.height));
    node.value = placed(node.value);
    return attach(std::move(node), {});
  }

  Result<void> open(Value container, const yaml_char_t* anchor, const yaml_char_t* tag,
                    std::string_view own_tag) {
    const std::string_view name = tag_name(tag);
    if (!name.empty() && name != "!" && name != own_tag) return bad_tag(name);
    WITS_TRY(check_depth(1));
    open_.push_back({{placed(std::move(container)), 1, 1}, std::string(text_of(anchor))});
    anchors_.erase(open_.back().anchor);
    return {};
  }

  Result<void> close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    if (done.node.value.is_object()) WITS_TRY(finish_mapping(done.node.value, done.merged));
    return attach(std::move(done.node), done.anchor);
  }

  Result<void> attach(Node node, std::string_view anchor) {
    if (!anchor.empty()) anchors_.insert_or_assign(std::string(anchor), node);
    if (open_.empty()) {
      if (root_) return refusal(ErrorCode::unsupported, node.value, "a file may hold only one document");
      root_ = std::move(node.value);
      return {};
    }
    Open& parent = open_.back();
    parent.node.weight += node.weight;
    parent.node.height = std::max(parent.node.height, node.height + 1);
    if (parent.node.value.is_array()) {
      parent.node.value.push_back(std::move(node.value));
    } else if (!parent.key) {
      if (node.height > 0) return refusal(ErrorCode::wrong_type, node.value, "a key must be text");
      parent.key = std::move(node);
    } else {
      const Node key = *std::exchange(parent.key, std::nullopt);
      if (key.is_merge_key) return note_merge(parent, node.value);
      // A block starts on the line after its key, and an error about a key should point to the key.
      if (node.value.line() > key.value.line()) node.value.set_origin(key.value.line(), key.value.column());
      parent.node.value.append(key.spelling, std::move(node.value));
    }
    return {};
  }

  Result<void> note_merge(Open& parent, const Value& given) const {
    for (const Value& source : given.is_array() ? given.elements() : std::span(&given, 1)) {
      if (!source.is_object())
        return refusal(ErrorCode::wrong_type, source, "<< takes a mapping, or a list of them");
      parent.merged.push_back(source);
    }
    return {};
  }

  /// Refuses a key given twice, and adds the merged keys that nothing before them has given.
  Result<void> finish_mapping(Value& mapping, std::span<const Value> merged) const {
    const std::size_t own = mapping.members().size();
    Vector<const Value::Member*> all;
    for (const Value::Member& member : mapping.members()) all.push_back(&member);
    for (const Value& source : merged) {
      for (const Value::Member& member : source.members()) all.push_back(&member);
    }
    Vector<std::size_t> by_name(all.size());
    for (std::size_t index = 0; index < all.size(); ++index) by_name[index] = index;
    std::ranges::sort(by_name, [&](std::size_t a, std::size_t b) {
      return std::tie(all[a]->name, a) < std::tie(all[b]->name, b);
    });
    Vector<std::size_t> added;
    for (std::size_t rank = 0; rank < by_name.size(); ++rank) {
      const std::size_t index = by_name[rank];
      const Value::Member* earlier = rank > 0 ? all[by_name[rank - 1]] : nullptr;
      if (earlier == nullptr || earlier->name != all[index]->name) {
        if (index >= own) added.push_back(index);
      } else if (index < own) {
        return refusal(ErrorCode::duplicate, all[index]->value,
                       detail::concat("the key ", detail::quote(earlier->name), " was already given on line ",
                                      earlier->value.line()));
      }
    }
    std::ranges::sort(added);
    for (const std::size_t index : added) mapping.append(all[index]->name, all[index]->value);
    return {};
  }

  [[nodiscard]] Result<void> check_depth(std::uint32_t more) const {
    if (open_.size() + more <= options_.max_depth) return {};
    return refusal(ErrorCode::limit_exceeded,
                   detail::concat("lists and mappings nest deeper than the limit of ", options_.max_depth));
  }

  [[nodiscard]] SourcePlace place_at(const yaml_mark_t& mark) const {
    return {.file = std::string(options_.file),
            .line = static_cast<std::uint32_t>(mark.line + 1),
            .column = static_cast<std::uint32_t>(mark.column + 1)};
  }

  [[nodiscard]] Value placed(Value value) const {
    value.set_origin(static_cast<std::uint32_t>(event_.start_mark.line + 1),
                     static_cast<std::uint32_t>(event_.start_mark.column + 1));
    return value;
  }

  [[nodiscard]] Error refusal(ErrorCode code, std::string cause) const {
    return {code, place_at(event_.start_mark), std::move(cause)};
  }
  [[nodiscard]] Error refusal(ErrorCode code, const Value& at, std::string cause) const {
    return {code, SourcePlace{.file = std::string(options_.file), .line = at.line(), .column = at.column()},
            std::move(cause)};
  }
  [[nodiscard]] Error bad_tag(std::string_view tag) const {
    return refusal(ErrorCode::unsupported,
                   detail::concat("the tag ", detail::quote(tag), " has no meaning here"));
  }

  [[nodiscard]] Error syntax_error() const {
    if (parser_.problem == nullptr) return refusal(ErrorCode::limit_exceeded, "there is not enough memory");
    std::string cause = parser_.problem;
    if (parser_.error == YAML_READER_ERROR)
      return {ErrorCode::syntax, place_in_text(text_, parser_.problem_offset, options_.file), cause};
    if (parser_.context != nullptr) {
      cause += detail::concat(", ", parser_.context);
      if (parser_.context_mark.line != parser_.problem_mark.line)
        cause += detail::concat(" from line ", parser_.context_mark.line + 1);
    }
    return {ErrorCode::syntax, place_at(parser_.problem_mark), cause + std::string(hint())};
  }

  /// For the slips that libyaml's words do not explain.
  [[nodiscard]] std::string_view hint() const {
    std::string_view rest = text_;
    for (std::size_t skipped = 0; skipped < parser_.problem_mark.index && !rest.empty(); ++skipped)
      detail::take_code_point(rest);
    if (rest.starts_with('\t')) return "; indent with spaces, not tabs";
    if (rest.starts_with("```")) return "; take the Markdown fence away";
    if (rest.starts_with(":\xC2\xA0") ||
        text_.substr(0, text_.size() - rest.size()).find(":\xC2\xA0") != std::string_view::npos)
      return "; a colon has a no-break space after it";
    const bool is_alias =
        std::string_view(parser_.context != nullptr ? parser_.context : "").ends_with("alias");
    return is_alias ? "; text that starts with * needs quotes" : "";
  }

  std::string_view text_;
  const ParseOptions& options_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  Vector<Open> open_;
  std::map<std::string, Node, std::less<>> anchors_;
  std::size_t aliased_ = 0;
  std::optional<Value> root_;
};

}  // namespace

Result<Value> parse_yaml(std::string_view bytes, const ParseOptions& options) {
  if (bytes.size() > options.max_bytes) {
    return Error(ErrorCode::limit_exceeded, place_in_text({}, 0, options.file),
                 detail::concat("the file has ", bytes.size(), " bytes; the limit is ", options.max_bytes));
  }
  const Result<std::string> text = decode_text(bytes, options.file);
  if (!text) return text.error();
  return YamlReader(*text, options).read();
}

}  // namespace wits
