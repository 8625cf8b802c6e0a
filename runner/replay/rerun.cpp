#include "runner/replay/rerun.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/table.hpp"
#include "runner/base/unicode.hpp"
#include "runner/bots/venue.hpp"
#include "runner/bots/version_in_store.hpp"
#include "runner/match/exchange.hpp"
#include "runner/match/match.hpp"
#include "runner/match/speed.hpp"
#include "runner/replay/seat_names.hpp"
#include "runner/replay/stored_match.hpp"
#include "runner/sandbox/this_machine.hpp"
#include "runner/stored/entrant_names.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

// This is what the database says about the seat that is played again.
struct PlayedSeat {
  TournamentSettings settings;
  MatchRecord match;
  Seat seat = 0;
  Entrant entrant;
  bool has_other_version = false;  // Another version of that bot played the match too.
  Config config;
  Call call;  // This says on which machine, and with how much time, the match was played.
};

// `seats` are all that the bot had, those of its newest version first.
Seat choose_seat(const RerunRequest& request, const MatchRecord& match,
                 const std::vector<Seat>& seats) {
  const std::string listed =
      fmt::format("{} had {} {} in match {}", request.bot, seats.size() == 1 ? "seat" : "seats",
                  fmt::join(seats, ", "), number(request.match_id));
  if (request.seat) {
    const auto wanted = static_cast<Seat>(*request.seat);
    if (std::ranges::count(seats, wanted) == 0) {
      refuse("--seat {}: {}", wanted, listed);
    }
    return wanted;
  }
  const EntrantId newest = match.seats[seats.front()].entrant;
  if (std::ranges::count(match.seats, newest, &SeatRecord::entrant) > 1) {
    say("note: {}. This is seat {}, and --seat chooses another", listed, seats.front());
  }
  return seats.front();
}

Seat seat_of_bot(const RerunRequest& request, const MatchRecord& match, const Database& database) {
  const Registry registry = database.registry();
  // Any other word gets the refusal below, which lists those that played.
  const bool may_be_known = std::ranges::any_of(registry.entrants, [&](const Entrant& entrant) {
    return request.bot.starts_with(entrant.name);
  });
  std::vector<Seat> seats;
  if (may_be_known) {
    for (const EntrantId named : entrants_named(registry, request.bot, request.database.string(),
                                                version_in_store_of(database))) {
      for (Seat seat = 0; seat < match.seats.size(); ++seat) {
        if (match.seats[seat].entrant == named) {
          seats.push_back(seat);
        }
      }
    }
  }
  if (!seats.empty()) {
    return choose_seat(request, match, seats);
  }
  std::vector<std::string> seated;
  for (const SeatRecord& record : match.seats) {
    const Entrant& entrant = registry.entrants[index(record.entrant)];
    seated.push_back(entrant.name + "@" + entrant.version);
  }
  refuse("{} did not play match {}; {} did", request.bot, number(request.match_id), joined(seated));
}

// The database is closed again before the sandbox is entered.
PlayedSeat load_played_seat(const RerunRequest& request) {
  const Database database = Database::open_to_read(request.database);
  PlayedSeat found{TournamentSettings::of(database), playable_match(database, request.match_id)};
  found.seat = seat_of_bot(request, found.match, database);
  const SeatRecord& seat = found.match.seats[found.seat];
  found.entrant = database.entrants()[index(seat.entrant)];
  found.has_other_version = seat_names(found.match, database)[found.seat] != found.entrant.name;

  const std::vector<Call> calls = database.calls();
  if (const auto call = std::ranges::find(calls, found.match.call, &Call::id);
      call != calls.end()) {
    found.call = *call;
  }
  const bool is_possible = found.call.slowdown >= 1 && why_too_slow(found.call.slowdown).empty();
  if (!is_possible) {
    database.refuse_damaged("the table calls");
  }

  // Only the user's own config can turn the sandbox off, never a database that came from elsewhere.
  const fs::path folder = config_folder_of(database);
  const fs::path usual = folder / database.settings()["config_name"];
  if (request.config || fs::is_regular_file(usual)) {
    found.config = load_config(request.config.value_or(usual), Need::settings);
  } else {
    found.config.folder = folder;
  }
  found.settings.match.limits.sandbox = found.config.match.limits.sandbox;
  found.settings.match.limits.reference_speed = found.config.match.limits.reference_speed;
  found.config.match =
      found.settings.for_match_in(found.settings.scenarios[index(found.match.scenario)]);
  const int moves = seat.death != Death::none ? seat.died_at : found.match.ticks;
  if (request.tick && (*request.tick < 1 || *request.tick > moves)) {
    refuse("--tick {}: {} moved in ticks 1 to {} of match {}", *request.tick, request.bot, moves,
           number(request.match_id));
  }
  return found;
}

// A bot may spend its time by the limits that it is told, so it gets those that it had in the
// match. They are stretched further only if this machine is slower than the one that played it.
double slowdown_for_rerun(const Call& call, const Limits& limits) {
  double speed_then = call.speed;
  if (speed_then <= 0 && call.host != host_name()) {
    speed_then = limits.reference_speed.value_or(0);
  }
  const double further = speed_then > 0 ? slowdown_of(measure_speed(1), speed_then) : 1;
  const double slowdown = std::round(100 * call.slowdown * further) / 100;
  if (!why_too_slow(slowdown).empty()) {
    say("warning: this machine is too slow for a fair clock, so the bot may run out of time");
  } else if (further > 1) {
    say("note: this machine is slower than the one that played the match, so the time limits are "
        "{} times as long",
        slowdown);
    return slowdown;
  }
  if (call.slowdown > 1) {
    say("note: the time limits are {} times as long, as they were in the match", call.slowdown);
  }
  return call.slowdown;
}

// Prints the bot's stderr, and the moves that differ from the stored ones, tick by tick.
class Transcript final : public Tap {
 public:
  Transcript(const RerunRequest& request, Seat seat, const Contestant& bot) : request_(request) {
    if (request.log && !bot.builtin) {
      log_.emplace(*request.log, seat, bot.name, true);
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

  // `now` and `then` are its moves in this run and in the match, and `board` is what it saw.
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
    if (request_.tick && tick != *request_.tick) {
      return;
    }
    const bool in_full =
        request_.tick || (request_.with && now != then && differences_ <= boards_shown);
    if (!in_full && !request_.with && !log_) {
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
           (request_.with && !request_.tick && differences_ > boards_shown
                ? "; --tick N shows the board of any"
                : "") +
           (log_ ? fmt::format("; logs in {}.in, .out and .err", log_->stem()) : "");
  }

 private:
  static constexpr int boards_shown = 5;

  const RerunRequest& request_;
  std::optional<LogTap> log_;
  std::string errors_;  // This is its stderr of the present tick.
  std::int64_t differences_ = 0;
};

// The contestant gets the seed that the seat had and, in a tuning run, its values too.
Contestant contestant_for(const RerunRequest& request, const PlayedSeat& played, NamedBots& named) {
  const Entrant& entrant = played.entrant;
  Contestant contestant =
      request.with ? named.resolve(*request.with) : named.recall(entrant.name, entrant.version);
  contestant.seed_name = entrant.seed_name;
  for (const auto& [seat, params] : played.match.trial_params) {
    if (seat == played.seat && !request.with) {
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

void rerun_bot(const RerunRequest& request) {
  PlayedSeat played = load_played_seat(request);
  const Seat seat = played.seat;
  const auto seed = index(played.match.seed);
  if (!request.with && played.entrant.name.starts_with(builtin_prefix)) {
    refuse("{} is built in, and has no process to debug", played.entrant.name);
  }
  const Venue venue(played.config, request.database, Venue::Guests::any_bots);
  Limits& limits = played.config.match.limits;
  limits.slowdown = slowdown_for_rerun(played.call, limits);
  NamedBots named = venue.named_bots();
  const Contestant contestant = contestant_for(request, played, named);
  if (contestant.builtin && request.log) {
    say("{} is built in, so there is nothing to log", contestant.name);
  }

  Playback playback = played.settings.playback(played.match);
  const Game& game = playback.game();
  Transcript transcript(request, seat, contestant);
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
  while (!game.over() && game.ticks() != request.tick && game.is_alive(seat) &&
         orders[seat].forfeit == Death::none) {
    exchange.collect(orders);
    if (builtin) {
      orders[seat] = builtin->order(game, seat);
    }
    const auto board =
        request.with || request.tick ? draw_rows(game, seat) : std::vector<std::string>();
    playback.advance();
    transcript.end_tick(game.ticks(), describe(orders[seat]), describe(playback.orders()[seat]),
                        board);
  }
  exchange.finish();
  // The name alone would not say which of two versions saw the boards.
  const bool has_namesake = contestant.name == played.entrant.name || played.has_other_version;
  const std::string original =
      played.entrant.name + (has_namesake ? '@' + played.entrant.version : "");
  print_text(printable_lines(
      fmt::format("{}@{} was given {} of match {}{}: {}\n", contestant.name, contestant.version,
                  counted(game.ticks(), "board"), number(request.match_id),
                  request.with ? " that " + original + " saw" : " again", transcript.summary())));
}

}  // namespace snakeladder
