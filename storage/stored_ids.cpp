#include "storage/stored_ids.hpp"

namespace snakeladder {

StoredIds::StoredIds(std::vector<const Database*> databases) : databases_(std::move(databases)) {
  for (const Database* database : databases_) {
    end_ = std::max(end_, database->last_match_id().value_or(MatchId{-1}) + 1);
  }
}

bool StoredIds::has(MatchId id) {
  constexpr std::size_t most_blocks = 2048;
  if (id >= end_) {
    return false;
  }
  if (blocks_.size() > most_blocks) {
    blocks_.clear();
  }
  const std::int64_t first = number(id) - number(id) % block_size;
  const auto [block, is_new] = blocks_.try_emplace(first);
  if (is_new) {
    for (const Database* database : databases_) {
      const std::lock_guard lock(database->mutex());
      for (const MatchId stored :
           database->match_ids({MatchId{first}, MatchId{first + block_size}}, block_size)) {
        block->second.set(number(stored) - first);
      }
    }
  }
  return block->second.test(number(id) - first);
}

void StoredIds::for_each(const std::function<void(MatchId)>& visit) const {
  constexpr int stretch = 8192;
  for (auto database = databases_.begin(); database != databases_.end(); ++database) {
    StoredIds earlier({databases_.begin(), database});
    for (auto ids = (*database)->match_ids({}, stretch); !ids.empty();
         ids = (*database)->match_ids({ids.back() + 1}, stretch)) {
      for (const MatchId id : ids) {
        if (!earlier.has(id)) {
          visit(id);
        }
      }
    }
  }
}

}  // namespace snakeladder
