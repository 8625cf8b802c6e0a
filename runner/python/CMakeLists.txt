# Builds the package `snakeladder` into python/ in the build folder.
set(Python_EXECUTABLE ${SNAKELADDER_PYTHON})
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
# The full `pybind11::module` would add flags of its own, and headers are all that this needs.
set(PYBIND11_NOPYTHON ON)
find_package(pybind11 2.10 REQUIRED CONFIG)

set(package ${PROJECT_BINARY_DIR}/python/snakeladder)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python_add_library(python_module MODULE WITH_SOABI ${sources})
set_target_properties(python_module PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
target_link_libraries(python_module PRIVATE state stored pybind11::headers TBB::tbb)
# The module exports only its entry point, so calls into the libraries are direct.
target_link_options(python_module PRIVATE LINKER:--exclude-libs,ALL)
share_headers(python_module runner/python PRIVATE)
build_quickly(python_module)
optimise_less(1 python_module)
# These two play the ticks. The other files only pass arguments, through templates that are slow
# to optimise.
set_source_files_properties(canvas.cpp vector_env.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/snakeladder
  snakeladder/*.py snakeladder/*.pyi snakeladder/py.typed)
foreach(file IN LISTS files)
  add_custom_command(OUTPUT ${package}/${file} DEPENDS snakeladder/${file} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/snakeladder/${file} ${package}/${file})
endforeach()
list(TRANSFORM files PREPEND ${package}/)
add_custom_target(python_package ALL DEPENDS python_module ${files})

# scripts/install.cmake needs this.
set(python_version ${Python_VERSION_MAJOR}.${Python_VERSION_MINOR} CACHE INTERNAL "")
