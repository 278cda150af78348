# Installs a build, and builds a copy of own_game/ against it. Run with BUILD and COMPILER.
set(work ${BUILD}/own-game)
file(REMOVE_RECURSE ${work})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/own_game DESTINATION ${work})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/../support/keep_game.hpp DESTINATION ${work}/own_game/support)
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/installed)
run(${CMAKE_COMMAND} -S ${work}/own_game -B ${work}/build -G Ninja -DCMAKE_CXX_COMPILER=${COMPILER}
    -DCMAKE_PREFIX_PATH=${work}/installed)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${work}/build COMMAND_ERROR_IS_FATAL ANY)
