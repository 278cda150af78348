find_package(Threads REQUIRED)
wits_require(CLI11 CLI11::CLI11 CLIUtils/CLI11 v2.4.2)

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
target_link_libraries(wits-tool PRIVATE wits-levels wits::inspector CLI11::CLI11 Threads::Threads)
wits_link_adapters(wits-tool tiled obj recast yaml lua live)
wits_set_warnings(wits-tool)
