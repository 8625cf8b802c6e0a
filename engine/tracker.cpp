#include "engine/tracker.hpp"

#include "engine/game_view.hpp"

namespace snakeladder {
namespace {

struct TrackedMove {
  Command command;
  bool owed_segment = false;
};

bool leads_to(const Game& game, Seat seat, const TrackedMove& move, const Body& body) {
  const Snake& snake = game.player(seat).snake;
  const MovePlan plan = game.plan(seat, move.command, move.owed_segment);
  if (plan.fatal || plan.end != body.front().cell() ||
      std::ssize(body) != snake.length() + plan.steps - plan.shed) {
    return false;
  }
  // Another snake of that length may have won the cell, but it came from elsewhere.
  return plan.shed >= snake.length() || body[plan.steps].cell() == snake.head();
}

// Finds the move that turns the seat's snake into this body, if there is one.
std::optional<TrackedMove> move_that_gives(const Game& game, Seat seat, const Body& body) {
  const Player& player = game.player(seat);
  const Direction way = body.front().entered();
  if (way == opposite(player.snake.heading())) {
    return std::nullopt;
  }
  // A match that goes on from a saved position may begin with a debt, which the first sprint shows.
  for (const TrackedMove move : {TrackedMove{{way, false}, player.owes_segment},
                                 TrackedMove{{way, true}, player.owes_segment},
                                 TrackedMove{{way, true}, !player.owes_segment}}) {
    if (leads_to(game, seat, move, body)) {
      return move;
    }
  }
  return std::nullopt;
}

}  // namespace

const Game& Tracker::follow(const Position& shown, const std::optional<FerretSighting>& ferret) {
  const bool follows = game_ && play_tick_to(shown);
  if (!follows) {
    game_.emplace(Rules{.apples = 0, .max_ticks = max_ticks_}, shown, Random(0));
  }
  notice_play_out();
  if (ferret) {
    correct_ferret(*ferret);
  }
  return *game_;
}

// Returns false if no tick leads to that position. The game is then of no further use.
bool Tracker::play_tick_to(const Position& shown) {
  Game& game = game_.value();
  if (shown.geometry.width() != game.geometry().width() ||
      shown.geometry.height() != game.geometry().height()) {
    return false;
  }
  // A snake that has vanished is given no move. However it died, it leaves the same apples.
  std::vector<Order> orders(game.seats(), {.command = {}, .forfeit = Death::exit});
  for (SeatSet rest = game.alive(); rest != 0;) {
    const Seat seat = pop_seat(rest);
    for (const Body& body : shown.snakes) {
      if (const std::optional<TrackedMove> move = move_that_gives(game, seat, body)) {
        orders[seat] = {move->command, game.player(seat).algorithm};
        game.set_owes_segment(seat, move->owed_segment);
      }
    }
  }
  game.tick(orders);
  if (!game.is_alive(0)) {
    return false;
  }
  for (const Cell apple : shown.apples) {
    game.add_apple(apple);
  }
  const Position reached = GameView(game).position_for(0);
  return reached.snakes == shown.snakes && reached.apples == shown.apples;
}

// A frame for the last snake alive shows that the match is played out.
void Tracker::notice_play_out() {
  const Game& game = game_.value();
  if (game.seats() > 1 && game.alive() == seat_bit(0) && !game.rules().play_out) {
    State state = game.state();
    state.rules.play_out = true;
    restore(state);
  }
}

void Tracker::correct_ferret(const FerretSighting& ferret) {
  const Game& game = game_.value();
  if (ferret.pose != game.ferret().pose() ||
      ferret.own_visits != game.player(0).score.ferret_visits) {
    State state = game.state();
    state.ferret.pose = ferret.pose;
    state.seats[0].score.ferret_visits = ferret.own_visits;
    restore(state);
  }
}

void Tracker::restore(const State& state) { game_.value() = Game(state, Random(0)); }

}  // namespace snakeladder
