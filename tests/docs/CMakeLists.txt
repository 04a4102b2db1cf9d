add_test_program(compatibility_table compatibility_table.c)

set(page "${PROJECT_SOURCE_DIR}/docs/reference/compatibility.md")
add_test(NAME docs_compatibility COMMAND compatibility_table "${page}")
add_custom_target(refresh-docs COMMAND compatibility_table --refresh "${page}")
