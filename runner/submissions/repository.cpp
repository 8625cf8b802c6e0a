#include "runner/submissions/repository.hpp"

#include <algorithm>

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

std::string check_out_main_commit(const fs::path& repository, const fs::path& folder,
                                  UnpackBudget& budget) {
  const GitRepository lender =
      GitRepository::bare(is_git_dir(repository) ? repository : repository / ".git");
  std::string commit = lender.main_commit();
  fs::create_directories(folder);
  const BorrowingRepository borrower(lender, folder);
  std::vector<GitEntry> files;
  std::vector<std::string> left_out;
  for (GitEntry& entry : borrower.list(commit, {"."})) {
    budget.spend(entry.bytes.value_or(0), 1);
    if (entry.is_link() || entry.is_submodule()) {
      left_out.push_back(entry.path);
    } else if (!entry.is_folder()) {
      files.push_back(std::move(entry));
    }
  }
  borrower.check_out(files);
  remove_tree(folder / ".git");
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
    // The reason is shown to authors, so it must not say where the organiser keeps things.
    std::string why = error.what();
    replace_everywhere(why, real.native(), real.filename().native());
    replace_everywhere(why, folder.native(), ".");
    throw NotUnderstood(why);
  }
}

}  // namespace snakeladder
