# Running out of memory. The linker puts the test between the library and `malloc`.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

add_cmocka_test(allocation_test allocation_test.c)
add_cmocka_test(allocation_separate_test allocation_test.c separate_arena.c)
foreach(name allocation_test allocation_separate_test)
  target_link_options(${name} PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=free)
endforeach()
