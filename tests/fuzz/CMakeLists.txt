# A project of its own, because libFuzzer needs clang. scripts/fuzz.sh builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(snakeladder_fuzz CXX)

set(CMAKE_CXX_STANDARD 20)
set(root ${PROJECT_SOURCE_DIR}/../..)
add_compile_options(-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
include_directories(${root})
find_package(fmt REQUIRED)
add_subdirectory(${root}/engine engine)

foreach(target board moves replay)
  add_executable(${target}_fuzz ${target}_fuzz.cpp)
  target_link_libraries(${target}_fuzz PRIVATE engine)
endforeach()
target_sources(moves_fuzz PRIVATE ${root}/runner/match/move_stream.cpp)
