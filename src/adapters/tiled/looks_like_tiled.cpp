#include <adapters/sniff.hpp>
#include <cstddef>
#include <string>
#include <string_view>
#include <wits/adapters/tiled.hpp>

namespace wits {
namespace {

/// The name of the outermost element, less any namespace prefix.
std::string_view outer_element(std::string_view xml) {
  for (std::size_t at = 0; at < xml.size(); at = xml.find('<', at)) {
    const std::string_view tag = xml.substr(++at);
    if (tag.starts_with("!--")) at = xml.find("-->", at);
    if (tag.starts_with('!') || tag.starts_with('?')) continue;
    const std::string_view name = tag.substr(0, tag.find_first_of(" \t\r\n/>"));
    return name.substr(name.find(':') + 1);
  }
  return {};
}

}  // namespace

bool looks_like_tiled(std::string_view bytes) {
  constexpr std::size_t longest_prologue = 1U << 16U;
  const std::string start = detail::ascii_start(bytes, longest_prologue);
  if (start.starts_with('<')) return outer_element(start) == "map";
  return detail::is_json_with_key(bytes, {"infinite", "orientation", "tilesets", "renderorder"});
}

}  // namespace wits
