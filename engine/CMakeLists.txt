# The engine uses only the standard library. It links fmt because the precompiled headers need that.
add_folder(engine PUBLIC fmt::fmt)

include(../scripts/single_header.cmake)
set(library_headers ${CMAKE_BINARY_DIR}/library CACHE INTERNAL "")
make_single_header(${library_headers}/snakeladder.hpp [[
// snakeladder.hpp: the game's whole engine. It needs C++20, GCC or Clang, and the standard library.
// Start at the class Game and the function play. The manual's page is library.md.
// It is generated from the sources in engine/, so do not edit it.
#pragma once
]] engine/*.hpp engine/*.cpp engine/bots/senses.*)
make_single_header(${library_headers}/search.hpp [[
// This is the search of builtin:search, for you to change. Start at the class Judge.
#pragma once

#include "snakeladder.hpp"
]] engine/search/*.hpp)
install(FILES ${library_headers}/snakeladder.hpp TYPE INCLUDE)
