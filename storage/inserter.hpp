#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Adds results inside the caller's transaction.
class Inserter {
 public:
  Inserter(const Database& database, int width, int height);

  void add(const MatchRecord& match);
  // Of a bot's forfeits by one cause, the one with the highest match id is kept.
  void add(const ForfeitNote& note);
  void add(const RatingPoint& point);
  void add_ferret_visits(int cell, std::int64_t visits);

  // Call before each commit. Visits are summed until then: a row a step would swamp the file.
  void write_ferret_visits();

 private:
  int width_;
  Statement match_;
  Statement replay_;
  Statement seat_;
  Statement note_;
  Statement rating_;
  Statement ferret_;
  std::vector<std::int64_t> visits_;
};

}  // namespace snakeladder
