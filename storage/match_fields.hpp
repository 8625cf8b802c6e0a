// The fields of a match's record, for packing.hpp. `played_in` is not among them.
#pragma once

#include "storage/packing.hpp"
#include "storage/records.hpp"

namespace snakeladder {

template <typename Way>
void fields(Way& packing, Algorithm& algorithm) {
  packing.choice(algorithm, algorithm_names.size());
}

template <typename Way>
void fields(Way& packing, SeatRecord& seat) {
  for (int* count : {&seat.length, &seat.peak_length, &seat.apples, &seat.kills,
                     &seat.ferret_visits, &seat.sprints, &seat.crossings, &seat.died_at}) {
    packing.within(*count, 0, std::numeric_limits<int>::max());
  }
  packing.choice(seat.death, death_names.size());
  packing.within(seat.place, 0, max_seats);
  packing(seat.entrant, seat.cpu_us, seat.end.killer, seat.end.algorithm);
}

template <typename Way>
void fields(Way& packing, ForfeitRecord& record) {
  Forfeit& forfeit = record.forfeit;
  packing.choice(record.seat, max_seats);
  packing.choice(forfeit.reason, forfeit_reason_count);
  packing(forfeit.figure, forfeit.limit, forfeit.worked_us, forfeit.slept_us, record.detail,
          record.errors);
}

template <typename Way>
void fields(Way& packing, MetricRecord& metric) {
  packing.choice(metric.seat, max_seats);
  packing(metric.name, metric.count, metric.mean, metric.min, metric.max, metric.last);
}

template <typename Way>
void fields(Way& packing, SeatText& text) {
  packing.choice(text.seat, max_seats);
  packing(text.text);
}

template <typename Way>
void fields(Way& packing, MatchRecord& record) {
  packing(record.id, record.group, record.scenario, record.round, record.seed, record.ended_ms,
          record.call);
  packing.within(record.ticks, 0, max_ticks_limit);
  packing.list(record.seats, 0, max_seats);
  packing(record.forfeits, record.replay, record.ferret_trail, record.metrics, record.logs,
          record.trial_params);
}

}  // namespace snakeladder
