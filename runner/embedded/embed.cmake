# Makes the library `embedded`, which holds these files for runner/embedded/files.hpp.

find_file(CHART_JS NAMES chart.umd.min.js chart.min.js chart.umd.js
  PATHS /usr/share/nodejs/chart.js/dist /usr/share/javascript/chart.js REQUIRED
  DOC "Chart.js 3 or 4 as one script (package libjs-chart.js)")
find_file(CHART_JS_LICENCE NAMES copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH
  REQUIRED DOC "The licence notice of Chart.js")

set(declarations "")
set(entries "")
set(inputs "")
function(embed name path)
  string(MAKE_C_IDENTIFIER "embedded_${name}" symbol)
  string(APPEND declarations
    "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n"
    "asm(R\"(.pushsection .rodata\n.hidden ${symbol}, ${symbol}_end\n"
    "${symbol}: .incbin \"${path}\"\n${symbol}_end:\n.popsection)\");\n")
  string(APPEND entries "  if (name == \"${name}\") { return {${symbol}, ${symbol}_end}; }\n")
  list(APPEND inputs "${path}")
  return(PROPAGATE declarations entries inputs)
endfunction()

file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/configs/demo.toml ${PROJECT_SOURCE_DIR}/configs/starter/tournament.toml
  ${PROJECT_SOURCE_DIR}/configs/starter/bot.py ${PROJECT_SOURCE_DIR}/configs/starter/bot.js
  ${PROJECT_SOURCE_DIR}/configs/starter/bot.cpp ${PROJECT_SOURCE_DIR}/configs/starter/Bot.java
  ${PROJECT_SOURCE_DIR}/runner/web/page/*)
foreach(source IN LISTS sources)
  embed(${source} ${PROJECT_SOURCE_DIR}/${source})
endforeach()
embed(configs/starter/search/snakeladder.hpp ${library_headers}/snakeladder.hpp)
embed(configs/starter/search/search.hpp ${library_headers}/search.hpp)
foreach(page configs/starter/README.md docs/rules.md docs/protocol.md docs/library.md)
  embed(${page} ${PROJECT_SOURCE_DIR}/${page})
endforeach()
embed(chart.js ${CHART_JS})
embed(chart-licence ${CHART_JS_LICENCE})

# These run as bots, so they are built plainly, whatever the runner is built with.
foreach(program instant_bot probe)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/embedded/${program}.c)
  add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${program} DEPENDS ${source} VERBATIM
    COMMAND ${CMAKE_C_COMPILER} -O2 -s -Wall -Wextra -o ${program} ${source})
  embed(${program} ${CMAKE_CURRENT_BINARY_DIR}/${program})
endforeach()

file(CONFIGURE OUTPUT embedded.cpp @ONLY CONTENT [[
#include "runner/embedded/files.hpp"
#include <stdexcept>
@declarations@
std::string_view snakeladder::embedded_file(std::string_view name) {
@entries@  throw std::logic_error("no such embedded file");
}
]])
add_library(embedded STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
share_headers(embedded runner/embedded PUBLIC)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES
  OBJECT_DEPENDS "${inputs}")
