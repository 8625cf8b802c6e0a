// Runs git for NAME@git/REF and for uploads. A repository may be a stranger's, and its config can
// name programs for git to run. So git is asked at most a few questions there. Files are listed and
// written by a repository of our own, which borrows the other's objects.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runner/sandbox/launcher.hpp"

namespace snakeladder {

// All that fails in these classes throws BrokenBot.

class GitRepository {
 public:
  // Finds the nearest repository whose work tree holds a canonical path, which need not exist.
  explicit GitRepository(const fs::path& inside);

  // Gives the top folder of the work tree.
  const fs::path& top() const { return top_; }
  // Gives the id of the commit that a branch, a tag or any other revision stands for.
  std::string commit_named(const std::string& ref) const;

 private:
  friend class BorrowingRepository;

  CommandOutput ask(const std::vector<std::string>& words) const;
  void refuse_borrowed_files(const fs::path& dir) const;
  std::optional<std::string> find_commit(const std::string& ref) const;
  std::string rev_parse(std::vector<std::string> words) const;
  // Gives the settings that decide a checkout's line ends, as options for git.
  std::vector<std::string> line_end_options() const;

  fs::path top_;
  fs::path asked_in_;  // From this folder git finds the repository.
};

// A file, a link, a folder or a submodule in a commit.
struct GitEntry {
  std::string mode;
  std::string id;
  std::optional<std::int64_t> bytes;  // Only a file or a link that the repository holds has a size.
  std::string path;                   // It starts from the top of the work tree.

  bool is_folder() const { return mode == "040000"; }
  bool is_link() const { return mode == "120000"; }
  bool is_submodule() const { return mode == "160000"; }
  bool is_attributes() const {
    return !is_folder() && (path == ".gitattributes" || path.ends_with("/.gitattributes"));
  }
  // git makes only paths that are safe to write, but a commit that was put together by hand can
  // hold any.
  void require_plain_path() const;
};

// A new repository, which reads the objects of another and has no hook, filter or remote.
class BorrowingRepository {
 public:
  // `top` is an empty folder, which becomes its work tree.
  BorrowingRepository(const GitRepository& lender, fs::path top);

  // Lists these paths of a commit and all that lies under them, each folder before its contents.
  // The path "." stands for the whole commit.
  std::vector<GitEntry> list(const std::string& commit, std::vector<std::string> paths) const;
  // Writes files and links into the work tree as a checkout would, following the .gitattributes
  // among them. It refuses a file that needs a filter, such as that of Git LFS.
  void check_out(std::span<const GitEntry> files) const;

 private:
  std::string run(const std::vector<std::string>& words, std::string_view input = {}) const;
  void refuse_filtered(std::span<const GitEntry> files) const;

  fs::path top_;
  std::vector<std::string> options_;
  std::vector<std::string> environment_;
};

// An author's bare repository. Git never runs in it, so its config and attributes have no effect.
class UploadedRepository {
 public:
  // `git_dir` is canonical. `scratch` is an empty folder, which becomes the repository that git
  // runs in.
  UploadedRepository(const fs::path& git_dir, fs::path scratch);

  // Gives the commit of HEAD. That may name a branch that was never pushed, and then the only
  // branch stands in.
  std::string main_commit() const;
  // Lists each folder before its contents.
  std::vector<GitEntry> list(const std::string& commit) const;
  // Passes on the contents of each file as they are stored, which have the size that was listed.
  using TakeFile = std::function<void(const GitEntry&, std::string_view)>;
  void read(std::span<const GitEntry> files, const TakeFile& take) const;

 private:
  CommandOutput ask(std::vector<std::string> words, const fs::path& input = "/dev/null",
                    std::size_t more_output = 0) const;

  fs::path own_;
};

}  // namespace snakeladder
