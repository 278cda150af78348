# A game with code of its own, which records itself and can be watched live.
cmake_minimum_required(VERSION 3.25)
project(keep LANGUAGES CXX)

find_package(wits REQUIRED COMPONENTS live)
add_executable(keep keep.cpp)
target_include_directories(keep PRIVATE .)
target_link_libraries(keep PRIVATE wits::live)
