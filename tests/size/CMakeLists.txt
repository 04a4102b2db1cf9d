if(NODE)
  add_test(NAME sizes COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/run.mjs" --program
                              $<TARGET_FILE:wasm-opt-c>)
endif()
