#pragma once

#include <string_view>

namespace snakeladder {

// In a build that names one of these variables, it holds the path of that tool's script below.
constexpr std::string_view cmake_hook_variable = "SNAKELADDER_CMAKE_HOOK";
constexpr std::string_view dotnet_hook_variable = "SNAKELADDER_DOTNET_HOOK";

// This script is for CMAKE_PROJECT_INCLUDE. It adds the target snakeladder_bot, which builds the
// project's program and copies it to bot.run in the build folder. Configs rely on both names.
constexpr std::string_view cmake_hook = R"cmake(
include_guard(GLOBAL)

function(snakeladder_find_programs folder)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    file(RELATIVE_PATH path "${CMAKE_SOURCE_DIR}" "${folder}/${target}")
    if(type STREQUAL "EXECUTABLE" AND NOT path MATCHES "(^|[-_./]|unit)tests?($|[-_./])|Test")
      list(APPEND programs ${target})
    endif()
  endforeach()
  get_property(subfolders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    get_property(is_excluded DIRECTORY "${subfolder}" PROPERTY EXCLUDE_FROM_ALL)
    if(NOT is_excluded)
      snakeladder_find_programs("${subfolder}")
    endif()
  endforeach()
  set(programs "${programs}" PARENT_SCOPE)
endfunction()

function(snakeladder_add_target)
  set(programs "")
  snakeladder_find_programs("${CMAKE_SOURCE_DIR}")
  foreach(preferred bot ${CMAKE_PROJECT_NAME})
    list(FIND programs ${preferred} place)
    if(place GREATER -1)
      set(programs ${preferred})
    endif()
  endforeach()
  list(LENGTH programs count)
  if(count EQUAL 0)
    message(FATAL_ERROR "The project makes no program but tests.")
  elseif(count GREATER 1)
    list(JOIN programs ", " names)
    message(FATAL_ERROR "The project makes several programs: ${names}. Call one of them bot.")
  endif()
  add_custom_target(snakeladder_bot VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:${programs}>" "${CMAKE_BINARY_DIR}/bot.run")
  add_dependencies(snakeladder_bot ${programs})
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL snakeladder_add_target)
)cmake";

// MSBuild reads this script after each project's own settings. An SDK brings only its own release
// of .NET, and would have to download the one that the author had.
constexpr std::string_view dotnet_hook =
    "<Project><PropertyGroup>"
    "<TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>"
    "</PropertyGroup></Project>";

}  // namespace snakeladder
