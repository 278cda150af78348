# For each dependency an existing target wins, then find_package, then a pinned download.
include(FetchContent)

# Leaves `target` defined. `source` is a GitHub repository; further arguments go to FetchContent_Declare.
macro(wits_require package target source tag)
  if(NOT TARGET ${target})
    find_package(${package} CONFIG QUIET)
  endif()
  if(NOT TARGET ${target})
    FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${source}.git GIT_TAG ${tag}
                         GIT_SHALLOW ON SYSTEM ${ARGN})
    # What is downloaded is linked into the game, which may be a shared library.
    set(wits_own_pic ${CMAKE_POSITION_INDEPENDENT_CODE})
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    FetchContent_MakeAvailable(${package})
    set(CMAKE_POSITION_INDEPENDENT_CODE ${wits_own_pic})
  endif()
endmacro()

# An installed wits finds these three again, so downloaded copies are installed beside it.
set(GLM_BUILD_INSTALL ${WITS_INSTALL})
set(FMT_INSTALL ${WITS_INSTALL})
set(JSON_Install ${WITS_INSTALL})
set(GLM_BUILD_LIBRARY OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
wits_require(glm glm::glm g-truc/glm 1.0.1)
wits_require(fmt fmt::fmt fmtlib/fmt 12.2.0)
wits_require(nlohmann_json nlohmann_json::nlohmann_json nlohmann/json v3.11.3)

# xxHash is used as one header, and Debian gives it no CMake package.
if(NOT TARGET xxHash::xxhash)
  find_package(xxHash CONFIG QUIET)
endif()
add_library(wits_xxhash INTERFACE IMPORTED)
if(TARGET xxHash::xxhash)
  set(xxhash_headers $<TARGET_PROPERTY:xxHash::xxhash,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  find_path(WITS_XXHASH_INCLUDE_DIR xxhash.h)
  set(xxhash_headers ${WITS_XXHASH_INCLUDE_DIR})
  if(NOT xxhash_headers)
    FetchContent_Declare(xxhash GIT_REPOSITORY https://github.com/Cyan4973/xxHash.git GIT_TAG v0.8.2 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(xxhash)
    set(xxhash_headers ${xxhash_SOURCE_DIR})
  endif()
endif()
target_include_directories(wits_xxhash INTERFACE ${xxhash_headers})

if(WITS_USE_HIGHWAY)
  wits_find_optional(highway TARGETS hwy::hwy hwy highway::hwy PACKAGE hwy HEADER hwy/highway.h LIBRARY hwy)
endif()
if(NOT TARGET wits::uses_highway)
  message(STATUS "wits: vector kernels use the portable fallback, without Highway")
endif()

# utf8proc checks that identities are in Unicode NFC. Debian gives it no CMake package.
if(WITS_USE_UTF8PROC)
  wits_find_optional(utf8proc TARGETS utf8proc utf8proc::utf8proc PACKAGE utf8proc
                     HEADER utf8proc.h LIBRARY utf8proc utf8proc_static)
endif()
if(NOT TARGET wits::uses_utf8proc)
  message(STATUS "wits: without utf8proc, identities are limited to characters that are always in NFC")
endif()
