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

void BotStore::write_history(const std::string& name, std::span<const std::string> versions) const {
  write_file_whole(history_file(name).concat(".name"), name);
  write_file_whole(history_file(name), versions.empty() ? "" : joined(versions, "\n") + '\n');
}

void BotStore::record(const std::string& name, const std::string& version) const {
  make();
  const Descriptor lock = wait_for_lock("history");
  std::vector<std::string> versions = history_with_gaps(name);
  std::erase(versions, version);
  versions.push_back(version);
  write_history(name, versions);
}

void BotStore::take_over_history(const std::string& name, std::span<const std::string> versions,
                                 std::span<const std::string> former_names) const {
  const bool is_noted = std::ranges::all_of(
      former_names, [&](const std::string& former) { return later_name(former) == name; });
  if (!fs::exists(root_) || (is_noted && std::ranges::equal(versions, history_with_gaps(name)))) {
    return;
  }
  make();
  const Descriptor lock = wait_for_lock("history");
  write_history(name, versions);
  FileList from_git = list_in_file(history_file(name).concat(".git"));
  for (const std::string& former : former_names) {
    from_git.merge(list_in_file(history_file(former).concat(".git")));
  }
  write_file_whole(history_file(name).concat(".git"), text_of_list(from_git));
  fs::remove(history_file(name).concat(".later"));
  for (const std::string& former : former_names) {
    write_file_whole(history_file(former).concat(".name"), former);
    write_file_whole(history_file(former).concat(".later"), name);
  }
}

std::optional<std::string> BotStore::later_name(const std::string& name) const {
  return read_if_present(history_file(name).concat(".later").c_str());
}

std::vector<std::string> BotStore::left_behind(fs::path history_file,
                                               std::vector<std::string> versions) const {
  std::erase(versions, gap);
  if (const auto later = read_if_present(history_file.concat(".later").c_str())) {
    for (const std::string& version : history(*later)) {
      std::erase(versions, version);
    }
  }
  return versions;
}

std::vector<std::string> BotStore::history_left_behind(const std::string& name) const {
  return left_behind(history_file(name), history(name));
}

void BotStore::free_name(const std::string& name) const {
  const Descriptor lock = wait_for_lock("history");
  if (!later_name(name)) {
    return;
  }
  write_history(name, history_left_behind(name));
  fs::remove(history_file(name).concat(".git"));
  fs::remove(history_file(name).concat(".later"));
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
  std::map<std::string, std::vector<std::string>> former_names;
  for (const std::string& name : names()) {
    const std::optional<std::string> later = later_name(name);
    if (later) {
      former_names[*later].push_back(name);
    }
    bots.push_back({.id = BotId{std::ssize(bots)}, .name = name, .listed = !later});
  }
  for (BotRecord& bot : bots) {
    bot.former_names = former_names[bot.name];
  }
  return bots;
}

}  // namespace snakeladder
