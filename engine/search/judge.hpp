#pragma once

#include "engine/search/settings.hpp"
#include "engine/search/territory.hpp"

namespace snakeladder {

// Says how good a game is for seat 0, against one rival. All sums are in whole numbers, so that
// every machine makes the same moves.
class Judge {
 public:
  // A value beyond half of this is a win or a loss. No other value comes near that.
  static constexpr int win = 1'000'000'000;
  static bool is_decided(int value) { return std::abs(value) > win / 2; }
  static bool is_out_of_ticks(const Game& game) { return game.ticks() >= game.rules().max_ticks; }

  Judge(const Geometry& geometry, const SearchSettings& settings)
      : settings_(settings), surveyor_(geometry) {}

  // Says what the next values are measured from. The game must outlive those calls.
  void begin(const Game& now, std::optional<Seat> rival) {
    now_ = &now;
    rival_ = rival;
  }

  int value(const Game& game) {
    // An early win is better than a late one, and a late loss is better than an early one.
    const int win_now = win - (game.ticks() - now_->ticks());
    const int lead = rival_ ? std::clamp(length(game, 0) - length(game, *rival_), -1, 1) : 0;
    // When the last snakes die together, or the ticks run out, the longer one takes the first
    // place.
    const int by_length = lead != 0 ? lead * win_now : -whole(settings_.draw_cost);
    if (rival_ && game.alive() == 0) {
      return by_length;
    }
    if (!game.is_alive(0)) {
      return -win_now;
    }
    if (rival_ && game.alive() == seat_bit(0)) {
      return win_now;
    }
    if (rival_ && is_out_of_ticks(game) && game.alive() == (seat_bit(0) | seat_bit(*rival_))) {
      return by_length;
    }
    const auto territories = surveyor_.survey(game, whole(settings_.horizon));
    const int own = worth(game, 0, territories[0]);
    if (!rival_) {
      return own;
    }
    // If the rival has died while others play on, it counts as a snake with no way out.
    const Territory rivals = game.is_alive(*rival_) ? territories[*rival_] : Territory();
    return own - worth(game, *rival_, rivals) + whole(settings_.lead_gain) * lead;
  }

 private:
  static constexpr int segment_gain = 100;
  // A territory of so many cells has half of territory_gain.
  static constexpr int half_territory = 20;
  // An apple that the other snake is nearer to counts as so many steps further away.
  static constexpr int steps_for_contested_apple = 6;
  // After a meal, the next apple counts as no further than this. Otherwise a snake would stay
  // beside a lone apple for good, since eating it would leave a long way to the next.
  static constexpr int most_steps_after_meal = 16;

  static int length(const Game& game, Seat seat) { return game.player(seat).score.length; }
  static int whole(double setting) { return static_cast<int>(setting); }

  int worth(const Game& game, Seat seat, const Territory& territory) const {
    const bool trapped = !territory.passes_horizon && territory.cells < length(game, seat) &&
                         territory.soonest_exit > territory.cells + 1;
    const auto territory_worth =
        static_cast<int>(std::int64_t{whole(settings_.territory_gain)} * territory.cells /
                         (territory.cells + half_territory));
    return segment_gain * length(game, seat) -
           (game.player(seat).owes_segment ? segment_gain / 2 : 0) + territory_worth +
           whole(settings_.apple_gain) * territory.apples -
           whole(settings_.step_cost) * steps_to_apple(game, seat, territory) -
           (trapped ? whole(settings_.trap_cost) : 0);
  }

  // The way to an apple outside the snake's territory is guessed, as if nothing were in between.
  int steps_to_apple(const Game& game, Seat seat, const Territory& territory) const {
    if (territory.apples > 0) {
      return territory.nearest_apple;
    }
    const Geometry& geometry = game.geometry();
    const Cell head = game.player(seat).snake.head();
    const Cell other_head = game.player(seat == 0 ? rival_.value_or(0) : 0).snake.head();
    const bool has_eaten = game.player(seat).score.apples > now_->player(seat).score.apples;
    int nearest = has_eaten ? most_steps_after_meal
                            : (geometry.width() + geometry.height()) / 2 + most_steps_after_meal;
    game.apples().for_each([&](Cell apple) {
      const int steps = geometry.distance(head, apple);
      const bool contested = geometry.distance(other_head, apple) < steps;
      nearest = std::min(nearest, std::max(steps, whole(settings_.horizon) + 1) +
                                      (contested ? steps_for_contested_apple : 0));
    });
    return nearest;
  }

  const Game* now_ = nullptr;
  std::optional<Seat> rival_;
  SearchSettings settings_;
  Surveyor surveyor_;
};

}  // namespace snakeladder
