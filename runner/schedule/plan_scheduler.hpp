#pragma once

#include "engine/random.hpp"
#include "runner/schedule/plan.hpp"
#include "runner/schedule/scheduler.hpp"

namespace snakeladder {

// Gives all the tables that a Plan wants, whatever the results.
class PlanScheduler final : public Scheduler {
 public:
  PlanScheduler(const Plan& plan, Shard shard, std::vector<Entrant> entrants)
      : plan_(plan), shard_(shard), entrants_(under_seed_names(std::move(entrants))) {}

  std::variant<Group, Wait, Done> next() override {
    auto table = plan_.next(cursor_, shard_);
    if (!table) {
      return Done();
    }
    const Numbering& numbering = plan_.numbering();
    const Seed seed = group_seed(numbering.seed, "run", numbering.scenarios[index(table->scenario)],
                                 table->round, table->seats, entrants_);
    if (table->is_seated_by_lot) {
      // The seed is scrambled, so that the lot is not the game's own first draw.
      Random(scramble(index(seed))).shuffle<EntrantId>(table->seats);
    }
    return Group{table->id, table->scenario, table->round, seed, std::move(table->seats)};
  }

  bool needs_results() const override { return false; }
  void on_result(const GroupResult& /*result*/) override {}

 private:
  const Plan& plan_;
  Shard shard_;
  std::vector<Entrant> entrants_;
  Plan::Cursor cursor_;
};

}  // namespace snakeladder
