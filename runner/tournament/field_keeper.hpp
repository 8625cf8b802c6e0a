#pragma once

#include "runner/schedule/ladder_scheduler.hpp"
#include "runner/tournament/config_watcher.hpp"
#include "runner/tournament/driver.hpp"
#include "runner/tournament/open_tournament.hpp"

namespace snakeladder {

Entrants ids_of(std::span<const Contestant> contestants);

// Brings a running ladder's database and scheduler in line with its config.
class FieldKeeper {
 public:
  FieldKeeper(OpenTournament& tournament, ConfigWatcher& watcher, Driver& driver,
              LadderScheduler& scheduler);

  // If this fails, the next call makes up for it.
  void follow_config();
  // Stores which bots have been benched, or have come back, since the last call.
  void store_bench_events();

 private:
  // While a ladder runs, only these decide which matches count, and for whom.
  struct CountBasis {
    explicit CountBasis(std::span<const Entrant> entrants);
    bool operator==(const CountBasis&) const = default;

    Entrants disqualified;
    Entrants read_as_another;
  };

  void take_rulings(const Config& config);
  void admit(Contestant& bot);
  void seat_field();
  void count_afresh(std::span<const Entrant> entrants);

  BotBuilder::Field& field_;
  ConfigWatcher& watcher_;
  Driver& driver_;
  LadderScheduler& scheduler_;
  CountBasis counted_by_;
  bool is_out_of_date_ = false;
};

}  // namespace snakeladder
