#include "storage/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace snakeladder {
namespace {

constexpr std::chrono::milliseconds commit_interval{200};
constexpr std::size_t batch_bytes = std::size_t{1} << 20U;
constexpr std::size_t most_waiting_bytes = 2 * batch_bytes;
// Without a reader in the way, SQLite keeps the log near 4 MiB.
constexpr std::int64_t large_log_bytes = std::int64_t{32} << 20U;

std::size_t size_of(const MatchRecord& match) {
  std::size_t texts = match.metrics.size() * sizeof(MetricRecord);
  for (const SeatText& log : match.logs) {
    texts += log.text.size();
  }
  return texts + sizeof match + match.seats.size() * sizeof(SeatRecord) + match.replay.capacity() +
         match.ferret_trail.capacity() * sizeof(int);
}

}  // namespace

Writer::Writer(const Database& database, Call call, Warn warn)
    : database_(database),
      inserter_(database),
      call_(std::move(call)),
      warn_(std::move(warn)),
      log_bytes_to_warn_of_(std::max(large_log_bytes, 2 * database.log_bytes())),
      has_log_(database.has_log()),
      thread_([this] { serve(); }) {}

Writer::~Writer() { stop(); }

void Writer::submit(std::vector<MatchRecord> matches) {
  std::unique_lock lock(mutex_);
  progress_.wait(lock, [&] { return waiting_bytes_ < most_waiting_bytes || failure_; });
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  uncommitted_ += matches.size();
  for (MatchRecord& match : matches) {
    waiting_bytes_ += size_of(match);
    waiting_.push_back(std::move(match));
  }
  if (waiting_bytes_ >= batch_bytes) {
    work_.notify_one();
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
  work_.notify_one();
  progress_.wait(lock, [&] { return uncommitted_ == 0 || failure_; });
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void Writer::transact(const std::function<void(const Database&, Inserter&)>& work) {
  const std::lock_guard lock(database_.mutex());
  bool warned = false;
  const auto still_waiting = [&] {
    if (!std::exchange(warned, true)) {
      warn_(fmt::format("another program is reading {}; play goes on when it has finished",
                        database_.path().string()));
    }
  };
  database_.connection().transaction([&] { work(database_, inserter_); }, still_waiting);
}

void Writer::commit(std::vector<MatchRecord>& batch, const Notes& notes) {
  // Rows in key order are appended, which leaves pages full.
  std::ranges::sort(batch, {}, &MatchRecord::id);
  transact([&](const Database& database, Inserter& inserter) {
    if (notes.progress) {
      database.save_progress(*notes.progress);
    }
    if (notes.curves) {
      database.save_curves(*notes.curves);
    }
    if (batch.empty()) {
      return;
    }
    if (!call_id_) {
      call_id_ = database.add_call(call_);
    }
    for (MatchRecord& match : batch) {
      match.call = *call_id_;
      inserter.add(match);
    }
    inserter.write_ferret_visits();
  });
  if (const std::int64_t bytes = database_.log_bytes(); bytes > log_bytes_to_warn_of_) {
    log_bytes_to_warn_of_ = 4 * bytes;
    warn_(
        fmt::format("{0}-wal has grown to {1} MiB, and grows on until another program stops "
                    "reading {0}",
                    database_.path().string(), bytes >> 20U));
  }
}

void Writer::serve() {
  std::vector<MatchRecord> batch;
  for (bool last = false; !last; batch.clear()) {
    Notes notes;
    {
      std::unique_lock lock(mutex_);
      work_.wait_for(lock, commit_interval,
                     [&] { return stopping_ || flushing_ || waiting_bytes_ >= batch_bytes; });
      last = stopping_;
      flushing_ = false;
      batch.swap(waiting_);
      waiting_bytes_ = 0;
      if (!batch.empty() || (!in_trouble_ && (last || has_log_))) {
        std::swap(notes, notes_);
      }
    }
    progress_.notify_all();
    std::exception_ptr failure;
    try {
      if (!batch.empty() || notes.progress || notes.curves) {
        commit(batch, notes);
      }
    } catch (const std::exception&) {
      failure = std::current_exception();
      last = true;
    }
    in_trouble_ = in_trouble_ || failure || database_.has_moved();
    const std::lock_guard lock(mutex_);
    failure_ = failure;
    uncommitted_ -= batch.size();
    progress_.notify_all();
  }
}

void Writer::stop() {
  if (thread_.joinable()) {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    work_.notify_one();
    thread_.join();
  }
}

void Writer::finish() {
  stop();
  if (const std::lock_guard lock(database_.mutex()); database_.has_moved()) {
    throw std::runtime_error(database_.rescue());
  }
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

}  // namespace snakeladder
