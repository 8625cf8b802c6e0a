#include "runner/bots/checkout.hpp"

#include "runner/base/strings.hpp"
#include "runner/bots/git.hpp"
#include "runner/bots/old_names.hpp"
#include "runner/stored/version_word.hpp"

namespace snakeladder {
namespace {

BotSpec bot_with_dir(std::string_view name, const Config& config) {
  const BotSpec* spec = find_bot_by_any_name(config, name);
  if (spec == nullptr) {
    std::vector<std::string_view> names;
    for (const BotSpec& bot : config.bots) {
      names.push_back(bot.name);
    }
    throw BrokenBot(fmt::format("a git revision needs a bot of the config, which has no \"{}\"{}",
                                name, names.empty() ? "" : suggestion(name, names)));
  }
  if (!spec->not_understood.empty()) {
    throw BrokenBot("it was not understood: " + spec->not_understood);
  }
  if (!spec->dir) {
    throw BrokenBot(fmt::format(
        "{} has no dir in the config, so nothing of it can be taken from git", spec->name));
  }
  return *spec;
}

std::string checked_ref(std::string_view word) {
  const std::string_view ref = git_ref_in(word).value_or("");
  if (ref.empty()) {
    throw BrokenBot(fmt::format("a revision must follow, as in {}main", word));
  }
  if (ref.starts_with('-')) {
    throw BrokenBot(fmt::format("\"{}\" is no git revision, since it starts with a dash", ref));
  }
  if (ref.find(':') != std::string_view::npos) {
    throw BrokenBot(fmt::format("\"{}\" holds a colon; name a branch, a tag or a commit", ref));
  }
  return std::string(ref);
}

// The .gitattributes of the folders above a dir apply to its files too.
std::vector<std::string> dir_and_outer_attributes(const fs::path& dir) {
  std::vector<std::string> paths{dir};
  for (fs::path folder = dir; !folder.empty() && folder != ".";) {
    folder = folder.parent_path();
    paths.push_back(folder / ".gitattributes");
  }
  return paths;
}

void require_folder_in(std::span<const GitEntry> entries, const fs::path& dir,
                       const std::string& ref) {
  if (dir == ".") {
    return;
  }
  const auto entry = std::ranges::find(entries, dir.native(), &GitEntry::path);
  if (entry == entries.end()) {
    throw BrokenBot(fmt::format("its dir {} is not in the revision {}", dir.string(), ref));
  }
  if (!entry->is_folder()) {
    throw BrokenBot(fmt::format("its dir {} is {} in the revision {}", dir.string(),
                                entry->is_submodule() ? "a submodule" : "no folder", ref));
  }
}

void require_contents_of(const GitEntry& entry) {
  if (entry.is_submodule()) {
    throw BrokenBot(
        fmt::format("{} is a git submodule, whose files are not in the revision. List it in the "
                    "bot's ignore, and also in its read list if the bot needs it",
                    entry.path));
  }
  if (!entry.is_folder() && !entry.bytes) {
    throw BrokenBot(fmt::format(
        "the repository lacks the contents of {}, as a partial clone may. snakeladder fetches "
        "nothing, so check that revision out once yourself",
        entry.path));
  }
}

// Leaves out what the bot's work tree would, so that an ignored file is neither written nor
// refused. `dir` is the bot's, and starts from the `top` of the work tree as the entries do.
std::vector<GitEntry> entries_needed_by(const BotSpec& bot, std::span<const GitEntry> entries,
                                        const fs::path& top, const fs::path& dir,
                                        const TournamentPaths& paths) {
  const std::string prefix = dir == "." ? "" : dir.string() + '/';
  std::vector<GitEntry> needed;
  std::uintmax_t bytes = 0;
  std::string folder_left_out;
  for (const GitEntry& entry : entries) {
    if (!folder_left_out.empty() && entry.path.starts_with(folder_left_out)) {
      continue;
    }
    entry.require_plain_path();
    const bool is_in_dir = entry.path.starts_with(prefix);
    if (is_in_dir && !entry.is_attributes() &&
        is_left_out_by_name(bot, entry.path.substr(prefix.size()), top / entry.path, paths)) {
      folder_left_out = entry.path + '/';
      continue;
    }
    if (is_in_dir || entry.is_attributes()) {
      require_contents_of(entry);
      needed.push_back(entry);
      bytes += entry.bytes.value_or(0);
      Inventory::require_within_limits(needed.size(), bytes);
    }
  }
  return needed;
}

}  // namespace

Checkout::Checkout(std::string_view word, const TournamentPaths& paths)
    : bot_(bot_with_dir(name_before_version(word), *paths.whole_config)),
      ref_(checked_ref(word)),
      top_(fs::temp_directory_path(), "snakeladder-checkout-") {
  const fs::path real_dir = real_path(paths.folder / bot_.dir.value_or(""));
  const GitRepository repository(real_dir);
  commit_ = repository.commit_named(ref_);
  const fs::path dir = real_dir.lexically_relative(repository.top());

  const BorrowingRepository borrower(repository, top_.path());
  const std::vector<GitEntry> entries = borrower.list(commit_, dir_and_outer_attributes(dir));
  require_folder_in(entries, dir, ref_);

  // A folder is part of a version even if all its files are ignored. The folders are made before
  // there is any link, so that none can be made through one.
  fs::create_directories(top_.path() / dir);
  dir_ = fs::canonical(top_.path() / dir);
  std::vector<GitEntry> files;
  for (GitEntry& entry : entries_needed_by(bot_, entries, repository.top(), dir, paths)) {
    if (entry.is_folder()) {
      fs::create_directories(top_.path() / entry.path);
    } else {
      files.push_back(std::move(entry));
    }
  }
  borrower.check_out(files);
}

}  // namespace snakeladder
