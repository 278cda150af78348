# Builds and runs the game in consumer/. Run with -DROUTE=installed|subdirectory, and ROOT, BUILD and COMPILER.
set(work ${BUILD}/consumer-${ROUTE})
file(REMOVE_RECURSE ${work})
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(ROUTE STREQUAL "installed")
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/first)
  file(RENAME ${work}/first ${work}/moved)
  if(HAS_TOOL)
    run(${work}/moved/bin/wits --version)
  endif()
  set(route -DCMAKE_PREFIX_PATH=${work}/moved)
else()
  # The barest set-up that a game may have: no optional package, exceptions or RTTI.
  set(route -DWITS_SOURCE=${ROOT} -DWITS_USE_HIGHWAY=OFF -DWITS_USE_UTF8PROC=OFF "-DCMAKE_CXX_FLAGS=-fno-exceptions -fno-rtti")
endif()
run(${CMAKE_COMMAND} -S ${ROOT}/tests/project/consumer -B ${work}/build -G Ninja -DCMAKE_CXX_COMPILER=${COMPILER}
    -DCMAKE_CXX_COMPILER_LAUNCHER=${LAUNCHER} ${route})
run(${CMAKE_COMMAND} --build ${work}/build)
run(${work}/build/game)
