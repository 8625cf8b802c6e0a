#include "runner/schedule/forfeit_count.hpp"

#include <algorithm>

#include "runner/base/strings.hpp"

namespace snakeladder {

void ForfeitCount::add(std::span<const MatchRecord> matches, std::span<const EntrantId> bots) {
  for (const MatchRecord& match : matches) {
    for (const SeatRecord& seat : match.seats) {
      if (is_forfeit(seat.death) && std::ranges::count(bots, seat.entrant) != 0) {
        ++total_;
        causes_.set(static_cast<std::size_t>(seat.death));
      }
    }
  }
}

ForfeitCount& ForfeitCount::operator+=(const ForfeitCount& other) {
  total_ += other.total_;
  causes_ |= other.causes_;
  return *this;
}

std::string ForfeitCount::causes() const {
  std::vector<std::string_view> names;
  for (std::size_t cause = 0; cause < causes_.size(); ++cause) {
    if (causes_[cause]) {
      names.push_back(death_names[cause]);
    }
  }
  return joined(names);
}

ForfeitsBySide& ForfeitsBySide::operator+=(const ForfeitsBySide& other) {
  first += other.first;
  second += other.second;
  opponents += other.opponents;
  return *this;
}

ForfeitCount ForfeitsBySide::all() const {
  ForfeitCount sum = first;
  sum += second;
  sum += opponents;
  return sum;
}

std::string describe_forfeits(std::initializer_list<std::pair<ForfeitCount, std::string>> counts) {
  std::vector<std::string> parts;
  for (const auto& [count, whose] : counts) {
    if (count.total() > 0) {
      parts.push_back(fmt::format("{} {} ({})", with_commas(count.total()), whose, count.causes()));
    }
  }
  return parts.empty() ? "" : "forfeits: " + joined(parts, "; ");
}

}  // namespace snakeladder
