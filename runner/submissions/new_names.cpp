#include "runner/submissions/new_names.hpp"

#include <algorithm>
#include <utility>

#include "runner/base/strings.hpp"
#include "runner/base/unicode.hpp"
#include "runner/bots/bot_store.hpp"
#include "runner/bots/old_names.hpp"
#include "runner/submissions/finding.hpp"
#include "storage/database.hpp"
#include "storage/database_file.hpp"

namespace snakeladder {
namespace {

std::string bot_name_for(const UploadName& upload) {
  constexpr std::size_t longest = 60;
  // Accents have no width, so bytes are limited too. A number must still fit behind the name.
  const std::string author = printable(upload.author);
  std::string name(trimmed(cut_to_bytes(cut_to_width(author, longest), 2 * longest)));
  std::ranges::replace(name, '@', '_');
  return why_name_is_bad(name).empty() ? name : "bot";
}

}  // namespace

std::string take_free_name(const std::string& wanted, std::set<std::string>& taken,
                           const std::function<bool(const std::string&)>& is_unfit) {
  std::string name = wanted;
  for (int number = 2; taken.contains(folded(name)) || (is_unfit && is_unfit(name)); ++number) {
    name = fmt::format("{}-{}", wanted, number);
  }
  taken.insert(folded(name));
  return name;
}

std::string NewBotNames::take_for(const UploadName& upload) {
  // Most calls enter nobody, and need not open the database.
  if (!std::exchange(has_read_, true)) {
    read_names_in_use();
  }
  return take_free_name(bot_name_for(upload), taken_,
                        [&](const std::string& name) { return was_another_authors(name, upload); });
}

void NewBotNames::read_names_in_use() {
  for (const BotSpec& bot : config_.all_bots()) {
    taken_.insert({folded(bot.name), folded(bot.was)});
    // The bot was entered under this name, even if it has been renamed since.
    if (!bot.submission.empty()) {
      taken_.insert(
          folded(bot_name_for(name_of_submission(bot.submission, {.is_from_site = true}))));
    }
  }
  for (const std::string& name : BotStore(config_.store()).names()) {
    if (find_bot_by_any_name(config_, name) != nullptr) {
      taken_.insert(folded(name));
    }
  }
  if (const fs::path file = config_.default_database();
      kind_of_file(file) == FileKind::tournament) {
    for (const BotRecord& bot : Database::open_to_read(file).registry().bots) {
      uploads_in_database_[bot.name] = bot.upload_names;
    }
  }
}

// An author who has left and comes back gets the same bot again.
bool NewBotNames::was_another_authors(const std::string& name, const UploadName& upload) const {
  const auto known = uploads_in_database_.find(name);
  return known != uploads_in_database_.end() && !known->second.empty() &&
         std::ranges::none_of(known->second, [&](const std::string& submission) {
           return name_of_submission(submission, upload).key == upload.key;
         });
}

}  // namespace snakeladder
