#pragma once

#include <functional>
#include <span>

#include "storage/records.hpp"

namespace snakeladder {

// Matches in a fraction of the memory that their records take.
class PackedMatches {
 public:
  explicit PackedMatches(std::span<MatchRecord> matches);

  std::size_t size() const { return size_; }
  void for_each(const std::function<void(MatchRecord&)>& visit) const;

 private:
  std::size_t size_;
  std::string bytes_;
  std::vector<std::shared_ptr<const Call>> calls_;
};

}  // namespace snakeladder
