#include "runner/schedule/forfeit_bench.hpp"

namespace snakeladder {
namespace {

// These waits give a benched bot seven retries in a night.
constexpr std::chrono::seconds first_wait{20};
constexpr std::chrono::seconds longest_wait = std::chrono::hours(4);
constexpr int wait_growth = 3;

}  // namespace

void ForfeitBench::recall(EntrantId bot, bool forfeited) {
  streaks_.resize(std::max(streaks_.size(), index(bot) + 1));
  int& streak = streaks_[index(bot)];
  streak = forfeited ? std::min(streak + 1, forfeits_in_a_row) : 0;
}

ForfeitBench::Change ForfeitBench::observe(EntrantId bot, bool forfeited, Time now) {
  recall(bot, forfeited);
  if (streaks_[index(bot)] < forfeits_in_a_row) {
    return benched_.erase(bot) > 0 ? Change::back : Change::none;
  }
  const bool is_new = benched_.try_emplace(bot, Retry{now + first_wait, first_wait}).second;
  return is_new ? Change::benched : Change::none;
}

std::optional<EntrantId> ForfeitBench::take_retry(Time now) {
  for (auto& [bot, retry] : benched_) {
    if (retry.due <= now) {
      retry.wait = std::min(wait_growth * retry.wait, longest_wait);
      retry.due = now + retry.wait;
      return bot;
    }
  }
  return std::nullopt;
}

}  // namespace snakeladder
