#include "runner/tournament/scheduled_match.hpp"

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {

MatchRecord record_of(const ScheduledMatch& scheduled, MatchResult result, const RankBy& rank_by) {
  MatchRecord record{.id = scheduled.id,
                     .group = scheduled.group,
                     .scenario = scheduled.scenario->id,
                     .round = scheduled.round,
                     .seed = scheduled.seed,
                     .ticks = result.ticks,
                     .ended_ms = milliseconds_since_1970(),
                     .replay = std::move(result.replay),
                     .ferret_trail = std::move(result.ferret_trail)};
  record.seats.reserve(scheduled.seats.size());
  for (Seat seat = 0; seat < scheduled.seats.size(); ++seat) {
    record.seats.push_back({result.scores[seat], scheduled.seats[seat]->entrant,
                            place_of(seat, result.scores, rank_by)});
    if (result.reports.empty()) {
      continue;
    }
    ProcessReport& report = result.reports[seat];
    record.seats.back().cpu_us = report.processor_time / std::chrono::microseconds(1);
    if (report.forfeit && is_forfeit(result.scores[seat].death)) {
      record.forfeits.push_back(
          {seat, *report.forfeit, describe(*report.forfeit), std::move(report.last_errors)});
    }
  }
  return record;
}

std::string describe_forfeit(std::string_view bot, const ForfeitRecord& record) {
  return fmt::format("{}: {} ({}){}", bot, name(record.forfeit.death()), record.detail,
                     quoted_tail(record.errors));
}

}  // namespace snakeladder
