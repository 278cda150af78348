# Tests of the project as a whole. They have the label "project", and the sanitizer run leaves them out.
function(wits_add_project_test name)
  add_test(NAME "project: ${name}" COMMAND ${ARGN})
  set_tests_properties("project: ${name}" PROPERTIES LABELS project)
endfunction()

wits_add_project_test("modules include only lower floors" ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
                      -P ${CMAKE_CURRENT_SOURCE_DIR}/floors.cmake)

include(headers.cmake)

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

if(TARGET example-herding)
  add_test(NAME "lua: the example's dog pens the sheep" COMMAND example-herding ${PROJECT_SOURCE_DIR}/examples/lua/herding.lua)
endif()

if(WITS_BUILD_EXAMPLES)
  wits_add_project_test("the README's program runs" example-hello)
  wits_add_project_test("a rollback ends on the right hash" example-rollback)
  wits_add_project_test("the README shows that program" ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
                        -P ${CMAKE_CURRENT_SOURCE_DIR}/readme.cmake)
endif()
