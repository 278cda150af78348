# Where install_entt, in cmake/packages.sh, puts it.
if(PROJECT_IS_TOP_LEVEL AND NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  list(APPEND CMAKE_PREFIX_PATH $ENV{XDG_CACHE_HOME}/wits/entt)
elseif(PROJECT_IS_TOP_LEVEL)
  list(APPEND CMAKE_PREFIX_PATH $ENV{HOME}/.cache/wits/entt)
endif()
wits_find_optional(EnTT TARGETS EnTT::EnTT PACKAGE EnTT HEADER entt/entity/registry.hpp)
wits_add_adapter(entt PUBLIC EnTT)
