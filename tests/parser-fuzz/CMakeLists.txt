option(WASM_OPT_C_FUZZERS "Build the libFuzzer targets; tests/parser-fuzz/run sets this" OFF)

add_test_program(parser_seeds seeds.c properties.c)

file(GLOB_RECURSE seed_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/*.wat"
     "${PROJECT_SOURCE_DIR}/tests/*.wast" "${PROJECT_SOURCE_DIR}/tests/debuginfo/*.wasm"
     "${PROJECT_SOURCE_DIR}/tests/debuginfo/*.map" graph.json
     "${PROJECT_SOURCE_DIR}/tests/samples/*.manifest" "${PROJECT_SOURCE_DIR}/tests/samples/*.profile")
if(SHARED_DIRECTORY)
  file(GLOB_RECURSE spec_files "${SHARED_DIRECTORY}/spec/*.wast")
endif()
add_test(NAME parser_fuzz_smoke COMMAND parser_seeds ${seed_files} ${spec_files})

if(WASM_OPT_C_FUZZERS)
  foreach(format binary text component source_map dwarf graph manifest profile)
    add_test_program(${format}_fuzzer fuzzer.c properties.c)
    target_compile_definitions(${format}_fuzzer PRIVATE CHECK=check_${format})
    target_link_options(${format}_fuzzer PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
