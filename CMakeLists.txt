cmake_minimum_required(VERSION 3.25)
project(snakeladder VERSION 1.2.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(SNAKELADDER_PROGRAM "Build the program, and not only the Python module" ON)
set(SNAKELADDER_PYTHON "" CACHE FILEPATH "Build the Python module for this interpreter")
option(SNAKELADDER_TESTS "Build the tests and benchmarks" OFF)
option(SNAKELADDER_SANITIZE "Build with ASan and UBSan" OFF)
option(SNAKELADDER_SANITIZE_THREADS "Build with TSan" OFF)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# The Python module links the same libraries as the program. With the second option the compiler
# still inlines and calls directly, as it does in an executable.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fPIC;-fno-semantic-interposition>")
if(SNAKELADDER_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  # This check trips on TBB, which casts a task after destroying it, and on any object at all once
  # a test has used up the descriptors.
  add_compile_options(-fno-sanitize=vptr)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
elseif(SNAKELADDER_SANITIZE_THREADS)
  # The warning is about fences in Boost.Asio, which these tests do not reach.
  add_compile_options(-Og -g1 -fsanitize=thread $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  add_link_options(-fsanitize=thread)
endif()
# GCC 12 sees faults that are not there in inlined std::string and std::optional code.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-stringop-overflow)
endif()

find_package(fmt REQUIRED)
include(scripts/targets.cmake)

add_subdirectory(engine)
add_subdirectory(storage)
add_subdirectory(runner)
if(SNAKELADDER_TESTS)
  add_subdirectory(tests)
endif()
if(SNAKELADDER_PROGRAM)
  include(scripts/install.cmake)
endif()
