# The outside black-box cases, a test for each folder of them.
if(NOT NODE OR NOT EXISTS "${SHARED_DIRECTORY}/cases/check.mjs")
  return()
endif()

foreach(folder ctor-eval gufa memory-packing precompute)
  add_test(NAME cases_${folder}
           COMMAND "${NODE}" "${SHARED_DIRECTORY}/cases/check.mjs" --tool $<TARGET_FILE:wasm-opt-c>
                   "${SHARED_DIRECTORY}/cases/${folder}")
endforeach()

foreach(folder faults missed)
  if(EXISTS "${SHARED_DIRECTORY}/${folder}")
    add_test(NAME cases_${folder}
             COMMAND "${NODE}" "${SHARED_DIRECTORY}/cases/check.mjs" --tool $<TARGET_FILE:wasm-opt-c>
                     "${SHARED_DIRECTORY}/${folder}")
  endif()
endforeach()
