// This part of the store remembers which versions have played under each name.
#include "runner/base/files.hpp"
#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/bot_store.hpp"

namespace snakeladder {
namespace {

FileList list_in_file(const fs::path& file) {
  return list_from_text(read_if_present(file.c_str()).value_or(""));
}

}  // namespace

std::vector<std::string> BotStore::names() const {
  std::vector<std::string> found;
  for (const fs::path& file : entries_of(root_ / "history")) {
    if (file.extension() == ".name") {
      found.push_back(read_if_present(file.c_str()).value_or(""));
    }
  }
  std::ranges::sort(found);
  return found;
}

// A name may hold any character, so it is no file name.
fs::path BotStore::history_file(const std::string& name) const {
  return root_ / "history" / hash_of_text(name).substr(0, 32);
}

std::vector<std::string> BotStore::history_with_gaps(const std::string& name) const {
  const std::string text = read_if_present(history_file(name).c_str()).value_or("");
  const auto lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

std::vector<std::string> BotStore::history(const std::string& name) const {
  std::vector<std::string> versions = history_with_gaps(name);
  std::erase(versions, gap);
  return versions;
}

void BotStore::record(const std::string& name, const std::string& version) const {
  make();
  const Descriptor lock = wait_for_lock("history");
  std::vector<std::string> versions = history_with_gaps(name);
  std::erase(versions, version);
  versions.push_back(version);
  write_file_whole(history_file(name).concat(".name"), name);
  write_file_whole(history_file(name), joined(versions, "\n") + '\n');
}

void BotStore::take_over_history(const std::string& name, std::span<const std::string> versions,
                                 std::span<const std::string> former_names) const {
  if (versions.empty() || std::ranges::equal(versions, history_with_gaps(name))) {
    return;
  }
  make();
  const Descriptor lock = wait_for_lock("history");
  write_file_whole(history_file(name).concat(".was"), joined(former_names, "\n"));
  write_file_whole(history_file(name).concat(".name"), name);
  write_file_whole(history_file(name), joined(versions, "\n") + '\n');
}

// The file is a list that maps each version to its commit, a space and its REF.
GitOrigins BotStore::git_origins(const std::string& name) const {
  const fs::path file = history_file(name).concat(".git");
  GitOrigins origins;
  for (const auto& [version, text] : list_in_file(file)) {
    const std::size_t space = text.find(' ');
    origins[version] = {text.substr(0, space), text.substr(space + 1)};
  }
  return origins;
}

std::vector<std::string> BotStore::versions_from_git() const {
  std::vector<std::string> versions;
  for (const fs::path& file : entries_of(root_ / "history")) {
    if (file.extension() == ".git") {
      for (const auto& [version, origin] : list_in_file(file)) {
        versions.push_back(version);
      }
    }
  }
  return versions;
}

void BotStore::record_git_origin(const std::string& name, const std::string& version,
                                 const GitOrigin& origin) const {
  make();
  const Descriptor lock = wait_for_lock("history");
  const fs::path file = history_file(name).concat(".git");
  FileList list = list_in_file(file);
  list[version] = origin.commit + ' ' + origin.ref;
  write_file_whole(file, text_of_list(list));
}

std::vector<BotRecord> BotStore::known_bots() const {
  std::vector<BotRecord> bots;
  std::set<std::string> given_up;
  for (const std::string& name : names()) {
    const std::string text =
        read_if_present(history_file(name).concat(".was").c_str()).value_or("");
    const std::vector<std::string_view> former_names = split(text, '\n');
    bots.push_back({BotId{std::ssize(bots)}, name, {former_names.begin(), former_names.end()}});
    given_up.insert(bots.back().former_names.begin(), bots.back().former_names.end());
  }
  for (BotRecord& bot : bots) {
    bot.listed = !given_up.contains(bot.name);
  }
  return bots;
}

}  // namespace snakeladder
