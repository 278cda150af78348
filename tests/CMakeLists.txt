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

# One program, test-<folder>, for each folder with *_test.cpp files. A test tagged [cases] gets that label.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE modules)
list(REMOVE_DUPLICATES modules)
foreach(module IN LISTS modules)
  set(sources ${test_sources})
  list(FILTER sources INCLUDE REGEX "^${module}/")
  add_executable(test-${module} ${sources})
  target_link_libraries(test-${module} PRIVATE wits-test-support)
  wits_set_warnings(test-${module})
  catch_discover_tests(test-${module} TEST_SPEC "~[cases]" TEST_PREFIX "${module}: "
                       PROPERTIES SKIP_REGULAR_EXPRESSION WITS_SKIPPED)
  catch_discover_tests(test-${module} TEST_SPEC "[cases]" TEST_PREFIX "${module}: "
                       PROPERTIES SKIP_REGULAR_EXPRESSION WITS_SKIPPED LABELS cases)
endforeach()
