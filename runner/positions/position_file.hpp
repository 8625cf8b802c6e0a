// Reads the files of `simulate`, `match --from` and `check --positions`.
#pragma once

#include <filesystem>
#include <functional>

#include "engine/game.hpp"
#include "runner/state/state_json.hpp"

namespace snakeladder {

using VisitObject = std::function<void(const nlohmann::ordered_json& object, std::int64_t line)>;

// Visits each JSON object of a file as soon as it has been read, with the line on which it begins.
// An object has one line, or several if it is pretty-printed. "-" is standard input. Throws
// std::invalid_argument with the file and the line, also for what `visit` refuses.
void for_each_object(const std::filesystem::path& file, const VisitObject& visit);

// Tells whether an object has this key, with a value other than null.
bool has_value(const nlohmann::ordered_json& object, const char* key);
// Throws std::invalid_argument unless the key holds an array of strings.
std::vector<std::string> strings_at(const nlohmann::ordered_json& object, const char* key);

// Tells whether an object has the key `state`, or is a state itself.
bool has_state(const nlohmann::ordered_json& object);
// Gives the object's state, or else its `board` as a game at tick 0. A board shows only its size,
// so it takes its other settings from `rules_for_board`.
State state_in(const nlohmann::ordered_json& object, const Rules& rules_for_board);

// Throws std::invalid_argument, saying why, if the game has no next tick.
void require_unfinished(const Game& game);

}  // namespace snakeladder
