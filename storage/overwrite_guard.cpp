#include "storage/overwrite_guard.hpp"

namespace snakeladder {

OverwriteGuard::OverwriteGuard(Database& database) : database_(database), witness_(read_witness()) {
  // SQLite's own checkpoints would not look first, as WrittenFile::checkpoint does.
  database.connection().execute("PRAGMA wal_autocheckpoint = 0");
}

void OverwriteGuard::transaction(const std::function<void()>& work) {
  stop_if_overwritten();
  std::string witness;
  try {
    database_.connection().transaction([&] {
      check_witness();
      stop_if_overwritten();
      work();
      witness = read_witness();
      stop_if_overwritten();
    });
  } catch (const std::invalid_argument&) {
    // To SQLite, a file that has been overwritten may seem damaged.
    check_witness();
    stop_if_overwritten();
    throw;
  }
  witness_ = std::move(witness);
}

void OverwriteGuard::advance_witness() const {
  database_.connection().execute("UPDATE progress SET updated_ms = updated_ms + 1");
}

void OverwriteGuard::look() {
  const bool watch_found_it =
      database_.written_file().drop_log_if_overwritten(database_.connection());
  is_overwritten_ = is_overwritten_ || watch_found_it;
}

std::string OverwriteGuard::describe() const {
  return database_.path().string() +
         " was emptied or overwritten by another program while it was in use";
}

std::string OverwriteGuard::read_witness() const {
  Statement query = database_.connection().prepare(
      "SELECT printf('%d %d', (SELECT max(started_ms) FROM calls), "
      "(SELECT updated_ms FROM progress))");
  query.step();
  return query.text(0);
}

void OverwriteGuard::check_witness() {
  database_.connection().drop_cache();
  try {
    is_overwritten_ = is_overwritten_ || read_witness() != witness_;
  } catch (const std::invalid_argument&) {
    is_overwritten_ = true;
  }
}

void OverwriteGuard::stop_if_overwritten() {
  look();
  if (is_overwritten_) {
    throw std::runtime_error(describe());
  }
}

}  // namespace snakeladder
