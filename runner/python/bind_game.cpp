#include <pybind11/stl.h>

#include <nlohmann/json.hpp>

#include "engine/board_fields.hpp"
#include "engine/frame.hpp"
#include "runner/base/strings.hpp"
#include "runner/python/arguments.hpp"
#include "runner/python/bindings.hpp"
#include "runner/python/canvas.hpp"
#include "runner/python/state_argument.hpp"
#include "runner/state/state_json.hpp"

namespace snakeladder {

// Python's Snake: one seat as it was when it was asked for.
struct SnakeSnapshot {
  Geometry geometry;
  Body body;  // It is empty if the snake is dead.
  Command command;
  Score score;
};

}  // namespace snakeladder

template <>
class pybind11::detail::type_caster<snakeladder::SnakeSnapshot>
    : public snakeladder::InitialisedOnly<snakeladder::SnakeSnapshot> {};

namespace snakeladder {
namespace {

using namespace py::literals;

std::pair<int, int> point_of(const Geometry& geometry, Cell cell) {
  return {geometry.x(cell), geometry.y(cell)};
}

Seat seat_argument(py::handle value, const Game& game) {
  return integer_argument(value, "seat", 0, static_cast<std::int64_t>(game.seats()) - 1);
}

std::vector<std::string> one_for_each_seat(py::handle value, const char* name, const Game& game) {
  std::vector<std::string> texts = texts_argument(value, name);
  if (texts.size() != game.seats()) {
    refuse("{} has {} for {}", name, counted(std::ssize(texts), "item"),
           counted(static_cast<std::int64_t>(game.seats()), "snake"));
  }
  return texts;
}

// Plays a tick with what its characters cannot say: each seat's algorithm, and why an x gave no
// move. Either may be None.
void step_in_detail(Game& game, const std::string& moves, py::handle algorithms,
                    py::handle forfeits) {
  auto orders = game.orders_for(moves);
  if (!algorithms.is_none()) {
    const std::vector<std::string> names = one_for_each_seat(algorithms, "algorithms", game);
    for (Seat seat = 0; seat < game.seats(); ++seat) {
      orders[seat].algorithm = parse_keyword<Algorithm>(names[seat], algorithm_names, "algorithm");
    }
  }
  if (!forfeits.is_none()) {
    const std::vector<std::string> names = one_for_each_seat(forfeits, "forfeits", game);
    for (Seat seat = 0; seat < game.seats(); ++seat) {
      const auto cause = parse_keyword<Death>(names[seat], death_names, "forfeit");
      if (moves[seat] == 'x' && is_forfeit(cause)) {
        orders[seat].forfeit = cause;
      }
    }
  }
  game.tick(orders);
}

void step_game(RankedGame& self, const py::object& moves, py::object algorithms) {
  const std::string letters = text_argument(moves, "moves");
  if (std::ssize(letters) != PyUnicode_GetLength(moves.ptr())) {
    refuse("moves has a character that is none of rdluRDLU.x");
  }
  py::object forfeits = py::none();
  // The class Moves, which replay() yields, is a str with these two attributes.
  if (PyUnicode_CheckExact(moves.ptr()) == 0) {
    forfeits = py::getattr(moves, "forfeits", py::none());
    algorithms = algorithms.is_none() ? py::getattr(moves, "algorithms", py::none()) : algorithms;
  }
  if (self.game.over()) {
    refuse("the game is over: it ended with tick {}", self.game.ticks());
  }
  if (algorithms.is_none() && forfeits.is_none()) {
    self.game.step(letters);
  } else {
    step_in_detail(self.game, letters, algorithms, forfeits);
  }
}

RankedGame start_game(const py::object& players, const py::object& seed, const py::object& rank_by,
                      const py::kwargs& board) {
  const Rules rules = rules_argument(board);
  return {Game::start(rules, players_argument(players, rules), seed_argument(seed)),
          rank_by_argument(rank_by)};
}

RankedGame game_from_state(const py::object& state, const py::object& seed,
                           const py::object& rank_by) {
  return {Game(state_argument(state), Random(seed_argument(seed))), rank_by_argument(rank_by)};
}

RankedGame copy_game(const RankedGame& self, const py::object& seed) {
  RankedGame twin = self;
  if (!seed.is_none()) {
    twin.game.reseed(seed_argument(seed));
  }
  return twin;
}

py::object view_of(const RankedGame& self, const py::object& seat, const py::object& size) {
  const Seat viewer = seat_argument(seat, self.game);
  const int side = view_argument(size, "size");
  const NewArray<std::uint8_t> view(py::make_tuple(side, side));
  Canvas(self.game, side).write_views(self.game, viewer, 1, view.data());
  return view.array();
}

std::vector<int> places_of(const RankedGame& self) {
  const std::vector<Score> scores = self.game.scores();
  std::vector<int> places;
  for (Seat seat = 0; seat < scores.size(); ++seat) {
    places.push_back(place_of(seat, scores, self.rank_by));
  }
  return places;
}

std::vector<SnakeSnapshot> snakes_of(const RankedGame& self) {
  std::vector<SnakeSnapshot> snakes;
  for (Seat seat = 0; seat < self.game.seats(); ++seat) {
    const Player& player = self.game.player(seat);
    snakes.push_back({self.game.geometry(), self.game.is_alive(seat) ? player.snake.body() : Body(),
                      player.command, player.score});
  }
  return snakes;
}

std::vector<std::pair<int, int>> apples_of(const RankedGame& self) {
  std::vector<std::pair<int, int>> apples;
  self.game.apples().for_each(
      [&](Cell apple) { apples.push_back(point_of(self.game.geometry(), apple)); });
  return apples;
}

py::dict settings_of(const RankedGame& self) {
  py::dict settings;
  for_each_board_field(self.game.rules(),
                       [&](const BoardField& field, auto value) { settings[field.name] = value; });
  return settings;
}

std::string describe_game(const RankedGame& self) {
  const Game& game = self.game;
  return fmt::format("<Game {}x{} at tick {}, {} of {} alive>", game.rules().width,
                     game.rules().height, game.ticks(), std::popcount(game.alive()), game.seats());
}

std::vector<std::pair<int, int>> body_of(const SnakeSnapshot& self) {
  std::vector<std::pair<int, int>> body;
  for (const Segment segment : self.body) {
    body.push_back(point_of(self.geometry, segment.cell()));
  }
  return body;
}

void bind_snake(py::module_& module) {
  using Self = const SnakeSnapshot&;
  auto snake = declare_class<SnakeSnapshot>(module, "Snake", "One seat, as it was at one tick.");
  for (const auto& [key, count] : counts_of_score) {
    snake.def_property_readonly(key, [member = count](Self self) { return self.score.*member; });
  }
  const auto if_dead = [](Self self, auto value) {
    return self.body.empty() ? std::optional(value) : std::nullopt;
  };
  snake.def_property_readonly("body", &body_of, "Its cells as (x, y), head first; none if dead.")
      .def_property_readonly("alive", [](Self self) { return !self.body.empty(); })
      .def_property_readonly("death",
                             [=](Self self) { return if_dead(self, name(self.score.death)); })
      .def_property_readonly("died_at",
                             [=](Self self) { return if_dead(self, self.score.died_at); })
      .def_property_readonly(
          "command", [](Self self) { return letter(self.command); }, "The move that `.` repeats.")
      .def("__repr__", [](Self self) {
        return fmt::format("<Snake of length {}, {}>", self.score.length,
                           self.body.empty() ? name(self.score.death) : "alive");
      });
}

}  // namespace

void bind_game(py::module_& module) {
  bind_snake(module);
  using Self = const RankedGame&;
  declare_class<RankedGame>(module, "Game", "A match in play. It takes the keys of [board] too.",
                            "; pickle its state()")
      .def(py::init(&start_game), "players"_a = 2, "seed"_a = 1, py::kw_only(),
           "rank_by"_a = py::none())
      .def_static("from_state", &game_from_state, "state"_a, "seed"_a = 1, py::kw_only(),
                  "rank_by"_a = py::none(), "Goes on from a state, with new apples from the seed.")
      .def(
          "state",
          [](Self self) {
            return py::module_::import("json").attr("loads")(state_json(self.game.state()).dump());
          },
          "Gives all that the rules remember, as `simulate` prints it.")
      .def("step", &step_game, "moves"_a, "algorithms"_a = py::none(),
           "Plays a tick, from one character of rdluRDLU.x for each seat.")
      .def("copy", &copy_game, "seed"_a = py::none(),
           "Gives a game that plays on by itself. Without a seed, it gets the same apples.")
      .def("__copy__", [](Self self) { return self; })
      .def("__deepcopy__", [](Self self, const py::object& /*memo*/) { return self; })
      .def(
          "board",
          [](Self self, const py::object& seat) {
            return draw_rows(self.game, seat_argument(seat, self.game));
          },
          "seat"_a = 0, "Gives the unicode rows that this seat sees.")
      .def("view", &view_of, "seat"_a = 0, "size"_a = 11,
           "Gives the cells around this seat's head, as a VectorEnv does.")
      .def_property_readonly("over", [](Self self) { return self.game.over(); })
      .def_property_readonly("tick", [](Self self) { return self.game.ticks(); })
      .def_property_readonly("players", [](Self self) { return self.game.seats(); })
      .def_property_readonly("places", &places_of, "Each seat's place, if the game ended now.")
      .def_property_readonly("snakes", &snakes_of)
      .def_property_readonly("apples", &apples_of)
      .def_property_readonly(
          "ferret",
          [](Self self) { return point_of(self.game.geometry(), self.game.ferret().pose().cell); })
      .def_property_readonly("settings", &settings_of, "The keys of [board], with their values.")
      .def("__repr__", &describe_game);
}

}  // namespace snakeladder
