#include "runner/bots/read_inventory.hpp"

#include <unistd.h>

#include <thread>

#include "runner/base/hash.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/parallel.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

// This stands for a hash, but is not remembered, since another user may be able to read the file.
constexpr const char* unreadable_content = "unreadable";

// The runner's own log must not count, or announcing one new version would make the next.
bool is_own_output(const struct stat& file) {
  static const auto outputs = [] {
    std::array<struct stat, 2> both{};
    fstat(STDOUT_FILENO, both.data());
    fstat(STDERR_FILENO, both.data() + 1);
    return both;
  }();
  return std::ranges::any_of(outputs, [&](const struct stat& output) {
    return output.st_ino == file.st_ino && output.st_dev == file.st_dev;
  });
}

bool is_kernels(const std::string& path) {
  const std::string folder = path + '/';
  return folder.starts_with("/proc/") || folder.starts_with("/sys/");
}

// A path that has gone or is closed is left to the next look. Any other failure is the host's.
bool is_out_of_reach(const std::system_error& error) {
  constexpr std::array codes{ENOENT, EACCES, EPERM, ENOTDIR, ELOOP, ENAMETOOLONG};
  return std::ranges::count(codes, error.code().value()) != 0;
}

std::vector<std::string> names_within_reach(const std::string& folder) {
  try {
    std::vector<std::string> names = names_in(folder);
    std::erase_if(names,
                  [](const std::string& name) { return is_never_part_of_a_bot(name.c_str()); });
    std::ranges::sort(names);
    return names;
  } catch (const std::system_error& error) {
    if (!is_out_of_reach(error)) {
      throw;
    }
    return {};
  }
}

std::string content_within_reach(const std::string& file) {
  try {
    return hash_of_file(file);
  } catch (const std::system_error& error) {
    if (!is_out_of_reach(error)) {
      throw;
    }
    return unreadable_content;
  }
}

std::string with_slash(const std::string& path) { return path.ends_with('/') ? path : path + '/'; }

}  // namespace

ReadInventory::ReadInventory(std::vector<std::string> read, TournamentPaths paths)
    : read_(std::move(read)), paths_(std::move(paths)) {
  renew();
}

void ReadInventory::renew() {
  // `roots_` stays empty until the walk is done, so an inventory that failed halfway is not
  // trusted.
  roots_.clear();
  std::vector<std::uint64_t> roots = identify_roots();
  items_.clear();
  places_.clear();
  stamps_ = {};
  for (std::size_t root = 0; root < read_.size(); ++root) {
    add_tree(root);
  }
  std::string text;
  for (const Item& item : items_) {
    text.append(item.key).append(item.stamp).append(item.content) += '\0';
  }
  fingerprint_ = hash_as_number(text);
  roots_ = std::move(roots);
}

std::vector<std::uint64_t> ReadInventory::identify_roots() const {
  std::vector<std::uint64_t> inodes;
  for (const std::string& typed : read_) {
    struct stat status {};
    inodes.push_back(stat((paths_.folder / typed).c_str(), &status) == 0 ? status.st_ino : 0);
  }
  return inodes;
}

// A link inside a folder is not followed, since the sandbox opens nothing for it either.
void ReadInventory::add_tree(std::size_t root) {
  std::error_code missing;
  const std::string real = fs::canonical(paths_.folder / read_[root], missing);
  if (missing) {
    return;
  }
  std::vector<std::pair<std::string, std::string>> waiting{{read_[root], real}};
  while (!waiting.empty()) {
    const auto [key, source] = std::move(waiting.back());
    waiting.pop_back();
    const bool is_folder = add(root, key, source);
    if (is_folder || (source == real && !is_kernels(real))) {
      places_.push_back(source);
    }
    if (is_folder) {
      for (const std::string& name : names_within_reach(source)) {
        waiting.emplace_back(with_slash(key) + name, with_slash(source) + name);
      }
    }
  }
}

bool ReadInventory::add(std::size_t root, const std::string& key, const std::string& source) {
  struct stat status {};
  if (is_kernels(source) || lstat(source.c_str(), &status) != 0) {
    return false;
  }
  const bool is_plain = S_ISDIR(status.st_mode) || S_ISREG(status.st_mode);
  const bool is_wanted = is_plain ? !is_runners_file(source, paths_) && !is_own_output(status)
                                  : S_ISLNK(status.st_mode);
  if (!is_wanted) {
    return false;
  }
  status = stamps_.add(source);
  Item& item = items_.emplace_back(Item{key, source, root, "", ""});
  if (S_ISDIR(status.st_mode)) {
    item.content = folder_content;
  } else if (S_ISLNK(status.st_mode)) {
    std::error_code gone;
    item.content = std::string(link_content) + fs::read_symlink(source, gone).string();
  } else {
    item.stamp =
        fmt::format("{}:{}:{}.{}:{}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                    status.st_ctim.tv_nsec, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  }
  return S_ISDIR(status.st_mode);
}

std::vector<ReadInventory::Item*> ReadInventory::recall_hashes(const BotStore& store) {
  std::vector<FileList> known;
  known.reserve(read_.size());
  for (const std::string& typed : read_) {
    known.push_back(store.known_hashes(typed));
  }
  std::vector<Item*> unknown;
  for (Item& item : items_) {
    if (item.stamp.empty()) {
      continue;
    }
    if (const auto found = known[item.root].find(item.stamp); found != known[item.root].end()) {
      item.content = found->second;
    } else {
      unknown.push_back(&item);
    }
  }
  return unknown;
}

void ReadInventory::remember_hashes(const BotStore& store) const {
  std::vector<FileList> known(read_.size());
  for (const Item& item : items_) {
    if (!item.stamp.empty() && item.content != unreadable_content) {
      known[item.root][item.stamp] = item.content;
    }
  }
  for (std::size_t root = 0; root < read_.size(); ++root) {
    store.save_known_hashes(read_[root], known[root]);
  }
}

bool ReadInventory::hash(std::span<Item* const> items) {
  const auto is_unchanged = [&] {
    return still_holds() || ReadInventory(read_, paths_).fingerprint_ == fingerprint_;
  };
  // A write within the tick of a file's stamp leaves that stamp as it is. So the tick must be over
  // before the file is read.
  if (!stamps_.are_old_enough()) {
    std::this_thread::sleep_for(stamps_.time_to_age());
    if (!is_unchanged()) {
      return false;
    }
  }
  Progress progress("reading what is new in " + joined(read_), std::ssize(items));
  for_each_in_parallel(items.size(), [&](std::size_t at) {
    abandon_if_interrupted();
    items[at]->content = content_within_reach(items[at]->source);
    progress.advance();
  });
  return is_unchanged();
}

ReadContents ReadInventory::contents(const BotStore& store, NewHashes new_hashes) {
  constexpr int most_tries = 5;
  for (int tries = 0; tries < most_tries; ++tries) {
    const std::vector<Item*> unknown = recall_hashes(store);
    const bool is_whole = unknown.empty() || hash(unknown);
    if (!is_whole) {
      renew();
      continue;
    }
    if (!unknown.empty() && new_hashes == NewHashes::remember) {
      remember_hashes(store);
    }
    ReadContents contents;
    for (const Item& item : items_) {
      contents.files[item.key] = item.content;
    }
    contents.hash = hash_of_text(text_of_list(contents.files));
    return contents;
  }
  throw BrokenBot(fmt::format("the files in its read list keep changing: {}", joined(read_)));
}

}  // namespace snakeladder
