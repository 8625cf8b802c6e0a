// These functions check what Python passes in. A value of the wrong type throws TypeError, and one
// out of range ValueError. Both messages name the argument.
#pragma once

#include <pybind11/pybind11.h>

#include "engine/rules.hpp"
#include "engine/score.hpp"

namespace snakeladder {

namespace py = pybind11;

std::int64_t integer_argument(py::handle value, std::string_view name, std::int64_t least,
                              std::int64_t most);
bool boolean_argument(py::handle value, std::string_view name);
std::string text_argument(py::handle value, std::string_view name);
// Takes a list or a tuple, and gives each item as text_argument does.
std::vector<std::string> texts_argument(py::handle value, std::string_view name);
std::uint64_t seed_argument(py::handle value);
int view_argument(py::handle value, std::string_view name);
// None stands for the default of a config.
RankBy rank_by_argument(py::handle value);

// Takes the keys of a config's [board].
Rules rules_argument(const py::kwargs& board);
// Also checks that the board has room for so many.
Seat players_argument(py::handle value, const Rules& rules);

[[noreturn]] void refuse_type(py::handle value, std::string_view name, std::string_view wanted);

}  // namespace snakeladder
