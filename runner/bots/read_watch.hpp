#pragma once

#include <mutex>

#include "runner/base/change_alarm.hpp"
#include "runner/bots/read_inventory.hpp"

namespace snakeladder {

// Knows what some `read` paths hold, cheaply enough to be asked before and after each match. Any
// thread may use it.
//
// With few files, each question compares the stamps of all of them. With many, it does so when an
// alarm has rung. Some changes ring no alarm, so it also spends a hundredth of the time comparing.
class ReadWatch {
 public:
  ReadWatch(std::vector<std::string> read, TournamentPaths paths, const BotStore& store)
      : store_(store), inventory_(std::move(read), std::move(paths)) {
    arm();
  }

  // This number changes whenever a file is written, added or removed. It reads no file whole.
  std::uint64_t fingerprint();

  struct Look {
    std::uint64_t fingerprint = 0;
    std::shared_ptr<const ReadContents> contents;
  };
  // Throws BrokenBot if the files keep changing.
  Look look();

 private:
  void arm();
  void bring_up_to_date();

  std::mutex mutex_;
  const BotStore& store_;
  ReadInventory inventory_;
  ChangeAlarm alarm_;
  std::chrono::steady_clock::time_point next_sweep_;
  Look last_;
};

// This is thrown for a match of a bot whose `read` files are not those of its version.
class ReadFilesChanged : public std::system_error {
 public:
  ReadFilesChanged(const std::string& message, bool is_awaited)
      : std::system_error(ESTALE, std::generic_category()),
        message_(message),
        is_awaited_(is_awaited) {}

  const char* what() const noexcept override { return message_.what(); }
  // Whether a new version will take the bot's place, so that the match can wait to be withdrawn.
  bool is_awaited() const { return is_awaited_; }

 private:
  std::runtime_error message_;  // Unlike a string, this is copied without throwing.
  bool is_awaited_;
};

}  // namespace snakeladder
