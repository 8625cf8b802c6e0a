#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "storage/inserter.hpp"

namespace snakeladder {

// The one thread that writes while matches are played. It commits a few times a second, each time
// whole matches. The database is its alone until finish().
class Writer {
 public:
  Writer(const Database& database, int width, int height);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  // Blocks while too much is waiting. Once a commit has failed, throws that failure.
  void submit(std::vector<MatchRecord> matches);
  // Runs other work in a transaction, between two commits.
  void transact(const std::function<void(const Database&, Inserter&)>& work);
  // Commits the rest, and throws if anything was lost.
  void finish();

 private:
  void serve();
  void stop();

  const Database& database_;
  Inserter inserter_;
  std::mutex database_mutex_;

  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable room_;
  std::vector<MatchRecord> waiting_;
  std::size_t waiting_bytes_ = 0;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace snakeladder
