# An overlay port, which builds the checkout that it is in.
get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(VCPKG_TARGET_IS_WINDOWS)
  vcpkg_check_linkage(ONLY_STATIC_LIBRARY)
endif()

vcpkg_check_features(OUT_FEATURE_OPTIONS helpers FEATURES highway WITS_USE_HIGHWAY utf8proc WITS_USE_UTF8PROC)
set(adapters ${FEATURES})
list(REMOVE_ITEM adapters core highway utf8proc)
list(JOIN adapters "," adapters)

vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}"
  OPTIONS ${helpers} -DWITS_ADAPTERS=${adapters} -DWITS_BUILD_TESTS=OFF -DWITS_BUILD_EXAMPLES=OFF -DWITS_BUILD_TOOL=OFF
          -DWITS_BUILD_BENCH=OFF)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH lib/cmake/wits)
file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/debug/include" "${CURRENT_PACKAGES_DIR}/debug/share"
     "${CURRENT_PACKAGES_DIR}/share/doc")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
