// A starter bot that looks ahead. As it stands, it makes the moves of builtin:search.
// Change the class Judge in search.hpp first. Log to std::cerr only: stdout is for the moves.
#include "search.hpp"

using namespace snakeladder;

int main() {
  play_matches([](const MatchTerms& terms) {
    // The config's params take the place of the usual values, so `sweep` and `tune` can vary them.
    SearchSettings settings;
    for (const auto& param : search_params) {
      double& value = settings.*param.value;
      value = std::clamp(terms.number(param.name, value), param.least, param.most);
    }
    // This function is called for each move of one match. The bot's own snake is in seat 0.
    return [settings, search = std::optional<Search>()](const Game& game, Seat /*seat*/) mutable {
      if (!search) {
        search.emplace(game.geometry(), settings);
      }
      return letter(search->choose(game));
    };
  });
}
