#pragma once

#include <bitset>
#include <span>
#include <string>

#include "storage/records.hpp"

namespace snakeladder {

// How often one side of an experiment forfeited, and by which causes.
class ForfeitCount {
 public:
  // Counts the forfeits of these bots in these matches.
  void add(std::span<const MatchRecord> matches, std::span<const EntrantId> bots);
  ForfeitCount& operator+=(const ForfeitCount& other);

  std::int64_t total() const { return total_; }
  // Gives a text such as "exit, timeout".
  std::string causes() const;

 private:
  std::int64_t total_ = 0;
  std::bitset<death_names.size()> causes_;
};

// The forfeits of the two sides that are compared, and of the opponents that both meet.
struct ForfeitsBySide {
  ForfeitCount first;
  ForfeitCount second;
  ForfeitCount opponents;

  ForfeitsBySide& operator+=(const ForfeitsBySide& other);
  ForfeitCount all() const;
};

// Gives a line such as "forfeits: 106 by old (exit)", or an empty text if there were none. Each
// count comes with the words that follow its number.
std::string describe_forfeits(std::initializer_list<std::pair<ForfeitCount, std::string>> counts);

}  // namespace snakeladder
