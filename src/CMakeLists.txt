file(GLOB library_sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/(cli|bench|adapters)/[^/]*$")

add_library(wits ${library_sources})
add_library(wits::wits ALIAS wits)
target_compile_features(wits PUBLIC cxx_std_20)
target_include_directories(wits PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
                                PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wits PUBLIC glm::glm fmt::fmt nlohmann_json::nlohmann_json
                           PRIVATE $<BUILD_INTERFACE:wits_xxhash>)
set_target_properties(wits PROPERTIES POSITION_INDEPENDENT_CODE ON WINDOWS_EXPORT_ALL_SYMBOLS ON
                                      VISIBILITY_INLINES_HIDDEN ON)
wits_set_warnings(wits)

# The library's own arithmetic stays exact whatever flags the game has set for its whole build.
if(MSVC)
  target_compile_options(wits PRIVATE /fp:precise)
else()
  target_compile_options(wits PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                                      $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  if(WITS_STRICT_FLOAT)
    target_compile_options(wits INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
  endif()
endif()

if(wits_has_highway)
  target_link_libraries(wits PRIVATE hwy::hwy)
  target_compile_definitions(wits PRIVATE WITS_HAS_HIGHWAY)
endif()

if(wits_has_utf8proc)
  # wits-config.cmake defines wits::utf8proc.
  target_link_libraries(wits PRIVATE $<BUILD_INTERFACE:wits_utf8proc> $<INSTALL_INTERFACE:wits::utf8proc>)
  set_property(SOURCE commands/nfc.cpp APPEND PROPERTY COMPILE_DEFINITIONS WITS_HAS_UTF8PROC)
endif()

if(WITS_BUILD_BENCH)
  add_subdirectory(bench)
endif()
