# What `cmake --install` and CPack deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS wasm-opt-c)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(WASM_OPT_C_COMPATIBLE_NAMES)
  foreach(name IN LISTS tools)
    set(file "${name}${CMAKE_EXECUTABLE_SUFFIX}")
    if(WIN32)
      install(PROGRAMS "$<TARGET_FILE:wasm-opt-c>" TYPE BIN RENAME "${file}")
    else()
      file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
      file(CREATE_LINK "wasm-opt-c${CMAKE_EXECUTABLE_SUFFIX}" "${PROJECT_BINARY_DIR}/links/${file}"
           SYMBOLIC)
      install(FILES "${PROJECT_BINARY_DIR}/links/${file}" TYPE BIN)
    endif()
  endforeach()
endif()

# The library. Both of its descriptions find it from their own place, so a tarball works anywhere.
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/wasm-opt-c")
install(FILES include/wasm_opt_c.h TYPE INCLUDE)
install(TARGETS wasm_opt_c EXPORT wasm-opt-c-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT wasm-opt-c-targets NAMESPACE wasm_opt_c:: DESTINATION "${package_folder}")
write_basic_package_version_file(wasm-opt-c-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/wasm-opt-c-config.cmake"
              "${PROJECT_BINARY_DIR}/wasm-opt-c-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH headers_from_description "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN system_libraries " " system_library_flags)
configure_file("${CMAKE_CURRENT_LIST_DIR}/wasm-opt-c.pc.in" wasm-opt-c.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/wasm-opt-c.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# The program writes its own manual pages and completions, so a cross build may have none.
function(install_generated command kind name)
  set(file "${PROJECT_BINARY_DIR}/${command}.${kind}")
  string(REGEX REPLACE "-c$" "" tool ${command})
  add_custom_command(OUTPUT "${file}" COMMAND wasm-opt-c --tool ${tool} --generate ${kind} > "${file}"
                     DEPENDS wasm-opt-c VERBATIM)
  add_custom_target(${command}-${kind} ALL DEPENDS "${file}")
  foreach(folder IN LISTS ARGN)
    install(FILES "${file}" DESTINATION "${folder}" RENAME "${name}")
  endforeach()
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(share "${CMAKE_INSTALL_DATADIR}")
  set(commands wasm-opt-c)
  if(WASM_OPT_C_COMPATIBLE_NAMES)
    list(APPEND commands ${other_tools})
  endif()
  foreach(command IN LISTS commands)
    install_generated(${command} man ${command}.1 "${CMAKE_INSTALL_MANDIR}/man1")
    install_generated(${command} bash ${command} "${share}/bash-completion/completions")
    install_generated(${command} fish ${command}.fish "${share}/fish/vendor_completions.d")
    # Under /usr, Debian's zsh looks only in the second.
    install_generated(${command} zsh _${command} "${share}/zsh/site-functions"
                      "${share}/zsh/vendor-completions")
  endforeach()
endif()

set(CPACK_GENERATOR TGZ)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(APPEND CPACK_GENERATOR DEB)
endif()
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
set(CPACK_PACKAGE_CONTACT "The wasm-opt-c project" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "A program that takes wasm-opt's command line, and a static library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
if(NOT WASM_OPT_C_STATIC OR NOT WASM_OPT_C_HAVE_STATIC_PIE)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
if(WASM_OPT_C_COMPATIBLE_NAMES)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS binaryen)
endif()
include(CPack)
