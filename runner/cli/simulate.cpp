#include <nlohmann/json.hpp>

#include "engine/board_parser.hpp"
#include "engine/frame.hpp"
#include "runner/base/line_reader.hpp"
#include "runner/cli/subcommand.hpp"

namespace snakeladder {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t longest_line = std::size_t{16} << 20U;
constexpr int deepest = 32;

std::vector<std::string> strings_at(const Json& input, const char* key) {
  const Json& list = input.contains(key) ? input[key] : Json();
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_string))) {
    refuse("\"{}\" must be an array of strings", key);
  }
  return list.get<std::vector<std::string>>();
}

std::vector<Order> first_orders(const Json& input, Seat seats) {
  std::vector<Order> orders(seats);
  if (input.contains("algorithms") && !input["algorithms"].is_null()) {
    const std::vector<std::string> names = strings_at(input, "algorithms");
    if (names.size() != seats) {
      refuse("there are {} for {}", counted(std::ssize(names), "algorithm"),
             counted(std::int64_t(seats), "snake"));
    }
    for (Seat seat = 0; seat < seats; ++seat) {
      orders[seat].algorithm = parse_keyword<Algorithm>(names[seat], algorithm_names, "algorithm");
    }
  }
  return orders;
}

void play(Game& game, const std::string& moves, std::vector<Order>& orders) {
  if (moves.size() != game.seats()) {
    refuse("tick {} has {} for {}", game.ticks() + 1, counted(std::ssize(moves), "move"),
           counted(std::int64_t(game.seats()), "snake"));
  }
  for (SeatSet rest = game.alive(); rest != 0;) {
    const Seat seat = pop_seat(rest);
    const char move = moves[seat];
    if (move != '.' && move != 'x' && command_letters.find(move) == std::string_view::npos) {
      refuse("tick {}, seat {}: '{}' is none of rdluRDLU.x", game.ticks() + 1, seat, move);
    }
    orders[seat].command = command_after(game.player(seat).command, move);
    orders[seat].forfeit = move == 'x' ? Death::exit : Death::none;
  }
  game.tick(orders);
}

Json describe(const Game& game) {
  Json snakes = Json::array();
  for (const Score& score : game.scores()) {
    const bool died = score.death != Death::none;
    snakes.push_back({{"length", score.length},
                      {"death", died ? Json(name(score.death)) : Json()},
                      {"died_at", died ? Json(score.died_at) : Json()},
                      {"apples", score.apples},
                      {"kills", score.kills},
                      {"ferret_visits", score.ferret_visits}});
  }
  const auto point = [&](Cell cell) {
    return Json{game.geometry().x(cell), game.geometry().y(cell)};
  };
  const FerretPose& ferret = game.ferret().pose();
  const auto [dx, dy] = FerretPose::compass[ferret.bearing];
  return {{"board", draw_rows(game, 0)},
          {"snakes", snakes},
          {"ferret",
           {{"at", point(ferret.cell)},
            {"direction", {dx, dy}},
            {"focus", point(game.ferret().focus())}}}};
}

Json simulate(const std::string& line) {
  // Copying a value recurses as deep as it is nested, so deep input would overflow the stack.
  const auto bounded = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > deepest) {
      refuse("the JSON is nested more than {} deep", deepest);
    }
    return true;
  };
  const Json input = Json::parse(line, bounded);
  if (!input.is_object()) {
    refuse("a line must be one JSON object");
  }
  Game game({.apples = 0}, parse_board(strings_at(input, "board")), Random(0));
  std::vector<Order> orders = first_orders(input, game.seats());
  for (const std::string& moves : strings_at(input, "moves")) {
    play(game, moves, orders);
  }
  return describe(game);
}

class Simulate final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("FILE", "", "By default standard input", file_);
  }

  int run() override {
    LineReader input(file_, longest_line);
    for (std::string line; input.next(line);) {
      if (trimmed(line).empty()) {
        continue;
      }
      try {
        print_text(simulate(line).dump() + '\n');
      } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        refuse("{}, line {}: not JSON: {}", input.name(), input.number(),
               message.substr(message.find(": ") + 2, 200));
      } catch (const std::invalid_argument& error) {
        refuse("{}, line {}: {}", input.name(), input.number(), error.what());
      }
      // Another program may be waiting for this answer before it asks again.
      std::fflush(stdout);
    }
    return status_yes;
  }

 private:
  std::string file_ = "-";
};

}  // namespace

std::unique_ptr<Subcommand> simulate_command() { return std::make_unique<Simulate>(); }

}  // namespace snakeladder
