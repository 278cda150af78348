#pragma once

#include <adapters/files/document.hpp>
#include <adapters/gltf/tinygltf/configured.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/adapters/gltf.hpp>

namespace wits::detail::gltf {

namespace tiny = wits_tinygltf;

inline constexpr const char* instancing = "EXT_mesh_gpu_instancing";

/// Of one to four bytes.
inline std::uint32_t little_endian(const char* bytes, std::size_t count) {
  std::uint32_t number = 0;
  while (count > 0) number = number << 8U | static_cast<unsigned char>(bytes[--count]);
  return number;
}

/// The parts of a file. Text has no `binary`.
struct Container {
  std::string_view json{};
  std::optional<std::string_view> binary{};
};

Result<Container> open_container(std::string_view bytes, std::string_view file);

/// The scenes, nodes, meshes, accessors and buffer views, with every index among them in range. The model has
/// no buffers, which `Accessors` opens when they are needed.
tiny::Model load_model(const Document& document);

}  // namespace wits::detail::gltf
