#include "storage/writer.hpp"

#include <algorithm>
#include <utility>

namespace snakeladder {
namespace {

constexpr std::chrono::milliseconds commit_interval{200};
constexpr std::size_t batch_bytes = std::size_t{1} << 20U;
constexpr std::size_t most_waiting_bytes = 2 * batch_bytes;

std::size_t size_of(const MatchRecord& match) {
  return sizeof match + match.seats.size() * sizeof(SeatRecord) + match.replay.capacity() +
         match.ferret_trail.capacity() * sizeof(int);
}

}  // namespace

Writer::Writer(const Database& database, int width, int height)
    : database_(database), inserter_(database, width, height), thread_([this] { serve(); }) {}

Writer::~Writer() { stop(); }

void Writer::submit(std::vector<MatchRecord> matches) {
  std::unique_lock lock(mutex_);
  room_.wait(lock, [&] { return waiting_bytes_ < most_waiting_bytes || failure_; });
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  for (MatchRecord& match : matches) {
    waiting_bytes_ += size_of(match);
    waiting_.push_back(std::move(match));
  }
  if (waiting_bytes_ >= batch_bytes) {
    work_.notify_one();
  }
}

void Writer::transact(const std::function<void(const Database&, Inserter&)>& work) {
  const std::lock_guard lock(database_mutex_);
  database_.connection().transaction([&] { work(database_, inserter_); });
}

void Writer::serve() {
  std::vector<MatchRecord> batch;
  for (bool last = false; !last; batch.clear()) {
    {
      std::unique_lock lock(mutex_);
      work_.wait_for(lock, commit_interval,
                     [&] { return stopping_ || waiting_bytes_ >= batch_bytes; });
      last = stopping_;
      batch.swap(waiting_);
      waiting_bytes_ = 0;
    }
    room_.notify_all();
    if (batch.empty()) {
      continue;
    }
    // Rows in key order are appended, which leaves pages full.
    std::ranges::sort(batch, {}, &MatchRecord::id);
    try {
      transact([&](const Database& /*database*/, Inserter& inserter) {
        for (const MatchRecord& match : batch) {
          inserter.add(match);
        }
        inserter.write_ferret_visits();
      });
    } catch (const std::exception&) {
      const std::lock_guard lock(mutex_);
      failure_ = std::current_exception();
      room_.notify_all();
      return;
    }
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
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

}  // namespace snakeladder
