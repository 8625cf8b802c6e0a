#include "engine/game.hpp"

namespace snakeladder {

Game Game::start(const Rules& rules, Seat players, std::uint64_t seed) {
  Random random(seed);
  const Position position = start_position(rules, players, random);
  Game game(rules, position, random);
  game.lay_apples();
  return game;
}

Game::Game(const Rules& rules, const Position& position, Random random)
    : geometry_(position.geometry),
      wanted_apples_(rules.apples),
      max_ticks_(rules.max_ticks),
      play_to_last_(rules.play_out || position.snakes.size() == 1),
      random_(random),
      occupied_(geometry_),
      apples_(geometry_),
      ferret_(geometry_, position.snakes.size()),
      apple_count_(static_cast<int>(position.apples.size())),
      taken_(geometry_),
      crashes_(position.snakes.size()) {
  players_.reserve(position.snakes.size());
  for (const Body& body : position.snakes) {
    alive_ |= seat_bit(players_.size());
    players_.push_back({Snake(geometry_, body), {body.front().entered(), false}});
    Score& score = players_.back().score;
    score.length = score.peak_length = static_cast<int>(body.size());
    for (const Segment segment : body) {
      occupied_.set(segment.cell());
    }
  }
  for (const Cell apple : position.apples) {
    apples_.set(apple);
  }
  new_apples_.reserve(wanted_apples_);
  takes_.reserve(players_.size() * geometry_.longest_side());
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
  bool agrees = apples_.count() == apple_count_ && taken_.count() == 0;
  for (SeatSet rest = alive_; rest != 0;) {
    const Player& player = players_[pop_seat(rest)];
    const Body body = player.snake.body();
    agrees = agrees && player.snake.axes_match_body(geometry_) &&
             player.score.length == player.snake.length() &&
             std::ranges::none_of(body, [&](Segment segment) {
               return bodies.test(segment.cell()) || apples_.test(segment.cell());
             });
    for (const Segment segment : body) {
      bodies.set(segment.cell());
    }
  }
  return agrees && bodies == occupied_;
}

}  // namespace snakeladder
