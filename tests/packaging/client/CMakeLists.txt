# A project of its own, which uses the installed library.
cmake_minimum_required(VERSION 3.21)
project(client LANGUAGES C)

find_package(wasm-opt-c 0.1 REQUIRED)
add_executable(client client.c)
target_link_libraries(client PRIVATE wasm_opt_c::wasm_opt_c)
