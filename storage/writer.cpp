#include "storage/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "storage/editor.hpp"

namespace snakeladder {
namespace {

constexpr std::chrono::milliseconds commit_interval{200};
constexpr std::size_t batch_bytes = std::size_t{1} << 20U;
constexpr std::size_t most_waiting_bytes = 2 * batch_bytes;
// This is where SQLite itself would make a checkpoint, and keeps the log near 4 MiB.
constexpr std::int64_t pages_between_checkpoints = 1000;
// Only a reader that is in the way lets the log grow so far.
constexpr std::int64_t large_log_bytes = std::int64_t{32} << 20U;

}  // namespace

Writer::Writer(Database& database, Call call, Warn warn)
    : database_(database),
      inserter_(database),
      own_call_(std::make_shared<const Call>(std::move(call))),
      warn_(std::move(warn)),
      log_bytes_to_warn_of_(std::max(large_log_bytes, 2 * database.written_file().log_bytes())),
      has_log_(database.written_file().has_log()),
      guard_(database),
      spare_(database),
      thread_([this] { serve(); }) {}

Writer::~Writer() { stop(); }

void Writer::submit(std::vector<MatchRecord> matches) {
  std::unique_lock lock(mutex_);
  has_moved_on_.wait(lock, [&] { return waiting_bytes_ < most_waiting_bytes || failure_; });
  if (failure_ && !saves_elsewhere_) {
    std::rethrow_exception(failure_);
  }
  uncommitted_ += matches.size();
  for (MatchRecord& match : matches) {
    if (!match.played_in) {
      match.played_in = own_call_;
    }
    waiting_bytes_ += bytes_of(match);
    waiting_.push_back(std::move(match));
  }
  if (waiting_bytes_ >= batch_bytes) {
    has_work_.notify_one();
  }
}

void Writer::note_progress(ProgressRecord progress) {
  const std::lock_guard lock(mutex_);
  notes_.progress = std::move(progress);
}

void Writer::note_curves(std::vector<CurvePoint> points) {
  const std::lock_guard lock(mutex_);
  notes_.curves = std::move(points);
}

void Writer::flush() {
  std::unique_lock lock(mutex_);
  flushing_ = true;
  has_work_.notify_one();
  has_moved_on_.wait(lock, [&] { return uncommitted_ == 0 || failure_; });
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void Writer::transact(const std::function<void(Database&, Inserter&)>& work) {
  const std::lock_guard lock(database_.mutex());
  guard_.transaction([&] {
    work(database_, inserter_);
    spare_.renew_catalog(database_);
  });
}

void Writer::commit(std::vector<MatchRecord>& batch, const Notes& notes) {
  // Rows in key order are appended, which leaves pages full.
  std::ranges::sort(batch, {}, &MatchRecord::id);
  guard_.transaction([&] {
    if (notes.progress) {
      Editor(database_).save_progress(*notes.progress);
    } else {
      guard_.advance_witness();
    }
    if (notes.curves) {
      Editor(database_).save_curves(*notes.curves);
    }
    if (batch.empty()) {
      return;
    }
    for (const MatchRecord& match : batch) {
      inserter_.add(match);
    }
    inserter_.write_sums();
  });
}

void Writer::tend_log() {
  if (database_.written_file().pages_in_log() >= pages_between_checkpoints) {
    database_.written_file().checkpoint(database_.connection());
  }
  if (const std::int64_t bytes = database_.written_file().log_bytes();
      bytes > log_bytes_to_warn_of_) {
    log_bytes_to_warn_of_ = 4 * bytes;
    warn_(
        fmt::format("{0}-wal has grown to {1} MiB, and grows on until another program stops "
                    "reading {0}",
                    database_.path().string(), bytes >> 20U));
  }
}

std::exception_ptr Writer::store(std::vector<MatchRecord>& batch, const Notes& notes) {
  const std::lock_guard lock(database_.mutex());
  std::exception_ptr failure;
  try {
    if (!batch.empty() || notes.progress || notes.curves) {
      commit(batch, notes);
      tend_log();
    }
  } catch (const DatabaseBusy&) {
    has_given_up_ = true;
    failure = std::current_exception();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  if (failure) {
    spare_.add_unstored(batch);
  } else {
    spare_.add_stored(batch);
  }
  guard_.look();
  saves_elsewhere_ = guard_.is_overwritten() || has_given_up_;
  in_trouble_ = in_trouble_ || failure || saves_elsewhere_ || database_.written_file().has_moved();
  return failure;
}

void Writer::serve() {
  std::vector<MatchRecord> batch;
  for (bool last = false; !last; batch.clear()) {
    Notes notes;
    {
      std::unique_lock lock(mutex_);
      has_work_.wait_for(lock, commit_interval,
                         [&] { return stopping_ || flushing_ || waiting_bytes_ >= batch_bytes; });
      last = stopping_;
      flushing_ = false;
      batch.swap(waiting_);
      waiting_bytes_ = 0;
      const bool notes_may_go_alone = !in_trouble_ && (last || has_log_);
      if (!batch.empty() || notes_may_go_alone) {
        std::swap(notes, notes_);
      }
    }
    has_moved_on_.notify_all();
    const std::exception_ptr failure = store(batch, notes);
    last = last || failure;
    const std::lock_guard lock(mutex_);
    failure_ = failure;
    uncommitted_ -= batch.size();
    has_moved_on_.notify_all();
  }
}

void Writer::stop() {
  if (thread_.joinable()) {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    has_work_.notify_one();
    thread_.join();
  }
}

std::string Writer::save_spare_matches() const {
  if (spare_.count_matches() == 0) {
    return {};
  }
  const WrittenFile& file = database_.written_file();
  Database rescued =
      Database::open_to_write(file.rescue_path(), Database::Journal::rollback, file.mode());
  spare_.write_to(rescued);
  return fmt::format(
      "; the last {} matches are in {}. Add them with `snakeladder merge` before you play on",
      spare_.count_matches(), rescued.path().string());
}

void Writer::finish() {
  stop();
  const std::lock_guard lock(database_.mutex());
  // These came after the writer's thread had failed.
  spare_.add_unstored(waiting_);
  waiting_.clear();
  guard_.look();
  if (guard_.is_overwritten()) {
    throw std::runtime_error(fmt::format("{}, which destroyed the matches in it{}",
                                         guard_.describe(), save_spare_matches()));
  }
  if (has_given_up_) {
    spare_.forget_stored();
    throw DatabaseBusy(fmt::format("interrupted while another program had {} locked{}",
                                   database_.path().string(), save_spare_matches()));
  }
  if (database_.written_file().has_moved()) {
    throw std::runtime_error(database_.written_file().rescue(database_.connection()));
  }
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  database_.written_file().checkpoint(database_.connection());
}

}  // namespace snakeladder
