#include "runner/replay/stored_match.hpp"

#include "engine/frame.hpp"
#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/table.hpp"
#include "runner/base/unicode.hpp"
#include "runner/match/bot_log.hpp"
#include "runner/replay/board_view.hpp"
#include "runner/replay/seat_names.hpp"
#include "runner/state/state_json.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

std::string logs_of(const MatchRecord& match, const Database& database, std::optional<int> tick,
                    const std::optional<Author>& author) {
  const std::vector<std::string> names = seat_names(match, database);
  const std::vector<Entrant> entrants = database.entrants();
  std::string text;
  for (const auto& [seat, packed] : match.logs) {
    if (author && !author->owns(entrants[index(match.seats[seat].entrant)])) {
      continue;
    }
    std::string lines;
    try {
      for (const LogEntry& entry : BotLog::unpack(packed)) {
        if (!tick || entry.tick == *tick) {
          lines +=
              labelled_lines(entry.tick, author ? author->without_paths(entry.text) : entry.text);
        }
      }
    } catch (const std::invalid_argument&) {
      database.refuse_damaged(fmt::format("a log of match {}", number(match.id)));
    }
    if (!lines.empty()) {
      text += fmt::format("stderr of {}, in seat {}:\n{}", printable(names[seat]), seat, lines);
    }
  }
  return text;
}

Game game_after(const MatchRecord& match, const Database& database, int tick) {
  if (tick > match.ticks) {
    refuse("--tick {}: match {} has ticks 0 to {}", tick, number(match.id), match.ticks);
  }
  Playback playback = TournamentSettings::of(database).playback(match);
  while (playback.game().ticks() < tick) {
    const bool has_advanced = playback.advance();
    if (!has_advanced) {
      database.refuse_damaged(fmt::format("the replay of match {}", number(match.id)));
    }
  }
  return std::move(playback).release();
}

}  // namespace

std::string labelled_lines(int tick, std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n')) {
    lines += fmt::format("[tick {}] {}\n", tick, printable_lines(line));
  }
  return lines;
}

void show_match(const Database& database, MatchId id, double ticks_per_second) {
  const MatchRecord match = playable_match(database, id);
  Playback playback = TournamentSettings::of(database).playback(match);
  BoardView view(distinct_seat_names(match, database), stdout, ticks_per_second);
  database.pause_reading([&] {
    view.show(playback.game());
    while (playback.advance()) {
      view.show(playback.game());
    }
  });
}

void show_tick(const Database& database, MatchId id, int tick,
               const std::optional<Author>& author) {
  const MatchRecord match = playable_match(database, id);
  const Game game = game_after(match, database, tick);
  const std::string text =
      BoardView(distinct_seat_names(match, database), stdout, 1).in_plain(game, true) +
      logs_of(match, database, tick, author);
  database.pause_reading([&] { print_text(text); });
}

std::string position_line(const Database& database, MatchId id, int tick) {
  const MatchRecord match = playable_match(database, id);
  const Game game = game_after(match, database, tick);
  return json_fields({{"match_id", std::to_string(number(id))},
                      {"bots", json_array(seat_names(match, database), json_string)},
                      {"board", json_array(draw_rows(game, 0), json_string)},
                      {"state", state_json(game.state()).dump()}}) +
         '\n';
}

void show_logs(const Database& database, MatchId id, const std::optional<Author>& author) {
  const MatchRecord match = database.match(id);
  require_replay(database, match);
  std::string text = logs_of(match, database, std::nullopt, author);
  if (text.empty()) {
    text =
        author
            ? fmt::format("no log of {} is stored with this match\n", printable(author->name()))
            : "no log is stored with this match: its bots wrote none, or keep_logs left them out\n";
  }
  database.pause_reading([&] { print_text(text); });
}

}  // namespace snakeladder
