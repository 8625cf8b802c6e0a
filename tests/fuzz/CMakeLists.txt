# A project of its own, because libFuzzer needs clang. scripts/fuzz.sh builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(snakeladder_fuzz CXX)

set(CMAKE_CXX_STANDARD 20)
set(root ${PROJECT_SOURCE_DIR}/../..)
add_compile_options(-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
include_directories(${root})
find_package(Boost 1.81 REQUIRED CONFIG HINTS ${root}/build/boost/usr)
find_package(fmt REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

# add_part(NAME PATTERN...): a library of just the sources that the readers need.
function(add_part name)
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/(hash|release)\\.cpp$")
  # Of the folder schedule, a config needs only the formats.
  list(FILTER sources EXCLUDE REGEX "/schedule/[a-z_]*(scheduler|plan|pool|queue|results|count|bench|stages)\\.cpp$")
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${name} PUBLIC fmt::fmt)
endfunction()

add_part(engine engine/*.cpp runner/match/move_stream.cpp)
add_part(base runner/base/*.cpp)
add_part(config runner/config/*.cpp runner/settings/*.cpp runner/schedule/*.cpp)
target_link_libraries(config PUBLIC base engine PkgConfig::toml Boost::headers)
add_part(csv runner/csv/*.cpp storage/sqlite.cpp)
target_link_libraries(csv PUBLIC base SQLite::SQLite3)

foreach(target board moves replay config csv)
  add_executable(${target}_fuzz ${target}_fuzz.cpp)
  target_link_libraries(${target}_fuzz PRIVATE config csv)
endforeach()
