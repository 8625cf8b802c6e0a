#include "runner/diagnose/rerun.hpp"

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/table.hpp"
#include "runner/base/unicode.hpp"
#include "runner/bots/bot_builder.hpp"
#include "runner/bots/entrant_names.hpp"
#include "runner/match/exchange.hpp"
#include "runner/match/match.hpp"
#include "runner/tournament/settings.hpp"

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
  const std::vector<Entrant> entrants = database.entrants();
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
       is_known ? entrants_named(entrants, order.bot, order.database.string()) : Entrants()) {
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
  found.config.match = found.settings.match;
  return found;
}

class Transcript final : public Tap {
 public:
  Transcript(const RerunRequest& order, const Case& played, bool is_process) {
    if (order.log && is_process) {
      log_.emplace(*order.log, played.seat, played.entrant.name, true);
    }
  }

  void heard(Stream stream, std::string_view bytes, int tick) override {
    if (log_) {
      log_->heard(stream, bytes, tick);
    } else if (stream == Stream::errors) {
      for (const std::string_view line : split(bytes, '\n')) {
        print_text(fmt::format("[tick {}] {}\n", tick, printable_lines(line)));
      }
    }
  }

  void mark(int tick, const std::string& text) {
    print_text(fmt::format("tick {}: {}\n", tick, printable_lines(text)));
    if (log_) {
      log_->heard(Stream::errors, "*** " + text + '\n', tick);
    }
  }

  std::string where() const {
    return log_ ? fmt::format("; logs in {}.in, .out and .err", log_->stem()) : "";
  }

 private:
  std::optional<LogTap> log_;
};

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
  if (played.entrant.name.starts_with(builtin_prefix)) {
    refuse("{} is built in, and has no process to debug", played.entrant.name);
  }
  const BotBuilder builder(played.config, order.database,
                           enter_sandbox(played.config.match.limits, true));
  const Contestant contestant = builder.recall(played.entrant.name, played.entrant.version);

  if (contestant.builtin && order.log) {
    say("{} is built in, so there is nothing to log", contestant.name);
  }

  Playback playback = played.settings.playback(played.match);
  const Game& game = playback.game();
  Transcript transcript(order, played, !contestant.builtin);
  Launcher launcher(builder.sandbox(), Purpose::play);
  const WorkerContext worker = worker_for_one_match(launcher, 1);
  Exchange exchange(game, played.settings.match, worker);
  std::optional<BuiltinSeat> builtin;
  if (contestant.builtin) {
    builtin.emplace(contestant, game, seat, seed);
  } else {
    exchange.seat(seat, contestant, seed, &transcript);
  }

  std::vector<Order> orders(game.seats());
  std::int64_t differences = 0;
  while (!game.over() && (game.alive() & seat_bit(seat)) != 0 &&
         orders[seat].forfeit == Death::none) {
    exchange.collect(orders);
    if (builtin) {
      orders[seat] = builtin->order(game, seat);
    }
    playback.advance();
    const std::string now = describe(orders[seat]);
    if (const std::string then = describe(playback.orders()[seat]); now != then) {
      ++differences;
      transcript.mark(game.ticks(),
                      fmt::format("moves differently: {} now, {} in the match", now, then));
    }
  }
  exchange.finish();
  print_text(printable_lines(
      fmt::format("{}@{} was given {} of match {} again: {}{}\n", contestant.name,
                  contestant.version, counted(game.ticks(), "board"), number(order.match_id),
                  differences == 0 ? "every move was the same"
                                   : counted(differences, "move differs", "moves differ"),
                  transcript.where())));
}

}  // namespace snakeladder
