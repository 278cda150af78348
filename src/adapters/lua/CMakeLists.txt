wits_find_optional(lua TARGETS Lua::Lua lua::lua lua PACKAGE Lua HEADER lua.hpp HEADER_FOLDERS lua5.4 lua54 lua-5.4
                   LIBRARY lua5.4 lua54 lua-5.4 lua)
wits_add_adapter(lua PUBLIC lua)
