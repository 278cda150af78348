find_program(WITS_XVFB Xvfb)
find_program(WITS_XDOTOOL xdotool)
wits_add_script_test("sandbox: the mouse and keys work" "TARGET;wits-sandbox;AND;WITS_XVFB;AND;WITS_XDOTOOL"
                     "SDL2, Dear ImGui, Xvfb and xdotool" ${CMAKE_CURRENT_SOURCE_DIR}/click.sh $<TARGET_FILE:wits-sandbox>)
