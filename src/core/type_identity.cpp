#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <wits/core/detail/type_identity.hpp>

namespace wits::detail {

namespace {

std::string_view without_keyword(std::string_view name) {
  for (const std::string_view keyword : {"struct ", "class "}) {
    if (name.starts_with(keyword)) name.remove_prefix(keyword.size());
  }
  return name;
}

bool is_word(std::string_view text) {
  return !text.empty() &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
             std::string_view::npos;
}

/// Takes the text before the first `separator` that is outside all brackets, and the separator.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  std::size_t depth = 0;
  std::size_t at = 0;
  for (; at < text.size() && (depth > 0 || !text.substr(at).starts_with(separator)); ++at) {
    if (text[at] == '<' || text[at] == '(') ++depth;
    if (text[at] == '>' || text[at] == ')') --depth;
  }
  const std::string_view taken = text.substr(0, at);
  text.remove_prefix(std::min(at + separator.size(), text.size()));
  return taken;
}

std::string_view plain_argument(std::string_view arguments) {
  std::string_view first = take_until(arguments, ",");
  std::string_view last;
  while (!first.empty()) last = take_until(first, "::");
  last = without_keyword(last.substr(0, last.find('<')));
  if (!is_word(last)) return {};
  const std::size_t digits = last.find_first_not_of("0123456789");
  return digits != 0 || (last[0] >= 'A' && last[0] <= 'Z')
             ? last.substr(0, digits != 0 ? digits : last.size())
             : "";
}

}  // namespace

std::string_view qualified_name(std::string_view signature) {
  const std::string_view known = signature_of<double>();
  constexpr std::string_view known_name = "double";
  return without_keyword(
      signature.substr(known.find(known_name), signature.size() + known_name.size() - known.size()));
}

// A function or an unnamed namespace is left out, with all that encloses it.
std::string plain_name(std::string_view signature) {
  std::string name;
  for (std::string_view rest = qualified_name(signature); !rest.empty();) {
    const std::string_view scope = take_until(rest, "::");
    const std::string_view word = scope.substr(0, scope.find('<'));
    const bool is_template = word.size() < scope.size();
    if (!is_word(word) || (is_template && !scope.ends_with('>'))) {
      name.clear();
      continue;
    }
    name.append(name.empty() ? "" : "::").append(word);
    if (!is_template) continue;
    std::string_view arguments = scope.substr(word.size() + 1, scope.size() - word.size() - 2);
    if (arguments.ends_with(' ')) arguments.remove_suffix(1);
    name.append("<").append(plain_argument(arguments)).append(">");
  }
  // GCC leaves out the namespace that `signature_of` is in, and other compilers spell it.
  constexpr std::string_view own_scope = "wits::detail::";
  if (name.starts_with(own_scope)) name.erase(0, own_scope.size());
  return name;
}

}  // namespace wits::detail
