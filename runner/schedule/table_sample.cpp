#include "runner/schedule/table_sample.hpp"

#include <algorithm>

namespace snakeladder {

TableSample::TableSample(std::int64_t all, std::int64_t size, std::vector<std::int64_t> kept,
                         std::uint64_t key)
    : kept_(std::move(kept)),
      others_(all - std::ssize(kept_)),
      others_in_round_(size - std::ssize(kept_)),
      order_of_others_(others_, key) {
  std::ranges::sort(kept_);
  others_below_.reserve(kept_.size());
  for (const std::int64_t table : kept_) {
    others_below_.push_back(table - std::ssize(others_below_));
  }
}

// The product is unsigned, so that the rounds of a damaged file cannot make it overflow.
std::int64_t TableSample::first_turn_in(std::int64_t round) const {
  return std::int64_t(std::uint64_t(round) * std::uint64_t(others_in_round_) %
                      std::uint64_t(others_));
}

std::int64_t TableSample::table_at(std::int64_t round, std::int64_t index) const {
  if (index < std::ssize(kept_)) {
    return kept_[index];
  }
  const std::int64_t turn = (first_turn_in(round) + index - std::ssize(kept_)) % others_;
  const std::int64_t other = order_of_others_.number_at(turn);
  return other + (std::ranges::upper_bound(others_below_, other) - others_below_.begin());
}

std::optional<std::int64_t> TableSample::index_of(std::int64_t round, std::int64_t table) const {
  const std::int64_t kept_below = std::ranges::lower_bound(kept_, table) - kept_.begin();
  if (kept_below < std::ssize(kept_) && kept_[kept_below] == table) {
    return kept_below;
  }
  const std::int64_t turn = order_of_others_.position_of(table - kept_below);
  const std::int64_t turn_in_round = (turn - first_turn_in(round) + others_) % others_;
  if (turn_in_round >= others_in_round_) {
    return std::nullopt;
  }
  return std::ssize(kept_) + turn_in_round;
}

}  // namespace snakeladder
