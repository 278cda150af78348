include(CMakePackageConfigHelpers)

set(wits_config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/wits)

install(TARGETS wits EXPORT wits-targets)
install(DIRECTORY include/wits TYPE INCLUDE)
install(EXPORT wits-targets NAMESPACE wits:: DESTINATION ${wits_config_dir})
install(FILES LICENSE TYPE DOC)
if(TARGET wits-tool)
  install(TARGETS wits-tool)
endif()

configure_package_config_file(cmake/wits-config.cmake.in wits-config.cmake INSTALL_DESTINATION ${wits_config_dir})
write_basic_package_version_file(wits-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/wits-config.cmake ${PROJECT_BINARY_DIR}/wits-config-version.cmake
        DESTINATION ${wits_config_dir})
