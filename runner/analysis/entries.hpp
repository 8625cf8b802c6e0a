#pragma once

#include "runner/analysis/head_to_head.hpp"
#include "runner/stored/rulings.hpp"

namespace snakeladder {

// Makes the table from which a teacher gives marks. Each bot has a row, even if it never played.
class Entries {
 public:
  explicit Entries(const Database& database) : known_(registry_for_reading(database)) {}

  // Says whether some bot is a reference, or came as an upload.
  bool are_for_marking() const;
  NamedTable table(const Ranking& ranking, const RankedBots& ranked,
                   const HeadToHead& head_to_head) const;

 private:
  Row start_of_row(const Standing& bot, const BotSpec* spec) const;

  RuledRegistry known_;
};

}  // namespace snakeladder
