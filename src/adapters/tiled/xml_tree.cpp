// pugixml does the parsing. This gives its elements the shape of Tiled's JSON, and each value its place.
#include <algorithm>
#include <array>
#include <core/text_cursor.hpp>
#include <cstddef>
#include <cstdint>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "source.hpp"

namespace wits::detail::tiled {
namespace {

constexpr int max_depth = 100;
constexpr std::size_t max_attributes = 256;

enum class Join : std::uint8_t {
  list,     ///< one of an array under `key`
  layer,    ///< the same, with the element's name as its `type`
  single,   ///< an object under `key`
  merge,    ///< its attributes and children become its parent's
  flag,     ///< `key` is true
  points,   ///< `key` is its `points` attribute
  tile_id,  ///< its `gid` is one of an array under `key`
};

struct ChildRule {
  std::string_view parent;  ///< empty for any
  std::string_view child;
  Join join;
  std::string_view key;
};

// The first that fits applies. As Tiled asks of readers, other elements are passed over.
constexpr std::array<ChildRule, 26> child_rules{{
    {"", "properties", Join::merge, ""},
    {"properties", "property", Join::list, "properties"},
    {"property", "item", Join::list, "value"},
    {"item", "item", Join::list, "value"},
    {"map", "tileset", Join::list, "tilesets"},
    {"template", "tileset", Join::single, "tileset"},
    {"template", "object", Join::single, "object"},
    {"tileset", "tile", Join::list, "tiles"},
    {"tileset", "tileoffset", Join::single, "tileoffset"},
    {"tileset", "grid", Join::single, "grid"},
    {"tile", "image", Join::single, "image"},
    {"tile", "objectgroup", Join::single, "objectgroup"},
    {"", "layer", Join::layer, "layers"},
    {"", "objectgroup", Join::layer, "layers"},
    {"", "group", Join::layer, "layers"},
    {"layer", "data", Join::merge, ""},
    {"data", "chunk", Join::list, "chunks"},
    {"data", "tile", Join::tile_id, "data"},
    {"chunk", "tile", Join::tile_id, "data"},
    {"objectgroup", "object", Join::list, "objects"},
    {"object", "point", Join::flag, "point"},
    {"object", "ellipse", Join::flag, "ellipse"},
    {"object", "capsule", Join::flag, "capsule"},
    {"object", "text", Join::flag, "text"},
    {"object", "polygon", Join::points, "polygon"},
    {"object", "polyline", Join::points, "polyline"},
}};

/// Less any namespace prefix.
std::string_view name_of(pugi::xml_node element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

class TreeBuilder {
 public:
  /// pugixml parses `buffer`, a copy of `text`, in place, so each of its strings points at its own place.
  TreeBuilder(std::string_view text, const std::string& buffer, std::string_view file)
      : cursor_(text), buffer_(buffer), file_(file) {}

  Result<Value> build(pugi::xml_node root) {
    Value tree = object_of(root, 0);
    tree.set("type", name_of(root));
    for (pugi::xml_node next = root.next_sibling(); !next.empty(); next = next.next_sibling())
      refuse(placed({}, next.name()), "the file has a second outermost element", ErrorCode::syntax);
    if (!outcome_) return outcome_.error();
    return tree;
  }

 private:
  /// Calls come in the order of the text.
  Value placed(Value value, const char* at) {
    const auto offset =
        reinterpret_cast<std::uintptr_t>(at) - reinterpret_cast<std::uintptr_t>(buffer_.data());
    if (offset < buffer_.size()) cursor_.advance_to(offset);
    value.set_origin(cursor_.line(), cursor_.column());
    return value;
  }

  void refuse(const Value& at, std::string cause, ErrorCode code) {
    if (outcome_)
      outcome_ = Error(code, {.file = std::string(file_), .line = at.line(), .column = at.column()},
                       std::move(cause));
  }

  void add(Value& object, std::string_view key, Value value) {
    if (object.find(key) != nullptr)
      return refuse(value, quote(key) + " is given twice", ErrorCode::duplicate);
    if (object.members().size() == max_attributes)
      return refuse(value, "the element has too many attributes", ErrorCode::limit_exceeded);
    object.append(key, std::move(value));
  }

  Value object_of(pugi::xml_node element, int depth) {
    Value object = placed(Value::object(), element.name() - 1);
    fill(object, element, depth);
    return object;
  }

  void fill(Value& object, pugi::xml_node element, int depth) {
    if (depth > max_depth) {
      return refuse(object, concat("elements nest deeper than the limit of ", max_depth),
                    ErrorCode::limit_exceeded);
    }
    for (const pugi::xml_attribute attribute : element.attributes())
      add(object, attribute.name(), placed(attribute.value(), attribute.value()));

    const std::string_view name = name_of(element);
    Vector<Value::Member> lists;
    Value text_start;
    std::string text;
    for (const pugi::xml_node child : element.children()) {
      if (child.type() != pugi::node_element) {
        if (text.empty()) text_start = placed({}, child.value());
        text += child.value();
        continue;
      }
      const auto rule = std::find_if(child_rules.begin(), child_rules.end(), [&](const ChildRule& candidate) {
        return candidate.child == name_of(child) && (candidate.parent.empty() || candidate.parent == name);
      });
      if (rule != child_rules.end() && outcome_) join(object, lists, *rule, child, depth + 1);
    }
    for (Value::Member& list : lists) add(object, list.name, std::move(list.value));

    if (text.empty()) return;
    Value content(text);
    content.set_origin(text_start.line(), text_start.column());
    if (name == "data" || name == "chunk") add(object, "data", content);
    if (name == "property" || name == "item") object.set("value", content);
  }

  void join(Value& object, Vector<Value::Member>& lists, const ChildRule& rule, pugi::xml_node child,
            int depth) {
    if (rule.join == Join::merge) return fill(object, child, depth);
    Value value = object_of(child, depth);
    const auto instead = [&](Value other) {
      if (other.line() == 0) other.set_origin(value.line(), value.column());
      value = std::move(other);
    };
    if (rule.join == Join::layer) value.set("type", rule.child == "layer" ? "tilelayer" : rule.child);
    if (rule.join == Join::flag) instead(true);
    if (rule.join == Join::points) instead(value["points"].is_null() ? "" : value["points"]);
    if (rule.join == Join::tile_id) instead(value["gid"].is_null() ? 0 : value["gid"]);
    if (rule.join == Join::single || rule.join == Join::flag || rule.join == Join::points)
      return add(object, rule.key, std::move(value));

    auto list = std::find_if(lists.begin(), lists.end(),
                             [&](const Value::Member& held) { return held.name == rule.key; });
    if (list == lists.end()) {
      list = lists.insert(lists.end(), {rule.key, Value::array()});
      list->value.set_origin(value.line(), value.column());
    }
    list->value.push_back(std::move(value));
  }

  TextCursor cursor_;
  const std::string& buffer_;
  std::string_view file_;
  Result<void> outcome_;
};

}  // namespace

Result<Value> parse_xml(std::string text, std::string_view file) {
  // pugixml takes a zero byte for the end of the text, and would ignore what follows it.
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos)
    return Error(ErrorCode::syntax, place_in_text(text, zero, file), "unexpected zero byte");
  const std::string original = text;
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer_inplace(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (parsed) return TreeBuilder(original, text, file).build(document.document_element());
  const auto offset = static_cast<std::size_t>(parsed.offset);
  const bool is_cut_short = original.find('>', offset + 1) == std::string::npos;
  return Error(
      ErrorCode::syntax, place_in_text(original, offset, file),
      is_cut_short ? "the XML ends too soon" : concat("the XML is malformed: ", parsed.description()));
}

}  // namespace wits::detail::tiled
