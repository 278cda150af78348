add_executable(example-herding herding.cpp)
target_link_libraries(example-herding PRIVATE wits::lua)
wits_set_warnings(example-herding)
