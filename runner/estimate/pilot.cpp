// A pilot begins with a first look at each bot, so that no slow one is missed. After that it plays
// groups in a random order.
#include "runner/estimate/pilot.hpp"

#include <deque>

#include "runner/base/clocks.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/stored/settings.hpp"
#include "runner/tournament/graph.hpp"
#include "storage/editor.hpp"
#include "storage/inserter.hpp"

namespace snakeladder {
namespace {

// These are shares of the pilot's time.
constexpr double earliest_end = 0.05;
constexpr double last_cut_of_a_look = 0.2;
constexpr double last_start = 0.4;

// A bot that has only met a slow one would seem slow itself, so it gets a second look.
constexpr int looks_at_a_bot = 2;
// A look that takes longer makes way for the other looks, and is played again after them.
constexpr double seconds_for_a_look = 1;
constexpr int fewest_matches = 6;
constexpr double wanted_precision = 0.1;  // This is the standard error, as a share of the mean.
constexpr std::size_t matches_to_write = 1000;
// With a file, the writer also keeps a log and a spare copy. This is its processor time in a run of
// short matches, over that of inserting them in memory.
constexpr double cost_of_a_file = 1.7;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Times the writer's work on these matches, in a database in memory.
double seconds_to_write(std::span<const MatchRecord> matches, const Preview& preview) {
  if (matches.empty()) {
    return 0;
  }
  Database database = Database::open_in_memory();
  Editor(database).save_scenarios(preview.numbering.scenarios);
  Inserter inserter(database);
  const Duration start = own_processor_time();
  database.connection().transaction([&] {
    for (const MatchRecord& match : matches) {
      inserter.add(match);
    }
  });
  return cost_of_a_file * std::chrono::duration<double>(own_processor_time() - start).count() /
         double(matches.size());
}

// It hands out no more matches than there are workers, so each starts when it is handed out.
class PilotFeed final : public MatchFeed {
 public:
  PilotFeed(const Preview& preview, std::span<const Group> groups, const PilotLimits& limits)
      : preview_(preview), limits_(limits) {
    std::size_t kept_bots = 0;
    for (const Contestant& bot : preview.bots) {
      bots_[bot.entrant] = &bot;
      kept_bots += bot.options.keep_alive ? 1 : 0;
    }
    all_can_be_kept_ = kept_bots <= KeptBots::most_for_a_worker;
    std::map<std::pair<ScenarioId, EntrantId>, int> looks;
    for (const Group& group : groups) {
      const bool is_look = std::ranges::any_of(group.seats, [&](EntrantId bot) {
        return looks[{group.scenario, bot}] < looks_at_a_bot;
      });
      for (std::size_t rotation = 0; rotation < group.seats.size(); ++rotation) {
        looks[{group.scenario, group.seats[rotation]}] += is_look ? 1 : 0;
        (is_look && rotation == 0 ? looks_ : others_).push_back(slots_.size());
        slots_.push_back({&group, rotation});
      }
    }
    workers_ = static_cast<int>(std::min<std::size_t>(limits.workers, slots_.size()));
  }

  Pilot play(const Sandbox& sandbox) {
    play_all(*this, sandbox, TournamentSettings::of(preview_.config), workers_);
    abandon_if_interrupted();
    Pilot pilot{.workers = workers_, .write_seconds = seconds_to_write(whole_records_, preview_)};
    for (Slot& slot : slots_) {
      if (slot.outcome) {
        pilot.matches.push_back(std::move(*slot.outcome));
      }
    }
    return pilot;
  }

  std::vector<ScheduledMatch> next_batch() override {
    const std::lock_guard lock(mutex_);
    std::deque<std::size_t>& waiting =
        !looks_.empty() ? looks_ : (!cut_looks_.empty() ? cut_looks_ : others_);
    is_over_ =
        is_over_ || (has_begun_ && is_past(last_start)) || (&waiting == &others_ && knows_enough());
    std::vector<ScheduledMatch> batch;
    if (!is_over_ && !waiting.empty() && in_play_ < workers_) {
      batch.push_back(start(waiting.front()));
      waiting.pop_front();
      has_begun_ = true;
    }
    return batch;
  }

  void take_results(std::vector<MatchRecord> records) override {
    const std::lock_guard lock(mutex_);
    for (MatchRecord& record : records) {
      Slot& slot = slots_[index(record.id)];
      const double seconds = end(slot, {.group = record.group,
                                        .scenario = record.scenario,
                                        .ticks = record.ticks,
                                        .seats = record.seats})
                                 .seconds;
      finished_ += 1;
      sum_ += seconds;
      sum_of_squares_ += seconds * seconds;
      if (whole_records_.size() < matches_to_write) {
        whole_records_.push_back(std::move(record));
      }
    }
  }

  bool withdraw(const ScheduledMatch& /*match*/) override { return false; }
  bool should_stop() const override { return interrupt_arrived(); }

 private:
  // A match that the pilot may play. Its place among the slots serves as its id.
  struct Slot {
    const Group* group;
    std::size_t rotation;
    Clock::time_point start{};
    Clock::time_point first_tick{};
    bool starts_kept_bot = false;
    std::optional<PilotMatch> outcome{};

    EntrantId entrant_in(Seat seat) const {
      return group->seats[(seat + rotation) % group->seats.size()];
    }
  };

  bool is_past(double share) const { return seconds_since(start_) >= share * limits_.seconds; }

  bool knows_enough() const {
    if (limits_.needs_results || finished_ < fewest_matches || !is_past(earliest_end)) {
      return false;
    }
    const double mean = sum_ / finished_;
    const double variance = sum_of_squares_ / finished_ - mean * mean;
    const double share_unplayed = 1 - finished_ / double(slots_.size());
    return variance * share_unplayed / finished_ <= std::pow(wanted_precision * mean, 2);
  }

  ScheduledMatch start(std::size_t id) {
    Slot& slot = slots_[id];
    const Group& group = *slot.group;
    ScheduledMatch match{.id = static_cast<MatchId>(id),
                         .group = group.id,
                         .scenario = &preview_.numbering.scenarios[index(group.scenario)],
                         .seed = group.seed};
    for (Seat seat = 0; seat < group.seats.size(); ++seat) {
      match.seats.push_back(bots_.at(slot.entrant_in(seat)));
    }
    // Reading the clock in every tick would slow instant bots down.
    const bool all_instant = std::ranges::all_of(match.seats, &Contestant::is_instant);
    match.watch = [this, id, tick_mask = all_instant ? 255 : 0](const Game& game) {
      if (game.ticks() == 1) {
        note_first_tick(slots_[id]);
      } else if (game.ticks() > 1 && (game.ticks() & tick_mask) == 0 && !game.over()) {
        cut_if_due(id, game.ticks());
      }
    };
    ++in_play_;
    slot.start = Clock::now();
    return match;
  }

  void note_first_tick(Slot& slot) {
    slot.first_tick = Clock::now();
    slot.starts_kept_bot = false;
    for (const EntrantId bot : slot.group->seats) {
      if (all_can_be_kept_ && bots_.at(bot)->options.keep_alive) {
        const std::lock_guard lock(mutex_);
        const bool is_new = kept_.emplace(std::this_thread::get_id(), bot).second;
        slot.starts_kept_bot = slot.starts_kept_bot || is_new;
      }
    }
  }

  // The graph drops a match that throws Interrupted, and ends its bots.
  void cut_if_due(std::size_t id, int ticks) {
    Slot& slot = slots_[id];
    const double thinking = seconds_since(slot.first_tick);
    const bool is_time_up = is_past(1);
    if (thinking < seconds_for_a_look && !is_time_up) {
      return;
    }
    const std::lock_guard lock(mutex_);
    const bool holds_up_looks = !looks_.empty() && !is_past(last_cut_of_a_look);
    if (!holds_up_looks && !is_time_up) {
      return;
    }
    MatchRecord record{.group = slot.group->id, .scenario = slot.group->scenario, .ticks = ticks};
    for (Seat seat = 0; seat < slot.group->seats.size(); ++seat) {
      record.seats.push_back({Score(), slot.entrant_in(seat)});
    }
    end(slot, std::move(record)).seconds_per_tick = thinking / (ticks - 1);
    cut_looks_.push_back(id);
    throw Interrupted();
  }

  PilotMatch& end(Slot& slot, MatchRecord record) {
    --in_play_;
    const Clock::time_point steady_from = slot.starts_kept_bot ? slot.first_tick : slot.start;
    return slot.outcome.emplace(
        PilotMatch{std::move(record), seconds_since(steady_from),
                   std::chrono::duration<double>(steady_from - slot.start).count()});
  }

  const Preview& preview_;
  std::map<EntrantId, const Contestant*> bots_;
  PilotLimits limits_;
  int workers_ = 1;
  // If a worker cannot keep all the kept bots, it goes on starting them, so that is no warm-up.
  bool all_can_be_kept_ = true;
  Clock::time_point start_ = Clock::now();
  std::vector<Slot> slots_;  // A slot in play belongs to its worker.

  std::mutex mutex_;  // It guards the members below.
  // These are the slots that wait, in the order in which they are played.
  std::deque<std::size_t> looks_;
  std::deque<std::size_t> cut_looks_;
  std::deque<std::size_t> others_;
  int in_play_ = 0;
  bool has_begun_ = false;
  bool is_over_ = false;
  std::set<std::pair<std::thread::id, EntrantId>> kept_;
  // These three describe the times of the finished matches.
  double finished_ = 0;
  double sum_ = 0;
  double sum_of_squares_ = 0;
  std::vector<MatchRecord> whole_records_;
};

}  // namespace

Pilot play_pilot(const Preview& preview, const Sandbox& sandbox, std::vector<Group> groups,
                 const PilotLimits& limits) {
  Random(1).shuffle(std::span(groups));
  return PilotFeed(preview, groups, limits).play(sandbox);
}

}  // namespace snakeladder
