# Joins the files of the report's page into one, and writes it as the C source that page.h declares.
# page/index.html names each of the others as {{NAME}}, and the place of the data as {{report.json}}.

function(embed_report_page destination)
  set(folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page")
  file(GLOB parts CONFIGURE_DEPENDS "${folder}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})

  file(READ "${folder}/index.html" page)
  foreach(part IN LISTS parts)
    cmake_path(GET part FILENAME name)
    file(READ "${part}" text)
    string(REPLACE "{{${name}}}" "${text}" page "${page}")
  endforeach()

  string(REGEX MATCH "^(.*){{report.json}}(.*)$" page "${page}")
  set(opening "${CMAKE_MATCH_1}")
  set(closing "${CMAKE_MATCH_2}")
  set(source "#include \"report/page.h\"\n")
  foreach(half opening closing)
    string(HEX "${${half}}" digits)
    string(REGEX REPLACE "(................................)" "\\1\n" digits "${digits}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${digits}")
    string(APPEND source "\nconst uint8_t report_page_${half}[] = {\n${bytes}};\n"
                         "const size_t report_page_${half}_size = sizeof report_page_${half};\n")
  endforeach()
  file(CONFIGURE OUTPUT "${destination}" CONTENT "${source}" @ONLY)
endfunction()
