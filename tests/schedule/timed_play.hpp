// Plays a scheduler and the queue on many slots, in simulated time.
#pragma once

#include <ctime>
#include <queue>
#include <stdexcept>

#include "runner/rating/normal.hpp"
#include "runner/schedule/plan_scheduler.hpp"
#include "runner/schedule/sprt_scheduler.hpp"
#include "runner/schedule/sweep_scheduler.hpp"
#include "runner/schedule/tune_scheduler.hpp"
#include "tests/schedule/made_up.hpp"

namespace snakeladder {

struct SimulatedSlots {
  std::size_t count = 128;
  std::uint64_t seed = 1;
  // This share of the matches is lost with a machine, so that its result comes 20 lengths late.
  double late = 0;
  // If this is set, the slots that take matches change all the time, between 1 and `count`.
  bool come_and_go = false;
  // Reading the processor's clock takes longer than all else, so it is done only on request.
  bool measures_processor = false;
};

struct SlotUse {
  std::int64_t matches = 0;
  // This is the share of the slots that played, from the first match's start to the last one's end.
  double busy = 0;
  // The scheduler and the queue took this much processor time.
  double own_seconds = 0;
};

inline double processor_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return double(now.tv_sec) + 1e-9 * double(now.tv_nsec);
}

class TimedPlay {
 public:
  using ResultOf = std::function<MatchRecord(const Rotation&)>;

  TimedPlay(Scheduler& scheduler, int stride, const SimulatedSlots& slots)
      : scheduler_(scheduler),
        queue_(
            scheduler, stride, [](MatchId) { return false; },
            [&scheduler] { return scheduler.is_decided(); }),
        slots_(slots),
        open_slots_(slots.count),
        random_(scramble(slots.seed)) {}

  // `result_of` is called when the match ends.
  SlotUse play(const ResultOf& result_of) {
    fill_slots();
    while (!playing_.empty()) {
      const auto ended = playing_.extract(playing_.begin());
      now_ = ended.key();
      const MatchRecord match = result_of(ended.mapped());
      timed([&] { queue_.on_match(match); });
      ++use_.matches;
      if (slots_.come_and_go && random_.below(100) == 0) {
        open_slots_ = 1 + random_.below(std::uint32_t(slots_.count));
      }
      fill_slots();
    }
    if (!is_done_) {
      throw std::logic_error("the scheduler waits with no match in play");
    }
    use_.busy = played_ / now_ / double(slots_.count);
    return use_;
  }

 private:
  // The time that it takes to read the clock is measured too, and taken off.
  template <typename Work>
  void timed(Work work) {
    if (!slots_.measures_processor) {
      return work();
    }
    const double before = processor_seconds();
    const double start = processor_seconds();
    work();
    use_.own_seconds += processor_seconds() - start - (start - before);
  }

  // As in the runner, a few more matches are handed out than there are slots, and wait their turn.
  void fill_slots() {
    const std::size_t most = open_slots_ + std::max<std::size_t>(2, open_slots_ / 8);
    while (!is_done_ && playing_.size() + waiting_.size() < most) {
      std::variant<Rotation, Wait, Done> next;
      timed([&] { next = queue_.next(); });
      is_done_ = std::holds_alternative<Done>(next);
      if (!std::holds_alternative<Rotation>(next)) {
        break;
      }
      waiting_.push(std::get<Rotation>(next));
    }
    while (!waiting_.empty() && playing_.size() < open_slots_ && !scheduler_.is_decided()) {
      // A match is as likely to end at any tick, and one in twenty reaches the limit of 3.
      const double length = std::min(3.0, -std::log(draw_uniform(random_)));
      const double delay = draw_uniform(random_) <= slots_.late ? 20 : 0;
      played_ += length;
      playing_.emplace(now_ + delay + length, waiting_.front());
      waiting_.pop();
    }
  }

  Scheduler& scheduler_;
  MatchQueue queue_;
  SimulatedSlots slots_;
  std::size_t open_slots_;
  Random random_;
  std::queue<Rotation> waiting_;
  std::multimap<double, Rotation> playing_;  // by the time of their end
  double now_ = 0;
  double played_ = 0;  // the sum of the matches' lengths
  bool is_done_ = false;
  SlotUse use_;
};

// Plays duels among equal bots, in which only trial parameters make a difference.
inline SlotUse play_timed(Scheduler& scheduler, const SimulatedSlots& slots) {
  return TimedPlay(scheduler, 2, slots).play([](const Rotation& next) {
    return made_up_result(next, 0);
  });
}

// With the same slots, the nth match that starts has the same length under every scheduler.
inline SlotUse timed_run(std::int64_t matches, const SimulatedSlots& slots) {
  const Plan plan({}, {"round-robin", 0, 0, (matches + 1) / 2, ids_up_to(2)},
                  std::array{ScenarioId{0}}, {2, 1, {Scenario()}});
  PlanScheduler scheduler(plan, {}, entrants_up_to(2));
  return play_timed(scheduler, slots);
}

// The truth lies half way between the hypotheses, where a test takes longest.
inline SlotUse timed_sprt(double elo_apart, const SimulatedSlots& slots) {
  const OpponentPool pool = pool_of(1, 1, 2, std::int64_t(slots.seed));
  SprtScheduler scheduler({-elo_apart / 2, elo_apart / 2}, pool, ids_up_to(1));
  return play_timed(scheduler, slots);
}

// Five candidates meet four opponents.
inline SlotUse timed_sweep(std::int64_t rounds, const SimulatedSlots& slots) {
  const OpponentPool pool = pool_of(5, 4, 2);
  SweepScheduler scheduler(pool, ids_up_to(5), rounds);
  return play_timed(scheduler, slots);
}

// It has one parameter, which starts far from its best value.
inline TuneScheduler made_up_search(const OpponentPool& pool, std::int64_t budget) {
  return {pool,
          ids_up_to(int(pool.setup().candidates)),
          {{"flaw", -900, 2000}},
          {{"flaw", ParamValue::of_integer(700)}},
          TunePlan::of({.budget = budget}, pool)};
}

inline SlotUse timed_tune(std::int64_t budget, const SimulatedSlots& slots) {
  const OpponentPool pool = pool_of(1, 1, 2);
  TuneScheduler scheduler = made_up_search(pool, budget);
  return play_timed(scheduler, slots);
}

// Means over several worlds, each beside a `run` of as many matches.
struct BusyRecord {
  double matches = 0;
  double busy = 0;
  double busy_in_run = 0;
  double microseconds = 0;  // of the scheduler and the queue, for each match
};

inline BusyRecord record_of_slots(const std::function<SlotUse(const SimulatedSlots&)>& play,
                                  SimulatedSlots slots, int worlds) {
  BusyRecord record;
  for (slots.seed = 0; slots.seed < std::uint64_t(worlds); ++slots.seed) {
    const SlotUse use = play(slots);
    record.matches += double(use.matches) / worlds;
    record.busy += use.busy / worlds;
    record.busy_in_run +=
        timed_run(use.matches, {slots.count, slots.seed, slots.late}).busy / worlds;
    record.microseconds += 1e6 * use.own_seconds / double(use.matches) / worlds;
  }
  return record;
}

}  // namespace snakeladder
