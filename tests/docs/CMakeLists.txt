add_test_program(generated_pages generated_pages.c compatibility_table.c level_tables.c)

set(docs "${PROJECT_SOURCE_DIR}/docs")
add_test(NAME docs_generated COMMAND generated_pages "${docs}")
add_custom_target(refresh-docs COMMAND generated_pages --refresh "${docs}")

if(NODE)
  add_test(NAME docs_manual COMMAND "${NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/manual.test.mjs")
  set_property(TEST docs_manual PROPERTY ENVIRONMENT "WASM_OPT_C=$<TARGET_FILE:wasm-opt-c>")
endif()
