#include "storage/row_sorter.hpp"

#include <sqlite3.h>

namespace snakeladder {

RowSorter::RowSorter() : connection_("", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE) {
  connection_.execute(
      "PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000; BEGIN;"
      "CREATE TABLE rows(line, grp, match_id, entrant, place, visits, scenario)");
  insert_ = connection_.prepare("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?, ?)");
}

void RowSorter::add(const Row& row) {
  insert_->run(row.line, row.group, row.match, row.entrant, row.place, row.ferret_visits,
               row.scenario);
}

std::optional<std::pair<std::int64_t, std::int64_t>> RowSorter::sort() {
  Statement split = connection_.prepare(
      "SELECT min(line), max(line) FROM rows WHERE EXISTS (SELECT * FROM rows WHERE grp != "
      "match_id) "
      "GROUP BY match_id HAVING min(grp) != max(grp) LIMIT 1");
  if (split.step()) {
    return std::pair(split.integer(0), split.integer(1));
  }
  connection_.execute(
      "CREATE INDEX sorted ON rows(grp, match_id, line, entrant, place, visits, scenario)");
  return std::nullopt;
}

void RowSorter::for_each(const std::function<void(const Row&)>& visit) const {
  Statement query = connection_.prepare(
      "SELECT grp, match_id, line, entrant, place, visits, scenario FROM rows ORDER BY grp, "
      "match_id, line, "
      "entrant");
  while (query.step()) {
    visit({query.integer(0), query.integer(1), query.integer(2), query.integer(3), query.real(4),
           query.integer(5), query.integer(6)});
  }
}

}  // namespace snakeladder
