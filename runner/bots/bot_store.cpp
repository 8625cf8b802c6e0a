#include "runner/bots/bot_store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "runner/base/files.hpp"
#include "runner/base/hash.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// This file lists a frozen copy. For each entry it has the size, a space, the path and a NUL.
constexpr const char* contents_name = "contents";
constexpr const char* originals_name = "originals";
constexpr const char* unnamed_read_change = "the contents of its read paths";
constexpr int tries_while_files_change = 5;

// Lists all that a frozen copy holds of its bot, which leaves out the store's own notes.
std::vector<fs::directory_entry> frozen_entries(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  for (const char* part : {frozen_dir, frozen_named}) {
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator(folder / part, absent)) {
      entries.push_back(entry);
    }
  }
  return entries;
}

std::string list_contents(const fs::path& folder) {
  std::string text;
  for (const fs::directory_entry& entry : frozen_entries(folder)) {
    const bool is_plain = fs::is_regular_file(entry.symlink_status());
    text += fmt::format("{} {}", is_plain ? static_cast<std::int64_t>(entry.file_size()) : -1,
                        entry.path().native().substr(folder.native().size() + 1)) +
            '\0';
  }
  return text;
}

// Visits each regular file of a frozen copy, with its path and its status.
template <typename Visit>
void for_each_plain_file(const fs::path& folder, Visit visit) {
  for (const fs::path& file : frozen_entries(folder)) {
    if (struct stat status{}; lstat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      visit(file, status);
    }
  }
}

}  // namespace

// The store is closed to other users, since it holds copies of files that may be private.
void BotStore::make() const {
  if (mkdir(root_.c_str(), 0700) != 0 && errno != EEXIST) {
    throw_errno("cannot make the store " + root_.string());
  }
  for (const char* part : {"versions", "variants", "shared", "history", "hashes", "locks"}) {
    fs::create_directories(root_ / part);
  }
  // Otherwise `git add .` would publish the drawn seed, and a copy of every bot.
  if (const fs::path ignored = root_ / ".gitignore"; !fs::exists(ignored)) {
    write_file_whole(ignored, "*\n");
  }
}

Descriptor BotStore::wait_for_lock(const std::string& name, Sharing sharing) const {
  const fs::path file = root_ / "locks" / name;
  const int kind = sharing == Sharing::shared ? LOCK_SH : LOCK_EX;
  // Another user may have made the file. Only on NFS does a lock need the right to write.
  const bool is_read_only = access(file.c_str(), W_OK) != 0 && errno != ENOENT;
  Descriptor lock = Descriptor::open(file, O_CREAT | (is_read_only ? O_RDONLY : O_RDWR));
  while (flock(lock.get(), kind | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) {
      throw_errno("cannot lock " + file.string());
    }
    abandon_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return lock;
}

std::int64_t BotStore::seed() const {
  make();
  const Descriptor lock = wait_for_lock("seed");
  if (!fs::exists(seed_file())) {
    write_file_whole(seed_file(), fmt::format("{}\n", random_seed()),
                     fs::perms::owner_read | fs::perms::owner_write);
  }
  const std::optional<std::string> text = read_if_present(seed_file().c_str());
  if (!text) {
    throw_errno("cannot read " + seed_file().string());
  }
  const std::int64_t seed = parse_integer(trimmed(*text)).value_or(-1);
  if (seed < 0) {
    refuse("{} holds no seed; remove it to have another drawn", seed_file().string());
  }
  return seed;
}

// Replaces each file by a hard link to an equal file of an earlier build, to save space. Only
// builds of one name share files, since a stranger's bot could stall another by locking a file that
// both have. Where there are no hard links, the copies stay.
void BotStore::share_files(const fs::path& folder, const std::string& name) const {
  for_each_plain_file(folder, [&](const fs::path& file, const struct stat& status) {
    if (status.st_size == 0) {
      return;
    }
    const std::string content = hash_of_file(file);
    const fs::path shared =
        root_ / "shared" / hash_of_text(fmt::format("{} {} {}", content, status.st_mode, name));
    const fs::path link_to_it = folder / "shared";
    const bool is_linked = link(shared.c_str(), link_to_it.c_str()) == 0;
    if (is_linked && hash_of_file(link_to_it) == content) {
      fs::rename(link_to_it, file);
    } else {
      unlink(shared.c_str());
      std::ignore = link(file.c_str(), shared.c_str());
    }
    unlink(link_to_it.c_str());
  });
}

void BotStore::unshare_if_unsealed(const std::string& build) const {
  if (sealed_) {
    return;
  }
  const fs::path folder = folder_of(build);
  for_each_plain_file(folder, [&](const fs::path& file, const struct stat& status) {
    if (status.st_nlink > 1) {
      const fs::path copy = folder / fmt::format("unshared-{}", gettid());
      fs::copy_file(file, copy, fs::copy_options::overwrite_existing);
      fs::last_write_time(copy, fs::last_write_time(file));
      fs::rename(copy, file);
    }
  });
}

Manifest BotStore::freeze(const BotSpec& spec, const TournamentPaths& paths, const Builder& build,
                          const fs::path& stand_in) const {
  for (int tries = 0; tries < tries_while_files_change; ++tries) {
    const Inventory inventory(spec, paths, stand_in);
    Manifest manifest = inventory.manifest();
    const auto copy = [&](const fs::path& folder) {
      return inventory.copy_to(folder).version() == manifest.version();
    };
    const auto build_and_save_originals = [&](const Manifest& /*same*/, const fs::path& folder) {
      build(manifest, folder);
      inventory.save_originals(manifest, folder, folder / originals_name);
    };
    const bool is_stored = add_build(spec.name, manifest, copy, build_and_save_originals);
    if (is_stored) {
      return manifest;
    }
  }
  throw BrokenBot("its files keep changing while they are copied; list such files in ignore");
}

bool BotStore::add_build(const std::string& name, const Manifest& manifest, const Fill& fill,
                         const Builder& build) const {
  const std::string version = manifest.version();
  hold(version);
  if (is_intact(version)) {
    return true;
  }
  make();
  // The first call could not hold a store that did not exist yet.
  hold(version);
  const Descriptor lock = wait_for_lock(version);
  if (is_intact(version)) {
    return true;
  }
  // The bot is built where it will run, because some builds write their own path into their output.
  const fs::path folder = folder_of(version);
  // Without its manifest, a copy that is half removed is not taken for whole.
  fs::remove(folder / manifest_name);
  remove_tree(folder);
  fs::create_directories(folder);
  const bool is_whole = fill(folder);
  if (!is_whole) {
    remove_tree(folder);
    return false;
  }
  if (!manifest.build.empty()) {
    build(manifest, folder);
  }
  if (sealed_) {
    share_files(folder, name);
  }
  write_file_whole(folder / contents_name, list_contents(folder));
  write_file_whole(folder / manifest_name, manifest.to_text());
  return true;
}

fs::path BotStore::original_file(const std::string& build, const std::string& key) const {
  const fs::path saved = folder_of(build) / originals_name / key;
  return fs::exists(saved) ? saved : folder_of(build) / key;
}

bool BotStore::is_intact(const std::string& build) const {
  const fs::path folder = folder_of(build);
  return fs::exists(folder / manifest_name) && fs::exists(folder / contents_name) &&
         !files_of(build).damaged_file();
}

NeededFiles BotStore::files_of(const std::string& build) const {
  const fs::path folder = folder_of(build);
  NeededFiles files{{folder / manifest_name}};
  if (!sealed_) {
    return files;
  }
  // A copy that release 1.0 made has no list, so what it holds at present stands in for one.
  const std::optional<std::string> listed = read_if_present((folder / contents_name).c_str());
  const std::string contents = listed ? *listed : list_contents(folder);
  for (const std::string_view entry : split(contents, '\0')) {
    const std::size_t space = entry.find(' ');
    files.frozen.push_back({fmt::format("{}/{}", folder.native(), entry.substr(space + 1)),
                            parse_integer(entry.substr(0, space)).value_or(-1)});
  }
  return files;
}

std::optional<Manifest> BotStore::find(const std::string& build) const {
  const auto text = read_if_present((folder_of(build) / manifest_name).c_str());
  return text ? std::optional(Manifest::from_text(*text)) : std::nullopt;
}

void BotStore::save_variant(const Contestant& bot) const {
  if (const fs::path file = root_ / "variants" / bot.version;
      bot.version != bot.build && !fs::exists(file)) {
    make();
    write_file_whole(file, Variant{bot.build, bot.options}.to_text());
  }
}

Variant BotStore::variant(const std::string& version) const {
  const auto text = read_if_present((root_ / "variants" / version).c_str());
  return text ? Variant::from_text(*text) : Variant{version};
}

// The list lies with the build, where no bot may read, and is pruned with it.
fs::path BotStore::read_list_file(const Variant& variant) const {
  return folder_of(variant.build) / ("read-" + variant.options.read_hash);
}

std::optional<FileList> BotStore::read_list(const Variant& variant) const {
  const auto text = read_if_present(read_list_file(variant).c_str());
  return text ? std::optional(list_from_text(*text)) : std::nullopt;
}

void BotStore::save_read_list(const Variant& variant, const FileList& files) const {
  if (!fs::exists(read_list_file(variant))) {
    write_file_whole(read_list_file(variant), text_of_list(files));
  }
}

std::string BotStore::read_difference(const Variant& earlier, const FileList& later) const {
  const std::optional<FileList> before = read_list(earlier);
  return before ? difference_of_lists(*before, later) : unnamed_read_change;
}

FileList BotStore::known_hashes(const std::string& read_path) const {
  const fs::path file = root_ / "hashes" / hash_of_text(read_path);
  return list_from_text(read_if_present(file.c_str()).value_or(""));
}

void BotStore::save_known_hashes(const std::string& read_path, const FileList& hashes) const {
  make();
  write_file_whole(root_ / "hashes" / hash_of_text(read_path), text_of_list(hashes));
}

std::optional<std::string> BotStore::difference(const std::string& earlier,
                                                const std::string& later) const {
  const Variant one = variant(earlier);
  const Variant other = variant(later);
  const auto before = find(one.build);
  const auto now = find(other.build);
  if (!before || !now) {
    return std::nullopt;
  }
  std::vector changes{one.build != other.build ? now->difference_from(*before) : "",
                      other.difference_from(one)};
  if (before->read == now->read && one.options.read_hash != other.options.read_hash) {
    const std::optional<FileList> files = read_list(other);
    changes.push_back(files ? read_difference(one, *files) : unnamed_read_change);
  }
  std::erase(changes, "");
  return joined(changes);
}

std::optional<fs::file_time_type> BotStore::first_seen(const std::string& version) const {
  const std::string build = variant(version).build;
  const fs::path manifest = folder_of(build) / manifest_name;
  if (!fs::exists(manifest)) {
    return std::nullopt;
  }
  return fs::last_write_time(build == version ? manifest : root_ / "variants" / version);
}

void BotStore::import_version(const BotStore& other, const std::string& name,
                              const std::string& version) const {
  const Variant wanted = other.variant(version);
  other.hold(wanted.build);
  const std::optional<Manifest> manifest = other.find(wanted.build);
  if (!manifest) {
    throw BrokenBot(fmt::format("{}@{} is not in the store: {} is missing", name, version,
                                other.folder_of(wanted.build).string()));
  }
  make();
  if (!find(wanted.build)) {
    const TemporaryFolder draft(root_, "import-");
    fs::copy(other.folder_of(wanted.build), draft.path() / "copy",
             fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    remove_tree(folder_of(wanted.build));
    fs::rename(draft.path() / "copy", folder_of(wanted.build));
  }
  save_variant({.version = version, .build = wanted.build, .options = wanted.options});
  record(name, version);
}

}  // namespace snakeladder
