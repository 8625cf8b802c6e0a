#pragma once

#include "runner/schedule/plan.hpp"
#include "runner/schedule/scheduler.hpp"

namespace snakeladder {

// Round robin, gauntlet and random tables: all that a Plan wants, whatever the results.
class PlanScheduler final : public Scheduler {
 public:
  PlanScheduler(const Plan& plan, Shard shard, std::int64_t seed, std::vector<Entrant> entrants)
      : plan_(plan), shard_(shard), seed_(seed), entrants_(std::move(entrants)) {}

  std::variant<Group, Wait, Done> next() override {
    auto table = plan_.next(cursor_, shard_);
    if (!table) {
      return Done();
    }
    const Seed seed = group_seed(seed_, "run", table->round, table->seats, entrants_);
    return Group{table->id, {}, table->round, seed, std::move(table->seats)};
  }

  bool needs_results() const override { return false; }
  void on_result(const GroupResult& /*result*/) override {}

 private:
  const Plan& plan_;
  Shard shard_;
  std::int64_t seed_;
  std::vector<Entrant> entrants_;
  Plan::Cursor cursor_;
};

}  // namespace snakeladder
