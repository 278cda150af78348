# Types are told apart by the address of an inline variable, of which each DLL would have its own.
if(WIN32)
  set(wits_linkage STATIC)
endif()

# The flag that stops a compiler from fusing a multiply and an add. Microsoft's own does not fuse under /fp:precise,
# but Clang does, and takes this spelling as clang-cl too.
if(MSVC)
  set(wits_no_fusing "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -ffp-contract=off>")
else()
  set(wits_no_fusing $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
endif()

# What wits and each compiled adapter have in common.
function(wits_set_library_options target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON
                                             VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION})
  wits_set_warnings(${target})
  # The library's own arithmetic stays exact whatever flags the game has set for its whole build.
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise ${wits_no_fusing})
  else()
    target_compile_options(${target} PRIVATE -fno-fast-math ${wits_no_fusing} -fno-math-errno
                                             $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  endif()
endfunction()

# Replaces the files in the list `variable` by one for each folder, which includes them. Parsing headers
# is most of the cost of a small file, so this cuts building and linting to a third. Each file still includes
# what it uses: WITS_MERGE_SOURCES=OFF builds them apart. NAME tells two targets of one folder apart.
function(wits_merge_sources variable)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TESTS" "NAME" "")
  if(NOT WITS_MERGE_SOURCES)
    return()
  endif()
  # Highway includes a kernels.cpp again for each target, and main.cpp is mostly the argument parser.
  set(apart "/(kernels|main)\\.cpp$")
  set(given ${${variable}})
  set(units ${given})
  list(FILTER units INCLUDE REGEX ${apart})
  list(FILTER given EXCLUDE REGEX ${apart})
  set(base ${PROJECT_SOURCE_DIR}/src)
  set(into ${PROJECT_BINARY_DIR}/merged)
  if(arg_TESTS)
    set(base ${PROJECT_SOURCE_DIR}/tests)
    string(APPEND into /tests)
    configure_file(${base}/.clang-tidy ${into}/.clang-tidy COPYONLY)
  endif()
  set(folders "")
  foreach(source IN LISTS given)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${base})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    list(APPEND folders ${folder})
    string(APPEND lines_of_${folder} "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    # Clang's analyser looks into included .cpp files only under a name like this.
    set(merged ${into}/UnifiedSource-${folder}${arg_NAME}.cpp)
    file(CONFIGURE OUTPUT ${merged} CONTENT "${lines_of_${folder}}")
    list(APPEND units ${merged})
  endforeach()
  # The sanitizers take over twice as long to compile optimised code, which pays only where tests spend their time.
  foreach(unit IN LISTS units)
    string(REGEX MATCH "(/UnifiedSource-([^/]+)|/([^/]+)/main)\\.cpp$" found ${unit})
    if(found AND NOT arg_TESTS AND "${CMAKE_MATCH_2}${CMAKE_MATCH_3}" IN_LIST WITS_COLD_FOLDERS)
      set_property(SOURCE ${unit} APPEND PROPERTY COMPILE_OPTIONS -O0)
    endif()
  endforeach()
  set(${variable} ${units} PARENT_SCOPE)
endfunction()

# Links packages of wits_find_optional, and notes those that a user of the installed target must find again.
function(wits_link_optional target scope)
  get_target_property(type ${target} TYPE)
  foreach(package IN LISTS ARGN)
    target_link_libraries(${target} ${scope} wits::uses_${package})
    if(NOT scope STREQUAL "PRIVATE" OR NOT type STREQUAL "SHARED_LIBRARY")
      set_property(TARGET ${target} APPEND PROPERTY wits_packages ${package})
    endif()
  endforeach()
endfunction()

# Makes wits::<name> from the .cpp files of the calling folder, or from headers alone if it has none.
# PRIVATE and PUBLIC name packages of wits_find_optional; PUBLIC is for those that the adapter's headers include.
#
#   wits_find_optional(foo TARGETS Foo::Foo PACKAGE Foo HEADER foo.h HEADER_FOLDERS foo LIBRARY foo)
#   wits_add_adapter(name PRIVATE foo)
function(wits_add_adapter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PRIVATE;PUBLIC")
  wits_missing_packages(missing ${arg_PRIVATE} ${arg_PUBLIC})
  if(missing AND name IN_LIST WITS_ADAPTERS)
    message(FATAL_ERROR "wits: WITS_ADAPTERS asks for ${name}, which needs ${missing}")
  elseif(missing)
    message(STATUS "wits: the ${name} adapter is left out, because it needs ${missing}")
    return()
  endif()

  set(target wits-${name})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  if(sources)
    set(scope PUBLIC)
    wits_merge_sources(sources)
    add_library(${target} ${wits_linkage} ${sources})
    wits_set_library_options(${target})
    wits_link_optional(${target} PRIVATE ${arg_PRIVATE})
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT WITS_INSTALL)
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  else()
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  endif()
  add_library(wits::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(${target} ${scope} wits::wits)
  wits_link_optional(${target} ${scope} ${arg_PUBLIC})
  string(TOUPPER ${name} upper_name)
  target_compile_definitions(${target} INTERFACE WITS_HAS_${upper_name})
endfunction()

# Links those of the named adapters that are built. The code tells which by WITS_HAS_<NAME>.
function(wits_link_adapters target)
  foreach(name IN LISTS ARGN)
    target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:wits::${name}>)
  endforeach()
endfunction()

# Each folder of src/adapters is one adapter.
file(GLOB wits_adapters CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/adapters
     ${PROJECT_SOURCE_DIR}/src/adapters/*/CMakeLists.txt)
list(TRANSFORM wits_adapters REPLACE "/.*" "")
string(REPLACE "," ";" WITS_ADAPTERS "${WITS_ADAPTERS}")
foreach(name IN LISTS WITS_ADAPTERS)
  if(NOT name STREQUAL "auto" AND NOT name IN_LIST wits_adapters)
    message(FATAL_ERROR "wits: WITS_ADAPTERS names \"${name}\", but the adapters are: ${wits_adapters}")
  endif()
endforeach()
