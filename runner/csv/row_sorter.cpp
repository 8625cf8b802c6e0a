#include "runner/csv/row_sorter.hpp"

#include <sqlite3.h>

namespace snakeladder {

RowSorter::RowSorter() : connection_("", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE) {
  connection_.execute(
      "PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000; BEGIN;"
      "CREATE TABLE rows(grp, match_id, line, bytes)");
  insert_ = connection_.prepare("INSERT INTO rows VALUES (?, ?, ?, ?)");
}

void RowSorter::add_bytes(const SortKey& key, std::string_view bytes) {
  insert_->run(key.group, key.match, key.line, Blob{bytes});
}

std::optional<std::pair<std::int64_t, std::int64_t>> RowSorter::find_split_match() const {
  Statement split = connection_.prepare(
      "SELECT min(line), max(line) FROM rows "
      "WHERE EXISTS (SELECT * FROM rows WHERE grp != match_id) "
      "GROUP BY match_id HAVING min(grp) != max(grp) LIMIT 1");
  if (split.step()) {
    return std::pair(split.integer(0), split.integer(1));
  }
  return std::nullopt;
}

void RowSorter::sort() {
  connection_.execute("CREATE INDEX sorted ON rows(grp, match_id, line, bytes)");
}

void RowSorter::for_each_as_bytes(
    const std::function<void(const SortKey&, std::string_view)>& visit) const {
  Statement query = connection_.prepare(
      "SELECT grp, match_id, line, bytes FROM rows ORDER BY grp, match_id, line");
  while (query.step()) {
    visit({query.integer(0), query.integer(1), query.integer(2)}, query.bytes(3));
  }
}

}  // namespace snakeladder
