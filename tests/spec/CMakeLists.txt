add_test_program(spec_runner main.c script.c values.c)

set(exemptions "${CMAKE_CURRENT_SOURCE_DIR}/exemptions.txt")

if(SHARED_DIRECTORY)
  set(suite "${SHARED_DIRECTORY}/spec")
  foreach(folder . legacy custom proposals/threads proposals/wide-arithmetic
                 proposals/custom-page-sizes proposals/stack-switching proposals/custom-descriptors)
    file(GLOB found RELATIVE "${suite}" "${suite}/${folder}/*.wast")
    list(APPEND scripts ${found})
  endforeach()
endif()

foreach(mode plain -O1 -O2 -O4 -Oz)
  string(REPLACE "-" "" name ${mode})
  add_test(NAME script_${name} COMMAND spec_runner ${mode} "${exemptions}" tour.wast
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  if(SHARED_DIRECTORY)
    add_test(NAME spec_${name} COMMAND spec_runner ${mode} "${exemptions}" ${scripts}
             WORKING_DIRECTORY "${suite}")
  endif()
endforeach()

# The runner must notice each kind of wrong directive.
add_test(NAME script_failures COMMAND spec_runner plain "${exemptions}" failures.wast
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(script_failures PROPERTIES PASS_REGULAR_EXPRESSION
                                                " 1 directives passed, 0 exempt, 14 failed")
