#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/base/shell_words.hpp"
#include "runner/submissions/unpack.hpp"

namespace snakeladder {

// The files of one submission. Paths are relative to its folder, and links are never followed.
class Project {
 public:
  static constexpr std::int64_t most_text = 256 << 10;

  explicit Project(fs::path folder);

  const fs::path& folder() const { return folder_; }
  // The files are sorted. They leave out clutter, and the folders of libraries and earlier builds.
  const std::vector<std::string>& files() const { return files_; }
  // Returns the files with one of these endings, in any letter case, that are no tests.
  std::vector<std::string> sources(std::initializer_list<std::string_view> endings) const;
  // Returns the first of these paths that is a file of the project, in any letter case.
  std::optional<std::string> named(std::initializer_list<std::string_view> names) const;
  bool has_folder(std::string_view name) const;
  // Returns `wanted`, or a name like it if the project has a folder of that name.
  std::string name_for_output(std::string wanted) const;
  // Returns a file's first `most_text` bytes, without a byte order mark and carriage returns.
  const std::string& text(const std::string& file) const;

 private:
  fs::path folder_;
  std::vector<std::string> files_;
  mutable std::map<std::string, std::string> texts_;
};

// Returns the file's extension in lower case, with its dot.
std::string ending_of(const std::string& file);
bool is_test(const std::string& path);
// Whether the file is a report, a picture or the like, which cannot be a part of a program.
bool is_document(const fs::path& file);
// Whether the name is that of a run script, a build file or a manifest.
bool is_project_file(const fs::path& file);
bool has_project_file(const fs::path& folder);
// Descends through folders that hold only one other folder, as archives often do.
fs::path unwrapped(fs::path folder);
// Of these files, returns the one in the deepest folder that also holds `file`, at any depth.
std::optional<std::string> nearest_above(const std::string& file,
                                         const std::vector<std::string>& others);
// Whether a path that a stranger wrote stays inside the folder.
bool stays_inside(std::string_view path);
// Whether it stays inside, and has nothing that a shell or a build tool would expand.
bool is_plain_path(std::string_view word);
// Quotes a stranger's file name as one word, which is never taken for an option.
std::string as_argument(const std::string& file);
std::string as_arguments(const std::vector<std::string>& files);
// Makes a command of the path of a program in the submission's folder.
std::string as_program(const std::string& path);

}  // namespace snakeladder
