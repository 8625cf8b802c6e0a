#include "runner/bots/bot_store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/hash.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/leftovers.hpp"

namespace snakeladder {
namespace {

// It is written last, so it also says that the copy is whole and built.
constexpr const char* manifest_name = "manifest.json";
// Each file's size, a space, its path and a NUL. The first release did not write it.
constexpr const char* contents_name = "contents";
constexpr int tries_while_files_change = 5;

Descriptor wait_for_lock(const fs::path& file) {
  Descriptor lock = Descriptor::open(file, O_RDWR | O_CREAT);
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) {
      throw_errno("cannot lock " + file.string());
    }
    abandon_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return lock;
}

std::string list_contents(const fs::path& folder) {
  std::string text;
  for (const char* part : {frozen_dir, frozen_named}) {
    std::error_code absent;
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(folder / part, absent)) {
      const bool is_plain = fs::is_regular_file(entry.symlink_status());
      text += fmt::format("{} {}", is_plain ? static_cast<std::int64_t>(entry.file_size()) : -1,
                          entry.path().native().substr(folder.native().size() + 1)) +
              '\0';
    }
  }
  return text;
}

}  // namespace

// Closed to other users, since it holds copies of files that may be.
void BotStore::make() const {
  if (mkdir(root_.c_str(), 0700) != 0 && errno != EEXIST) {
    throw_errno("cannot make the store " + root_.string());
  }
  for (const char* part : {"versions", "history", "locks"}) {
    fs::create_directories(root_ / part);
  }
}

Manifest BotStore::freeze(const BotSpec& spec, const TournamentPaths& paths,
                          const Builder& build) const {
  for (int tries = 0; tries < tries_while_files_change; ++tries) {
    const Inventory inventory(spec, paths);
    Manifest manifest = inventory.manifest();
    const std::string version = manifest.version();
    const fs::path folder = folder_of(version);
    if (is_fit_to_play(version, spec, paths)) {
      return manifest;
    }
    make();
    const Descriptor lock = wait_for_lock(root_ / "locks" / version);
    if (is_fit_to_play(version, spec, paths)) {
      return manifest;
    }
    if (fs::remove(folder / manifest_name) && !fs::exists(folder / contents_name)) {
      say("warning: {0}@{1} was built by release 1.0 among files built by hand, so its stored "
          "matches may come from older code; `rank --exclude {0}@{1}` leaves that version out",
          spec.name, version);
    }
    // Built where it will run, because some builds write their own path into their output.
    remove_tree(folder);
    fs::create_directories(folder);
    if (inventory.copy_to(folder).version() != version) {
      remove_tree(folder);
      continue;
    }
    if (!manifest.build.empty()) {
      build(manifest, folder);
    }
    write_file_whole(folder / contents_name, list_contents(folder));
    write_file_whole(folder / manifest_name, manifest.to_text());
    return manifest;
  }
  throw BrokenBot("its files keep changing while they are copied; list such files in ignore");
}

bool BotStore::is_fit_to_play(const std::string& version, const BotSpec& spec,
                              const TournamentPaths& paths) const {
  const fs::path folder = folder_of(version);
  if (!fs::exists(folder / manifest_name)) {
    return false;
  }
  // The first release could take what was built by hand for up to date, so that is built again.
  if (!fs::exists(folder / contents_name)) {
    return spec.build.empty() || !spec.dir || !has_leftovers(paths.folder / *spec.dir);
  }
  return !files_of(version).damaged_file();
}

NeededFiles BotStore::files_of(const std::string& version) const {
  const fs::path folder = folder_of(version);
  std::optional<std::string> contents = read_if_present((folder / contents_name).c_str());
  contents = contents ? contents : list_contents(folder);
  NeededFiles files{{folder / manifest_name}};
  for (const std::string_view entry : split(sealed_ ? std::string_view(*contents) : "", '\0')) {
    const std::size_t space = entry.find(' ');
    files.frozen.push_back({fmt::format("{}/{}", folder.native(), entry.substr(space + 1)),
                            parse_integer(entry.substr(0, space)).value_or(-1)});
  }
  return files;
}

std::optional<Manifest> BotStore::find(const std::string& version) const {
  const auto text = read_if_present((folder_of(version) / manifest_name).c_str());
  return text ? std::optional(Manifest::from_text(*text)) : std::nullopt;
}

// A name may hold any character, so it is no file name.
fs::path BotStore::history_file(const std::string& name) const {
  return root_ / "history" / hash_of_text(name).substr(0, 32);
}

std::vector<std::string> BotStore::history(const std::string& name) const {
  const std::string text = read_if_present(history_file(name).c_str()).value_or("");
  const auto lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

void BotStore::record(const std::string& name, const std::string& version) const {
  make();
  const Descriptor lock = wait_for_lock(root_ / "locks" / "history");
  std::vector<std::string> versions = history(name);
  std::erase(versions, version);
  versions.push_back(version);
  write_file_whole(history_file(name), joined(versions, "\n") + '\n');
}

}  // namespace snakeladder
