#pragma once

#include <span>
#include <string>

#include "runner/config/config.hpp"

namespace snakeladder {

// Keeps in the store when each bot's upload was last taken, and when and why one was last refused.
// A time is that at which the call of `add` began, since a slow check may end after a later one.
class UploadRecords {
 public:
  explicit UploadRecords(const Config& config) : store_(config.store()) {}

  // These two keep a record of a later call, if there is one.
  void note_taken(const std::string& bot, std::int64_t time) const;
  void note_refused(const BotSpec& bot, std::int64_t time, const std::string& feedback) const;
  // Moves the records of a renamed bot, so that none is left for a newcomer with an old name.
  void take_over(const std::string& bot, std::span<const std::string> former_names) const;

  bool was_taken_after(const BotSpec& bot, std::int64_t time) const;
  // Gives the feedback on the bot's latest upload if that was refused, and otherwise an empty text.
  std::string refusal_of(const BotSpec& bot) const;

 private:
  struct Record {
    std::int64_t time = 0;
    std::string submission{};  // the bot's key at that time
    std::string text{};
  };

  fs::path file_of(const std::string& bot, std::string_view kind) const;
  Record read(const std::string& bot, std::string_view kind) const;
  // Gives the later of the records under the bot's name and its former name.
  Record latest(const BotSpec& bot, std::string_view kind) const;
  void write(const std::string& bot, std::string_view kind, const Record& record) const;

  fs::path store_;
};

}  // namespace snakeladder
