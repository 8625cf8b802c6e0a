#include "runner/replay/rerun.hpp"

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/table.hpp"
#include "runner/base/unicode.hpp"
#include "runner/bots/bot_builder.hpp"
#include "runner/bots/named_bots.hpp"
#include "runner/match/exchange.hpp"
#include "runner/match/match.hpp"
#include "runner/replay/stored_match.hpp"
#include "runner/stored/entrant_names.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

struct Case {
  TournamentSettings settings;
  MatchRecord match;
  Seat seat = 0;
  Entrant entrant;
  Config config;
};

// The database is closed again before the sandbox is entered.
Case load_case(const RerunRequest& order) {
  const Database database = Database::open_to_read(order.database);
  Case found{TournamentSettings::of(database), playable_match(database, order.match_id)};
  const Registry registry = database.registry();
  const std::vector<Entrant>& entrants = registry.entrants;
  std::vector<std::string> seated;
  for (const SeatRecord& record : found.match.seats) {
    const Entrant& entrant = entrants[index(record.entrant)];
    seated.push_back(entrant.name + "@" + entrant.version);
  }
  const auto& seats = found.match.seats;
  const bool is_known = std::ranges::any_of(
      entrants, [&](const Entrant& entrant) { return order.bot.starts_with(entrant.name); });
  auto seat = seats.end();
  for (const EntrantId named :
       is_known ? entrants_named(registry, order.bot, order.database.string()) : Entrants()) {
    seat = seat != seats.end() ? seat : std::ranges::find(seats, named, &SeatRecord::entrant);
  }
  if (seat == seats.end()) {
    refuse("{} did not play match {}; {} did", order.bot, number(order.match_id), joined(seated));
  }
  found.seat = seat - seats.begin();
  found.entrant = entrants[index(seat->entrant)];

  // Only the user's own config can turn the sandbox off, never a database that came from elsewhere.
  const fs::path folder = config_folder_of(database);
  const fs::path usual = folder / database.settings()["config_name"];
  if (order.config || fs::is_regular_file(usual)) {
    found.config = load_config(order.config.value_or(usual), Need::settings);
  } else {
    found.config.folder = folder;
  }
  found.settings.match.limits.sandbox = found.config.match.limits.sandbox;
  found.config.match =
      found.settings.for_match_in(found.settings.scenarios[index(found.match.scenario)]);
  const int moves = seat->death != Death::none ? seat->died_at : found.match.ticks;
  if (order.tick && (*order.tick < 1 || *order.tick > moves)) {
    refuse("--tick {}: {} moved in ticks 1 to {} of match {}", *order.tick, order.bot, moves,
           number(order.match_id));
  }
  return found;
}

// Shows what happens, tick by tick.
class Transcript final : public Tap {
 public:
  Transcript(const RerunRequest& order, Seat seat, const Contestant& bot) : order_(order) {
    if (order.log && !bot.builtin) {
      log_.emplace(*order.log, seat, bot.name, true);
    }
  }

  void heard(Stream stream, std::string_view bytes, int tick) override {
    if (log_) {
      log_->heard(stream, bytes, tick);
    }
    if (stream == Stream::errors && errors_.size() < BotLog::end_bytes) {
      errors_ += bytes;
    }
  }

  // `board` is the one that it saw.
  void end_tick(int tick, const std::string& now, const std::string& then,
                const std::vector<std::string>& board) {
    const std::string errors = std::exchange(errors_, {});
    const std::string verdict =
        now == then ? fmt::format("the same move, {}", now)
                    : fmt::format("moves differently: {} now, {} in the match", now, then);
    differences_ += now != then ? 1 : 0;
    if (log_ && now != then) {
      log_->heard(Stream::errors, "*** " + verdict + '\n', tick);
    }
    if (order_.tick && tick != *order_.tick) {
      return;
    }
    const bool in_full =
        order_.tick || (order_.with && now != then && differences_ <= boards_shown);
    if (!in_full && !order_.with && !log_) {
      print_text(labelled_lines(tick, errors));
    }
    if (in_full || now != then) {
      print_text(fmt::format("tick {}: {}\n", tick, verdict));
    }
    if (in_full) {
      print_text(joined(board, "\n") + '\n' + labelled_lines(tick, errors) + '\n');
    }
  }

  std::string summary() const {
    return (differences_ == 0 ? "every move was the same"
                              : counted(differences_, "move differs", "moves differ")) +
           (order_.with && !order_.tick && differences_ > boards_shown
                ? "; --tick N shows the board of any"
                : "") +
           (log_ ? fmt::format("; logs in {}.in, .out and .err", log_->stem()) : "");
  }

 private:
  static constexpr int boards_shown = 5;

  const RerunRequest& order_;
  std::optional<LogTap> log_;
  std::string errors_;  // of this tick
  std::int64_t differences_ = 0;
};

// With the seed and, in a tuning run, the values that the seat had.
Contestant contestant_for(const RerunRequest& order, const Case& played, NamedBots& named) {
  const Entrant& entrant = played.entrant;
  Contestant contestant =
      order.with ? named.resolve(*order.with) : named.recall(entrant.name, entrant.version);
  contestant.seed_name = entrant.seed_name;
  for (const auto& [seat, params] : played.match.trial_params) {
    if (seat == played.seat && !order.with) {
      contestant.change_params(params_from_json(params));
    }
  }
  return contestant;
}

std::string describe(const Order& order) {
  return order.forfeit != Death::none
             ? std::string(name(order.forfeit))
             : fmt::format("{}{}", order.algorithm == Algorithm::forgetful ? "f" : "",
                           letter(order.command));
}

}  // namespace

void rerun_bot(const RerunRequest& order) {
  const Case played = load_case(order);
  const Seat seat = played.seat;
  const auto seed = index(played.match.seed);
  if (!order.with && played.entrant.name.starts_with(builtin_prefix)) {
    refuse("{} is built in, and has no process to debug", played.entrant.name);
  }
  NamedBots named(played.config, {}, order.database,
                  enter_sandbox(played.config.match.limits, true));
  const Contestant contestant = contestant_for(order, played, named);
  if (contestant.builtin && order.log) {
    say("{} is built in, so there is nothing to log", contestant.name);
  }

  Playback playback = played.settings.playback(played.match);
  const Game& game = playback.game();
  Transcript transcript(order, seat, contestant);
  Launcher launcher(named.sandbox(), Purpose::play);
  const WorkerContext worker = worker_for_one_match(launcher, 1);
  Exchange exchange(game, played.config.match, worker);
  std::optional<BuiltinSeat> builtin;
  if (contestant.builtin) {
    builtin.emplace(contestant, game, seat, seed);
  } else {
    exchange.seat(seat, contestant, seed, &transcript);
  }

  std::vector<Order> orders(game.seats());
  while (!game.over() && game.ticks() != order.tick && (game.alive() & seat_bit(seat)) != 0 &&
         orders[seat].forfeit == Death::none) {
    exchange.collect(orders);
    if (builtin) {
      orders[seat] = builtin->order(game, seat);
    }
    const auto board =
        order.with || order.tick ? draw_rows(game, seat) : std::vector<std::string>();
    playback.advance();
    transcript.end_tick(game.ticks(), describe(orders[seat]), describe(playback.orders()[seat]),
                        board);
  }
  exchange.finish();
  print_text(printable_lines(fmt::format(
      "{}@{} was given {} of match {}{}: {}\n", contestant.name, contestant.version,
      counted(game.ticks(), "board"), number(order.match_id),
      order.with ? " that " + played.entrant.name + " saw" : " again", transcript.summary())));
}

}  // namespace snakeladder
