#include "engine/game.hpp"

#include <stdexcept>
#include <string>

#include "engine/state_check.hpp"

namespace snakeladder {
namespace {

State first_state(const Rules& rules, const Position& position) {
  State state{.rules = rules, .apples = position.apples};
  state.rules.width = position.geometry.width();
  state.rules.height = position.geometry.height();
  state.seats.reserve(position.snakes.size());
  for (const Body& body : position.snakes) {
    const auto length = static_cast<int>(body.size());
    state.seats.push_back({.body = body,
                           .command = {body.front().entered(), false},
                           .score = {.length = length, .peak_length = length}});
  }
  return state;
}

std::string with_plural(std::size_t count, const char* noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace

Game Game::start(const Rules& rules, Seat players, std::uint64_t seed) {
  check_rules(rules);
  if (players < 1 || players > max_seats) {
    throw std::invalid_argument("a game has 1 to 64 players, not " + std::to_string(players));
  }
  Random random(seed);
  const Position position = start_position(rules, players, random);
  Game game(rules, position, random);
  game.lay_apples();
  return game;
}

Game::Game(const Rules& rules, const Position& position, Random random)
    : Game(first_state(rules, position), random) {}

Game::Game(const State& state, Random random)
    : rules_(state.rules),
      geometry_(rules_.geometry()),
      wanted_apples_(rules_.apples),
      play_to_last_(rules_.play_out || state.seats.size() == 1),
      random_(random),
      ticks_(state.tick),
      occupied_(geometry_),
      apples_(geometry_),
      taken_(geometry_),
      axes_(geometry_),
      ferret_(geometry_, state.seats.size(), state.ferret, state.tick) {
  players_.reserve(state.seats.size());
  for (const SeatState& given : state.seats) {
    const Seat seat = players_.size();
    alive_ |= given.body.empty() ? 0 : seat_bit(seat);
    players_.push_back({Snake(seat, given.body, axes_), given.command, given.algorithm,
                        given.owes_segment, given.score});
    for (const Segment segment : given.body) {
      occupied_.set(segment.cell());
    }
  }
  for (const Cell apple : state.apples) {
    add_apple(apple);
  }
}

State Game::state() const {
  State state{.rules = rules_, .tick = ticks_, .ferret = ferret_.state(ticks_)};
  for (const Player& player : players_) {
    state.seats.push_back({player.score.death == Death::none ? player.snake.body() : Body(),
                           player.command, player.algorithm, player.owes_segment, player.score});
  }
  apples_.for_each([&](Cell apple) { state.apples.push_back(apple); });
  return state;
}

std::array<Order, max_seats> Game::orders_for(std::string_view moves) const {
  if (moves.size() != seats()) {
    throw std::invalid_argument("tick " + std::to_string(ticks_ + 1) + " has " +
                                with_plural(moves.size(), "move") + " for " +
                                with_plural(seats(), "snake"));
  }
  std::array<Order, max_seats> orders;
  for (SeatSet rest = alive_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    const char move = moves[seat];
    if (!is_move(move) && move != 'x') {
      throw std::invalid_argument("tick " + std::to_string(ticks_ + 1) + ", seat " +
                                  std::to_string(seat) + ": '" + move + "' is none of rdluRDLU.x");
    }
    orders[seat] = {command_after(players_[seat].command, move), players_[seat].algorithm,
                    move == 'x' ? Death::exit : Death::none};
  }
  return orders;
}

std::vector<Score> Game::scores() const {
  std::vector<Score> scores;
  scores.reserve(players_.size());
  for (const Player& player : players_) {
    scores.push_back(player.score);
  }
  return scores;
}

bool Game::consistent() const {
  Bitboard bodies(geometry_);
  AxesBoard axes(geometry_);
  bool agrees = apples_.count() == apple_count_ && taken_.count() == 0;
  for (SeatSet rest = alive_; rest != 0;) {
    const Player& player = players_[pop_seat(rest)];
    const Body body = player.snake.body();
    agrees = agrees && player.snake.retrace(geometry_, axes) &&
             player.score.length == player.snake.length() &&
             std::ranges::none_of(body, [&](Segment segment) {
               return bodies.test(segment.cell()) || apples_.test(segment.cell());
             });
    for (const Segment segment : body) {
      bodies.set(segment.cell());
    }
  }
  for (Cell cell = 0; cell < geometry_.cell_limit(); ++cell) {
    agrees = agrees && axes.at(cell) == axes_.at(cell);
  }
  for (SeatSet rest = alive_; rest != 0;) {
    const Seat seat = pop_seat(rest);
    for (const Segment segment : players_[seat].snake.body()) {
      agrees = agrees && holds(seat, segment.cell());
    }
  }
  return agrees && bodies == occupied_;
}

}  // namespace snakeladder
