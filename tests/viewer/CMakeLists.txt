find_program(WITS_NODE node)
find_program(WITS_CHROMIUM NAMES chromium chromium-browser google-chrome)
wits_add_script_test("viewer: replays work in Chromium" "TARGET;wits-tool;AND;WITS_NODE;AND;WITS_CHROMIUM" "Node.js and Chromium"
                     ${WITS_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/viewer_test.mjs $<TARGET_FILE:wits-tool> ${WITS_CHROMIUM})

set(own_game ${PROJECT_BINARY_DIR}/own-game)
wits_add_script_test("viewer: a game's own recording opens, and it is watched live, in Chromium"
                     "WITS_INSTALL;AND;TARGET;wits::live;AND;TARGET;wits-tool;AND;WITS_NODE;AND;WITS_CHROMIUM"
                     "civetweb, Node.js and Chromium" ${WITS_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/own_game_test.mjs
                     ${own_game}/installed/bin/wits ${WITS_CHROMIUM} ${own_game}/build/keep)
set_tests_properties("viewer: a game's own recording opens, and it is watched live, in Chromium" PROPERTIES FIXTURES_REQUIRED own_game)
