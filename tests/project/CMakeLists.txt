# Tests of the project as a whole. They have the label "project", and the sanitizer run leaves them out.
function(wits_add_project_test name)
  add_test(NAME "project: ${name}" COMMAND ${ARGN})
  set_tests_properties("project: ${name}" PROPERTIES LABELS project)
endfunction()

wits_add_project_test("modules include only lower floors" ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
                      -P ${CMAKE_CURRENT_SOURCE_DIR}/floors.cmake)

# Built only by its test, and never optimised: it only has to parse.
set(header_units "")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
if(NOT TARGET wits::entt)
  list(FILTER headers EXCLUDE REGEX "adapters/entt")
endif()
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <${header}>\n")
  list(APPEND header_units ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()
add_library(wits-headers OBJECT EXCLUDE_FROM_ALL ${header_units})
set_target_properties(wits-headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF OPTIMIZE_DEPENDENCIES ON)
target_link_libraries(wits-headers PRIVATE wits::wits)
wits_link_adapters(wits-headers entt)
target_compile_options(wits-headers PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
wits_add_project_test("each header compiles alone" ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target wits-headers)

set(routes subdirectory)
if(WITS_INSTALL)
  list(APPEND routes installed)
endif()
foreach(route IN LISTS routes)
  wits_add_project_test("a game builds by the ${route} route" ${CMAKE_COMMAND} -DROUTE=${route} -DROOT=${PROJECT_SOURCE_DIR}
                        -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DHAS_TOOL=${WITS_BUILD_TOOL}
                        -DLAUNCHER=$<$<BOOL:${WITS_CCACHE}>:${WITS_CCACHE}> -P ${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake)
endforeach()

# The game is also a target here, so that it is linted.
add_library(wits-consumer OBJECT EXCLUDE_FROM_ALL consumer/game.cpp)
target_link_libraries(wits-consumer PRIVATE wits::wits)

if(WITS_BUILD_EXAMPLES)
  wits_add_project_test("the README's program runs" example-hello)
  wits_add_project_test("the README shows that program" ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
                        -P ${CMAKE_CURRENT_SOURCE_DIR}/readme.cmake)
endif()
