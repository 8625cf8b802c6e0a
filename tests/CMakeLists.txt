find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)

# Tests may reach anything.
include_directories(${PROJECT_SOURCE_DIR})

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE cluster csv estimate server state submissions web GTest::gtest_main)
build_quickly(unit_tests)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 8)
optimise_less(1 unit_tests)
sanitize_quickly(unit_tests)

# The part of them that has threads, for a build with TSan.
add_executable(thread_tests EXCLUDE_FROM_ALL storage/storage_test.cpp tournament/driver_test.cpp)
target_link_libraries(thread_tests PRIVATE tournament GTest::gtest_main)
build_quickly(thread_tests)

add_executable(statistics_bench bench/statistics_bench.cpp)
target_link_libraries(statistics_bench PRIVATE analysis)

add_executable(writer_bench bench/writer_bench.cpp)
target_link_libraries(writer_bench PRIVATE schedule)

# Compiled here too so that the warnings and clang-tidy see them.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(also_compiled OBJECT
  ../configs/starter/cpp/bot.cpp ../configs/starter/search/bot.cpp
  ../runner/embedded/instant_bot.c ../runner/embedded/probe.c
  ${fuzz_sources})
target_link_libraries(also_compiled PRIVATE fmt::fmt)
target_include_directories(also_compiled PRIVATE ${library_headers})
optimise_less(g also_compiled)

add_executable(timed support/programs/timed.c)
target_link_libraries(timed PRIVATE Threads::Threads)
add_executable(withhold support/programs/withhold.c)
target_link_libraries(withhold PRIVATE PkgConfig::seccomp)
add_library(old_kernel MODULE support/programs/old_kernel.c)
set_target_properties(old_kernel PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(old_kernel PRIVATE _GNU_SOURCE)
target_compile_options(old_kernel PRIVATE -U_FORTIFY_SOURCE)
# Sanitizers cannot run inside the sandbox.
foreach(helper timed withhold old_kernel)
  target_compile_options(${helper} PRIVATE -fno-sanitize=all)
  target_link_options(${helper} PRIVATE -fno-sanitize=all)
endforeach()
