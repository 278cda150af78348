#include <string>

#include "commands.hpp"

#ifdef WITS_HAS_LUA
#include <wits/adapters/lua.hpp>
#endif

namespace wits::cli {

Result<Answer> lua_command([[maybe_unused]] const std::string& wanted) {
#ifdef WITS_HAS_LUA
  if (wanted == "catalog") return Answer{.json = lua_catalog(), .text = lua_catalog().to_json(2) + '\n'};
  return Answer{.json = Value::object({{"annotations", lua_annotations()}}), .text = lua_annotations()};
#else
  return Error(ErrorCode::unsupported, "", "this wits was built without its lua adapter");
#endif
}

}  // namespace wits::cli
