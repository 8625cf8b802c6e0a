find_package(GTest REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS engine/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE engine GTest::gtest_main)
