# Tests of the project as a whole.
function(wits_add_project_test name)
  wits_add_script_test("project: ${name}" TRUE "" ${ARGN})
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
                        -DHAS_TILED=$<TARGET_EXISTS:wits::tiled>
                        -DLAUNCHER=$<$<BOOL:${WITS_CCACHE}>:${WITS_CCACHE}> -P ${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake)
endforeach()

# The game is also a target here, so that it is linted.
add_library(wits-consumer OBJECT EXCLUDE_FROM_ALL consumer/game.cpp consumer/macros.cpp)
target_link_libraries(wits-consumer PRIVATE wits::wits)
wits_link_adapters(wits-consumer tiled)

if(TARGET example-herding)
  add_test(NAME "lua: the example's dog pens the sheep" COMMAND example-herding ${PROJECT_SOURCE_DIR}/examples/lua/herding.lua)
endif()

if(WITS_BUILD_EXAMPLES)
  get_directory_property(tutorials DIRECTORY ${PROJECT_SOURCE_DIR}/examples DEFINITION tutorials)
  foreach(tutorial IN LISTS tutorials)
    wits_add_project_test("tutorial ${tutorial} does what it says" $<TARGET_FILE:example-${tutorial}>)
  endforeach()
  wits_add_project_test("the README shows the first tutorial" ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
                        -P ${CMAKE_CURRENT_SOURCE_DIR}/readme.cmake)
endif()
