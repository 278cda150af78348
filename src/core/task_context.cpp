#include <string>
#include <string_view>
#include <wits/core/task_context.hpp>
#include <wits/core/text.hpp>

namespace wits::detail {

std::string missing_from_context(std::string_view signature) {
  return concat("the task needs a system or object that its world and context lack, in ", signature);
}

}  // namespace wits::detail
