# The first part of this file makes the folders that the Python module shares with the program.
if(SNAKELADDER_PROGRAM)
  find_package(Boost 1.81 REQUIRED CONFIG)
else()
  find_package(Boost REQUIRED CONFIG)
endif()
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

# Each folder may use those above it that it links, and no other.
add_folder(runner/base PUBLIC fmt::fmt Threads::Threads nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::sodium PkgConfig::utf8proc)
add_folder(runner/settings PUBLIC base engine)
add_folder(runner/state PUBLIC engine fmt::fmt nlohmann_json::nlohmann_json)
add_folder(runner/rating PUBLIC base engine PRIVATE Boost::headers Eigen3::Eigen)
add_folder(runner/schedule PUBLIC rating storage PRIVATE Boost::headers)
add_folder(runner/config PUBLIC schedule settings PRIVATE PkgConfig::toml)
add_folder(runner/stored PUBLIC config)
optimise_less(2 base settings rating storage)
optimise_less(1 state schedule)
optimise_less(g config stored)

# Boost.Graph is slow to optimise, and has little to do here.
set_source_files_properties(schedule/maximum_matching.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-Og>)
# Eigen is of no use unoptimised, and then does not even compile after fmt 9.
set_source_files_properties(rating/intervals.cpp rating/plain_covariance.cpp rating/small_system.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O2)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(rating/matrix_product.cpp PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O2;-mavx2;-mfma;-fno-sanitize=all")
else()
  set_source_files_properties(rating/matrix_product.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
set_source_files_properties(base/release.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS SNAKELADDER_VERSION="${PROJECT_VERSION}")

if(SNAKELADDER_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SNAKELADDER_PROGRAM)
  return()
endif()

if(Boost_VERSION VERSION_GREATER_EQUAL 1.86)
  # From here on Process is no longer header-only.
  find_package(Boost REQUIRED CONFIG COMPONENTS process)
endif()
find_package(CLI11 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(pugixml REQUIRED IMPORTED_TARGET pugixml)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

add_folder(runner/positions PUBLIC base state)
add_folder(runner/sandbox PUBLIC base
  PRIVATE Boost::headers $<TARGET_NAME_IF_EXISTS:Boost::process> PkgConfig::seccomp)
add_folder(runner/match PUBLIC sandbox settings values PRIVATE PkgConfig::sodium PkgConfig::zstd)
add_folder(runner/bots PUBLIC match stored)
include(embedded/embed.cmake)
add_folder(runner/submissions PUBLIC config
  PRIVATE bots embedded PkgConfig::archive PkgConfig::pugixml PkgConfig::toml ZLIB::ZLIB)
add_folder(runner/analysis PUBLIC bots)
add_folder(runner/play PUBLIC bots)
add_folder(runner/remote PUBLIC play analysis)
add_folder(runner/tournament PUBLIC remote PRIVATE TBB::tbb)
add_folder(runner/csv PUBLIC analysis PRIVATE SQLite::SQLite3)
add_folder(runner/web PUBLIC analysis embedded PRIVATE match replay)
add_folder(runner/server PUBLIC web PRIVATE Boost::headers)
add_folder(runner/cluster PUBLIC tournament)
add_folder(runner/estimate PUBLIC tournament)
add_folder(runner/check PUBLIC bots positions)
add_folder(runner/doctor PUBLIC match embedded)
add_folder(runner/replay PUBLIC bots positions PRIVATE analysis)
add_folder(runner/bench PUBLIC bots embedded)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(snakeladder ${commands})
target_link_libraries(snakeladder PRIVATE
  bench check cluster csv doctor estimate replay server submissions CLI11::CLI11)
share_headers(snakeladder runner/cli PUBLIC)
build_quickly(snakeladder)
optimise_less(2 match play analysis bench)
optimise_less(1 positions sandbox remote tournament csv server cluster)
optimise_less(g bots check doctor estimate replay submissions web snakeladder)
sanitize_quickly(analysis bots check cluster config csv doctor estimate remote replay server snakeladder stored submissions tournament web)

# It takes longest, so it is compiled beside the other commands.
set_source_files_properties(cli/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Boost.Beast is slow to optimise, and has little to do here.
set_source_files_properties(server/http_server.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-Og>)
# Speeds from different builds are compared, so all builds must make the same code of this.
set_source_files_properties(match/speed_workload.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-O2;-fno-stack-protector;-fno-sanitize=all;-U_GLIBCXX_ASSERTIONS")
# A keeper has no thread-local storage, where the stack guard and the sanitizers keep their state.
set_source_files_properties(sandbox/keeper.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-O2;-fno-stack-protector;-fno-sanitize=all")
