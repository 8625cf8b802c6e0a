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

using Sentences = std::vector<std::string>;

// `living_move` is one that would have lived through the fatal tick.
Sentences describe_escape(const EscapeSearch& search, int died_at,
                          std::optional<Command> living_move) {
  Sentences said;
  if (living_move && (!search.last || search.last->tick != died_at)) {
    said.push_back(fmt::format("In tick {}, {} would have lived{}.", died_at,
                               describe_move(*living_move),
                               search.last_undecided == died_at ? "" : ", but not for long"));
  }
  if (search.last) {
    said.push_back(fmt::format("{}: in tick {}, {} would have lived.",
                               search.last_undecided == 0
                                   ? "Its last chance to escape"
                                   : "The last chance to escape that was found",
                               search.last->tick, describe_move(search.last->move)));
  } else {
    said.push_back(
        fmt::format("No chance to escape was found in {}.",
                    describe_ticks(std::max(died_at - escape_look_back + 1, 1), died_at)));
  }
  if (search.last_undecided != 0) {
    said.push_back(fmt::format("The search gave up at its limit on some moves of {}.",
                               describe_ticks(search.first_undecided, search.last_undecided)));
  }
  return said;
}

void append(Sentences& said, const Sentences& more) {
  said.insert(said.end(), more.begin(), more.end());
}

class Explanation {
 public:
  Explanation(const Database& database, const TournamentSettings& settings,
              std::span<const Entrant> entrants, const MatchRecord& match,
              const std::optional<Author>& author)
      : author_(author),
        match_(match),
        settings_(settings),
        entrants_(entrants),
        names_(distinct_seat_names(match_, database)),
        calls_(database.calls()),
        crashes_(match_.seats.size()),
        living_moves_(match_.seats.size()) {
    for_each_fatal_tick(database, settings_, match_, [&](const FatalTick& death) {
      crashes_[death.seat] = {crash_of(death), kind_of(death)};
      living_moves_[death.seat] = death.living_move();
    });
  }

  std::string text() const {
    const std::vector<EscapeSearch> searches = find_escapes(settings_, match_);
    std::string text = heading();
    for (Seat seat = 0; seat < match_.seats.size(); ++seat) {
      const SeatRecord& record = match_.seats[seat];
      const Entrant& entrant = entrants_[index(record.entrant)];
      text += fmt::format("\n{}@{}, in seat {}: place {}, length {}\n", entrant.name,
                          entrant.version, seat, record.place, record.length);
      Sentences said = end_of(seat);
      if (const ForfeitRecord* evidence = shown_evidence(seat)) {
        append(said, figures_of(*evidence));
        said.push_back(stderr_of(*evidence));
      } else if (died_on_the_board(record)) {
        append(said, describe_escape(searches[seat], record.died_at, living_moves_[seat]));
      }
      append(said, reason_for_place(seat));
      text += fmt::format("  {}\n", joined(said, "\n  "));
    }
    return printable_lines(text);
  }

  Sentences ending(Seat seat, bool with_figures) const {
    Sentences said = end_of(seat);
    if (const ForfeitRecord* evidence = shown_evidence(seat); evidence != nullptr && with_figures) {
      append(said, figures_of(*evidence));
    }
    append(said, reason_for_place(seat));
    return said;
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

  Sentences end_of(Seat seat) const {
    const SeatRecord& record = match_.seats[seat];
    if (record.death == Death::none) {
      return {"It was alive at the end."};
    }
    if (died_on_the_board(record)) {
      return crashes_[seat];
    }
    const ForfeitRecord* evidence = shown_evidence(seat);
    const char* why_not = is_rival(seat) ? "only its own author is shown the evidence"
                                         : "release 1.0 kept no evidence of this forfeit";
    return {fmt::format("{} in tick {}: {}.", name(record.death), record.died_at,
                        evidence != nullptr ? evidence->detail : why_not)};
  }

  // A snake that is too short to sprint walks, whatever its command.
  static std::string_view gait_of(Seat seat, const FatalTick& death) {
    return death.before.plan(seat, death.orders[seat].command).sprints ? "sprinted" : "moved";
  }

  std::string crash_of(const FatalTick& fatal) const {
    const Game& game = fatal.after;
    const Seat seat = fatal.seat;
    const Player& player = game.player(seat);
    const Crash& crash = game.crash(seat);
    std::vector<std::string_view> others;
    for (SeatSet rest = crash.others; rest != 0;) {
      others.push_back(names_[pop_seat(rest)]);
    }
    const Death death = player.score.death;
    const std::string what = death == Death::head_on
                                 ? fmt::format("met {} head-on", joined(others, " and "))
                                 : "hit " + (others.empty() ? "itself" : joined(others, " and "));
    return fmt::format("{} in tick {}: it {} {} and {} at x = {}, y = {}.", name(death),
                       player.score.died_at, gait_of(seat, fatal), direction_of(player.command),
                       what, game.geometry().x(crash.cell), game.geometry().y(crash.cell));
  }

  std::string kind_of(const FatalTick& death) const {
    std::vector<std::string> takers;
    for (SeatSet rest = death.takers(); rest != 0;) {
      const Seat rival = pop_seat(rest);
      takers.push_back(fmt::format("{} {}", names_[rival], gait_of(rival, death)));
    }
    const std::string taken = fmt::format("cell was free, but {} into it", joined(takers, " and "));
    switch (death.kind()) {
      case DeathKind::trapped:
        return fmt::format("trapped: no move would have lived in that tick.{}",
                           takers.empty() ? "" : " The " + taken + '.');
      case DeathKind::contested: return fmt::format("contested: the {}.", taken);
      default: return "blunder: a segment stood in that cell, and there was another way.";
    }
  }

  std::string stretch() const {
    const auto call = std::ranges::find(calls_, match_.call, &Call::id);
    return call != calls_.end() && call->slowdown > 1
               ? fmt::format(", times {} for a slow machine", call->slowdown)
               : "";
  }

  bool is_rival(Seat seat) const {
    return author_ && !author_->owns(entrants_[index(match_.seats[seat].entrant)]);
  }

  // Gives null unless the seat forfeited, and the reader may see the evidence.
  const ForfeitRecord* shown_evidence(Seat seat) const {
    const auto evidence = std::ranges::find(match_.forfeits, seat, &ForfeitRecord::seat);
    const bool is_shown = is_forfeit(match_.seats[seat].death) && !is_rival(seat);
    return is_shown && evidence != match_.forfeits.end() ? &*evidence : nullptr;
  }

  Sentences figures_of(const ForfeitRecord& evidence) const {
    const SeatRecord& record = match_.seats[evidence.seat];
    const auto& [reason, figure, limit, worked_us, slept_us] = evidence.forfeit;
    if (reason == ForfeitReason::unrecorded) {
      return {};
    }
    Sentences said{fmt::format("That move was charged {}: {} of processor time and {} of sleep.",
                               in_milliseconds(worked_us + slept_us), in_milliseconds(worked_us),
                               in_milliseconds(slept_us))};
    if (record.death == Death::timeout) {
      const char* reserve =
          settings_.match.limits.reserve_ms > 0 ? ", with what was left of reserve_ms" : "";
      said.push_back(fmt::format(
          "Its limit was {} ({}{}{}). cpu_ms, {}, is for the whole match, and leaves sleep out.",
          in_milliseconds(limit), record.died_at == 1 ? "startup_ms" : "move_ms",
          record.died_at == 1 ? "" : reserve, stretch(), in_milliseconds(record.cpu_us)));
    } else if (reason == ForfeitReason::held_memory) {
      said.push_back(fmt::format("It held {:.1f} MiB.", double(figure) / (1 << 20)));
    } else if (reason == ForfeitReason::too_many_processes) {
      said.push_back(fmt::format("It had {}.", figure));
    }
    return said;
  }

  std::string stderr_of(const ForfeitRecord& evidence) const {
    const std::string errors = author_ ? author_->without_paths(evidence.errors) : evidence.errors;
    return errors.empty() ? "It wrote nothing to stderr."
                          : fmt::format("Its stderr ends:{}", quoted_tail(errors, 100));
  }

  // Compares the seat with the worst of the others that are placed at least as high. A sole winner
  // is compared with the best of the rest.
  Sentences reason_for_place(Seat seat) const {
    const SeatRecord& record = match_.seats[seat];
    std::optional<Seat> above;
    std::optional<Seat> below;
    for (Seat other = 0; other < match_.seats.size(); ++other) {
      const int place = match_.seats[other].place;
      if (place > record.place) {
        below = below && match_.seats[*below].place <= place ? below : other;
      } else if (other != seat && (!above || place > match_.seats[*above].place)) {
        above = other;
      }
    }
    const std::optional<Seat> nearest = above ? above : below;
    if (!nearest) {
      return {};
    }
    const RankBy& keys = settings_.rank_by;
    const std::size_t key = deciding_key(record, match_.seats[*nearest], keys);
    if (key == keys.size()) {
      return {fmt::format("It is level with {}.", names_[*nearest])};
    }
    return {fmt::format("It is {} {} by {}.", above ? "behind" : "ahead of", names_[*nearest],
                        describe({keys[key]}))};
  }

  const std::optional<Author>& author_;
  const MatchRecord& match_;
  const TournamentSettings& settings_;
  std::span<const Entrant> entrants_;
  std::vector<std::string> names_;
  std::vector<Call> calls_;
  // These two have an entry for each seat, which is empty unless the snake died on the board.
  std::vector<Sentences> crashes_;
  std::vector<std::optional<Command>> living_moves_;
};

}  // namespace

std::string explain_match(const Database& database, MatchId id,
                          const std::optional<Author>& author) {
  const MatchRecord match = playable_match(database, id);
  return Explanation(database, TournamentSettings::of(database), database.entrants(), match, author)
      .text();
}

std::vector<std::vector<std::string>> explain_endings(
    const Database& database, const TournamentSettings& settings, std::span<const Entrant> entrants,
    const MatchRecord& match, const std::optional<Author>& author, bool with_figures) {
  const Explanation explanation(database, settings, entrants, match, author);
  std::vector<Sentences> endings;
  for (Seat seat = 0; seat < match.seats.size(); ++seat) {
    endings.push_back(explanation.ending(seat, with_figures));
  }
  return endings;
}

}  // namespace snakeladder
