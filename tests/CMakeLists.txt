find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE tournament GTest::gtest_main)

add_executable(statistics_bench bench/statistics_bench.cpp)
target_link_libraries(statistics_bench PRIVATE rating)

add_executable(writer_bench bench/writer_bench.cpp)
target_link_libraries(writer_bench PRIVATE tournament)

# Compiled here too so that the warnings and clang-tidy see them.
add_library(also_compiled OBJECT
  ../configs/starter/cpp/bot.cpp ../runner/programs/instant_bot.c ../runner/programs/probe.c
  fuzz/board_fuzz.cpp fuzz/moves_fuzz.cpp fuzz/replay_fuzz.cpp)

add_executable(timed bots/timed.c)
target_link_libraries(timed PRIVATE Threads::Threads)
add_executable(withhold bots/withhold.c)
target_link_libraries(withhold PRIVATE PkgConfig::seccomp)
# Sanitizers cannot run inside the sandbox.
foreach(helper timed withhold)
  target_compile_options(${helper} PRIVATE -fno-sanitize=all)
  target_link_options(${helper} PRIVATE -fno-sanitize=all)
endforeach()
