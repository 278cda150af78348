# Each file is one program, named example-<file>.
file(GLOB example_sources CONFIGURE_DEPENDS *.cpp tutorials/*.cpp)
foreach(source IN LISTS example_sources)
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  target_link_libraries(example-${name} PRIVATE wits::wits)
  wits_set_warnings(example-${name})
  if(source MATCHES "/tutorials/[^/]*$")
    list(APPEND tutorials ${name})
    # These end in a moment, so optimising them would only slow the build.
    target_compile_options(example-${name} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
  endif()
endforeach()

if(TARGET wits::replication)
  wits_find_optional(enet TARGETS enet::enet enet PACKAGE enet HEADER enet/enet.h LIBRARY enet)
endif()
if(TARGET wits::replication AND TARGET wits::uses_enet)
  add_executable(example-enet replication/enet.cpp)
  target_link_libraries(example-enet PRIVATE wits::replication wits::uses_enet "$<$<PLATFORM_ID:Windows>:ws2_32;winmm>")
  wits_set_warnings(example-enet)
endif()

add_subdirectory(sandbox)

if(TARGET wits::lua)
  add_subdirectory(lua)
endif()
