#include "runner/play/scheduled_match.hpp"

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"

namespace snakeladder {

void ScheduledMatch::try_params(Seat seat, const Params& params) {
  if (!params.empty()) {
    trials.push_back({seat, seats[seat], std::make_unique<Contestant>(*seats[seat])});
    trials.back().varied->change_params(params);
    seats[seat] = trials.back().varied.get();
  }
}

const Contestant& ScheduledMatch::entered_bot(Seat seat) const {
  const auto trial = std::ranges::find(trials, seat, &TrialSeat::seat);
  return trial != trials.end() ? *trial->entered : *seats[seat];
}

void label(MatchRecord& record, const ScheduledMatch& scheduled) {
  record.id = scheduled.id;
  record.group = scheduled.group;
  record.scenario = scheduled.scenario->id;
  record.round = scheduled.round;
  record.seed = scheduled.seed;
  record.ended_ms = milliseconds_since_1970();
  for (Seat seat = 0; seat < scheduled.seats.size(); ++seat) {
    record.seats[seat].entrant = scheduled.seats[seat]->entrant;
  }
  record.trial_params.clear();
  for (const TrialSeat& trial : scheduled.trials) {
    record.trial_params.push_back({trial.seat, params_json(trial.varied->options.params)});
  }
}

MatchRecord record_of(const ScheduledMatch& scheduled, MatchResult result, const RankBy& rank_by,
                      KeepLogs keep_logs) {
  MatchRecord record{.ticks = result.ticks,
                     .replay = std::move(result.replay),
                     .ferret_trail = std::move(result.ferret_trail)};
  record.seats.reserve(scheduled.seats.size());
  for (Seat seat = 0; seat < scheduled.seats.size(); ++seat) {
    record.seats.push_back(
        {result.scores[seat], EntrantId(), place_of(seat, result.scores, rank_by)});
    record.seats.back().end = result.ends[seat];
    if (result.reports.empty()) {
      continue;
    }
    ProcessReport& report = result.reports[seat];
    record.seats.back().cpu_us = report.processor_time / std::chrono::microseconds(1);
    if (report.forfeit && is_forfeit(result.scores[seat].death)) {
      record.forfeits.push_back(
          {seat, *report.forfeit, describe(*report.forfeit), as_utf8(report.last_errors)});
    }
    for (Metric& metric : report.metrics) {
      record.metrics.push_back({std::move(metric), seat});
    }
    KeepLogs least = record.seats.back().place > 1 ? KeepLogs::losses : KeepLogs::all;
    least = is_forfeit(result.scores[seat].death) ? KeepLogs::forfeits : least;
    if (report.log && keep_logs >= least) {
      record.logs.push_back({seat, report.log->packed()});
    }
  }
  label(record, scheduled);
  return record;
}

std::string describe_forfeit(std::string_view bot, const ForfeitRecord& record) {
  return fmt::format("{}: {} ({}){}", bot, name(record.forfeit.death()), record.detail,
                     quoted_tail(record.errors));
}

}  // namespace snakeladder
