#include "runner/workbench/rerun.hpp"

#include "runner/match/exchange.hpp"
#include "runner/match/match.hpp"
#include "runner/store/workshop.hpp"
#include "runner/text/strings.hpp"
#include "runner/text/table.hpp"
#include "runner/text/unicode.hpp"
#include "runner/tournament/terms.hpp"

namespace snakeladder {
namespace {

struct Case {
  Terms terms;
  MatchRecord match;
  Seat seat = 0;
  Entrant entrant;
  Config config;
};

// The database is closed again before the sandbox is entered.
Case load_case(const RerunOrder& order) {
  const Database database = Database::open_to_read(order.database);
  Case found{Terms::of(database), database.match(order.match_id)};
  const std::vector<Entrant> entrants = database.entrants();
  std::vector<std::string> seated;
  std::optional<Seat> seat;
  for (const SeatRecord& record : found.match.seats) {
    const Entrant& entrant = entrants[record.entrant];
    const std::string full = entrant.name + "@" + entrant.version;
    const bool named = order.bot.starts_with(entrant.name + "@") ? full.starts_with(order.bot)
                                                                 : entrant.name == order.bot;
    // Of two versions, the name alone means the one that was entered first: a test's new one.
    if (named && (!seat || entrant.id < found.entrant.id)) {
      seat = seated.size();
      found.entrant = entrant;
    }
    seated.push_back(full);
  }
  if (!seat) {
    refuse("{} did not play match {}; {} did", order.bot, order.match_id, joined(seated));
  }
  found.seat = *seat;

  // Only the user's own config can turn the sandbox off, never a database that came from elsewhere.
  const fs::path folder = config_folder_of(database);
  const fs::path usual = folder / database.settings()["config_name"];
  if (order.config || fs::is_regular_file(usual)) {
    found.config = load_config(order.config.value_or(usual), Need::settings);
  } else {
    found.config.folder = folder;
  }
  found.terms.match.limits.sandbox = found.config.match.limits.sandbox;
  found.config.match = found.terms.match;
  return found;
}

class Transcript final : public Tap {
 public:
  Transcript(const RerunOrder& order, const Case& played) {
    if (order.log) {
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

void rerun_bot(const RerunOrder& order) {
  const Case played = load_case(order);
  const Seat seat = played.seat;
  const auto seed = static_cast<std::uint64_t>(played.match.seed);
  if (played.entrant.name.starts_with(builtin_prefix)) {
    refuse("{} is built in, and has no process to debug", played.entrant.name);
  }
  const Workshop workshop(played.config, order.database, true);
  const Contestant contestant = workshop.recall(played.entrant.name, played.entrant.version);

  Playback playback = played.terms.playback(played.match);
  const Game& game = playback.game();
  Transcript transcript(order, played);
  Launcher launcher(workshop.sandbox(), Purpose::play);
  const Venue venue = venue_for_one(launcher, 1);
  Exchange exchange(game, played.terms.match, venue);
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
                  contestant.version, counted(game.ticks(), "board"), order.match_id,
                  differences == 0 ? "every move was the same"
                                   : counted(differences, "move differs", "moves differ"),
                  transcript.where())));
}

}  // namespace snakeladder
