#include "runner/store/inventory.hpp"

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runner/process/toolchain.hpp"
#include "runner/store/hash.hpp"
#include "runner/text/strings.hpp"
#include "storage/database_file.hpp"

namespace snakeladder {
namespace {

// "4913" is the file that Vim writes to test a folder.
constexpr std::array<const char*, 14> never_part_of_a_bot{
    ".git", "__pycache__", ".snakeladder", ".*.sw?", "*.sw[po]",  "*~",          ".#*",
    "#*#",  "4913",        "*.kate-swp",   ".nfs*",  ".DS_Store", "*.db.shards", "*___jb_*___"};

bool matches(const char* pattern, const fs::path& path) {
  return fnmatch(pattern, path.c_str(), 0) == 0;
}

bool is_ignored(const BotSpec& spec, const fs::path& relative) {
  const fs::path name = relative.filename();
  return std::ranges::any_of(never_part_of_a_bot,
                             [&](const char* pattern) { return matches(pattern, name); }) ||
         std::ranges::any_of(spec.ignore, [&](std::string pattern) {
           pattern.erase(pattern.find_last_not_of('/') + 1);
           pattern.erase(0, pattern.starts_with("./") ? 2 : pattern.find_first_not_of('/'));
           return matches(pattern.c_str(), name) || matches(pattern.c_str(), relative);
         });
}

// The runner's own database is known by its identity and never opened: see database_file.hpp.
bool is_runners_file(const fs::path& path, const Premises& premises) {
  std::string name = path;
  for (const std::string_view ending : companion_endings) {
    name.resize(name.size() - (name.ends_with(ending) ? ending.size() : 0));
  }
  std::error_code error;
  const auto is_same = [&](const fs::path& own) { return fs::equivalent(own, name, error); };
  if (is_within_any(name, premises.own) ||
      (fs::hard_link_count(name, error) > 1 && std::ranges::any_of(premises.own, is_same))) {
    return true;
  }
  // SQLite's files are whole pages.
  constexpr std::uintmax_t smallest_page = 512;
  return fs::file_size(name, error) % smallest_page == 0 && access(name.c_str(), R_OK) == 0 &&
         kind_of_file(name) == FileKind::tournament;
}

bool is_executable(const fs::file_status& status) {
  return (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
}

std::string content_of(const fs::path& path, const fs::file_status& status) {
  if (fs::is_directory(status)) {
    return "folder";
  }
  if (fs::is_symlink(status)) {
    return "link " + fs::read_symlink(path).string();
  }
  return (is_executable(status) ? "program " : "file ") + hash_of_file(path);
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

Premises::Premises(const Config& config, const fs::path& database_file) : folder(config.folder) {
  std::error_code error;
  const auto real = [&](const fs::path& path) {
    const fs::path found = fs::weakly_canonical(fs::absolute(path), error);
    return found.has_filename() ? found : found.parent_path();
  };
  for (const fs::path& path : {config.store(), config.file, database_file}) {
    if (!path.empty()) {
      own.push_back(real(path));
    }
  }
  for (const char* ending : companion_endings) {
    if (!database_file.empty()) {
      own.emplace_back(real(database_file).string() + ending);
    }
  }
  for (const BotSpec& bot : config.bots) {
    if (bot.dir) {
      bot_dirs.push_back(real(folder / *bot.dir));
    }
  }
  std::erase(own, fs::path());
  std::erase(bot_dirs, fs::path());
}

Inventory::Inventory(const BotSpec& spec, const Premises& premises)
    : settings_{.builtin = spec.builtin,
                .has_dir = spec.dir.has_value(),
                .build = spec.build,
                .read = spec.read,
                .algorithm = spec.algorithm,
                .sees_ferret = spec.sees_ferret} {
  blaming_the_bot([&] {
    std::optional<fs::path> dir;
    if (spec.dir) {
      if (!fs::is_directory(premises.folder / *spec.dir)) {
        throw BrokenBot(fmt::format("its dir {} is missing", spec.dir->string()));
      }
      dir = fs::canonical(premises.folder / *spec.dir);
      add_dir(spec, *dir, premises);
    }
    for (const std::string& word : spec.command) {
      settings_.command.push_back(place_word(word, settings_.command.empty(), dir, premises));
    }
  });
}

void Inventory::add(const std::string& key, const fs::path& source) {
  const fs::file_status status = fs::symlink_status(source);
  struct stat details {};
  if (!fs::is_directory(status) && lstat(source.c_str(), &details) != 0) {
    return;
  }
  items_[key] = {source, status};
  bytes_ += details.st_size;
  if (items_.size() > most_files || bytes_ > most_bytes) {
    throw BrokenBot("it has over 100,000 files or 4 GiB; use ignore, or read for large data");
  }
  fingerprint_ += fmt::format("{} {} {} {}.{}\n", key, details.st_ino, details.st_size,
                              details.st_ctim.tv_sec, details.st_ctim.tv_nsec);
}

// Links are kept as links, never followed: a stranger's could point at anything.
void Inventory::add_dir(const BotSpec& spec, const fs::path& dir, const Premises& premises) {
  for (fs::recursive_directory_iterator at(dir), end; at != end; ++at) {
    const fs::path relative = at->path().lexically_relative(dir);
    const fs::file_status status = at->symlink_status();
    const bool is_plain = fs::is_directory(status) || fs::is_regular_file(status);
    if (is_ignored(spec, relative) || !(is_plain || fs::is_symlink(status)) ||
        (is_plain && is_runners_file(at->path(), premises)) ||
        (fs::is_directory(status) && std::ranges::count(premises.bot_dirs, at->path()) != 0)) {
      at.disable_recursion_pending();
    } else {
      add(frozen_dir / relative, at->path());
    }
  }
}

CommandWord Inventory::place_word(const std::string& word, bool is_program,
                                  const std::optional<fs::path>& dir, const Premises& premises) {
  using Base = CommandWord::Base;
  // As in --model=weights.bin.
  const std::size_t path_starts = !is_program && word.starts_with('-') ? word.find('=') + 1 : 0;
  const std::string before = word.substr(0, path_starts);
  const fs::path typed = word.substr(path_starts);
  const fs::path path = (dir.value_or(premises.folder) / typed).lexically_normal();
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
  const bool is_installed = (is_system_path(real) && !is_within(real, premises.folder)) ||
                            (is_program && (installation_of(path) || installation_of(real))) ||
                            is_within(real, "/dev") || is_within(real, "/proc") ||
                            is_within(real, "/sys");
  if ((is_program || !dir) && fs::is_regular_file(real, error) && !is_installed &&
      !is_runners_file(real, premises)) {
    // Files that lay side by side stay so, for a script that imports another.
    if (std::ranges::count(named_folders_, path.parent_path()) == 0) {
      named_folders_.push_back(path.parent_path());
    }
    const auto folder = std::ranges::find(named_folders_, path.parent_path());
    const std::string key = fmt::format("{}/{}/{}", frozen_named, folder - named_folders_.begin(),
                                        path.filename().string());
    add(key, real);
    return {before, Base::frozen_copy, key};
  }
  if (dir && typed.is_relative() && !real.empty()) {
    return {before, Base::config_folder, path.lexically_relative(premises.folder)};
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
      }
      manifest.files[key] = content_of(copy, item.status);
    }
    return manifest;
  });
}

}  // namespace snakeladder
