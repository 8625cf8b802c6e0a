#include "runner/submissions/repository.hpp"

#include <fcntl.h>

#include <algorithm>
#include <map>

#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/git.hpp"
#include "runner/bots/manifest.hpp"

namespace snakeladder {
namespace {

bool is_git_dir(const fs::path& folder) {
  std::error_code none;
  return fs::is_directory(fs::symlink_status(folder, none)) &&
         fs::is_regular_file(folder / "HEAD", none) && fs::is_directory(folder / "objects", none);
}

// Gives the budget with these entries counted. It throws unless all of them can be written.
UnpackBudget after_writing(std::span<const GitEntry> entries, UnpackBudget budget) {
  std::map<std::string, bool> is_folder_by_path{{"", true}};
  for (const GitEntry& entry : entries) {
    budget.spend(std::max<std::int64_t>(entry.bytes.value_or(0), 0), 1);
    entry.require_plain_path();
    if (!is_folder_by_path[fs::path(entry.path).parent_path()] ||
        !is_folder_by_path.emplace(entry.path, entry.is_folder()).second) {
      throw BrokenBot(
          fmt::format("its commit has a path that cannot be made: {:.100}", entry.path));
    }
  }
  return budget;
}

void write_committed_file(const fs::path& folder, const GitEntry& file, std::string_view contents) {
  if (contents.starts_with("version https://git-lfs.")) {
    throw BrokenBot(
        fmt::format("{:.200} is kept in Git LFS, outside the repository. Commit the file itself, "
                    "or send an archive",
                    file.path));
  }
  const unsigned mode = file.mode == "100755" ? 0777 : 0666;
  write_all(Descriptor::open(folder / file.path, O_WRONLY | O_CREAT | O_EXCL, mode).get(), contents,
            file.path);
}

std::string check_out_main_commit(const fs::path& repository, const fs::path& folder,
                                  UnpackBudget& budget) {
  fs::create_directories(folder);
  const TemporaryFolder scratch(folder.parent_path(), "git-");
  const UploadedRepository upload(is_git_dir(repository) ? repository : repository / ".git",
                                  scratch.path());
  std::string commit = upload.main_commit();
  const std::vector<GitEntry> entries = upload.list(commit);
  budget = after_writing(entries, budget);
  std::vector<GitEntry> files;
  std::vector<std::string> left_out;
  for (const GitEntry& entry : entries) {
    if (entry.is_link() || entry.is_submodule()) {
      left_out.push_back(entry.path);
    } else if (entry.is_folder()) {
      fs::create_directory(folder / entry.path);
    } else {
      files.push_back(entry);
    }
  }
  upload.read(files, [&](const GitEntry& file, std::string_view contents) {
    write_committed_file(folder, file, contents);
  });
  if (!left_out.empty()) {
    say("warning: {}: links and submodules are left out: {:.300}", repository.filename().string(),
        joined(left_out));
  }
  return commit;
}

}  // namespace

bool is_repository(const fs::path& folder) {
  std::error_code none;
  return is_git_dir(folder) || fs::exists(folder / ".git", none);
}

bool is_bare_repository(const fs::path& folder) {
  return is_git_dir(folder) ||
         (is_git_dir(folder / ".git") && std::ranges::all_of(entries_of(folder), is_clutter));
}

std::string check_out_repository(const fs::path& repository, const fs::path& folder,
                                 UnpackBudget& budget) {
  const fs::path real = fs::canonical(repository);
  try {
    return check_out_main_commit(real, folder, budget);
  } catch (const BrokenBot& error) {
    remove_tree(folder);
    // The reason is shown to authors, so it must not say where the organiser keeps things.
    std::string why = error.what();
    replace_everywhere(why, real.native(), real.filename().native());
    replace_everywhere(why, folder.parent_path().native(), ".");
    throw NotUnderstood(why);
  }
}

}  // namespace snakeladder
