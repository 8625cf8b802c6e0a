#pragma once

#include <functional>
#include <span>

#include "storage/records.hpp"

namespace snakeladder {

// Matches in a fraction of the memory that their records take. The ferret's trails are left out,
// since the replays give them again. The bytes never leave the process.
class PackedMatches {
 public:
  explicit PackedMatches(std::span<const MatchRecord> matches);

  std::size_t size() const { return size_; }
  void for_each(const std::function<void(MatchRecord&)>& visit) const;

 private:
  std::size_t size_;
  std::string bytes_;
  std::vector<std::shared_ptr<const Call>> calls_;
};

}  // namespace snakeladder
