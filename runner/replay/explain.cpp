#include "runner/replay/explain.hpp"

#include <algorithm>
#include <array>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/replay/seat_names.hpp"
#include "runner/stored/settings.hpp"

namespace snakeladder {
namespace {

std::string in_milliseconds(std::int64_t microseconds) {
  return fmt::format("{:.1f} ms", double(microseconds) / 1000);
}

class Explanation {
 public:
  Explanation(const Database& database, MatchId id)
      : match_(database.match(id)),
        settings_(TournamentSettings::of(database)),
        entrants_(database.entrants()),
        names_(seat_names(match_, database)),
        calls_(database.calls()),
        game_(played_out(database, settings_, match_)) {}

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
        text += is_forfeit(record.death) ? forfeit_of(seat) : crash_of(seat);
      }
      text += reason_for_place(seat);
    }
    return printable_lines(text);
  }

 private:
  std::string heading() const {
    const auto call = std::ranges::find(calls_, match_.call, &Call::id);
    return fmt::format("match {}: {}{}{}\n", number(match_.id), counted(match_.ticks, "tick"),
                       match_.ended_ms > 0
                           ? ", ended at " + describe_utc_time(match_.ended_ms / 1000) + " UTC"
                           : "",
                       call != calls_.end() && !call->host.empty() ? " on " + call->host : "");
  }

  std::string crash_of(Seat seat) const {
    constexpr std::array directions{"right", "down", "left", "up"};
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
                       directions[index(player.command.direction)], what,
                       game_.geometry().x(crash.cell), game_.geometry().y(crash.cell));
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
    return text + (evidence->errors.empty()
                       ? "  It wrote nothing to stderr.\n"
                       : fmt::format("  Its stderr ends:{}\n", quoted_tail(evidence->errors, 100)));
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

  MatchRecord match_;
  TournamentSettings settings_;
  std::vector<Entrant> entrants_;
  std::vector<std::string> names_;
  std::vector<Call> calls_;
  Game game_;
};

}  // namespace

std::string explain_match(const Database& database, MatchId id) {
  return Explanation(database, id).text();
}

}  // namespace snakeladder
