find_package(Threads REQUIRED)
wits_require(CLI11 CLI11::CLI11 CLIUtils/CLI11 v2.4.2)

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
wits_bytes_of(script_bytes dom.js packing.js frames.js ground.js replay.js camera.js shapes.js scene.js values.js
              widgets.js inspector.js lists.js timeline.js address.js player.js input.js main.js)
configure_file(viewer_files.hpp.in ${PROJECT_BINARY_DIR}/generated/viewer_files.hpp @ONLY)

# The sandbox opens maps of every format too.
file(GLOB level_sources CONFIGURE_DEPENDS *levels.cpp)
add_library(wits-levels STATIC ${level_sources})
target_include_directories(wits-levels PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wits-levels PUBLIC wits::wits)
wits_link_adapters(wits-levels tiled ldtk obj gltf recast yaml)
wits_set_warnings(wits-levels)

file(GLOB tool_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM tool_sources ${level_sources})
wits_merge_sources(tool_sources)
add_executable(wits-tool ${tool_sources})
set_target_properties(wits-tool PROPERTIES OUTPUT_NAME wits)
target_include_directories(wits-tool SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(wits-tool PRIVATE wits-levels CLI11::CLI11 Threads::Threads)
wits_link_adapters(wits-tool tiled obj recast yaml lua)
wits_set_warnings(wits-tool)

# Replays are deflated if zlib is there, and hold less if it is not.
wits_find_optional(zlib TARGETS ZLIB::ZLIB zlibstatic zlib PACKAGE ZLIB)
if(TARGET wits::uses_zlib)
  target_link_libraries(wits-tool PRIVATE wits::uses_zlib)
  target_compile_definitions(wits-tool PRIVATE WITS_HAS_ZLIB)
endif()
