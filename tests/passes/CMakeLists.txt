if(NODE)
  add_test(NAME file_tests COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/run.mjs" --program
                                   $<TARGET_FILE:wasm-opt-c>)
endif()
