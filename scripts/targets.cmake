# These functions make the project's libraries.

# Three things keep the build short. The standard library's headers are parsed once. A folder is
# compiled as one file, so that it makes each template once. And code outside the hot paths is
# optimised less. -DSNAKELADDER_QUICK_BUILD=OFF turns the first two off.
option(SNAKELADDER_QUICK_BUILD "Use precompiled headers and unity builds" ON)

# Where the system's Boost is too old, scripts/common.sh unpacks another here, for all build folders.
cmake_path(SET unpacked_boost NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/boost/usr)
if(EXISTS ${unpacked_boost}/include/boost/version.hpp)
  list(PREPEND CMAKE_PREFIX_PATH ${unpacked_boost})
  # No file must find the older headers, whatever its target links.
  include_directories(SYSTEM ${unpacked_boost}/include)
endif()

# From GCC 13 on, -O2 turns these two options on. A header that was precompiled with them is refused
# where they are off, so every target gets them.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-munroll-only-small-loops HAS_UNROLL_ONLY_SMALL_LOOPS)
if(HAS_UNROLL_ONLY_SMALL_LOOPS)
  add_compile_options(-munroll-only-small-loops -mvzeroupper)
endif()

# GCC spends a seventh of its time collecting garbage, unless it may first use this many KiB.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(--param=ggc-min-heapsize=786432)
endif()

file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(precompiled PRIVATE fmt::fmt)
target_precompile_headers(precompiled PRIVATE
  <algorithm> <array> <atomic> <chrono> <cmath> <condition_variable> <deque> <filesystem> <fstream>
  <functional> <future> <list> <map> <memory> <mutex> <numeric> <optional> <random> <set> <span>
  <string> <thread> <unordered_map> <variant> <vector> <fmt/format.h> <nlohmann/json.hpp>)

function(build_quickly target)
  if(SNAKELADDER_QUICK_BUILD)
    target_precompile_headers(${target} REUSE_FROM precompiled)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()

function(optimise_less level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
  endforeach()
endfunction()

# Makes ASan call its checks and not inline them. That halves the time to compile, at some cost in speed.
function(sanitize_quickly)
  if(SNAKELADDER_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    foreach(target IN LISTS ARGN)
      target_compile_options(${target} PRIVATE
        -Og --param=asan-instrumentation-with-call-threshold=0)
    endforeach()
  endif()
endfunction()

# Lets the target, and whatever links it, include the headers of this folder of the project. The
# project's root is on no include path, so including what is not linked does not compile.
function(share_headers target folder scope)
  set(view ${CMAKE_BINARY_DIR}/include/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../${folder} ${view}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} ${view})
endfunction()

# Makes a library of all the sources in a folder, named after it. Further arguments say what it links.
function(add_folder folder)
  cmake_path(GET folder FILENAME name)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} ${ARGN})
  share_headers(${name} ${folder} PUBLIC)
  build_quickly(${name})
endfunction()
