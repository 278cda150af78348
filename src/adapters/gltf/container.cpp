#include <cstddef>
#include <string>
#include <string_view>

#include "model.hpp"

namespace wits::detail::gltf {

Result<Container> open_container(std::string_view bytes, std::string_view file) {
  constexpr std::size_t file_header = 12;
  constexpr std::size_t chunk_header = 8;
  if (!bytes.starts_with("glTF")) return Container{bytes};
  const auto refusal = [&](std::size_t offset, const std::string& cause, ErrorCode code = ErrorCode::syntax) {
    return Error(code, place_in_text({}, 0, file), concat("at byte ", offset, ": ", cause));
  };
  const auto word_at = [&](std::size_t offset) {
    return std::size_t{little_endian(bytes.data() + offset, 4)};
  };
  if (bytes.size() < file_header) return refusal(bytes.size(), "the GLB header is cut short");
  if (word_at(4) != 2)
    return refusal(4, concat("GLB version ", word_at(4), " is not supported; export glTF 2"),
                   ErrorCode::unsupported);
  if (word_at(8) > bytes.size())
    return refusal(8,
                   concat("the file is cut short: it has ", bytes.size(), " of its ", word_at(8), " bytes"));

  Container found;
  const std::size_t end = word_at(8);
  for (std::size_t at = file_header; at < end && !found.binary; at += chunk_header + word_at(at)) {
    if (end - at < chunk_header || word_at(at) > end - at - chunk_header)
      return refusal(at, "this chunk runs past the end of the file");
    const std::string_view kind = bytes.substr(at + 4, 4);
    const std::string_view contents = bytes.substr(at + chunk_header, word_at(at));
    if (at == file_header && kind != "JSON") return refusal(at + 4, "the first chunk must be JSON");
    // Some exporters pad it with zeros.
    if (at == file_header) found.json = contents.substr(0, contents.find_last_not_of('\0') + 1);
    if (kind == std::string_view("BIN\0", 4)) found.binary = contents;
  }
  return found;
}

}  // namespace wits::detail::gltf
