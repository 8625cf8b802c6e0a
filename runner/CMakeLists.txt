find_package(Boost 1.81 REQUIRED CONFIG)
if(Boost_VERSION VERSION_GREATER_EQUAL 1.86)
  # From here on Process is no longer header-only.
  find_package(Boost REQUIRED CONFIG COMPONENTS process)
endif()
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

# A library of all the sources in a folder.
function(add_folder name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} ${ARGN})
endfunction()

add_folder(process PUBLIC fmt::fmt Threads::Threads
  PRIVATE Boost::headers $<TARGET_NAME_IF_EXISTS:Boost::process> PkgConfig::seccomp)
# A keeper has no thread-local storage, where the stack guard and the sanitizers keep their state.
set_source_files_properties(process/keeper.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-stack-protector;-fno-sanitize=all")
add_folder(text PUBLIC process)
add_folder(match PUBLIC engine process PRIVATE PkgConfig::sodium)
add_folder(rating PUBLIC engine text PRIVATE Boost::headers Eigen3::Eigen)
add_folder(config PUBLIC match text PRIVATE PkgConfig::toml)
add_folder(store PUBLIC config PRIVATE storage nlohmann_json::nlohmann_json PkgConfig::sodium)
add_folder(tournament PUBLIC store rating storage PRIVATE TBB::tbb)
include(embed.cmake)
add_folder(report PUBLIC tournament embedded)
add_folder(workbench PUBLIC tournament embedded)
add_folder(cluster PUBLIC tournament)
add_folder(bench PUBLIC tournament embedded)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(snakeladder ${commands})
target_compile_definitions(snakeladder PRIVATE SNAKELADDER_VERSION="${PROJECT_VERSION}")
target_link_libraries(snakeladder PRIVATE
  bench cluster report workbench CLI11::CLI11 nlohmann_json::nlohmann_json)
