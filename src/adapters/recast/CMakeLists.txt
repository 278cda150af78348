wits_find_optional(recast TARGETS RecastNavigation::Recast Recast PACKAGE recastnavigation HEADER Recast.h
                   HEADER_FOLDERS recastnavigation LIBRARY Recast)
wits_find_optional(detour TARGETS RecastNavigation::Detour Detour PACKAGE recastnavigation HEADER DetourNavMesh.h
                   HEADER_FOLDERS recastnavigation LIBRARY Detour)
wits_add_adapter(recast PRIVATE recast detour)

# The tests and the benchmark call Recast and Detour themselves.
foreach(library IN ITEMS recast detour)
  if(TARGET wits::uses_${library})
    set_target_properties(wits::uses_${library} PROPERTIES IMPORTED_GLOBAL ON)
  endif()
endforeach()
