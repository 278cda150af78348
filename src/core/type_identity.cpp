#include <cstddef>
#include <string>
#include <string_view>
#include <wits/core/detail/type_identity.hpp>

namespace wits::detail {

std::string_view qualified_name(std::string_view signature) {
  const std::string_view known = signature_of<double>();
  constexpr std::string_view known_name = "double";
  std::string_view name =
      signature.substr(known.find(known_name), signature.size() + known_name.size() - known.size());
  for (const std::string_view keyword : {"struct ", "class "}) {
    if (name.starts_with(keyword)) name.remove_prefix(keyword.size());
  }
  return name;
}

std::string plain_name(std::string_view signature) {
  std::string name;
  std::size_t depth = 0;
  for (const char letter : qualified_name(signature)) {
    if (letter == '<' || letter == '(') {
      ++depth;
    } else if (letter == '>' || letter == ')') {
      --depth;
    } else if (depth == 0) {
      name = letter == ':' ? "" : name + letter;
    }
  }
  return name;
}

}  // namespace wits::detail
