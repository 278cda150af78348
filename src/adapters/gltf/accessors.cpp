#include "accessors.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace wits::detail::gltf {
namespace {

bool is_unsigned(int component_type) {
  return component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
         component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
         component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

float to_float(std::uint32_t bits, int component_type, std::size_t size, bool normalized) {
  if (component_type == TINYGLTF_COMPONENT_TYPE_FLOAT) return std::bit_cast<float>(bits);
  const auto range = static_cast<double>(std::uint64_t{1} << (8 * size));
  const double limit = is_unsigned(component_type) ? range : range / 2;
  const double number = bits < limit ? bits : bits - range;
  return static_cast<float>(normalized ? math::larger(number / (limit - 1), -1.0) : number);
}

/// A `%` that starts no escape stays, as in the files of exporters that escape nothing.
std::string unescaped(std::string_view uri) {
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned code = 0;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                           std::from_chars(&uri[at + 1], &uri[at + 1] + 2, code, 16).ptr == &uri[at + 1] + 2;
    path += is_escape && code != 0 ? static_cast<char>(code) : uri[at];
    at += is_escape && code != 0 ? 2 : 0;
  }
  return path;
}

}  // namespace

Accessors::Accessors(const Document& document, const tiny::Model& model,
                     std::optional<std::string_view> binary, const ObjOptions& options)
    : document_(document), model_(model), binary_(binary), options_(options) {}

std::size_t Accessors::count_of(int accessor) const {
  return model_.accessors[static_cast<std::size_t>(accessor)].count;
}

const Value& Accessors::node_of(int accessor) const {
  return document_.root()["accessors"][static_cast<std::size_t>(accessor)];
}

std::string_view Accessors::open_uri(const Value& uri) {
  const std::string text = uri.as_string().str();
  const bool is_data = text.starts_with("data:");
  const std::string path =
      is_data ? concat("//", uri.line(), ':', uri.column()) : document_.path_to(unescaped(text));
  const auto [entry, is_new] = opened_.try_emplace(path);
  std::string& bytes = entry->second;
  if (!is_new) return bytes;
  if (is_data) {
    std::vector<unsigned char> data;
    std::string media_type;
    if (!tiny::DecodeDataURI(&data, media_type, text, 0, false))
      document_.refuse(uri,
                       "a buffer's data must be base64, after \"data:application/octet-stream;base64,\"");
    bytes.assign(data.begin(), data.end());
  } else if (text.find("://") != std::string::npos) {
    document_.refuse(uri, concat("the buffer ", shown(uri), " is an address, and not a path"),
                     ErrorCode::unsupported);
  } else {
    bytes = document_.fetch(uri, path, "buffer").value_or("");
  }
  opened_bytes_ += bytes.size();
  if (opened_bytes_ > options_.max_bytes) {
    document_.refuse(
        uri,
        concat("with this one the buffers have ", opened_bytes_, " bytes; max_bytes is ", options_.max_bytes),
        ErrorCode::limit_exceeded);
  }
  return bytes;
}

std::string_view Accessors::buffer_bytes(std::size_t buffer) {
  const auto [entry, is_new] = buffers_.try_emplace(buffer);
  if (!is_new) return entry->second;
  const Value& node = document_.root()["buffers"][buffer];
  const auto length =
      static_cast<std::size_t>(document_.whole(node, "byteLength", std::nullopt, 0, UINT32_MAX));
  const bool has_uri = !document_.text(node, "uri").empty();
  if (!has_uri && (buffer != 0 || !binary_))
    document_.refuse(node, "the buffer has no \"uri\", and is not the binary chunk of a GLB file",
                     ErrorCode::missing_key);
  if (!document_.ok()) return {};
  const std::string_view bytes = has_uri ? open_uri(node["uri"]) : *binary_;
  if (bytes.size() < length)
    document_.refuse(node,
                     concat("the buffer has ", bytes.size(), " bytes, but its \"byteLength\" is ", length));
  return entry->second = bytes.substr(0, length);
}

std::string_view Accessors::view_bytes(int view) {
  const tiny::BufferView& found = model_.bufferViews[static_cast<std::size_t>(view)];
  const std::string_view buffer = buffer_bytes(static_cast<std::size_t>(found.buffer));
  const std::uint64_t end = std::uint64_t{found.byteOffset} + found.byteLength;
  if (end <= buffer.size()) return buffer.substr(found.byteOffset, found.byteLength);
  document_.refuse(document_.root()["bufferViews"][static_cast<std::size_t>(view)],
                   concat("the view ends at byte ", end, ", but its buffer has ", buffer.size()));
  return {};
}

template <class Number>
Vector<Number> Accessors::read(const Run& run, const Value& blamed) {
  // An accessor may be far larger than its bytes: it can have none, or share them with others.
  numbers_ += std::uint64_t{run.count} * run.width;
  if (numbers_ > 3 * (std::uint64_t{options_.max_vertices} + options_.max_triangles)) {
    document_.refuse(
        blamed, "with this one the accessors hold more numbers than max_vertices and max_triangles allow",
        ErrorCode::limit_exceeded);
  }
  if (std::is_integral_v<Number> && !is_unsigned(run.component_type))
    document_.refuse(blamed, "indices must have an unsigned component type", ErrorCode::wrong_type);
  if (!document_.ok() || run.count == 0) return {};
  if (run.view < 0) return Vector<Number>(run.count * run.width);

  const std::string_view bytes = view_bytes(run.view);
  const auto size =
      static_cast<std::size_t>(tiny::GetComponentSizeInBytes(static_cast<std::uint32_t>(run.component_type)));
  const std::size_t given_stride = model_.bufferViews[static_cast<std::size_t>(run.view)].byteStride;
  const std::size_t stride = given_stride != 0 ? given_stride : size * run.width;
  const std::uint64_t end = run.offset + std::uint64_t{stride} * (run.count - 1) + size * run.width;
  if (stride < size * run.width)
    document_.refuse(
        blamed, concat("each element takes ", size * run.width, " bytes, but the view's stride is ", stride));
  if (end > bytes.size())
    document_.refuse(blamed, concat("the elements end at byte ", end, ", but their view has ", bytes.size()));
  if (!document_.ok()) return {};
  Vector<Number> numbers;
  numbers.reserve(run.count * run.width);
  for (std::size_t element = 0; element < run.count; ++element) {
    for (std::size_t part = 0; part < run.width; ++part) {
      const std::uint32_t bits = little_endian(&bytes[run.offset + element * stride + part * size], size);
      if constexpr (std::is_integral_v<Number>) {
        numbers.push_back(bits);
      } else {
        numbers.push_back(to_float(bits, run.component_type, size, run.normalized));
      }
    }
  }
  return numbers;
}

template <class Number>
std::span<const Number> Accessors::decoded(int accessor, std::map<int, Vector<Number>>& cache) {
  const auto [entry, is_new] = cache.try_emplace(accessor);
  Vector<Number>& numbers = entry->second;
  const tiny::Accessor& found = model_.accessors[static_cast<std::size_t>(accessor)];
  const auto width =
      static_cast<std::size_t>(tiny::GetNumComponentsInType(static_cast<std::uint32_t>(found.type)));
  const Value& node = node_of(accessor);
  if (is_new)
    numbers = read<Number>(
        {found.bufferView, found.byteOffset, found.count, found.componentType, width, found.normalized},
        node);
  if (is_new && found.sparse.isSparse) {
    const auto& [places_at, values_at] = std::pair(found.sparse.indices, found.sparse.values);
    const auto count = static_cast<std::size_t>(found.sparse.count);
    const Vector<std::uint32_t> places =
        read<std::uint32_t>({places_at.bufferView, static_cast<std::size_t>(places_at.byteOffset), count,
                             places_at.componentType},
                            node["sparse"]["indices"]);
    const Vector<Number> values =
        read<Number>({values_at.bufferView, static_cast<std::size_t>(values_at.byteOffset), count,
                      found.componentType, width, found.normalized},
                     node["sparse"]["values"]);
    for (std::size_t index = 0; index < count && document_.ok(); ++index) {
      if (places[index] < found.count) {
        std::copy_n(&values[index * width], width, &numbers[places[index] * width]);
      } else {
        document_.refuse(node["sparse"]["indices"],
                         concat("there is no element ", places[index], "; the accessor has ", found.count));
      }
    }
  }
  return document_.ok() ? numbers : std::span<const Number>();
}

std::span<const float> Accessors::vectors(int accessor, int type) {
  if (model_.accessors[static_cast<std::size_t>(accessor)].type != type) {
    document_.refuse(node_of(accessor)["type"],
                     concat("as it is used, this accessor must be VEC",
                            tiny::GetNumComponentsInType(static_cast<std::uint32_t>(type))),
                     ErrorCode::wrong_type);
  }
  return decoded(accessor, vectors_);
}

std::span<const std::uint32_t> Accessors::indices(int accessor) {
  if (model_.accessors[static_cast<std::size_t>(accessor)].type != TINYGLTF_TYPE_SCALAR)
    document_.refuse(node_of(accessor)["type"], "as it is used, this accessor must be SCALAR",
                     ErrorCode::wrong_type);
  return decoded(accessor, indices_);
}

}  // namespace wits::detail::gltf
