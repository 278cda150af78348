// tinygltf takes a value of the wrong type for one that is absent, drops a broken primitive without a word,
// and gives no places. So it is handed only the keys that shape a level, each checked here first.
#include "model.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace wits::detail::gltf {
namespace {

constexpr double max_offset = INT32_MAX;

/// Whether the triangles are right with what this reader does about the extension.
bool is_understood(std::string_view extension) {
  constexpr std::array<std::string_view, 11> starts{
      "KHR_mesh_quantization", instancing,       "KHR_materials_", "KHR_texture_",
      "EXT_texture_",          "MSFT_texture_",  "KHR_lights_",    "EXT_lights_",
      "KHR_node_visibility",   "KHR_animation_", "KHR_technique"};
  return std::ranges::any_of(starts, [&](std::string_view start) { return extension.starts_with(start); });
}

class Checker {
 public:
  explicit Checker(const Document& document) : document_(document), root_(document.root()) {}

  Value checked() {
    check_header();
    Value tree = Value::object({{"asset", Value::object({{"version", "2.0"}})}});
    copy_index(root_, "scene", "scenes", tree);
    copy_each(root_, "scenes", tree, &Checker::scene);
    copy_each(root_, "nodes", tree, &Checker::node);
    copy_each(root_, "meshes", tree, &Checker::mesh);
    copy_each(root_, "accessors", tree, &Checker::accessor);
    copy_each(root_, "bufferViews", tree, &Checker::view);
    return tree;
  }

 private:
  void check_header() const {
    const Value& version = root_["asset"]["version"];
    if (version.is_null()) {
      document_.refuse(root_, "this is no glTF file: it has no \"asset\" with a \"version\"",
                       ErrorCode::missing_key);
    } else if (const double number = to_number(version).value_or(0); number < 2 || number >= 3) {
      document_.refuse(version, concat("glTF version ", shown(version), " is not supported; export glTF 2"),
                       ErrorCode::unsupported);
    }
    for (const Value& extension : document_.array(root_, "extensionsRequired")) {
      if (extension.is_string() && is_understood(extension.as_string())) continue;
      document_.refuse(extension,
                       concat("the file needs the extension ", shown(extension),
                              ", which is not supported; export without it"),
                       ErrorCode::unsupported);
    }
  }

  /// Refuses a member that is absent, or else that is no object.
  const Value& object(const Value& from, std::string_view key) const {
    const Value& found = from[key];
    if (found.is_null()) document_.refuse(from, quote(key) + " is missing", ErrorCode::missing_key);
    if (!found.is_object())
      document_.refuse(found, concat(quote(key), " must be an object, not ", shown(found)),
                       ErrorCode::wrong_type);
    return found;
  }

  void copy_each(const Value& from, std::string_view key, Value& to,
                 Value (Checker::*copy)(const Value&) const) const {
    Value copies = Value::array();
    for (const Value& element : document_.list(from, key)) copies.push_back((this->*copy)(element));
    to.append(key, std::move(copies));
  }

  [[nodiscard]] std::uint64_t index(const Value& given, std::string_view among) const {
    const std::size_t count = root_[among].elements().size();
    const std::uint64_t found = given.to_uint64().value_or(count);
    if (found >= count)
      document_.refuse(
          given, concat(shown(given), " is no index into ", quote(among), ", of which there are ", count));
    return found;
  }

  void copy_index(const Value& from, std::string_view key, std::string_view among, Value& to) const {
    if (const Value* given = from.find(key)) to.append(key, index(*given, among));
  }

  void copy_nodes(const Value& from, std::string_view key, Value& to) const {
    Value indices = Value::array();
    for (const Value& given : document_.array(from, key)) indices.push_back(index(given, "nodes"));
    to.append(key, std::move(indices));
  }

  void copy_numbers(const Value& from, std::string_view key, std::size_t count, Value& to) const {
    if (from.find(key) == nullptr) return;
    Vector<double> numbers(count);
    document_.numbers(from, key, numbers);
    Value copy = Value::array();
    for (const double number : numbers) copy.push_back(number);
    to.append(key, std::move(copy));
  }

  /// The start of a view's bytes, or of some of them. `key` must be there.
  [[nodiscard]] Value start_in(const Value& from, std::string_view key, std::string_view among) const {
    if (from.find(key) == nullptr) document_.refuse(from, quote(key) + " is missing", ErrorCode::missing_key);
    Value to = Value::object({{"byteOffset", document_.whole(from, "byteOffset", 0, 0, max_offset)}});
    copy_index(from, key, among, to);
    return to;
  }

  void copy_component_type(const Value& from, Value& to) const {
    const std::int64_t type = document_.whole(from, "componentType", std::nullopt,
                                              TINYGLTF_COMPONENT_TYPE_BYTE, TINYGLTF_COMPONENT_TYPE_FLOAT);
    if (type == TINYGLTF_COMPONENT_TYPE_INT)
      document_.refuse(from["componentType"], "glTF has no component type 5124");
    to.append("componentType", type);
  }

  [[nodiscard]] Value scene(const Value& from) const {
    Value to = Value::object({{"name", document_.text(from, "name")}});
    copy_nodes(from, "nodes", to);
    return to;
  }

  [[nodiscard]] Value node(const Value& from) const {
    Value to = Value::object();
    copy_index(from, "mesh", "meshes", to);
    copy_index(from, "skin", "skins", to);
    copy_nodes(from, "children", to);
    copy_numbers(from, "weights", from["weights"].elements().size(), to);
    copy_numbers(from, "matrix", 16, to);
    for (const auto& [key, count] :
         {std::pair("translation", 3U), std::pair("rotation", 4U), std::pair("scale", 3U)}) {
      copy_numbers(from, key, count, to);
      if (to.find("matrix") != nullptr && to.find(key) != nullptr)
        document_.refuse(from[key], concat("a node cannot have both \"matrix\" and ", quote(key)),
                         ErrorCode::conflict);
    }
    if (const Value* instances = from["extensions"].find(instancing)) {
      Value attributes = Value::object();
      for (const std::string_view key : {"TRANSLATION", "ROTATION", "SCALE"})
        copy_index(object(*instances, "attributes"), key, "accessors", attributes);
      to.append("extensions", Value::object({{instancing, Value::object({{"attributes", attributes}})}}));
    }
    return to;
  }

  [[nodiscard]] Value mesh(const Value& from) const {
    Value to = Value::object();
    if (from["primitives"].is_null())
      document_.refuse(from, "\"primitives\" is missing", ErrorCode::missing_key);
    copy_each(from, "primitives", to, &Checker::primitive);
    copy_numbers(from, "weights", from["weights"].elements().size(), to);
    return to;
  }

  [[nodiscard]] Value position(const Value& from) const {
    Value to = Value::object();
    copy_index(from, "POSITION", "accessors", to);
    return to;
  }

  [[nodiscard]] Value primitive(const Value& from) const {
    Value to = Value::object(
        {{"attributes", position(object(from, "attributes"))},
         {"mode", document_.whole(from, "mode", TINYGLTF_MODE_TRIANGLES, 0, TINYGLTF_MODE_TRIANGLE_FAN)}});
    copy_index(from, "indices", "accessors", to);
    const std::optional<std::uint64_t> indices = to["indices"].to_uint64();
    if (indices && root_["accessors"][static_cast<std::size_t>(*indices)]["bufferView"].is_null())
      document_.refuse(from["indices"], "these indices are in no buffer view", ErrorCode::unsupported);
    copy_each(from, "targets", to, &Checker::position);
    return to;
  }

  [[nodiscard]] Value accessor(const Value& from) const {
    constexpr std::array<std::string_view, 7> types{"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    const Name type = document_.text(from, "type");
    if (std::ranges::find(types, type.view()) == types.end())
      document_.refuse(from,
                       concat("an accessor's type must be one such as SCALAR or VEC3, not ", quote(type)));
    Value to =
        from.find("bufferView") != nullptr ? start_in(from, "bufferView", "bufferViews") : Value::object();
    copy_component_type(from, to);
    to.append("type", type).append("normalized", document_.flag(from, "normalized"));
    to.append("count", document_.whole(from, "count", std::nullopt, 0, UINT32_MAX));
    if (from.find("sparse") == nullptr) return to;
    const Value& sparse = object(from, "sparse");
    Value indices = start_in(object(sparse, "indices"), "bufferView", "bufferViews");
    copy_component_type(sparse["indices"], indices);
    return to.append(
        "sparse",
        Value::object({{"count", document_.whole(sparse, "count", std::nullopt, 0, max_offset)},
                       {"indices", indices},
                       {"values", start_in(object(sparse, "values"), "bufferView", "bufferViews")}}));
  }

  [[nodiscard]] Value view(const Value& from) const {
    Value to = start_in(from, "buffer", "buffers");
    const std::int64_t stride = document_.whole(from, "byteStride", 0, 0, 252);
    if (stride % 4 != 0) document_.refuse(from["byteStride"], "\"byteStride\" must be a multiple of 4");
    return to.append("byteStride", stride)
        .append("byteLength", document_.whole(from, "byteLength", std::nullopt, 0, max_offset));
  }

  const Document& document_;
  const Value& root_;
};

}  // namespace

tiny::Model load_model(const Document& document) {
  const std::string text = Checker(document).checked().to_json();
  tiny::Model model;
  std::string error;
  std::string warning;
  if (document.ok() && !tiny::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                             static_cast<unsigned>(text.size()), ""))
    document.refuse(document.root(), "tinygltf refuses the file: " + error.substr(0, error.find('\n')));
  return model;
}

}  // namespace wits::detail::gltf
