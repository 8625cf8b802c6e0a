#include "runner/replay/explain.hpp"

#include <algorithm>
#include <array>

#include "runner/analysis/escape.hpp"
#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/replay/seat_names.hpp"
#include "runner/state/state_json.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

std::string in_milliseconds(std::int64_t microseconds) {
  return fmt::format("{:.1f} ms", double(microseconds) / 1000);
}

std::string_view direction_of(Command command) { return direction_names[index(command.direction)]; }

std::string describe_move(Command command) {
  return fmt::format("{} {} ({})", command.sprint ? "sprinting" : "moving", direction_of(command),
                     letter(command));
}

std::string describe_ticks(int first, int last) {
  return first == last ? fmt::format("tick {}", first) : fmt::format("ticks {} to {}", first, last);
}

// `living_move` is one that would have lived through the fatal tick.
std::string describe_escape(const EscapeSearch& search, int died_at,
                            std::optional<Command> living_move) {
  std::string text;
  if (living_move && (!search.last || search.last->tick != died_at)) {
    text +=
        fmt::format("  In tick {}, {} would have lived{}.\n", died_at, describe_move(*living_move),
                    search.last_undecided == died_at ? "" : ", but not for long");
  }
  if (search.last) {
    text += fmt::format("  {}: in tick {}, {} would have lived.\n",
                        search.last_undecided == 0 ? "Its last chance to escape"
                                                   : "The last chance to escape that was found",
                        search.last->tick, describe_move(search.last->move));
  } else {
    text += fmt::format("  No chance to escape was found in {}.\n",
                        describe_ticks(std::max(died_at - escape_look_back + 1, 1), died_at));
  }
  if (search.last_undecided != 0) {
    text += fmt::format("  The search gave up at its limit on some moves of {}.\n",
                        describe_ticks(search.first_undecided, search.last_undecided));
  }
  return text;
}

class Explanation {
 public:
  Explanation(const Database& database, MatchId id, std::optional<Author> author)
      : author_(std::move(author)),
        match_(database.match(id)),
        settings_(TournamentSettings::of(database)),
        entrants_(database.entrants()),
        names_(distinct_seat_names(match_, database)),
        calls_(database.calls()),
        game_(played_out(database, settings_, match_)),
        chances_(match_.seats.size()) {
    std::vector<std::optional<Command>> living_moves(match_.seats.size());
    for_each_fatal_tick(database, settings_, match_, [&](const FatalTick& death) {
      chances_[death.seat] = kind_of(death);
      living_moves[death.seat] = death.living_move();
    });
    const std::vector<EscapeSearch> searches = find_escapes(settings_, match_);
    for (Seat seat = 0; seat < searches.size(); ++seat) {
      if (const SeatRecord& record = match_.seats[seat]; died_on_the_board(record)) {
        chances_[seat] += describe_escape(searches[seat], record.died_at, living_moves[seat]);
      }
    }
  }

  std::string text() const {
    std::string text = heading();
    for (Seat seat = 0; seat < match_.seats.size(); ++seat) {
      const SeatRecord& record = match_.seats[seat];
      const Entrant& entrant = entrants_[index(record.entrant)];
      text += fmt::format("\n{}@{}, in seat {}: place {}, length {}\n", entrant.name,
                          entrant.version, seat, record.place, record.length);
      if (record.death == Death::none) {
        text += "  It was alive at the end.\n";
      } else {
        text += is_forfeit(record.death) ? forfeit_of(seat) : crash_of(seat) + chances_[seat];
      }
      text += reason_for_place(seat);
    }
    return printable_lines(text);
  }

 private:
  std::string heading() const {
    const auto call = std::ranges::find(calls_, match_.call, &Call::id);
    const bool names_host = !author_ && call != calls_.end() && !call->host.empty();
    return fmt::format("match {}: {}{}{}\n", number(match_.id), counted(match_.ticks, "tick"),
                       match_.ended_ms > 0
                           ? ", ended at " + describe_utc_time(match_.ended_ms / 1000) + " UTC"
                           : "",
                       names_host ? " on " + call->host : "");
  }

  std::string crash_of(Seat seat) const {
    const Player& player = game_.player(seat);
    const Crash& crash = game_.crash(seat);
    std::vector<std::string_view> others;
    for (SeatSet rest = crash.others; rest != 0;) {
      others.push_back(names_[pop_seat(rest)]);
    }
    const Death death = player.score.death;
    const std::string what = death == Death::head_on
                                 ? fmt::format("met {} head-on", joined(others, " and "))
                                 : "hit " + (others.empty() ? "itself" : joined(others, " and "));
    return fmt::format("  {} in tick {}: it {} {} and {} at x = {}, y = {}.\n", name(death),
                       player.score.died_at, player.command.sprint ? "sprinted" : "moved",
                       direction_of(player.command), what, game_.geometry().x(crash.cell),
                       game_.geometry().y(crash.cell));
  }

  std::string kind_of(const FatalTick& death) const {
    std::vector<std::string> takers;
    for (SeatSet rest = death.takers(); rest != 0;) {
      const Seat rival = pop_seat(rest);
      const bool sprinted = death.before.plan(rival, death.orders[rival].command).sprints;
      takers.push_back(fmt::format("{} {}", names_[rival], sprinted ? "sprinted" : "moved"));
    }
    const std::string taken = fmt::format("cell was free, but {} into it", joined(takers, " and "));
    switch (death.kind()) {
      case DeathKind::trapped:
        return fmt::format("  trapped: no move would have lived in that tick.{}\n",
                           takers.empty() ? "" : " The " + taken + '.');
      case DeathKind::contested: return fmt::format("  contested: the {}.\n", taken);
      default: return "  blunder: a segment stood in that cell, and there was another way.\n";
    }
  }

  std::string stretch() const {
    const auto call = std::ranges::find(calls_, match_.call, &Call::id);
    return call != calls_.end() && call->slowdown > 1
               ? fmt::format(", times {} for a slow machine", call->slowdown)
               : "";
  }

  std::string forfeit_of(Seat seat) const {
    const SeatRecord& record = match_.seats[seat];
    std::string text = fmt::format("  {} in tick {}: ", name(record.death), record.died_at);
    if (author_ && !author_->owns(entrants_[index(record.entrant)])) {
      return text + "only its own author is shown the evidence.\n";
    }
    const auto evidence = std::ranges::find(match_.forfeits, seat, &ForfeitRecord::seat);
    if (evidence == match_.forfeits.end()) {
      return text + "release 1.0 kept no evidence of this forfeit.\n";
    }
    text += evidence->detail + ".\n";
    const auto& [reason, figure, limit, worked_us, slept_us] = evidence->forfeit;
    if (reason != ForfeitReason::unrecorded) {
      text += fmt::format("  That move was charged {}: {} of processor time and {} of sleep.\n",
                          in_milliseconds(worked_us + slept_us), in_milliseconds(worked_us),
                          in_milliseconds(slept_us));
    }
    if (reason != ForfeitReason::unrecorded && record.death == Death::timeout) {
      const char* reserve =
          settings_.match.limits.reserve_ms > 0 ? ", with what was left of reserve_ms" : "";
      text += fmt::format(
          "  Its limit was {} ({}{}{}). cpu_ms, {}, is for the whole match, and leaves sleep "
          "out.\n",
          in_milliseconds(limit), record.died_at == 1 ? "startup_ms" : "move_ms",
          record.died_at == 1 ? "" : reserve, stretch(), in_milliseconds(record.cpu_us));
    } else if (reason == ForfeitReason::held_memory) {
      text += fmt::format("  It held {:.1f} MiB.\n", double(figure) / (1 << 20));
    } else if (reason == ForfeitReason::too_many_processes) {
      text += fmt::format("  It had {}.\n", figure);
    }
    const std::string errors =
        author_ ? author_->without_paths(evidence->errors) : evidence->errors;
    return text + (errors.empty()
                       ? "  It wrote nothing to stderr.\n"
                       : fmt::format("  Its stderr ends:{}\n", quoted_tail(errors, 100)));
  }

  // Compares the seat with the worst of the others that are placed at least as high.
  std::string reason_for_place(Seat seat) const {
    const SeatRecord& record = match_.seats[seat];
    std::optional<Seat> above;
    for (Seat other = 0; other < match_.seats.size(); ++other) {
      if (const int place = match_.seats[other].place;
          other != seat && place <= record.place &&
          (!above || place > match_.seats[*above].place)) {
        above = other;
      }
    }
    if (!above) {
      return {};
    }
    const RankBy& keys = settings_.rank_by;
    const std::size_t key = deciding_key(record, match_.seats[*above], keys);
    return key == keys.size()
               ? fmt::format("  It is level with {}.\n", names_[*above])
               : fmt::format("  It is behind {} by {}.\n", names_[*above], describe({keys[key]}));
  }

  std::optional<Author> author_;
  MatchRecord match_;
  TournamentSettings settings_;
  std::vector<Entrant> entrants_;
  std::vector<std::string> names_;
  std::vector<Call> calls_;
  Game game_;
  std::vector<std::string> chances_;  // For each seat, it says what the snake could have done.
};

}  // namespace

std::string explain_match(const Database& database, MatchId id,
                          const std::optional<Author>& author) {
  return Explanation(database, id, author).text();
}

}  // namespace snakeladder
