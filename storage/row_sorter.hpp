#pragma once

#include <functional>
#include <optional>

#include "storage/sqlite.hpp"

namespace snakeladder {

// Brings rows that come in any order together by group and match, in a temporary file, so that a
// CSV of any length is ranked in constant memory.
class RowSorter {
 public:
  struct Row {
    std::int64_t group;
    std::int64_t match;
    std::int64_t line;
    std::int64_t entrant;
    double place;
    std::int64_t ferret_visits;
    std::int64_t scenario;
  };

  RowSorter();

  void add(const Row& row);
  // Ends the adding. Returns two lines that put one match in different groups, if there are any.
  std::optional<std::pair<std::int64_t, std::int64_t>> sort();
  // By group, then match, then line.
  void for_each(const std::function<void(const Row&)>& visit) const;

 private:
  SqliteConnection connection_;
  std::optional<Statement> insert_;
};

}  // namespace snakeladder
