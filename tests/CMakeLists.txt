wits_require(Catch2 Catch2::Catch2 catchorg/Catch2 v3.5.4)
if(catch2_SOURCE_DIR)
  list(APPEND CMAKE_MODULE_PATH ${catch2_SOURCE_DIR}/extras)
endif()
include(Catch)
find_package(Threads REQUIRED)

# Catch2's macros make large functions, which take minutes to optimise fully.
set(quick_compile $<$<NOT:$<BOOL:${MSVC}>>:$<IF:$<CONFIG:Release>,-Og,-O0>>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(wits-test-support OBJECT ${support_sources})
target_include_directories(wits-test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wits-test-support PUBLIC wits::wits Catch2::Catch2 Threads::Threads)
target_compile_options(wits-test-support PUBLIC ${quick_compile})
set_property(SOURCE support/folders.cpp PROPERTY COMPILE_DEFINITIONS WITS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                 WITS_PROGRAM_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
wits_set_warnings(wits-test-support)

# The adapters that a folder's tests use, besides its own. Such a test skips itself without WITS_HAS_<NAME>.
set(cli_adapters lua yaml)
set(creatures_adapters recast yaml)
set(crowd_adapters recast)
set(docs_adapters ${wits_adapters})
set(nav_adapters obj)
set(recast_adapters obj)

# Few machines have a German locale installed, so one is compiled here if its sources are to be had.
set(locale_folder ${CMAKE_CURRENT_BINARY_DIR}/locales)
set(test_environment "")
if(NOT EXISTS ${locale_folder}/de_DE.UTF-8/LC_NUMERIC AND EXISTS /usr/share/i18n/locales/de_DE)
  file(MAKE_DIRECTORY ${locale_folder})
  execute_process(COMMAND localedef -i de_DE -f UTF-8 ${locale_folder}/de_DE.UTF-8)
endif()
if(EXISTS ${locale_folder}/de_DE.UTF-8/LC_NUMERIC)
  set(test_environment ENVIRONMENT LOCPATH=${locale_folder})
endif()

option(WITS_SLOW_TESTS "Run the long sweeps too, which are tagged [slow]" ON)
set(left_out "")
if(NOT WITS_SLOW_TESTS)
  set(left_out "~[slow]")
endif()

option(WITS_PROJECT_TESTS "Test the manual, the examples, the packaging and the viewer too" ON)

# Adds a test with the label "project". If `condition` is false, it is skipped for want of `needs`.
function(wits_add_script_test name condition needs)
  if(${condition})
    add_test(NAME ${name} COMMAND ${ARGN} COMMAND_EXPAND_LISTS)
  else()
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "WITS_SKIPPED: it needs ${needs}")
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION WITS_SKIPPED LABELS project)
endfunction()

# One program, test-<folder>, for each folder with *_test.cpp files. A test tagged [cases] gets that label.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE modules)
list(REMOVE_DUPLICATES modules)
if(NOT TARGET wits-tool)
  list(REMOVE_ITEM modules cli replay)
endif()
if(NOT WITS_PROJECT_TESTS)
  list(REMOVE_ITEM modules docs)
endif()
foreach(module IN LISTS modules)
  if(module IN_LIST wits_adapters AND NOT TARGET wits::${module})
    add_test(NAME "${module}: every test" COMMAND ${CMAKE_COMMAND} -E echo "WITS_SKIPPED: the adapter is not built")
    set_tests_properties("${module}: every test" PROPERTIES SKIP_REGULAR_EXPRESSION WITS_SKIPPED)
    continue()
  elseif(module IN_LIST wits_adapters)
    list(APPEND ${module}_adapters ${module})
  endif()
  set(sources ${test_sources})
  list(FILTER sources INCLUDE REGEX "^${module}/")
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE units)
  wits_merge_sources(units TESTS)
  add_executable(test-${module} ${units})
  target_link_libraries(test-${module} PRIVATE wits-test-support)
  wits_link_adapters(test-${module} ${${module}_adapters})
  wits_set_warnings(test-${module})
  catch_discover_tests(test-${module} TEST_SPEC "~[cases]${left_out}" TEST_PREFIX "${module}: "
                       PROPERTIES SKIP_REGULAR_EXPRESSION WITS_SKIPPED ${test_environment})
  set(tagged "")
  foreach(source IN LISTS sources)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(STRINGS ${source} lines REGEX "\\[cases\\]")
    string(APPEND tagged "${lines}")
  endforeach()
  if(tagged)
    catch_discover_tests(test-${module} TEST_SPEC "[cases]${left_out}" TEST_PREFIX "${module}: "
                         PROPERTIES SKIP_REGULAR_EXPRESSION WITS_SKIPPED LABELS cases)
  endif()
endforeach()

if(TARGET wits-tool)
  add_dependencies(test-cli wits-tool)
  target_link_libraries(test-replay PRIVATE wits-levels)
endif()
add_subdirectory(fuzz)

# These tests hand over meshes that Detour itself has built.
if(TARGET test-recast)
  target_link_libraries(test-recast PRIVATE wits::uses_detour)
  wits_find_optional(tile_cache TARGETS RecastNavigation::DetourTileCache DetourTileCache PACKAGE recastnavigation
                     HEADER DetourTileCache.h HEADER_FOLDERS recastnavigation LIBRARY DetourTileCache)
  if(TARGET wits::uses_tile_cache)
    target_link_libraries(test-recast PRIVATE wits::uses_recast wits::uses_tile_cache)
    target_compile_definitions(test-recast PRIVATE WITS_HAS_TILE_CACHE)
  endif()
endif()

if(NOT WITS_PROJECT_TESTS)
  return()
endif()
foreach(folder IN ITEMS compat docs project sandbox viewer)
  add_subdirectory(${folder})
endforeach()
wits_add_script_test("replication: two processes share a crowd over ENet" "TARGET;example-enet" "ENet" ${CMAKE_COMMAND}
                     -DPROGRAM=$<TARGET_FILE:example-enet> -P ${CMAKE_CURRENT_SOURCE_DIR}/replication/two_processes.cmake)
wits_add_script_test("cli: files past the limits are refused under a cap on memory and time"
                     "LINUX;AND;TARGET;wits-tool;AND;TARGET;wits::tiled;AND;TARGET;wits::obj;AND;TARGET;wits::gltf;AND;TARGET;wits::ldtk;AND;TARGET;wits::yaml"
                     "Linux, the tool and its adapters" ${CMAKE_CURRENT_SOURCE_DIR}/cli/limits.sh $<TARGET_FILE:wits-tool>)
