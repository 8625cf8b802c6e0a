# This joins sources of the engine into one header.

# Gives the text of a source. Each file of `parts` that it includes stands in place of that line, the
# first time. Other includes of the project are dropped.
function(text_with_includes source result)
  get_property(seen GLOBAL PROPERTY single_header_seen)
  set(${result} "" PARENT_SCOPE)
  if(source IN_LIST seen OR NOT source IN_LIST parts)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY single_header_seen ${source})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${source})
  file(READ ${root}/${source} text)

  set(included "")
  string(REGEX MATCHALL "#include \"[^\"]*\"" lines "${text}")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "#include \"(.*)\"" "\\1" part "${line}")
    text_with_includes(${part} part_text)
    string(APPEND included "${part_text}")
  endforeach()
  string(REGEX REPLACE "(#include \"[^\"]*\"|#pragma once)\n+" "" text "${text}")

  if(source MATCHES "\\.cpp$")
    # Several files of one program may include the header, so all that it defines must be inline.
    # In formatted code, a line that starts in the first column and has a parenthesis is a definition.
    string(REGEX REPLACE "\n([A-Za-z][^\n]*\\()" "\ninline \\1" text "${text}")
    string(REGEX REPLACE "\n(\\[\\[[a-z_:]*\\]\\]) " "\n\\1 inline " text "${text}")
    string(REPLACE "inline inline " "inline " text "${text}")
    string(REPLACE "[[gnu::noinline]] inline" "inline" text "${text}")
    string(REPLACE "\nnamespace {" "\ninline namespace detail {" text "${text}")
  endif()
  set(${result} "${included}\n// ---- ${source} ----\n\n${text}" PARENT_SCOPE)
endfunction()

# Writes `output`, which starts with `preamble`. Further arguments are patterns of the sources. This
# happens when the build is configured, so that the linters find the header too.
function(make_single_header output preamble)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB parts RELATIVE ${root} CONFIGURE_DEPENDS ${ARGN})
  set_property(GLOBAL PROPERTY single_header_seen "")

  # The declarations come first, since they are what a user reads.
  set(headers ${parts})
  list(FILTER headers INCLUDE REGEX "\\.hpp$")
  set(whole "${preamble}")
  foreach(part IN LISTS headers parts)
    text_with_includes(${part} text)
    string(APPEND whole "${text}")
  endforeach()
  file(WRITE ${output}.new "${whole}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
  file(REMOVE ${output}.new)
endfunction()
