#include "runner/bots/inventory.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runner/base/hash.hpp"
#include "runner/base/strings.hpp"
#include "runner/sandbox/toolchain.hpp"
#include "storage/database_file.hpp"

namespace snakeladder {
namespace {

// "4913" is the file that Vim writes to test a folder.
constexpr std::array<const char*, 14> never_part_of_a_bot{
    ".git", "__pycache__", ".snakeladder", ".*.sw?", "*.sw[po]",  "*~",          ".#*",
    "#*#",  "4913",        "*.kate-swp",   ".nfs*",  ".DS_Store", "*.db.shards", "*___jb_*___"};

bool is_ignored(const BotSpec& spec, const char* name, const std::string& relative) {
  const auto matches = [](const char* pattern, const char* text) {
    return fnmatch(pattern, text, 0) == 0;
  };
  return is_never_part_of_a_bot(name) || std::ranges::any_of(spec.ignore, [&](std::string pattern) {
           pattern.erase(pattern.find_last_not_of('/') + 1);
           pattern.erase(0, pattern.starts_with("./") ? 2 : pattern.find_first_not_of('/'));
           return matches(pattern.c_str(), name) || matches(pattern.c_str(), relative.c_str());
         });
}

bool is_among_own_paths(const std::string& path, const TournamentPaths& paths) {
  return std::ranges::any_of(paths.own, [&](const fs::path& own) {
    const std::size_t length = own.native().size();
    return path.starts_with(own.native()) && (path.size() == length || path[length] == '/');
  });
}

fs::file_status status_of(const struct stat& details) {
  const fs::file_type plain =
      S_ISDIR(details.st_mode) ? fs::file_type::directory : fs::file_type::regular;
  return fs::file_status(S_ISLNK(details.st_mode) ? fs::file_type::symlink : plain,
                         static_cast<fs::perms>(details.st_mode & 0777U));
}

bool is_executable(const fs::file_status& status) {
  return (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
}

std::string content_of(const fs::path& path, const fs::file_status& status) {
  if (fs::is_directory(status)) {
    return std::string(folder_content);
  }
  if (fs::is_symlink(status)) {
    return std::string(link_content) + fs::read_symlink(path).string();
  }
  return (is_executable(status) ? "program " : "file ") + hash_of_file(path);
}

// Whether the copy still has the file with this content. A build may have put a link in the file's
// place, or in that of a folder on the way to it.
bool still_holds_file(const fs::path& folder, const std::string& key, const std::string& content) {
  std::error_code missing;
  const fs::path file = fs::canonical(folder / key, missing);
  return file == fs::canonical(folder) / key && fs::is_regular_file(file) &&
         content.ends_with(hash_of_file(file));
}

// A file that cannot be read is the bot's trouble. A full disk is the host's.
template <typename Work>
auto blaming_the_bot(Work work) {
  try {
    return work();
  } catch (const std::system_error& error) {
    const int code = error.code().value();
    if (code == ENOENT || code == EACCES || code == ENOTDIR || code == ELOOP ||
        code == ENAMETOOLONG) {
      throw BrokenBot(error.what());
    }
    throw;
  }
}

}  // namespace

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path found = fs::weakly_canonical(fs::absolute(path), error);
  return found.has_filename() ? found : found.parent_path();
}

bool is_never_part_of_a_bot(const char* name) {
  return std::ranges::any_of(never_part_of_a_bot,
                             [&](const char* pattern) { return fnmatch(pattern, name, 0) == 0; });
}

// The runner's own database is known by its identity and never opened: see database_file.hpp.
bool is_runners_file(std::string name, const TournamentPaths& paths) {
  for (const std::string_view ending : companion_endings) {
    if (name.ends_with(ending)) {
      name.resize(name.size() - ending.size());
    }
  }
  if (is_among_own_paths(name, paths)) {
    return true;
  }
  struct stat file {};
  if (stat(name.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) {
    return false;
  }
  std::error_code error;
  const auto is_same = [&](const fs::path& own) { return fs::equivalent(own, name, error); };
  // SQLite's files are whole pages, so files of any other size need not be opened.
  constexpr std::int64_t smallest_page = 512;
  return (file.st_nlink > 1 && std::ranges::any_of(paths.own, is_same)) ||
         (file.st_size > 0 && file.st_size % smallest_page == 0 &&
          access(name.c_str(), R_OK) == 0 && kind_of_file(name) == FileKind::tournament);
}

bool is_left_out_by_name(const BotSpec& spec, const std::string& relative, const std::string& path,
                         const TournamentPaths& paths) {
  const char* name = relative.c_str() + (relative.rfind('/') + 1);
  return is_ignored(spec, name, relative) || is_among_own_paths(path, paths) ||
         std::ranges::count(paths.bot_dirs, path, &fs::path::native) != 0;
}

std::vector<std::string> names_in(const std::string& folder) {
  struct Close {
    void operator()(DIR* stream) const { closedir(stream); }
  };
  const std::unique_ptr<DIR, Close> stream(opendir(folder.c_str()));
  if (!stream) {
    throw_errno("cannot list " + folder);
  }
  std::vector<std::string> names;
  while (const dirent* entry = readdir(stream.get())) {
    if (const std::string_view name = entry->d_name; name != "." && name != "..") {
      names.emplace_back(name);
    }
  }
  return names;
}

TournamentPaths::TournamentPaths(const Config& config, const fs::path& database_file)
    : folder(config.folder), whole_config(std::make_shared<Config>(config)) {
  for (const fs::path& path : {config.store(), config.file, database_file}) {
    if (!path.empty()) {
      own.push_back(real_path(path));
    }
  }
  if (!database_file.empty()) {
    for (const char* ending : companion_endings) {
      own.emplace_back(real_path(database_file).string() + ending);
    }
  }
  for (const BotSpec& bot : config.all_bots()) {
    if (bot.dir) {
      bot_dirs.push_back(real_path(folder / *bot.dir));
    }
  }
  std::erase(own, fs::path());
  std::erase(bot_dirs, fs::path());
}

void Inventory::require_within_limits(std::size_t files, std::uintmax_t bytes) {
  if (files > most_files || bytes > most_bytes) {
    throw BrokenBot("it has over 100,000 files or 4 GiB; use ignore, or read for large data");
  }
}

Inventory::Inventory(const BotSpec& spec, const TournamentPaths& paths, const fs::path& stand_in)
    : settings_{.builtin = spec.builtin,
                .has_dir = spec.dir.has_value(),
                .build = spec.build,
                .read = spec.read,
                .algorithm = spec.algorithm,
                .sees_ferret = spec.sees_ferret} {
  blaming_the_bot([&] {
    std::optional<fs::path> dir;
    if (spec.dir && !stand_in.empty()) {
      // The command's words still start from the real dir, so they make the same version.
      dir = real_path(paths.folder / *spec.dir);
      add_dir(spec, stand_in, paths);
    } else if (spec.dir) {
      if (!fs::is_directory(paths.folder / *spec.dir)) {
        throw BrokenBot(fmt::format("its dir {} is missing", spec.dir->string()));
      }
      // The dir may be a link, and come to lead elsewhere.
      stamps_.add((paths.folder / *spec.dir / "").lexically_normal().parent_path());
      dir = fs::canonical(paths.folder / *spec.dir);
      add_dir(spec, *dir, paths);
    }
    for (const std::string& word : spec.command) {
      settings_.command.push_back(place_word(word, settings_.command.empty(), dir, paths));
    }
  });
}

void Inventory::add(const std::string& key, const std::string& source, const struct stat& details) {
  items_[key] = {source, status_of(details)};
  fingerprint_.append(key) += '\n';
  // A folder's own stamp is left out, since it changes with the ignored files in it too.
  if (!S_ISDIR(details.st_mode)) {
    bytes_ += details.st_size;
    fmt::format_to(std::back_inserter(fingerprint_), "{} {} {}.{}\n", details.st_ino,
                   details.st_size, details.st_ctim.tv_sec, details.st_ctim.tv_nsec);
  }
  require_within_limits(items_.size(), bytes_);
}

// Links are kept as links, never followed: a stranger's could point at anything.
void Inventory::add_dir(const BotSpec& spec, const fs::path& dir, const TournamentPaths& paths) {
  const std::string root = (dir / "").native();
  stamps_.add(dir);
  for (std::vector<std::string> waiting{""}; !waiting.empty();) {
    const std::string folder = std::move(waiting.back());
    waiting.pop_back();
    for (const std::string& name : names_in(root + folder)) {
      const std::string relative = folder + name;
      const std::string path = root + relative;
      struct stat details {};
      if (is_ignored(spec, name.c_str(), relative) || lstat(path.c_str(), &details) != 0) {
        continue;
      }
      const bool is_folder = S_ISDIR(details.st_mode);
      const bool is_plain = is_folder || S_ISREG(details.st_mode);
      const bool is_wanted = is_plain ? !is_runners_file(path, paths) : S_ISLNK(details.st_mode);
      const bool is_another_bots =
          is_folder && std::ranges::count(paths.bot_dirs, path, &fs::path::native) != 0;
      if (!is_wanted || is_another_bots) {
        continue;
      }
      add(fmt::format("{}/{}", frozen_dir, relative), path, stamps_.add(path));
      if (is_folder) {
        waiting.push_back(relative + '/');
      }
    }
  }
}

// Finds out whether a word of the command names a file, and where the frozen bot will find it. A
// file of the bot's own that lies outside its `dir` is added to the inventory.
CommandWord Inventory::place_word(const std::string& word, bool is_program,
                                  const std::optional<fs::path>& dir,
                                  const TournamentPaths& paths) {
  using Base = CommandWord::Base;
  // A path may follow the name of an option, as in --model=weights.bin.
  const std::size_t path_starts = !is_program && word.starts_with('-') ? word.find('=') + 1 : 0;
  const std::string before = word.substr(0, path_starts);
  const fs::path typed = word.substr(path_starts);
  const fs::path path = (dir.value_or(paths.folder) / typed).lexically_normal();
  std::error_code error;
  if (typed.empty() || (is_program && !typed.has_parent_path())) {
    return {word};
  }
  if (dir && is_within(path, *dir)) {
    return typed.is_relative() && *typed.begin() != ".."
               ? CommandWord{word}
               : CommandWord{before, Base::frozen_copy, frozen_dir / path.lexically_relative(*dir)};
  }

  const fs::path real = fs::canonical(path, error);
  if (!fs::is_directory(real, error) && !is_runners_file(real, paths)) {
    stamps_.add(path);
  }
  const bool is_installed = (is_system_path(real) && !is_within(real, paths.folder)) ||
                            (is_program && (installation_of(path) || installation_of(real))) ||
                            is_within(real, "/dev") || is_within(real, "/proc") ||
                            is_within(real, "/sys");
  if ((is_program || !dir) && fs::is_regular_file(real, error) && !is_installed &&
      !is_runners_file(real, paths)) {
    // Files that lay side by side stay so, for a script that imports another.
    if (std::ranges::count(named_folders_, path.parent_path()) == 0) {
      named_folders_.push_back(path.parent_path());
    }
    const auto folder = std::ranges::find(named_folders_, path.parent_path());
    const std::string key = fmt::format("{}/{}/{}", frozen_named, folder - named_folders_.begin(),
                                        path.filename().string());
    add(key, real, stamps_.add(real));
    return {before, Base::frozen_copy, key};
  }
  if (dir && typed.is_relative() && !real.empty()) {
    return {before, Base::config_folder, path.lexically_relative(paths.folder)};
  }
  return {word};
}

Manifest Inventory::manifest() const {
  return blaming_the_bot([&] {
    Manifest manifest = settings_;
    for (const auto& [key, item] : items_) {
      manifest.files[key] = content_of(item.source, item.status);
    }
    return manifest;
  });
}

Manifest Inventory::copy_to(const fs::path& folder) const {
  if (settings_.has_dir) {
    fs::create_directories(folder / frozen_dir);
  }
  return blaming_the_bot([&] {
    Manifest manifest = settings_;
    for (const auto& [key, item] : items_) {
      const fs::path copy = folder / key;
      fs::create_directories(fs::is_directory(item.status) ? copy : copy.parent_path());
      if (fs::is_symlink(item.status)) {
        fs::copy_symlink(item.source, copy);
      } else if (fs::is_regular_file(item.status)) {
        fs::copy_file(item.source, copy);
        fs::permissions(copy, static_cast<fs::perms>(is_executable(item.status) ? 0755 : 0644));
        fs::last_write_time(copy, fs::last_write_time(item.source));
      }
      manifest.files[key] = content_of(copy, item.status);
    }
    return manifest;
  });
}

void Inventory::save_originals(const Manifest& manifest, const fs::path& folder,
                               const fs::path& originals) const {
  for (const auto& [key, item] : items_) {
    if (!fs::is_regular_file(item.status) ||
        still_holds_file(folder, key, manifest.files.at(key))) {
      continue;
    }
    // If the author has removed the file meanwhile, the build still plays on this machine.
    std::error_code gone;
    fs::create_directories((originals / key).parent_path());
    fs::copy_file(item.source, originals / key, gone);
    fs::last_write_time(originals / key, fs::last_write_time(item.source, gone), gone);
  }
}

}  // namespace snakeladder
