# A toolchain file that cross-compiles with the zig on the PATH:
#
#   cmake -B build-macos --toolchain src/packaging/zig.cmake -DZIG_TARGET=aarch64-macos
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${ZIG_TARGET}")
set(CMAKE_C_COMPILER zig cc -target ${ZIG_TARGET})

if(ZIG_TARGET MATCHES "-macos")
  set(CMAKE_SYSTEM_NAME Darwin)
elseif(ZIG_TARGET MATCHES "-windows")
  set(CMAKE_SYSTEM_NAME Windows)
elseif(ZIG_TARGET MATCHES "-wasi")
  set(CMAKE_SYSTEM_NAME WASI)
  list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

set(CMAKE_USER_MAKE_RULES_OVERRIDE_C "${CMAKE_CURRENT_LIST_DIR}/zig-rules.cmake")
set(WASM_OPT_C_LTO OFF CACHE BOOL "CMake knows no archiver for zig's bitcode")
set(WASM_OPT_C_TESTS OFF CACHE BOOL "They could not run")
