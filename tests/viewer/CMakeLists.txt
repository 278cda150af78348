find_program(WITS_NODE node)
find_program(WITS_CHROMIUM NAMES chromium chromium-browser google-chrome)
wits_add_script_test("viewer: replays work in Chromium" "TARGET;wits-tool;AND;WITS_NODE;AND;WITS_CHROMIUM" "Node.js and Chromium"
                     ${WITS_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/viewer_test.mjs $<TARGET_FILE:wits-tool> ${WITS_CHROMIUM})
