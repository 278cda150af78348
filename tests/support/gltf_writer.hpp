#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include <wits/core/text.hpp>

namespace wits::test {

/// Writes glTF files with one buffer, on a little-endian machine.
struct GltfWriter {
  std::string buffer{};
  std::string views{};
  std::string accessors{};
  int view_count = 0;
  int accessor_count = 0;

  /// Each of these two returns the new index. `more` is members, each after a comma.
  template <class Number>
  int view(const std::vector<Number>& numbers, const std::string& more = "") {
    const std::size_t size = numbers.size() * sizeof(Number);
    views += detail::concat(view_count > 0 ? "," : "", "\n", R"({"buffer": 0, "byteOffset": )", buffer.size(),
                            R"(, "byteLength": )", size, more, '}');
    buffer.append(reinterpret_cast<const char*>(numbers.data()), size);
    buffer.append((4 - size % 4) % 4, '\0');
    return view_count++;
  }
  int accessor(const std::string& type, int component_type, std::size_t count, const std::string& more) {
    accessors +=
        detail::concat(accessor_count > 0 ? "," : "", "\n", R"({"type": ")", type, R"(", "componentType": )",
                       component_type, R"(, "count": )", count, more, '}');
    return accessor_count++;
  }

  static std::string in_view(int index) { return detail::concat(R"(, "bufferView": )", index); }
  int vectors(const std::vector<float>& numbers, std::size_t width = 3) {
    return accessor(detail::concat("VEC", width), 5126, numbers.size() / width, in_view(view(numbers)));
  }
  template <class Index>
  int indices(const std::vector<Index>& numbers) {
    return accessor("SCALAR",
                    sizeof(Index) == 1   ? 5121
                    : sizeof(Index) == 2 ? 5123
                                         : 5125,
                    numbers.size(), in_view(view(numbers)));
  }

  /// `body` is the other members, and starts on line 1.
  [[nodiscard]] std::string json(const std::string& body, const std::string& uri) const {
    return detail::concat('{', body, ",\n", R"("asset": {"version": "2.0"}, "buffers": [{"byteLength": )",
                          buffer.size(), uri.empty() ? "" : R"(, "uri": ")" + uri + '"',
                          R"(}], "accessors": [)", accessors, R"(], "bufferViews": [)", views, "]}");
  }

  [[nodiscard]] std::string embedded(const std::string& body) const {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const std::string padded = buffer + '\0';
    std::string text;
    for (std::size_t bit = 0; bit < buffer.size() * 8; bit += 6) {
      const unsigned pair = static_cast<unsigned char>(padded[bit / 8]) * 256U +
                            static_cast<unsigned char>(padded[bit / 8 + 1]);
      text += digits[pair >> (10 - bit % 8) & 63U];
    }
    return json(body, "data:application/octet-stream;base64," + text.append((4 - text.size() % 4) % 4, '='));
  }

  [[nodiscard]] std::string binary(const std::string& body) const {
    std::string text = json(body, "");
    text.append((4 - text.size() % 4) % 4, ' ');
    const auto word = [](std::size_t number) {
      return std::string{static_cast<char>(number), static_cast<char>(number >> 8U),
                         static_cast<char>(number >> 16U), static_cast<char>(number >> 24U)};
    };
    return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" + text +
           word(buffer.size()) + std::string("BIN\0", 4) + buffer;
  }
};

/// A floor of two by two that faces up, in accessors 0 and 1.
inline GltfWriter gltf_floor() {
  GltfWriter writer;
  writer.vectors({0, 0, 0, 0, 0, 2, 2, 0, 2, 2, 0, 0});
  writer.indices<std::uint16_t>({0, 1, 2, 0, 2, 3});
  return writer;
}

/// These nodes, and that floor as mesh 0.
inline std::string floor_nodes(const std::string& nodes) {
  return R"("nodes": [)" + nodes +
         R"(], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}])";
}

}  // namespace wits::test
