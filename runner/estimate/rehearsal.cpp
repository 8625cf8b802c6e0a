#include "runner/estimate/rehearsal.hpp"

#include "runner/base/interrupts.hpp"
#include "runner/estimate/match_places.hpp"
#include "storage/stored_ids.hpp"

namespace snakeladder {

Extent Rehearsal::play(Scheduler& scheduler, std::optional<double> planned) {
  StoredIds stored(preview_.databases());
  MatchQueue queue(
      scheduler, preview_.numbering.stride, [&](MatchId id) { return stored.has(id); },
      interrupt_arrived);
  queue.resume([&](const MatchQueue::MatchVisitor& visit) { for_each_counted(preview_, visit); });

  bool is_done = false;
  while (extent_.matches < double(setup_.matches_to_rehearse)) {
    abandon_if_interrupted();
    is_done = is_done || extent_.matches >= setup_.most_matches || now_ >= setup_.last_start;
    if (!is_done && std::ssize(in_play_) < setup_.workers) {
      const auto next = queue.next();
      if (const auto* rotation = std::get_if<Rotation>(&next)) {
        start(*rotation);
        continue;
      }
      is_done = std::holds_alternative<Done>(next);
    }
    if (in_play_.empty()) {
      return extent_;
    }
    auto ended = in_play_.extract(in_play_.begin());
    now_ = std::max(now_, ended.key());
    if (scheduler.needs_results()) {
      queue.on_match(results_.emplace_back(std::move(ended.mapped())));
    }
  }
  return with_rest(planned ? *planned - extent_.matches
                           : scheduler.status().matches_left.value_or(INFINITY));
}

void Rehearsal::start(const Rotation& rotation) {
  const Group& group = *rotation.group;
  MatchRecord match{.id = rotation.id, .group = group.id, .scenario = group.scenario};
  for (Seat seat = 0; seat < group.seats.size(); ++seat) {
    match.seats.push_back({Score(), rotation.entrant_in(seat)});
  }
  const double seconds = setup_.play(rotation, match);
  in_play_.emplace(now_ + seconds, std::move(match));
  extent_ = {extent_.matches + 1, extent_.worker_seconds + seconds,
             std::max(extent_.seconds, now_ + seconds)};
  now_ += setup_.write_seconds;
}

Extent Rehearsal::with_rest(double matches_left) const {
  const double mean = extent_.worker_seconds / extent_.matches;
  const double between_starts = std::max(now_ / extent_.matches, mean / double(setup_.workers));
  const double rest = std::max(0.0, std::min({matches_left, setup_.most_matches - extent_.matches,
                                              (setup_.last_start - now_) / between_starts}));
  return {extent_.matches + rest, extent_.worker_seconds + rest * mean,
          extent_.seconds + rest * between_starts};
}

Clock::time_point Rehearsal::now() const {
  // The clock cannot count past 292 years.
  const std::chrono::duration<double> seconds(std::min(now_, 1e9));
  return Clock::time_point(std::chrono::duration_cast<Clock::duration>(seconds));
}

const std::vector<MatchRecord>& Rehearsal::results() {
  std::ranges::sort(results_, {}, &MatchRecord::id);
  return results_;
}

}  // namespace snakeladder
