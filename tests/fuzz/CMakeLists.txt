# The differential fuzzer, on fixed seeds. docs/testing.md says how to run it for longer.
add_test_program(fuzz-server server.c)

if(NOT NODE)
  return()
endif()

add_test(NAME fuzz COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.mjs" --count 2000 --server
                           $<TARGET_FILE:fuzz-server> --findings "${CMAKE_CURRENT_BINARY_DIR}/findings")
