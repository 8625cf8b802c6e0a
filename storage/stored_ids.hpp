#pragma once

#include <bitset>
#include <unordered_map>

#include "storage/database.hpp"

namespace snakeladder {

// Says which matches some databases held when this object was made, and may also find later ones.
// It reads their ids a block at a time, and a Writer may be at work meanwhile.
class StoredIds {
 public:
  explicit StoredIds(std::vector<const Database*> databases);

  bool has(MatchId id);
  // Visits each id once. Do not call it while a Writer is at work.
  void for_each(const std::function<void(MatchId)>& visit) const;

 private:
  static constexpr std::int64_t block_size = 1024;

  std::vector<const Database*> databases_;
  MatchId end_{};
  std::unordered_map<std::int64_t, std::bitset<block_size>> blocks_;
};

}  // namespace snakeladder
