# Installs a build, moves it, and builds and runs a copy of the game in consumer/ against it. Run with BUILD and COMPILER.
set(work ${BUILD}/consumer-installed)
file(REMOVE_RECURSE ${work})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/consumer DESTINATION ${work})
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/first)
file(RENAME ${work}/first ${work}/moved)
if(HAS_TOOL)
  run(${work}/moved/bin/wits --version)
endif()

# Settings that engines have, and the library was built without.
if(NOT IS_MSVC)
  set(flags "-DCMAKE_CXX_FLAGS=-fno-exceptions -fno-rtti -DGLM_FORCE_INTRINSICS -DGLM_FORCE_DEFAULT_ALIGNED_GENTYPES")
endif()
run(${CMAKE_COMMAND} -S ${work}/consumer -B ${work}/build -G Ninja -DCMAKE_CXX_COMPILER=${COMPILER} ${flags}
    -DCMAKE_PREFIX_PATH=${work}/moved -DWITH_TILED=${HAS_TILED} -DSAMPLES=${BUILD}/samples)
run(${CMAKE_COMMAND} --build ${work}/build)
run(${work}/build/game)
