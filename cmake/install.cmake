include(CMakePackageConfigHelpers)

set(wits_config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/wits)
set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)

# A component is a target, and a file that finds its optional packages again.
function(wits_install_component component target)
  install(TARGETS ${target} EXPORT ${target}-export)
  install(EXPORT ${target}-export FILE ${component}-targets.cmake NAMESPACE wits:: DESTINATION ${wits_config_dir})
  get_property(packages TARGET ${target} PROPERTY wits_packages)
  set(script "")
  foreach(package IN LISTS packages)
    get_property(call GLOBAL PROPERTY wits_find_${package})
    string(APPEND script "${call}")
  endforeach()
  list(JOIN packages " " packages)
  file(WRITE ${PROJECT_BINARY_DIR}/${component}-packages.cmake "${script}wits_missing_packages(wits_missing ${packages})\n")
  install(FILES ${PROJECT_BINARY_DIR}/${component}-packages.cmake DESTINATION ${wits_config_dir})
endfunction()

wits_install_component(wits wits)
set(wits_components wits)
foreach(name IN LISTS wits_adapters)
  if(TARGET wits-${name})
    wits_install_component(${name} wits-${name})
    string(APPEND wits_components ", ${name}")
    # A shared adapter finds a shared wits beside itself, wherever the prefix is moved.
    set_property(TARGET wits-${name} APPEND PROPERTY INSTALL_RPATH ${origin})
  endif()
endforeach()

install(DIRECTORY include/wits TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY docs/schemas DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
if(TARGET wits-tool)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET wits-tool APPEND PROPERTY INSTALL_RPATH ${origin}/${to_libraries})
  endif()
  install(TARGETS wits-tool)
endif()

configure_package_config_file(cmake/wits-config.cmake.in wits-config.cmake INSTALL_DESTINATION ${wits_config_dir})
write_basic_package_version_file(wits-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/wits-config.cmake ${PROJECT_BINARY_DIR}/wits-config-version.cmake
              cmake/optional_package.cmake
        DESTINATION ${wits_config_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME wits-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  include(CPack)
endif()
