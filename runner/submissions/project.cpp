#include "runner/submissions/project.hpp"

#include <algorithm>
#include <array>

#include "runner/base/files.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/base/text_decoder.hpp"
#include "runner/base/unicode.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t most_project_files = 20'000;
constexpr std::size_t most_texts = 2000;

bool holds_no_sources(const fs::path& folder) {
  constexpr std::array names{"node_modules", "vendor",     "venv", "site-packages",
                             "target",       "CMakeFiles", "obj"};
  std::error_code none;
  return std::ranges::count(names, folder.filename()) != 0 ||
         fs::exists(folder / "pyvenv.cfg", none) || fs::exists(folder / "CMakeCache.txt", none);
}

}  // namespace

Project::Project(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  for (fs::recursive_directory_iterator
           at(folder_, fs::directory_options::skip_permission_denied, error),
       end;
       !error && at != end && files_.size() < most_project_files; at.increment(error)) {
    const std::string path = at->path().lexically_relative(folder_);
    const fs::file_status status = at->symlink_status(error);
    if (is_clutter(path) || printable(path) != path ||
        (fs::is_directory(status) && holds_no_sources(at->path()))) {
      at.disable_recursion_pending();
    } else if (fs::is_regular_file(status)) {
      files_.push_back(path);
    }
  }
  std::ranges::sort(files_);
}

std::vector<std::string> Project::sources(std::initializer_list<std::string_view> endings) const {
  std::vector<std::string> found;
  std::ranges::copy_if(files_, std::back_inserter(found), [&](const std::string& file) {
    return std::ranges::count(endings, ending_of(file)) != 0 &&
           (files_.size() == 1 || !is_test(file));
  });
  return found;
}

std::optional<std::string> Project::named(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (const auto found = std::ranges::find(files_, folded(name), folded); found != files_.end()) {
      return *found;
    }
  }
  return std::nullopt;
}

bool Project::has_folder(std::string_view name) const {
  std::error_code none;
  return fs::is_directory(fs::symlink_status(folder_ / name, none));
}

std::string Project::name_for_output(std::string wanted) const {
  while (has_folder(wanted)) {
    wanted += ".built";
  }
  return wanted;
}

const std::string& Project::text(const std::string& file) const {
  const auto [known, is_new] = texts_.try_emplace(file);
  if (is_new && texts_.size() <= most_texts && std::ranges::binary_search(files_, file)) {
    std::string text = start_of(folder_ / file, most_text);
    // PowerShell writes UTF-16. The text is only searched for hints, so a part of it will do.
    if (const std::string encoding(encoding_declared_by(text)); !encoding.empty()) {
      std::string bytes = std::exchange(text, {});
      TextDecoder(encoding).decode(bytes, text, true);
    }
    std::erase(text, '\r');
    known->second = text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
  }
  return known->second;
}

std::string ending_of(const std::string& file) {
  return folded(fs::path(file).extension().native());
}

bool is_test(const std::string& path) {
  const std::string stem = fs::path(path).stem();
  const std::string plain = folded(stem);
  const std::string folders = '/' + folded(fs::path(path).parent_path().native()) + '/';
  return mentions(folders, {"/test/", "/tests/", "/__tests__/", "/spec/", ".tests/"}) ||
         plain == "test" || plain == "tests" || plain == "conftest" || plain.starts_with("test_") ||
         plain.ends_with("_test") || plain.ends_with("_tests") || plain.ends_with(".test") ||
         plain.ends_with(".spec") || stem.ends_with("Test") || stem.ends_with("Tests");
}

bool is_document(const fs::path& file) {
  constexpr std::array endings{".md",  ".pdf",  ".doc", ".docx", ".odt",
                               ".rtf", ".html", ".png", ".jpg",  ".pptx"};
  const std::string stem = folded(file.stem().native());
  return std::ranges::count(endings, ending_of(file)) != 0 || stem == "readme" || stem == "license";
}

bool is_project_file(const fs::path& file) {
  constexpr std::array names{"run.sh",
                             "start.sh",
                             "makefile",
                             "cmakelists.txt",
                             "cargo.toml",
                             "go.mod",
                             "pom.xml",
                             "build.gradle",
                             "build.gradle.kts",
                             "settings.gradle",
                             "settings.gradle.kts",
                             "package.json",
                             "tsconfig.json",
                             "pyproject.toml",
                             "requirements.txt"};
  constexpr std::array of_visual_studio{".sln", ".slnx", ".csproj", ".vcxproj"};
  return std::ranges::count(names, folded(file.filename().native())) != 0 ||
         std::ranges::count(of_visual_studio, ending_of(file)) != 0;
}

bool has_project_file(const fs::path& folder) {
  return std::ranges::any_of(entries_of(folder), is_project_file);
}

fs::path unwrapped(fs::path folder) {
  for (std::error_code none; !has_project_file(folder);) {
    std::vector<fs::path> inside = entries_of(folder);
    std::erase_if(inside,
                  [](const fs::path& entry) { return is_clutter(entry) || is_document(entry); });
    // Loose files beside a whole project are no part of it, unless they are sources.
    if (std::ranges::count_if(inside, has_project_file) == 1) {
      std::erase_if(inside, [&](const fs::path& entry) {
        return !fs::is_directory(entry, none) && !is_source(entry);
      });
    }
    // A Python package is run from the folder above it.
    if (inside.size() != 1 || !fs::is_directory(fs::symlink_status(inside[0], none)) ||
        fs::exists(inside[0] / "__init__.py", none)) {
      break;
    }
    folder = inside[0];
  }
  return folder;
}

std::optional<std::string> nearest_above(const std::string& file,
                                         const std::vector<std::string>& others) {
  for (fs::path folder = file; !folder.empty();) {
    folder = folder.parent_path();
    for (const std::string& other : others) {
      if (fs::path(other).parent_path() == folder) {
        return other;
      }
    }
  }
  return std::nullopt;
}

bool stays_inside(std::string_view path) {
  return !path.empty() && !mentions(path, {"..", "=/"}) && !path.starts_with('/') &&
         printable(path) == path;
}

bool is_plain_path(std::string_view word) {
  return stays_inside(word) && word.find_first_of("$%*?{}`|&;<>\"'\\") == std::string_view::npos;
}

std::string as_argument(const std::string& file) {
  return shell_quoted(file.starts_with('-') || file.starts_with('@') ? "./" + file : file);
}

std::string as_arguments(const std::vector<std::string>& files) {
  std::vector<std::string> words(files.size());
  std::ranges::transform(files, words.begin(), as_argument);
  return joined(words, " ");
}

std::string as_program(const std::string& path) {
  return shell_quoted("./" + fs::path(path).lexically_normal().string());
}

}  // namespace snakeladder
