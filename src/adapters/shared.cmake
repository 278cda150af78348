# Compiles the named folders of src/adapters, which several adapters use and which need no package, into wits
# itself. So no adapter depends on another, and a build without those adapters has none of this code.
function(wits_use_shared_folders)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder}/*.cpp)
    wits_merge_sources(sources)
    get_target_property(compiled wits SOURCES)
    list(REMOVE_ITEM sources ${compiled})
    target_sources(wits PRIVATE ${sources})
  endforeach()
endfunction()
