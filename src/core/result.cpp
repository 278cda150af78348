#include <string>
#include <string_view>
#include <utility>
#include <wits/core/result.hpp>
#include <wits/core/text.hpp>

namespace wits {

Error::Error(ErrorCode error_code, SourcePlace error_place, std::string error_cause)
    : code(error_code), place(std::move(error_place)), cause(std::move(error_cause)), message(place.file) {
  if (place.line != 0) message += detail::concat(message.empty() ? "" : ":", place.line);
  if (place.line != 0 && place.column != 0) message += detail::concat(':', place.column);
  if (!message.empty()) message += ": ";
  if (!place.path.empty()) message += place.path + ": ";
  message += cause;
}

Error::Error(ErrorCode error_code, std::string_view path, std::string error_cause)
    : Error(error_code, SourcePlace{.path = std::string(path)}, std::move(error_cause)) {}

Error Error::within(std::string_view outer_path) const {
  const bool needs_dot = !outer_path.empty() && !place.path.empty() && place.path.front() != '[';
  SourcePlace outer = place;
  outer.path = detail::concat(outer_path, needs_dot ? "." : "", place.path);
  Error seen(code, std::move(outer), cause);
  seen.entity = entity;
  return seen;
}

Result<void>::Result(Error error) : error_(share(std::move(error))) {}

}  // namespace wits
