# `--report`. page.test.mjs needs Chromium and its time, so it is run by hand.
if(NOT NODE)
  return()
endif()

foreach(name figures names)
  add_test(NAME report_${name} COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.mjs")
  set_property(TEST report_${name} PROPERTY ENVIRONMENT "WASM_OPT_C=$<TARGET_FILE:wasm-opt-c>")
endforeach()
