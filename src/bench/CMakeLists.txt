# Boost.Graph is the grid suite's baseline.
find_package(Boost CONFIG QUIET)
if(NOT TARGET Boost::headers)
  message(STATUS "wits: no wits-bench, because Boost's headers were not found")
  return()
endif()
find_package(Threads REQUIRED)
wits_require(CLI11 CLI11::CLI11 CLIUtils/CLI11 v2.4.2)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(wits-bench EXCLUDE_FROM_ALL ${bench_sources})
target_include_directories(wits-bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wits-bench PRIVATE wits::wits Boost::headers CLI11::CLI11 Threads::Threads)
wits_link_adapters(wits-bench gltf ldtk obj recast tiled yaml)
# Detour is the nav suite's baseline.
target_link_libraries(wits-bench PRIVATE $<TARGET_NAME_IF_EXISTS:wits::uses_detour>)
# DetourCrowd is the crowd suite's.
wits_find_optional(detour_crowd TARGETS RecastNavigation::DetourCrowd DetourCrowd PACKAGE recastnavigation
                   HEADER DetourCrowd.h HEADER_FOLDERS recastnavigation LIBRARY DetourCrowd)
if(TARGET wits::uses_detour AND TARGET wits::uses_detour_crowd)
  target_link_libraries(wits-bench PRIVATE wits::uses_detour_crowd)
  target_compile_definitions(wits-bench PRIVATE WITS_HAS_DETOUR_CROWD)
endif()
# Embree 3 is the baseline for sight.
find_path(WITS_EMBREE_INCLUDE_DIR embree3/rtcore.h)
find_library(WITS_EMBREE_LIBRARY embree3)
if(WITS_EMBREE_INCLUDE_DIR AND WITS_EMBREE_LIBRARY)
  target_include_directories(wits-bench SYSTEM PRIVATE ${WITS_EMBREE_INCLUDE_DIR})
  target_link_libraries(wits-bench PRIVATE ${WITS_EMBREE_LIBRARY})
  target_compile_definitions(wits-bench PRIVATE WITS_HAS_EMBREE)
endif()
target_compile_definitions(wits-bench PRIVATE WITS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Baselines get the library's own optimisation.
target_compile_options(wits-bench PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fno-math-errno>)
wits_set_warnings(wits-bench)
