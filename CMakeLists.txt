cmake_minimum_required(VERSION 3.21)
project(wasm-opt-c VERSION 0.1.0 DESCRIPTION "A WebAssembly optimizer" LANGUAGES C)

option(WASM_OPT_C_LTO "Optimize a release build of the program across files" ON)
option(WASM_OPT_C_STATIC "Link the program statically where that works: it starts sooner" ON)
option(WASM_OPT_C_PLATFORM "Call POSIX; if off, use ISO C11 alone" ON)
option(WASM_OPT_C_COMPATIBLE_NAMES "Install the program under each tool's name too" OFF)
option(WASM_OPT_C_WERROR "Treat warnings as errors" OFF)
option(WASM_OPT_C_TESTS "Build the tests, if cmocka is installed" ${PROJECT_IS_TOP_LEVEL})
set(WASM_OPT_C_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add would make folded constants depend on the host.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -ffp-contract=off)
if(WASM_OPT_C_WERROR)
  add_compile_options(-Werror)
endif()
if(WASM_OPT_C_SANITIZE)
  add_compile_options(-fsanitize=${WASM_OPT_C_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${WASM_OPT_C_SANITIZE})
endif()

set(platform src/support/platform_iso.c src/support/platform_memory_iso.c)
set(process_platform src/support/platform_process_iso.c src/support/platform_signals_iso.c)
if(WIN32)
  set(platform src/support/platform_windows.c src/support/platform_memory_iso.c)
  set(process_platform src/support/platform_process_windows.c src/support/platform_signals_iso.c)
elseif(WASI)
  list(APPEND platform src/support/platform_wasi.c)
  set(process_platform src/support/platform_process.c src/support/platform_signals_iso.c)
  set(CMAKE_EXECUTABLE_SUFFIX .wasm)
  add_compile_options(-mexception-handling "SHELL:-mllvm -wasm-enable-sjlj") # For longjmp.
  add_link_options(-mexception-handling)
  add_compile_definitions(_WASI_EMULATED_PROCESS_CLOCKS)
  set(system_libraries -lwasi-emulated-process-clocks)
else()
  if(WASM_OPT_C_PLATFORM)
    set(platform src/support/platform.c)
    set(process_platform src/support/platform_process.c src/support/platform_signals.c)
  endif()
  find_package(Threads REQUIRED)
  set(system_libraries ${CMAKE_THREAD_LIBS_INIT} -lm)
endif()

file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.c)
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
list(FILTER library_sources EXCLUDE REGEX "/src/support/platform[^/]*$")
list(APPEND library_sources ${platform})

include(src/report/embed.cmake)
embed_report_page("${PROJECT_BINARY_DIR}/report_page.c")
list(APPEND library_sources "${PROJECT_BINARY_DIR}/report_page.c")

function(add_wasm_opt_c_library name kind)
  add_library(${name} ${kind} ${library_sources})
  target_include_directories(${name} PRIVATE include src)
endfunction()

# Code lies in the program in the order of its sources. A run that needs nothing of some stretch
# never loads its pages, which are half the memory of a small run.
function(move_sources_last pattern)
  set(moved ${library_sources})
  list(FILTER moved INCLUDE REGEX "/src/(${pattern})")
  list(REMOVE_ITEM library_sources ${moved})
  set(library_sources ${library_sources} ${moved} PARENT_SCOPE)
endfunction()

function(describe_for_clients name)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(${name} INTERFACE ${system_libraries})
endfunction()

# Names such as `fail` must not clash with a client's. Where the tools allow, clients therefore get
# the library as one object in which only the header's names are global.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY AND NOT CMAKE_CROSSCOMPILING)
  set(internal_library wasm_opt_c_internal)
  add_wasm_opt_c_library(wasm_opt_c_internal STATIC)
  describe_for_clients(wasm_opt_c_internal)
  set_target_properties(wasm_opt_c_internal PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  if(CMAKE_C_FLAGS MATCHES "-flto")
    target_compile_options(wasm_opt_c_internal PRIVATE -fno-lto)
  endif()
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
  list(FILTER flags EXCLUDE REGEX "^-f") # They could bring in a runtime.
  add_custom_command(
    OUTPUT wasm_opt_c.o
    COMMAND "${CMAKE_C_COMPILER}" ${flags} -r -nostdlib -o wasm_opt_c.o
            -Wl,--whole-archive "$<TARGET_FILE:wasm_opt_c_internal>" -Wl,--no-whole-archive
    COMMAND "${CMAKE_OBJCOPY}" --wildcard -G wasm_opt_c_* -G __* wasm_opt_c.o
    DEPENDS wasm_opt_c_internal VERBATIM)
  add_library(wasm_opt_c STATIC wasm_opt_c.o)
  set_target_properties(wasm_opt_c PROPERTIES LINKER_LANGUAGE C)
else()
  set(internal_library wasm_opt_c)
  add_wasm_opt_c_library(wasm_opt_c STATIC)
endif()
describe_for_clients(wasm_opt_c)
add_library(wasm_opt_c::wasm_opt_c ALIAS wasm_opt_c)

add_executable(wasm-opt-c ${program_sources} ${process_platform})
target_include_directories(wasm-opt-c PRIVATE src)
if(WIN32)
  target_link_options(wasm-opt-c PRIVATE -municode) # It starts at `wmain`.
endif()

# The program gets a copy of the library to itself, so that tests and other clients link plain
# machine code: quickly, and with any compiler.
if(WASM_OPT_C_LTO AND CMAKE_BUILD_TYPE MATCHES "^Rel" AND NOT WASM_OPT_C_SANITIZE)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT use_lto)
endif()
if(use_lto)
  move_sources_last("passes/deduplicate/(merging|outlining|pool)|passes/layout/recolour")
  move_sources_last("analysis/(contents|possible)|binary/subtypings|types/|passes/(gc|.*/gufa|.*/objects)")
  move_sources_last("text/|link/|binary/component|passes/.*/(filters|monomorphize)")
  add_wasm_opt_c_library(wasm_opt_c_lto OBJECT)
  describe_for_clients(wasm_opt_c_lto)
  # What few runs need stays out of it, and so lies together in pages that the others never load.
  set(rare_sources ${library_sources})
  set(rare_passes "constructors|faulty|go|instrument|legalize|print")
  set(rare_parts "code/(emit|entities)|debuginfo|check|driver/tools|eval|ir/variable_|json|report|passes/(${rare_passes})")
  list(FILTER rare_sources INCLUDE REGEX "/src/(${rare_parts})")
  set_source_files_properties(${rare_sources} PROPERTIES COMPILE_OPTIONS -fno-lto)
  set_target_properties(wasm_opt_c_lto wasm-opt-c PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
  set_target_properties(wasm_opt_c_lto PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(wasm-opt-c PRIVATE wasm_opt_c_lto)
else()
  target_link_libraries(wasm-opt-c PRIVATE ${internal_library})
endif()

if(WASM_OPT_C_STATIC AND NOT WASM_OPT_C_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize"
   AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(CheckLinkerFlag)
  check_linker_flag(C -static-pie WASM_OPT_C_HAVE_STATIC_PIE)
  if(WASM_OPT_C_HAVE_STATIC_PIE)
    target_link_options(wasm-opt-c PRIVATE -static-pie)
  endif()
endif()

# Under the name of a tool, the program takes that tool's command line.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/driver/tools.def)
file(STRINGS src/driver/tools.def tools REGEX "^TOOL")
list(TRANSFORM tools REPLACE "TOOL[(](.*)[)]" "wasm-\\1")
list(TRANSFORM tools REPLACE "_" "-")
set(other_tools ${tools})
list(REMOVE_ITEM other_tools wasm-opt)
foreach(tool IN LISTS other_tools)
  set(file "$<TARGET_FILE_DIR:wasm-opt-c>/${tool}${CMAKE_EXECUTABLE_SUFFIX}")
  if(CMAKE_HOST_WIN32)
    set(naming copy "$<TARGET_FILE:wasm-opt-c>" "${file}")
  else()
    set(naming create_symlink "$<TARGET_FILE_NAME:wasm-opt-c>" "${file}")
  endif()
  add_custom_command(TARGET wasm-opt-c POST_BUILD COMMAND "${CMAKE_COMMAND}" -E ${naming})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(src/packaging/install.cmake)
endif()

if(WASM_OPT_C_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
