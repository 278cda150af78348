#include "packing.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <wits/core/assert.hpp>

#ifdef WITS_HAS_ZLIB
#include <zlib.h>
#endif

namespace wits::detail::inspector {
namespace {

std::string base64_of(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t byte = 0; byte < count; ++byte)
      group |= std::uint32_t{static_cast<std::uint8_t>(bytes[at + byte])} << (16 - 8 * byte);
    for (std::size_t digit = 0; digit < 4; ++digit)
      text += digit <= count ? digits[(group >> (18 - 6 * digit)) & 63U] : '=';
  }
  return text;
}

}  // namespace

#ifdef WITS_HAS_ZLIB

bool can_deflate() { return true; }

std::string pack(std::string_view bytes, bool deflates) {
  if (!deflates) return base64_of(bytes);
  constexpr int effort = 1;
  uLongf size = compressBound(static_cast<uLong>(bytes.size()));
  std::string deflated(size, '\0');
  const int status =
      compress2(reinterpret_cast<Bytef*>(deflated.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), static_cast<uLong>(bytes.size()), effort);
  WITS_ASSERT(status == Z_OK, "zlib ran out of memory");
  deflated.resize(size);
  return base64_of(deflated);
}

#else

bool can_deflate() { return false; }

std::string pack(std::string_view bytes, bool /*deflates*/) { return base64_of(bytes); }

#endif

}  // namespace wits::detail::inspector
