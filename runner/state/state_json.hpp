// The one format of a game's state. docs/positions.md describes it.
#pragma once

#include <nlohmann/json.hpp>

#include "engine/state.hpp"

namespace snakeladder {

constexpr int state_format_version = 1;

constexpr std::array<std::string_view, 4> direction_names{"right", "down", "left", "up"};

// These are the parts of a score that are plain counts.
constexpr std::array<std::pair<const char*, int Score::*>, 7> counts_of_score{
    {{"length", &Score::length},
     {"peak_length", &Score::peak_length},
     {"apples", &Score::apples},
     {"kills", &Score::kills},
     {"ferret_visits", &Score::ferret_visits},
     {"sprints", &Score::sprints},
     {"crossings", &Score::crossings}}};

nlohmann::ordered_json state_json(const State& state);

// Throws std::invalid_argument for a state that is malformed or breaks the rules. The message names
// the place, such as state.snakes[1].body[3], and the cause.
State state_from_json(const nlohmann::ordered_json& json);

}  // namespace snakeladder
