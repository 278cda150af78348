# Stands in for the download: a static library with data of its own, which leaves position independence to its user.
file(CONFIGURE OUTPUT format.cpp CONTENT "int calls;\nint count_calls() { return ++calls; }\n")
add_library(fmt STATIC ${CMAKE_CURRENT_BINARY_DIR}/format.cpp)
add_library(fmt::fmt ALIAS fmt)
