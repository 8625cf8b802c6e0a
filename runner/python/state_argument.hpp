#pragma once

#include <pybind11/pybind11.h>

#include "engine/state.hpp"

namespace snakeladder {

// Takes a state as a dict, or a dict that has one under the key "state", as `simulate` and `replay`
// print it. Throws as the functions of arguments.hpp do.
State state_argument(pybind11::handle value);

}  // namespace snakeladder
