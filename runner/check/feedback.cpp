#include "runner/check/feedback.hpp"

#include <algorithm>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/inventory.hpp"
#include "runner/check/file_names.hpp"
#include "runner/sandbox/grants.hpp"

namespace snakeladder {
namespace {

// An author knows the bot's files by their own names, so this removes STORE/versions/HASH/files/.
void remove_frozen_folders(std::string& text, const Config& config) {
  const std::string versions = (config.store() / "versions/").string();
  for (std::size_t at = text.find(versions); at != std::string::npos;
       at = text.find(versions, at)) {
    const std::size_t end =
        std::min(text.find_first_not_of("0123456789abcdef", at + versions.size()), text.size());
    const bool is_in_files = text.compare(end, 6, "/files") == 0;
    text.erase(at, end - at + (is_in_files ? 6 : 0));
    text.replace(at, text[at] == '/' ? 1 : 0, text[at] == '/' ? "" : ".");
  }
}

// Maps each of the organiser's folders to what stands in its place. The folders above a path are
// among them, so a sibling's path or a path that was cut short is covered too.
std::map<std::string, std::string> organisers_folders(const BotSpec* spec, const Config& config) {
  std::map<std::string, std::string> folders;
  const auto hide = [&](const fs::path& path) {
    for (const fs::path& spelling : {path.lexically_normal(), real_path(path)}) {
      for (fs::path folder = spelling; folder.has_relative_path(); folder = folder.parent_path()) {
        // A folder at the root, such as /home or /tmp, is on every machine.
        if (folder.has_filename() && folder.parent_path().has_relative_path() &&
            !is_system_path(folder)) {
          folders.emplace(folder, "...");
        }
      }
    }
  };
  hide(config.folder);
  if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/' && home[1] != '\0') {
    hide(home);
    folders.emplace(real_path(home), "...");
  }
  if (spec != nullptr) {
    for (const std::string& path : spec->read) {
      hide((config.folder / path).parent_path());
    }
    if (spec->dir) {
      hide(config.folder / *spec->dir);
      folders[real_path(config.folder / *spec->dir)] = ".";
    }
  }
  return folders;
}

std::string without_organisers_paths(std::string text, const BotSpec* spec, const Config& config) {
  remove_frozen_folders(text, config);
  replace_everywhere(text, "; the log is build.log", "");
  if (spec != nullptr && spec->dir) {
    replace_everywhere(text, fmt::format("its dir {} ", spec->dir->string()), "its dir ");
  }
  // A folder sorts after those that hold it, and must be replaced before them.
  const auto folders = organisers_folders(spec, config);
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) {
    replace_everywhere(text, folder->first, folder->second);
  }
  return text;
}

// The start of a long log has the first errors, which are the ones to mend.
std::string quoted_log(std::string_view log) {
  constexpr std::size_t most_lines = 500;
  std::vector<std::string_view> lines = split(log, '\n');
  const bool is_cut = lines.size() > most_lines;
  lines.resize(std::min(lines.size(), most_lines));
  return fmt::format("\nThe build's log{}:{}\n", is_cut ? " starts" : "",
                     quoted_tail(joined(lines, "\n"), most_lines));
}

}  // namespace

std::string feedback_on(CheckedBot checked, const BotSpec* spec, const Config& config) {
  checked.findings.refused_paths.clear();
  if (checked.status == "problems" && checked.findings.problems.empty()) {
    checked.status = "ok";
  }
  std::string text = checked.text();
  // The problem itself quotes ten lines, which is all of a short log.
  if (const std::string& log = checked.findings.build_log; std::ranges::count(log, '\n') > 10) {
    text += quoted_log(log);
  }
  return without_organisers_paths(std::move(text), spec, config);
}

void FeedbackFolder::make(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!fs::is_directory(folder)) {
    refuse("{} is no folder, and cannot be made one: {}", folder.string(), error.message());
  }
}

FeedbackFolder::FeedbackFolder(fs::path folder, const Config& config) : folder_(std::move(folder)) {
  make(folder_);
  // A bot's file must not depend on which bots are checked, or one could get another's feedback.
  std::vector<std::string> bots;
  for (const BotSpec& bot : config.all_bots()) {
    bots.push_back(bot.name);
  }
  const std::vector<std::string> files = file_names_for(bots);
  for (std::size_t at = 0; at < bots.size(); ++at) {
    files_[bots[at]] = files[at];
  }
}

void FeedbackFolder::write(const std::string& bot, std::string_view feedback) const {
  const auto known = files_.find(bot);
  const std::string file =
      known != files_.end() ? known->second : file_names_for({&bot, 1}).front();
  write_output(folder_ / (file + ".txt"), feedback);
}

}  // namespace snakeladder
