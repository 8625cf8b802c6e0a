#include "runner/bots/upload_records.hpp"

#include <algorithm>

#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/bot_store.hpp"

namespace snakeladder {

void UploadRecords::note_taken(const std::string& bot, std::int64_t time) const {
  write(bot, "taken", {time});
}

void UploadRecords::note_refused(const BotSpec& bot, std::int64_t time,
                                 const std::string& feedback) const {
  write(bot.name, "refused", {time, bot.submission, feedback});
}

void UploadRecords::take_over(const std::string& bot,
                              std::span<const std::string> former_names) const {
  for (const std::string& former : former_names) {
    for (const char* kind : {"taken", "refused"}) {
      if (fs::exists(file_of(former, kind))) {
        write(bot, kind, read(former, kind));
        fs::remove(file_of(former, kind));
      }
    }
  }
}

bool UploadRecords::was_taken_after(const BotSpec& bot, std::int64_t time) const {
  return latest(bot, "taken").time > time;
}

std::string UploadRecords::refusal_of(const BotSpec& bot) const {
  const Record refusal = latest(bot, "refused");
  // A bot whose `submission` differs has a later upload, or is another author's.
  const bool applies = refusal.submission == bot.submission && !was_taken_after(bot, refusal.time);
  return applies ? refusal.text : "";
}

fs::path UploadRecords::file_of(const std::string& bot, std::string_view kind) const {
  return store_ / "uploads" / fmt::format("{}.{}", hash_of_text(bot), kind);
}

// The file has the time, the submission and the text, with a NUL after each of the first two.
UploadRecords::Record UploadRecords::read(const std::string& bot, std::string_view kind) const {
  const std::string saved = read_if_present(file_of(bot, kind).c_str()).value_or("");
  const std::size_t time_end = saved.find('\0');
  const std::size_t submission_end = saved.find('\0', time_end + 1);
  const std::int64_t time = parse_integer(saved.substr(0, time_end)).value_or(0);
  // A time to come is from before the clock was put back, and must not outrank the present.
  return {time <= milliseconds_since_1970() ? time : 0,
          saved.substr(time_end + 1, submission_end - time_end - 1),
          saved.substr(submission_end + 1)};
}

UploadRecords::Record UploadRecords::latest(const BotSpec& bot, std::string_view kind) const {
  const Record present = read(bot.name, kind);
  const Record former = read(bot.was, kind);
  return former.time > present.time ? former : present;
}

void UploadRecords::write(const std::string& bot, std::string_view kind,
                          const Record& record) const {
  if (read(bot, kind).time > record.time) {
    return;
  }
  BotStore(store_).make();
  fs::create_directories(file_of(bot, kind).parent_path());
  write_file_whole(file_of(bot, kind),
                   std::to_string(record.time) + '\0' + record.submission + '\0' + record.text);
}

}  // namespace snakeladder
