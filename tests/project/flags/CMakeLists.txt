# A game that has wits from WITS_SOURCE, and builds only a few lines with the flags that wits hands out.
cmake_minimum_required(VERSION 3.25)
project(flags LANGUAGES CXX)

add_subdirectory(${WITS_SOURCE} wits)
if(DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
  message(FATAL_ERROR "wits changed the game's CMAKE_POSITION_INDEPENDENT_CODE")
endif()

file(CONFIGURE OUTPUT plugin.cpp CONTENT "int count_calls();\nint play() { return count_calls(); }\n")
add_library(plugin SHARED ${PROJECT_BINARY_DIR}/plugin.cpp)
target_link_libraries(plugin PRIVATE fmt::fmt)

# The same sum, compiled without wits, as part of a game, and as part of the library.
file(CONFIGURE OUTPUT sum.cpp CONTENT "float sum(float a, float b, float c) { return a * b + c; }\n")
foreach(target IN ITEMS alone game library)
  add_library(sum-${target} OBJECT ${PROJECT_BINARY_DIR}/sum.cpp)
  set_target_properties(sum-${target} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
endforeach()
target_link_libraries(sum-game PRIVATE wits::wits)
target_compile_options(sum-library PRIVATE $<TARGET_PROPERTY:wits,COMPILE_OPTIONS>)
