add_test_program(compatibility_table compatibility_table.c)

set(page "${PROJECT_SOURCE_DIR}/docs/compatibility.md")
add_custom_target(refresh-docs COMMAND compatibility_table --refresh "${page}")
