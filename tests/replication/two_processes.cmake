# Runs the ENet example's host and guest side by side, and fails unless both succeed. Run with -DPROGRAM=<it> -P.
execute_process(COMMAND ${PROGRAM} host COMMAND ${PROGRAM} join RESULTS_VARIABLE results ERROR_VARIABLE story TIMEOUT 120)
if(NOT results STREQUAL "0;0" OR NOT story MATCHES "every walker has arrived")
  message(FATAL_ERROR "the two ended with ${results}:\n${story}")
endif()
