#pragma once

#include "runner/analysis/head_to_head.hpp"
#include "runner/bots/upload_records.hpp"
#include "runner/stored/rulings.hpp"

namespace snakeladder {

// Makes the table from which a teacher gives marks. Each bot has a row, even if it never played.
class Entries {
 public:
  explicit Entries(const Database& database);

  bool are_for_marking() const { return known_.has_entries(); }
  NamedTable table(const Ranking& ranking, const RankedBots& ranked,
                   const HeadToHead& head_to_head) const;

 private:
  struct Status {
    std::string word;
    std::string reason{};
  };

  Status status_of(const Standing& bot, const BotSpec* spec) const;
  Row start_of_row(const Standing& bot, const BotSpec* spec) const;

  RuledRegistry known_;
  UploadRecords uploads_;
  std::map<EntrantId, std::string> last_forfeits_;  // only if some bot is benched
};

}  // namespace snakeladder
