#include <adapters/sniff.hpp>
#include <string_view>
#include <wits/adapters/obj.hpp>

namespace wits {

bool looks_like_gltf(std::string_view bytes) {
  return bytes.starts_with("glTF") || detail::is_json_with_key(bytes, {"asset", "accessors", "bufferViews"});
}

}  // namespace wits
