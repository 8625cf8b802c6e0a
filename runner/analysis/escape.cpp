#include "runner/analysis/escape.hpp"

#include "engine/bots/senses.hpp"
#include "runner/base/parallel.hpp"

namespace snakeladder {
namespace {

bool is_blocked(const Game& game, Seat seat, Command command) {
  return prospect_of(game, seat, command, game.player(seat).owes_segment).footing ==
         Footing::deadly;
}

Command first_clear_walk(const Game& game, Seat seat) {
  const Direction heading = game.player(seat).snake.heading();
  for (const Direction way : ways_on(heading)) {
    if (prospect_of(game, seat, {way, false}).footing == Footing::clear) {
      return {way, false};
    }
  }
  return {heading, false};
}

// Tries one snake's lines of moves, depth first.
class EscapeFinder {
 public:
  EscapeFinder(const Episode& episode, Seat seat) : episode_(episode), seat_(seat) {
    Game game = episode.start;
    for (const std::vector<Order>& orders : episode.orders) {
      Played& played = played_.emplace_back(Played{game.alive()});
      for (SeatSet rest = game.alive(); rest != 0;) {
        const Seat mover = pop_seat(rest);
        played.blocked |= is_blocked(game, mover, orders[mover].command) ? seat_bit(mover) : 0;
      }
      game.tick(orders);
    }
    died_at_ = game.player(seat).score.died_at;
    line_.resize(died_at_ + escape_margin - episode.start.ticks());
  }

  EscapeSearch search(std::int64_t effort) {
    EscapeSearch found;
    for (int tick = died_at_; tick > episode_.start.ticks(); --tick) {
      const Game game = game_before(tick);
      Command made = episode_.orders[place_of_next_tick(game)][seat_].command;
      made.sprint = game.plan(seat_, made).sprints;
      bool undecided = false;
      for (const Command move : choices_of(game.player(seat_).snake)) {
        // The lines that begin with the move that was made are those of the later ticks.
        if (move == made) {
          continue;
        }
        // No move may use up the effort, since the next one may lead straight into the open.
        const std::int64_t share = std::min(effort, std::max(effort / 16, least_share));
        left_ = share;
        gave_up_ = false;
        if (lives_on(game, game.alive(), move)) {
          found.last = {tick, move};
          return found;
        }
        effort -= share - left_;
        undecided = undecided || gave_up_;
      }
      if (undecided) {
        found.first_undecided = tick;
        found.last_undecided = std::max(found.last_undecided, tick);
      }
    }
    return found;
  }

 private:
  // This is enough to follow one line from the earliest tick to the end of the margin.
  static constexpr std::int64_t least_share = escape_look_back + escape_margin;

  struct Played {
    SeatSet movers = 0;
    SeatSet blocked = 0;  // These moved into something that they could see.
  };

  std::size_t place_of_next_tick(const Game& game) const {
    return static_cast<std::size_t>(game.ticks() - episode_.start.ticks());
  }

  Game game_before(int tick) const {
    Game game = episode_.start;
    while (game.ticks() + 1 < tick) {
      game.tick(episode_.orders[place_of_next_tick(game)]);
    }
    return game;
  }

  // `faithful` are the snakes that have so far moved as they did. Returns those that still do.
  SeatSet order_rivals(const Game& game, SeatSet faithful, std::span<Order> orders) const {
    const std::size_t now = place_of_next_tick(game);
    faithful &= now < played_.size() ? played_[now].movers : 0;
    for (SeatSet rest = game.alive() & ~seat_bit(seat_); rest != 0;) {
      const Seat rival = pop_seat(rest);
      if ((faithful & seat_bit(rival)) != 0) {
        orders[rival] = episode_.orders[now][rival];
        const bool was_blocked = (played_[now].blocked & seat_bit(rival)) != 0;
        if (was_blocked || !is_blocked(game, rival, orders[rival].command)) {
          continue;
        }
      }
      faithful &= ~seat_bit(rival);
      orders[rival] = {first_clear_walk(game, rival)};
    }
    return faithful;
  }

  // The depth is at most escape_look_back + escape_margin.
  bool lives_on(const Game& from, SeatSet faithful, Command move) {
    if (from.plan(seat_, move).fatal) {
      return false;
    }
    if (left_ == 0) {
      gave_up_ = true;
      return false;
    }
    --left_;
    std::array<Order, max_seats> orders{};
    faithful = order_rivals(from, faithful, orders);
    orders[seat_].command = move;
    std::optional<Game>& next = line_[place_of_next_tick(from)];
    next = from;
    Game& game = *next;
    game.tick(std::span(orders).first(game.seats()));
    if (!game.is_alive(seat_)) {
      return false;
    }
    if (game.over() || game.ticks() >= died_at_ + escape_margin) {
      return true;
    }
    return std::ranges::any_of(choices_of(game.player(seat_).snake),
                               [&](Command then) { return lives_on(game, faithful, then); });
  }

  const Episode& episode_;
  Seat seat_;
  int died_at_ = 0;
  std::vector<Played> played_;  // for each tick of the episode
  // This has the game after each tick of the line that is being tried. Its memory is used again.
  std::vector<std::optional<Game>> line_;
  std::int64_t left_ = 0;  // of the effort for the move that is being tried
  bool gave_up_ = false;
};

// Gives the ticks around each death on the board.
std::vector<std::optional<Episode>> episodes_of(const TournamentSettings& settings,
                                                const MatchRecord& match) {
  std::vector<std::optional<Episode>> episodes(match.seats.size());
  Playback playback = settings.playback(match);
  for (;;) {
    const int tick = playback.game().ticks() + 1;
    SeatSet recorded = 0;
    for (Seat seat = 0; seat < episodes.size(); ++seat) {
      const SeatRecord& record = match.seats[seat];
      if (died_on_the_board(record) && tick > record.died_at - escape_look_back &&
          tick <= record.died_at + escape_margin) {
        recorded |= seat_bit(seat);
        if (!episodes[seat]) {
          episodes[seat] = {playback.game()};
        }
      }
    }
    if (!playback.advance()) {
      return episodes;
    }
    while (recorded != 0) {
      episodes[pop_seat(recorded)]->orders.emplace_back(playback.orders().begin(),
                                                        playback.orders().end());
    }
  }
}

// A tick that is tried out costs about as much as the copy of the game and the rivals' moves.
std::int64_t cost_of_a_tick(const Game& game) {
  std::int64_t cost = 100 + game.geometry().cell_limit() / 32;
  for (SeatSet rest = game.alive(); rest != 0;) {
    cost += 100 + game.player(pop_seat(rest)).snake.length() / 2;
  }
  return cost;
}

}  // namespace

EscapeSearch find_escape(const Episode& episode, Seat seat, std::int64_t effort) {
  return EscapeFinder(episode, seat).search(effort);
}

std::vector<EscapeSearch> find_escapes(const TournamentSettings& settings,
                                       const MatchRecord& match) {
  // Work is counted and not timed, so that every machine gives the same answer.
  constexpr std::int64_t work_for_a_round = 1'000'000'000;
  const std::vector<std::optional<Episode>> episodes = episodes_of(settings, match);
  std::vector<Seat> open;
  for (Seat seat = 0; seat < episodes.size(); ++seat) {
    if (episodes[seat]) {
      open.push_back(seat);
    }
  }
  std::vector<EscapeSearch> searches(episodes.size());
  // Most deaths are settled at once. The others then share the work of a second round.
  for (int round = 0; round < 2; ++round) {
    for_each_in_parallel(open.size(), [&](std::size_t at) {
      const Episode& episode = *episodes[open[at]];
      const std::int64_t work = work_for_a_round / std::ssize(open);
      searches[open[at]] = find_escape(episode, open[at], work / cost_of_a_tick(episode.start));
    });
    const auto settled =
        std::erase_if(open, [&](Seat seat) { return searches[seat].last_undecided == 0; });
    if (settled == 0) {
      break;
    }
  }
  return searches;
}

}  // namespace snakeladder
