# Black-box tests of the program: each NAME.test.mjs is the test cli_NAME.
if(NOT NODE)
  return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS *.test.mjs)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME cli_${name} COMMAND "${NODE}" "${script}")
  set_property(TEST cli_${name} PROPERTY ENVIRONMENT "WASM_OPT_C=$<TARGET_FILE:wasm-opt-c>"
                                                     "WASM_OPT_C_SANITIZE=${WASM_OPT_C_SANITIZE}")
endforeach()
