# The differential fuzzer, on fixed seeds. docs/internals/testing.md says how to run it for longer.
add_test_program(fuzz-server server.c)

if(NOT NODE)
  return()
endif()

if(WASM_OPT_C_SANITIZE)
  set(count 400)
else()
  set(count 1500)
endif()
add_test(NAME fuzz COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.mjs" --count ${count} --server
                           $<TARGET_FILE:fuzz-server> --findings "${CMAKE_CURRENT_BINARY_DIR}/findings")
add_test(NAME fuzz_constructors
         COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.mjs" --constructors --first 1000000
                 --count 300 --server $<TARGET_FILE:fuzz-server>
                 --findings "${CMAKE_CURRENT_BINARY_DIR}/findings")
add_test(NAME fuzz_frames
         COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.mjs" --lowering "asyncify|spill"
                 --first 2000000 --count 500 --server $<TARGET_FILE:fuzz-server>
                 --findings "${CMAKE_CURRENT_BINARY_DIR}/findings")
# This tests the fuzzer, not the optimizer.
if(NOT WASM_OPT_C_SANITIZE)
  add_test(NAME fuzz_self COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/self.test.mjs")
endif()
