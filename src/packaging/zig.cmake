# A toolchain file that cross-compiles with the zig on the PATH:
#
#   cmake -B build-macos --toolchain src/packaging/zig.cmake -DZIG_TARGET=aarch64-macos
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY) # To link, zig would first build a C library.
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${ZIG_TARGET}")
set(CMAKE_C_COMPILER zig cc -target ${ZIG_TARGET})
set(CMAKE_C_ARCHIVE_CREATE "zig ar qcs <TARGET> <OBJECTS>")
set(CMAKE_C_ARCHIVE_APPEND "zig ar qs <TARGET> <OBJECTS>")
set(CMAKE_C_ARCHIVE_FINISH "")

if(ZIG_TARGET MATCHES "-macos")
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL false) # CMake insists on one, though only shared libraries need it.
elseif(ZIG_TARGET MATCHES "-windows")
  set(CMAKE_SYSTEM_NAME Windows)
elseif(ZIG_TARGET MATCHES "-wasi")
  set(CMAKE_SYSTEM_NAME Generic)
  set(WASI ON)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

set(WASM_OPT_C_LTO OFF CACHE BOOL "CMake knows no archiver for zig's bitcode")
set(WASM_OPT_C_STATIC OFF CACHE BOOL "zig links musl statically by itself")
set(WASM_OPT_C_TESTS OFF CACHE BOOL "They could not run")
