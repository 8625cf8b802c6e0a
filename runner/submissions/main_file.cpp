#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "runner/base/strings.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

using Files = std::vector<std::string>;

// Keeps the files that pass the test, unless none does.
template <typename Test>
void prefer(Files& files, Test passes) {
  if (std::ranges::any_of(files, passes)) {
    std::erase_if(files, [&](const std::string& file) { return !passes(file); });
  }
}

// Returns the words of the lines that bring in other files.
std::set<std::string> imports_of(const Project& project, const std::string& file) {
  std::set<std::string> names;
  for (const std::string_view line : split(project.text(file), '\n')) {
    if (mentions(line, {"import ", "require", "from ", "include", "source ", "dofile"})) {
      const Files words = words_in(line, "\"'()<>,./;{}");
      names.insert(words.begin(), words.end());
    }
  }
  return names;
}

bool reads_input(const Project& project, const std::string& file) {
  return mentions(project.text(file), {"stdin", "STDIN", "Stdin", "input(", "System.in",
                                       "Console.Read", "Console.In", "cin", "getchar", "scanf",
                                       "io.read", "io.lines", "readline", "gets", "read -r"});
}

bool shakes_hands(const Project& project, const std::string& file) {
  return mentions(project.text(file),
                  {"\"ascii", "'ascii", "\"utf8", "'utf8", "echo ascii", "echo utf8"});
}

Files files_with_code(const Project& project) {
  std::set<fs::path> typescript;
  for (const std::string& source : project.sources({".ts"})) {
    typescript.insert(fs::path(source).stem());
  }
  Files files;
  std::ranges::copy_if(project.files(), std::back_inserter(files), [&](const std::string& file) {
    const fs::path path(file);
    const bool is_tooling = path.filename() == "setup.py" || path.filename() == "__init__.py" ||
                            path.filename() == "build.rs" || mentions(file, {".config."});
    const bool is_made = ending_of(file) == ".js" && typescript.contains(path.stem());
    return is_source(file) && !is_tooling && !is_made && files.size() < 2000;
  });
  prefer(files, [](const std::string& file) { return !is_test(file); });
  // A shell script beside a program is there to build or test it.
  prefer(files, [](const std::string& file) { return ending_of(file) != ".sh"; });
  return files;
}

// Keeps the main files that shake hands and read their input, as far as any does.
Files like_bots(const Project& project, Files starts) {
  const Files code = files_with_code(project);
  // Prefers the files that do something themselves, or in a file that they import.
  const auto prefer_those_that = [&](auto does) {
    prefer(starts, [&](const std::string& file) {
      const std::set<std::string> imports = imports_of(project, file);
      return does(project, file) || std::ranges::any_of(code, [&](const std::string& other) {
               return imports.contains(fs::path(other).stem()) && does(project, other);
             });
    });
  };
  prefer_those_that(shakes_hands);
  prefer_those_that(reads_input);
  return starts;
}

// Narrows the main files by weaker signs, such as their names and places.
Files best_named(const Project& project, Files starts) {
  prefer(starts, [](const std::string& file) { return file.ends_with("__main__.py"); });
  prefer(starts, [](const std::string& file) {
    return !mentions(file, {"/"}) || file.starts_with("src/");
  });
  prefer(starts, has_usual_name);
  prefer(starts, [&](const std::string& file) { return reads_input(project, file); });
  prefer(starts, [&](const std::string& file) { return has_main(project, file); });
  prefer(starts, [](const std::string& file) { return fs::path(file).stem() == "bot"; });
  return starts;
}

}  // namespace

bool has_usual_name(const std::string& file) {
  constexpr std::array usual{"bot", "main", "index", "snake", "program"};
  return std::ranges::count(usual, folded(fs::path(file).stem().native())) != 0;
}

Files main_files(const Project& project) {
  const Files code = files_with_code(project);
  std::map<std::string, int> importers;
  for (const std::string& file : code) {
    for (const std::string& name : imports_of(project, file)) {
      importers[name] += name != fs::path(file).stem() ? 1 : 0;
    }
  }
  Files starts;
  std::ranges::copy_if(code, std::back_inserter(starts), [&](const std::string& file) {
    const bool starts_at_top = is_script(file) || ending_of(file) == ".ts";
    return has_main(project, file) || (starts_at_top && importers[fs::path(file).stem()] == 0) ||
           (ending_of(file) == ".cs" &&
            (code.size() == 1 || fs::path(file).filename() == "Program.cs"));
  });
  if (code.empty()) {
    std::ranges::copy_if(project.files(), std::back_inserter(starts), [&](const std::string& file) {
      const std::string& text = project.text(file);
      return ending_of(file) == ".jar" || text.starts_with("\177ELF") || text.starts_with("#!");
    });
  }
  return starts;
}

Files likeliest_main_files(const Project& project) {
  return best_named(project, like_bots(project, main_files(project)));
}

std::optional<Recipe> recipe_from_main_file(const Project& project) {
  const Files all = main_files(project);
  if (all.empty()) {
    return std::nullopt;
  }
  const bool is_only = all.size() == 1;
  const Files likely = like_bots(project, all);
  const Files starts = best_named(project, likely);
  if (starts.size() > 1) {
    throw NotUnderstood(fmt::format("it could start in any of {:.300}", joined(starts)));
  }
  if (trimmed(project.text(starts.front())).empty()) {
    throw NotUnderstood(fmt::format("its {} is empty", starts.front()));
  }
  Recipe recipe = recipe_to_start_in(project, starts.front());
  recipe.basis =
      fmt::format("{} is {}", starts.front(),
                  is_only ? "its only main file" : "the main file that looks like a bot");
  if (likely.size() > 1) {
    recipe.doubts.push_back(fmt::format("it could start in any of {:.300}, and {} is a guess",
                                        joined(likely), starts.front()));
  }
  return recipe;
}

}  // namespace snakeladder
