# Each folder holds what one release promised: programs that must build and pass, and files that must open.
# A program may follow an upgrade step. The files are never edited, and SHA256SUMS holds that. A new release adds a folder.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
set(has_adapters TRUE)
foreach(adapter IN LISTS wits_adapters)
  if(NOT TARGET wits::${adapter})
    set(has_adapters FALSE)
  endif()
endforeach()

foreach(program IN LISTS programs)
  cmake_path(GET program PARENT_PATH release)
  cmake_path(GET program STEM name)
  set(target compat-${release}-${name})
  if(has_adapters OR NOT name STREQUAL adapters)
    add_executable(${target} ${program})
    target_link_libraries(${target} PRIVATE wits::wits)
    target_compile_options(${target} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
    if(name STREQUAL adapters)
      wits_link_adapters(${target} ${wits_adapters})
    endif()
  endif()
  wits_add_script_test("compat: ${program} still works" "TARGET;${target}" "every adapter" ${CMAKE_COMMAND} -E chdir
                       ${CMAKE_CURRENT_SOURCE_DIR}/${release}/files $<TARGET_FILE:${target}>)
endforeach()
wits_add_script_test("compat: no file that a release stored is edited" TRUE "" ${CMAKE_COMMAND}
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/unedited.cmake)
