# Tests of the project as a whole.
function(wits_add_project_test name)
  wits_add_script_test("project: ${name}" TRUE "" ${ARGN})
endfunction()

wits_add_project_test("modules include only lower floors" ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
                      -P ${CMAKE_CURRENT_SOURCE_DIR}/floors.cmake)

include(headers.cmake)

if(WITS_INSTALL)
  wits_add_project_test("a game builds by the installed route" ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
                        -DCOMPILER=${CMAKE_CXX_COMPILER} -DHAS_TOOL=${WITS_BUILD_TOOL} -DIS_MSVC=${MSVC}
                        -DHAS_TILED=$<TARGET_EXISTS:wits::tiled> -P ${CMAKE_CURRENT_SOURCE_DIR}/installed.cmake)
endif()

wits_add_script_test("project: a game with its own code builds against the live link" "WITS_INSTALL;AND;TARGET;wits::live"
                     "civetweb" ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER}
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/own_game.cmake)
set_tests_properties("project: a game with its own code builds against the live link" PROPERTIES FIXTURES_SETUP own_game)

wits_add_script_test("project: a game that is a shared library links a downloaded fmt" LINUX Linux ${CMAKE_CTEST_COMMAND}
                     --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/flags ${CMAKE_CURRENT_BINARY_DIR}/flags
                     --build-generator ${CMAKE_GENERATOR} --build-target plugin
                     --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DWITS_SOURCE=${PROJECT_SOURCE_DIR}
                     -DWITS_ADAPTERS= -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON
                     -DFETCHCONTENT_SOURCE_DIR_FMT=${CMAKE_CURRENT_SOURCE_DIR}/flags/fmt)

set(glm_folders $<TARGET_PROPERTY:glm::glm,INTERFACE_INCLUDE_DIRECTORIES>)
wits_add_script_test("project: a game with other glm settings works or does not link" LINUX Linux
                     ${CMAKE_CURRENT_SOURCE_DIR}/glm_settings.sh ${CMAKE_CXX_COMPILER} -I$<JOIN:${glm_folders},$<SEMICOLON>-I>)

wits_add_script_test("project: misuse does not compile" "NOT;MSVC" "GCC or Clang" ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER}
                     -DINCLUDES=$<JOIN:${PROJECT_SOURCE_DIR}/include$<SEMICOLON>${glm_folders},|> -P ${CMAKE_CURRENT_SOURCE_DIR}/refused.cmake)

# The game is also a target here, so that it is linted.
add_library(wits-consumer OBJECT EXCLUDE_FROM_ALL consumer/game.cpp consumer/macros.cpp consumer/vectors.cpp misuse.cpp)
target_link_libraries(wits-consumer PRIVATE wits::wits)
wits_link_adapters(wits-consumer tiled)
target_sources(wits-consumer PRIVATE own_game/keep.cpp)
target_include_directories(wits-consumer PRIVATE ${PROJECT_SOURCE_DIR}/tests)

if(TARGET example-herding)
  add_test(NAME "lua: the example's dog pens the sheep" COMMAND example-herding ${PROJECT_SOURCE_DIR}/examples/lua/herding.lua)
endif()

if(WITS_BUILD_EXAMPLES)
  get_directory_property(tutorials DIRECTORY ${PROJECT_SOURCE_DIR}/examples DEFINITION tutorials)
  foreach(tutorial IN LISTS tutorials)
    wits_add_project_test("tutorial ${tutorial} does what it says" $<TARGET_FILE:example-${tutorial}>)
    set_tests_properties("project: tutorial ${tutorial} does what it says" PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
  wits_add_project_test("the README shows the first tutorial" ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
                        -P ${CMAKE_CURRENT_SOURCE_DIR}/readme.cmake)
endif()
