wits_find_optional(tinygltf TARGETS tinygltf::tinygltf tinygltf PACKAGE tinygltf HEADER tiny_gltf.h)
wits_add_adapter(gltf PRIVATE tinygltf)
if(TARGET wits-gltf)
  # The package's header holds its source too.
  target_sources(wits-gltf PRIVATE tinygltf/implementation.cpp)
  include(../shared.cmake)
  wits_use_shared_folders(files)
endif()
