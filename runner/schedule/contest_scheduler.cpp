#include "runner/schedule/contest_scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace snakeladder {

std::variant<Group, Wait, Done> ContestScheduler::next() {
  for (; round_ < contest_.rounds() && contest_.has_ended(round_); ++round_) {
    tables_.clear();
    handed_out_ = 0;
  }
  if (round_ == contest_.rounds()) {
    return Done();
  }
  if (tables_.empty()) {
    tables_ = contest_.tables_of(round_);
  }
  const std::int64_t at_table = contest_.groups_at_table();
  while (handed_out_ < std::ssize(tables_) * at_table) {
    const std::int64_t table = handed_out_ / at_table;
    if (tables_[table].empty()) {
      handed_out_ += at_table;
      continue;
    }
    const std::int64_t group = handed_out_++ % at_table;
    const ContestSetup& setup = contest_.setup();
    const Scenario& scenario = setup.scenarios[group % std::ssize(setup.scenarios)];
    const std::string purpose =
        fmt::format("{} {}", setup.format->name, group / std::ssize(setup.scenarios));
    return Group{contest_.id_of(round_, table, group), scenario.id, round_,
                 group_seed(seed_, purpose, scenario, round_, tables_[table], entrants_),
                 tables_[table]};
  }
  return Wait();
}

Scheduler::Status ContestScheduler::status() const {
  return {
      fmt::format("round {} of {}", std::min(round_ + 1, contest_.rounds()), contest_.rounds())};
}

}  // namespace snakeladder
