#pragma once

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <ios>
#include <string>
#include <string_view>
#include <system_error>
#include <wits/core/text.hpp>

#ifdef WITS_HAS_YAML
#include <wits/adapters/yaml.hpp>
#endif

namespace wits::cli {

/// A whole file, or a pipe to its end, of at most 1 GiB.
inline Result<std::string> read_file(const std::filesystem::path& path) {
  constexpr std::uintmax_t max_bytes = std::uintmax_t{1} << 30U;
  const auto refusal = [&](ErrorCode code, const std::string& cause) {
    return Error(code, place_in_text({}, 0, path.string()), "cannot read the file: " + cause);
  };
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(path, failure);
  if (failure) return refusal(ErrorCode::io, failure.message());
  if (std::filesystem::is_directory(status)) return refusal(ErrorCode::io, "it is a folder");
  std::ifstream file(path, std::ios::binary);
  if (!file) return refusal(ErrorCode::io, std::generic_category().message(errno));

  const std::uintmax_t size =
      std::filesystem::is_regular_file(status) ? std::filesystem::file_size(path, failure) : 0;
  const bool too_large = size > max_bytes;
  std::string bytes;
  if (!too_large) bytes.reserve(static_cast<std::size_t>(size));
  std::array<char, 1U << 16U> block{};
  while (file && !too_large && bytes.size() <= max_bytes) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (too_large || bytes.size() > max_bytes)
    return refusal(ErrorCode::limit_exceeded, "it is larger than 1 GiB");
  if (file.bad()) return refusal(ErrorCode::io, std::generic_category().message(errno));
  if (bytes.starts_with("version https://git-lfs"))
    return refusal(ErrorCode::io, "it is only a Git LFS pointer; run `git lfs pull`");
  return bytes;
}

/// A file that people write, ready for a reader of JSON even if it is YAML. A map is given as it is.
inline Result<std::string> read_authored_file(const std::filesystem::path& path) {
  Result<std::string> bytes = read_file(path);
#ifdef WITS_HAS_YAML
  if (bytes && looks_like_yaml(*bytes, path.string())) return yaml_as_json(*bytes, path.string());
#endif
  return bytes;
}

/// In any letter case. `extension` has its dot.
inline bool has_extension(std::string_view file, std::string_view extension) {
  return file.size() >= extension.size() &&
         detail::same_key(file.substr(file.size() - extension.size()), extension);
}

}  // namespace wits::cli
