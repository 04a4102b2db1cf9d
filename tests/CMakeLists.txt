# Each unit/NAME_test.c is a cmocka program. Each other folder with a CMakeLists.txt registers its
# own tests, and may use:
#
#   add_test_program(NAME SOURCES...)  a program that links the library and sees the headers in src
#   add_cmocka_test(NAME SOURCES...)   the same with cmocka, registered with ctest
#   NODE                               the path of node, false if there is none
#   SHARED_DIRECTORY                   outside test files, false if there are none
#   $<TARGET_FILE:wasm-opt-c>          the program

find_path(CMOCKA_INCLUDE_DIRECTORY cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIRECTORY OR NOT CMOCKA_LIBRARY)
  message(STATUS "No cmocka, so no tests: tests/run installs what they need")
  return()
endif()

find_program(NODE node)
find_path(SHARED_DIRECTORY spec PATHS "${PROJECT_SOURCE_DIR}/../shared" NO_DEFAULT_PATH NO_CACHE)

function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/src"
                                             "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name} PRIVATE ${internal_library})
endfunction()

function(add_cmocka_test name)
  add_test_program(${name} ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE "${CMOCKA_INCLUDE_DIRECTORY}")
  target_link_libraries(${name} PRIVATE "${CMOCKA_LIBRARY}")
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_cmocka_test(${name} "${source}")
endforeach()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
