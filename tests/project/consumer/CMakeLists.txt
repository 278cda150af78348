# A game that gets wits by add_subdirectory if WITS_SOURCE is set, and otherwise by find_package.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

if(WITS_SOURCE)
  add_subdirectory(${WITS_SOURCE} wits)
  if(TARGET wits-tool OR TARGET wits-test-support)
    message(FATAL_ERROR "wits added its tool or tests to the game's build")
  endif()
else()
  find_package(wits REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE wits::wits)
