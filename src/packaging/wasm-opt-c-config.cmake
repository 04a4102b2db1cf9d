# For `find_package(wasm-opt-c)`: defines the target wasm_opt_c::wasm_opt_c.
include("${CMAKE_CURRENT_LIST_DIR}/wasm-opt-c-targets.cmake")
