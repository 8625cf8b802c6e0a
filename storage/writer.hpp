#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "storage/inserter.hpp"
#include "storage/overwrite_guard.hpp"
#include "storage/spare_copy.hpp"

namespace snakeladder {

// The one thread that writes while matches are played. It commits a few times a second, each time
// whole matches. Until finish(), others use the database only under its mutex.
class Writer {
 public:
  using Warn = std::function<void(const std::string&)>;

  // `call` is for the matches that have no `played_in`. Each call is stored with its first match.
  // `warn` hears of a log that grows too large.
  Writer(Database& database, Call call, Warn warn);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  // Blocks while too much is waiting. Once a commit has failed, it throws that failure, unless
  // finish() can save the matches elsewhere.
  void submit(std::vector<MatchRecord> matches);
  // These notes go with the next commit. Under a rollback journal a commit must wait for readers,
  // so there they wait for a commit of matches, or for finish().
  void note_progress(ProgressRecord progress);
  void note_curves(std::vector<CurvePoint> points);
  // Returns when all that was submitted is committed.
  void flush();
  // Runs other work in a transaction, between two commits.
  void transact(const std::function<void(Database&, Inserter&)>& work);
  // Says whether no more matches should be started, because a commit has failed, or the file has
  // moved or been overwritten.
  bool in_trouble() const { return in_trouble_; }
  // Commits the rest. Throws if anything was lost, or is no longer where the user expects it.
  void finish();

 private:
  struct Notes {
    std::optional<ProgressRecord> progress;
    std::optional<std::vector<CurvePoint>> curves;
  };

  void serve();
  // Returns the failure, if there was one.
  std::exception_ptr store(std::vector<MatchRecord>& batch, const Notes& notes);
  void commit(std::vector<MatchRecord>& batch, const Notes& notes);
  void tend_log();
  void stop();
  // Writes the spare copy to a file, unless it is empty. Returns the words that tell the user so.
  std::string save_spare_matches() const;

  Database& database_;
  Inserter inserter_;
  std::shared_ptr<const Call> own_call_;
  Warn warn_;
  std::int64_t log_bytes_to_warn_of_;
  bool has_log_;
  // These three are used under the database's mutex.
  OverwriteGuard guard_;
  SpareCopy spare_;
  bool has_given_up_ = false;  // on a lock, because the user interrupted the wait
  std::atomic<bool> saves_elsewhere_ = false;
  std::atomic<bool> in_trouble_ = false;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_moved_on_;
  std::vector<MatchRecord> waiting_;
  Notes notes_;
  std::size_t waiting_bytes_ = 0;
  std::size_t uncommitted_ = 0;
  bool flushing_ = false;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace snakeladder
