wits_require(Catch2 Catch2::Catch2 catchorg/Catch2 v3.5.4)
if(catch2_SOURCE_DIR)
  list(APPEND CMAKE_MODULE_PATH ${catch2_SOURCE_DIR}/extras)
endif()
include(Catch)
find_package(Threads REQUIRED)

# Catch2's macros make large functions, which take minutes to optimise fully.
set(quick_compile $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:$<IF:$<CONFIG:Release>,-Og,-O0>>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(wits-test-support OBJECT ${support_sources})
target_include_directories(wits-test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wits-test-support PUBLIC wits::wits Catch2::Catch2 Threads::Threads)
target_compile_options(wits-test-support PUBLIC ${quick_compile})
set_source_files_properties(support/folders.cpp PROPERTIES COMPILE_DEFINITIONS WITS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
wits_set_warnings(wits-test-support)

# The adapters that a folder's tests use, besides its own. Such a test skips itself without WITS_HAS_<NAME>.
set(nav_adapters obj)
set(recast_adapters obj)

# One program, test-<folder>, for each folder with *_test.cpp files. A test tagged [cases] gets that label.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE modules)
list(REMOVE_DUPLICATES modules)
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
  add_executable(test-${module} ${sources})
  target_link_libraries(test-${module} PRIVATE wits-test-support)
  wits_link_adapters(test-${module} ${${module}_adapters})
  wits_set_warnings(test-${module})
  catch_discover_tests(test-${module} TEST_SPEC "~[cases]" TEST_PREFIX "${module}: "
                       PROPERTIES SKIP_REGULAR_EXPRESSION WITS_SKIPPED)
  catch_discover_tests(test-${module} TEST_SPEC "[cases]" TEST_PREFIX "${module}: "
                       PROPERTIES SKIP_REGULAR_EXPRESSION WITS_SKIPPED LABELS cases)
endforeach()
