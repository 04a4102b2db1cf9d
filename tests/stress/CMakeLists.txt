# Timing is left to run.mjs as a benchmark: see docs/reference/limits.md.
if(NOT NODE)
  return()
endif()

add_test(NAME stress_shapes COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/run.mjs" --once --size
                                    200 --tool $<TARGET_FILE:wasm-opt-c>)
add_test(NAME stress_limits COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/limits.mjs"
                                    $<TARGET_FILE:wasm-opt-c>)
