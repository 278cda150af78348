file(GLOB library_sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/(cli|bench|adapters)/[^/]*$")
wits_merge_sources(library_sources)

add_library(wits ${wits_linkage} ${library_sources})
add_library(wits::wits ALIAS wits)
target_compile_features(wits PUBLIC cxx_std_20)
target_include_directories(wits PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(wits PUBLIC glm::glm fmt::fmt nlohmann_json::nlohmann_json
                           PRIVATE $<BUILD_INTERFACE:wits_xxhash>)
wits_set_library_options(wits)
if(WITS_STRICT_FLOAT)
  target_compile_options(wits INTERFACE ${wits_no_fusing})
endif()
# The headers are UTF-8. Read in an East Asian code page, a comment could swallow the line after it.
if(MSVC)
  target_compile_options(wits INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/utf-8>)
endif()

if(WITS_INLINE_MODULES)
  target_compile_definitions(wits PUBLIC WITS_INLINE_MODULES)
endif()

if(TARGET wits::uses_highway)
  wits_link_optional(wits PRIVATE highway)
  target_compile_definitions(wits PRIVATE WITS_HAS_HIGHWAY)
endif()

if(TARGET wits::uses_utf8proc)
  wits_link_optional(wits PRIVATE utf8proc)
  target_compile_definitions(wits PRIVATE WITS_HAS_UTF8PROC)
endif()

# The tool and the live link both show the inspector's page.
set(needed ${WITS_ADAPTERS})
if(WITS_BUILD_TOOL OR live IN_LIST needed)
  list(APPEND needed inspector)
endif()
foreach(name IN LISTS wits_adapters)
  if("auto" IN_LIST needed OR name IN_LIST needed)
    add_subdirectory(adapters/${name})
  endif()
endforeach()

if(WITS_BUILD_TOOL)
  add_subdirectory(cli)
endif()
if(WITS_BUILD_BENCH)
  add_subdirectory(bench)
endif()
