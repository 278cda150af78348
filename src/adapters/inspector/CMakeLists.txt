# The viewer's files become byte arrays, because MSVC limits the length of a string literal.
function(wits_bytes_of variable)
  set(bytes "")
  foreach(file IN LISTS ARGN)
    file(READ viewer/${file} hex HEX)
    string(APPEND bytes ${hex})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS viewer/${file})
  endforeach()
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  set(${variable} ${bytes} PARENT_SCOPE)
endfunction()
wits_bytes_of(page_bytes page.html)
wits_bytes_of(style_bytes style.css)
wits_bytes_of(script_bytes dom.js packing.js track.js ground.js colors.js replay.js camera.js shapes.js scene.js values.js
              widgets.js blackboard.js graph.js tree_graph.js chart_graph.js brain.js inspector.js lists.js timeline.js address.js controls.js
              player.js live.js live_bar.js input.js main.js)
configure_file(viewer_files.hpp.in ${PROJECT_BINARY_DIR}/generated/viewer_files.hpp @ONLY)

wits_add_adapter(inspector)
target_include_directories(wits-inspector SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)

# Pages are deflated if zlib is there, and hold less if it is not.
wits_find_optional(zlib TARGETS ZLIB::ZLIB zlibstatic zlib PACKAGE ZLIB)
if(TARGET wits::uses_zlib)
  wits_link_optional(wits-inspector PRIVATE zlib)
  target_compile_definitions(wits-inspector PRIVATE WITS_HAS_ZLIB)
endif()
