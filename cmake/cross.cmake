# Lets matrix.sh build the tool for another platform or standard library from header-only packages: those in the prefix
# WITS_PINNED if it is set, and otherwise this machine's. That folder also holds this machine's C library, so the
# compiler is shown only links to them.
set(linked_headers ${CMAKE_BINARY_DIR}/host_headers)
file(MAKE_DIRECTORY ${linked_headers})
foreach(name glm fmt nlohmann CLI xxhash.h)
  set(original ${WITS_PINNED}/include/${name})
  if(NOT EXISTS ${original})
    set(original /usr/include/${name})
  endif()
  file(CREATE_LINK ${original} ${linked_headers}/${name} SYMBOLIC)
endforeach()
foreach(target glm::glm fmt::fmt nlohmann_json::nlohmann_json CLI11::CLI11 xxHash::xxhash)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${linked_headers})
endforeach()
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
