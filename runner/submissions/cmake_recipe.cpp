#include <algorithm>
#include <map>
#include <span>

#include "runner/base/makefile.hpp"
#include "runner/base/strings.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

// Calls visit(command, arguments) for each command of a CMake file.
template <typename Visit>
void for_each_cmake_command(const std::string& text, const BuildVariables& variables, Visit visit) {
  std::string code;
  for (const std::string_view line : split(text, '\n')) {
    code.append(line.substr(0, line.find('#'))) += '\n';
  }
  for (const std::string_view call : split(code, ')')) {
    const std::vector<std::string> words =
        words_in(with_variables_expanded(std::string(call), variables), "(\"");
    if (words.size() > 1) {
      visit(folded(words[0]), std::span(words).subspan(1));
    }
  }
}

}  // namespace

std::optional<Recipe> recipe_from_cmake(const Project& project) {
  if (!project.named({"CMakeLists.txt"})) {
    return std::nullopt;
  }
  BuildVariables variables;
  std::map<std::string, std::string> programs;  // This maps each target to its file.
  std::vector<std::string> lists;
  std::ranges::copy_if(project.files(), std::back_inserter(lists), [](const std::string& file) {
    return fs::path(file).filename() == "CMakeLists.txt" && !is_test(file);
  });
  std::ranges::stable_sort(lists, {}, &std::string::size);
  for (const std::string& list : lists) {
    for_each_cmake_command(
        project.text(list), variables, [&](const std::string& command, auto words) {
          const auto output = std::ranges::find(words, "OUTPUT_NAME");
          if (command == "fetchcontent_declare" || command == "externalproject_add") {
            throw NotUnderstood(fmt::format("it needs {} from the network ({})", words[0], list));
          }
          if (command == "project") {
            variables["PROJECT_NAME"] = variables["CMAKE_PROJECT_NAME"] = words[0];
          } else if (command == "set" && words.size() == 2) {
            variables[words[0]] = words[1];
          } else if (command == "add_executable" && !is_test(words[0])) {
            programs[words[0]] = words[0];
          } else if (programs.contains(words[0]) && words.end() - output > 1) {
            programs[words[0]] = output[1];
          }
        });
  }
  std::vector<std::string> targets;
  targets.reserve(programs.size());
  for (const auto& [target, file] : programs) {
    targets.push_back(target);
  }
  if (programs.size() > 1 && !programs.contains("bot")) {
    throw NotUnderstood(
        fmt::format("its CMakeLists.txt makes several programs: {}", joined(targets)));
  }
  const auto chosen = programs.size() > 1 ? programs.find("bot") : programs.begin();
  if (chosen == programs.end() || !is_plain_path(chosen->first) || !is_plain_path(chosen->second)) {
    return std::nullopt;
  }
  return Recipe{
      as_program("out/" + chosen->second),
      "cmake -B out -DCMAKE_BUILD_TYPE=Release "
      "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=\"$PWD/out\" "
      "&& cmake --build out --target " +
          as_argument(chosen->first),
      "by its CMakeLists.txt",
      programs.size() > 1 ? "of " + joined(targets) + ", bot was taken for its name" : ""};
}

}  // namespace snakeladder
