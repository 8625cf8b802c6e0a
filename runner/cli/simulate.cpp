#include "engine/frame.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/positions/position_file.hpp"

namespace snakeladder {
namespace {

using Json = nlohmann::ordered_json;

void choose_algorithms(const Json& input, Game& game) {
  const std::vector<std::string> names = strings_at(input, "algorithms");
  if (names.size() != game.seats()) {
    refuse("there are {} for {}", counted(std::ssize(names), "algorithm"),
           counted(std::int64_t(game.seats()), "snake"));
  }
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    game.set_algorithm(seat, parse_keyword<Algorithm>(names[seat], algorithm_names, "algorithm"));
  }
}

// Besides the state, a result has the picture, and copies of the parts that most readers want.
Json describe(const Game& game) {
  const auto part_of = [](const Json& object, std::initializer_list<const char*> keys) {
    Json part;
    for (const char* key : keys) {
      part[key] = object[key];
    }
    return part;
  };
  Json state = state_json(game.state());
  Json result;
  result["board"] = draw_rows(game, 0);
  for (const Json& snake : state["snakes"]) {
    result["snakes"].push_back(
        part_of(snake, {"length", "death", "died_at", "apples", "kills", "ferret_visits"}));
  }
  result["ferret"] = part_of(state["ferret"], {"at", "direction", "focus"});
  result["state"] = std::move(state);
  return result;
}

Json simulate(const Json& input) {
  Game game(state_in(input, {.apples = 0}), Random(0));
  game.set_apples_wanted(0);
  if (has_value(input, "algorithms")) {
    choose_algorithms(input, game);
  }
  // A state is read as it was printed, without moves. But a misspelt key must not pass for that.
  const bool only_shows_state =
      has_state(input) && !input.contains("moves") && !input.contains("move");
  if (!only_shows_state) {
    for (const std::string& moves : strings_at(input, "moves")) {
      game.step(moves);
    }
  }
  return describe(game);
}

class Simulate final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("FILE", "", "By default standard input", file_);
  }

  int run() override {
    for_each_object(file_, [](const Json& input, std::int64_t /*line*/) {
      print_text(simulate(input).dump() + '\n');
      // Another program may be waiting for this answer before it asks again.
      std::fflush(stdout);
    });
    return status_yes;
  }

 private:
  std::string file_ = "-";
};

}  // namespace

std::unique_ptr<Subcommand> simulate_command() { return std::make_unique<Simulate>(); }

}  // namespace snakeladder
