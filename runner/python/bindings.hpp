#pragma once

#include "engine/game.hpp"
#include "runner/python/interpreter.hpp"

namespace snakeladder {

// Python's Game. It is only touched under the GIL, so threads may share it.
struct RankedGame {
  Game game;
  RankBy rank_by;
};

// Each of these adds its part to the module. snakeladder/_native.pyi lists what they add.
void bind_game(py::module_& module);
void bind_replay(py::module_& module);
void bind_vector_env(py::module_& module);
void bind_play(py::module_& module);

}  // namespace snakeladder

template <>
class pybind11::detail::type_caster<snakeladder::RankedGame>
    : public snakeladder::InitialisedOnly<snakeladder::RankedGame> {};
