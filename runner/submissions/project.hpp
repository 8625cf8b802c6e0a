#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/submissions/unpack.hpp"

namespace snakeladder {

// The files of one submission. Paths are relative to its folder, and links are never followed.
class Project {
 public:
  explicit Project(fs::path folder);

  const fs::path& folder() const { return folder_; }
  // Sorted. Without clutter, and without the folders of libraries and of earlier builds.
  const std::vector<std::string>& files() const { return files_; }
  // Those with one of these endings, in any letter case, that are no tests.
  std::vector<std::string> sources(std::initializer_list<std::string_view> endings) const;
  // The first of these that lies at the top, in any letter case.
  std::optional<std::string> named(std::initializer_list<std::string_view> names) const;
  bool has_folder(std::string_view name) const;
  // Its first 256 KiB, without a byte order mark and carriage returns.
  const std::string& text(const std::string& file) const;

 private:
  fs::path folder_;
  std::vector<std::string> files_;
  mutable std::map<std::string, std::string> texts_;
};

// In lower case, with its dot.
std::string ending_of(const std::string& file);
bool is_test(const std::string& path);
// A report, a picture or the like, which cannot be a part of a program.
bool is_document(const fs::path& file);
// Whether a run script, a build file or a manifest lies in it.
bool has_project_file(const fs::path& folder);
// An archive often unpacks to a folder that holds only the real one.
fs::path unwrapped(fs::path folder);
// Whether a path that a stranger wrote stays inside the folder.
bool stays_inside(std::string_view path);
// A stranger's file name as one quoted word, which is never taken for an option.
std::string as_argument(const std::string& file);
std::string as_arguments(const std::vector<std::string>& files);
// Separated by white space, or by any of `separators`.
std::vector<std::string> words_in(std::string_view text, std::string_view separators = "");

}  // namespace snakeladder
