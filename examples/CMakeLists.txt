# Each file is one program, named example-<file>.
file(GLOB example_sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS example_sources)
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE wits::wits)
  wits_set_warnings(example-${name})
endforeach()
