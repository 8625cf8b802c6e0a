#pragma once

#include "storage/database.hpp"

namespace snakeladder {

// Runs a writer's transactions, but none on a file that another program has overwritten.
//
// It goes by a witness: the times in the tables `calls` and `progress`, which users have no reason
// to edit. A file that shows other times is not the one that the last commit went to. That reveals
// any overwriting under a rollback journal. A log can hide one from it, which FileWatch then finds.
//
// Use it under the database's mutex.
class OverwriteGuard {
 public:
  explicit OverwriteGuard(Database& database);

  // Throws std::runtime_error with describe() if the file has been overwritten.
  void transaction(const std::function<void()>& work);
  // Changes the witness. A transaction that adds matches, and saves no progress, must call it.
  void advance_witness() const;

  // Looks again for an overwriting. This needs no lock on the file.
  void look();
  bool is_overwritten() const { return is_overwritten_; }
  std::string describe() const;

 private:
  std::string read_witness() const;
  void check_witness();
  void stop_if_overwritten();

  Database& database_;
  std::string witness_;
  bool is_overwritten_ = false;
};

}  // namespace snakeladder
