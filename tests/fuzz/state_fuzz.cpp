// A position is refused by its file's name, or its state is written back as it was, and can be
// drawn and played on.
#include <cstdlib>

#include "engine/board_parser.hpp"
#include "engine/frame.hpp"
#include "runner/positions/position_file.hpp"
#include "tests/fuzz/memory_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace snakeladder;
  const MemoryFile file(data, size);
  std::vector<State> states;
  try {
    for_each_object(file.path, [&](const nlohmann::ordered_json& object, std::int64_t /*line*/) {
      states.push_back(state_in(object, {}));
    });
  } catch (const std::invalid_argument& refusal) {
    if (!std::string_view(refusal.what()).starts_with(file.path)) {
      std::abort();
    }
  }
  Random random(size);
  for (const State& state : states) {
    Game game(state, random);
    if (state_from_json(state_json(state)) != state) {
      std::abort();
    }
    for (int tick = 0; tick < 14 && game.alive() != 0; ++tick) {
      const Position shown = parse_board(draw_rows(game, std::countr_zero(game.alive())));
      if (!game.consistent() || std::ssize(shown.snakes) != std::popcount(game.alive())) {
        std::abort();
      }
      std::string moves(game.seats(), '.');
      std::ranges::generate(moves, [&] { return command_letters[random.below(8)]; });
      game.step(moves);
    }
  }
  return 0;
}
