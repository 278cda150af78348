#include <string>

#include "commands.hpp"

#ifdef WITS_HAS_LUA
#include <wits/adapters/lua.hpp>
#include <wits/brains.hpp>
#endif

namespace wits::cli {

Result<Answer> lua_command([[maybe_unused]] const std::string& wanted) {
#ifdef WITS_HAS_LUA
  BrainLibrary library;
  const LuaOptions all{.brains = &library};
  if (wanted == "catalog")
    return Answer{.json = lua_catalog(all), .text = lua_catalog(all).to_json(2) + '\n'};
  return Answer{.json = Value::object({{"annotations", lua_annotations(all)}}), .text = lua_annotations(all)};
#else
  return Error(ErrorCode::unsupported, "", "this wits was built without its lua adapter");
#endif
}

}  // namespace wits::cli
