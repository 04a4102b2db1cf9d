# The npm package around the program just built. check and check-release run the rest.
if(NOT NODE)
  return()
endif()

add_test(NAME npm COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/npm.test.mjs")
set_property(TEST npm PROPERTY ENVIRONMENT "WASM_OPT_C=$<TARGET_FILE:wasm-opt-c>")
