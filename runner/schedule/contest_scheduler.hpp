#pragma once

#include <vector>

#include "runner/schedule/contest.hpp"
#include "runner/schedule/scheduler.hpp"

namespace snakeladder {

// Plays a contest, a round at a time.
class ContestScheduler final : public Scheduler {
 public:
  ContestScheduler(Contest& contest, std::int64_t seed, std::vector<Entrant> entrants)
      : contest_(contest), seed_(seed), entrants_(under_seed_names(std::move(entrants))) {}

  std::variant<Group, Wait, Done> next() override;
  void on_result(const GroupResult& result) override { contest_.add(result.matches); }
  bool wants_finished(Group& group) override { return contest_.owns(group.id); }
  Status status() const override;

 private:
  Contest& contest_;
  std::int64_t seed_;
  std::vector<Entrant> entrants_;
  std::int64_t round_ = 0;
  // These are the round's tables, and how many of its groups have been handed out or skipped.
  std::vector<Entrants> tables_;
  std::int64_t handed_out_ = 0;
};

}  // namespace snakeladder
