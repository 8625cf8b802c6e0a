#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

using Variables = std::map<std::string, std::string, std::less<>>;

// Replaces $(NAME) and ${NAME} where the name is known.
std::string expanded(std::string text, const Variables& variables) {
  constexpr std::size_t longest = 4096;
  std::size_t at = 0;
  for (int left = 100;
       left > 0 && text.size() < longest && (at = text.find('$', at)) != std::string::npos;
       --left) {
    const std::size_t end = text.find_first_of(")}", at);
    const auto found = end != std::string::npos && end > at + 1
                           ? variables.find(text.substr(at + 2, end - at - 2))
                           : variables.end();
    found != variables.end() ? void(text.replace(at, end + 1 - at, found->second)) : void(++at);
  }
  return text;
}

bool is_plain_path(std::string_view word) {
  return stays_inside(word) && word.find_first_of("$%*?{}`|&;<>\"'\\") == std::string_view::npos;
}

std::string as_program(const std::string& path) {
  return shell_quoted("./" + fs::path(path).lexically_normal().string());
}

// Enough of a makefile to tell what it makes.
class Makefile {
 public:
  explicit Makefile(std::string text) {
    for (std::size_t at = 0; (at = text.find("\\\n", at)) != std::string::npos;) {
      text.replace(at, 2, "  ");
    }
    Rule* rule = nullptr;
    for (const std::string_view whole : split(text, '\n')) {
      const std::string_view line = whole.substr(0, whole.find('#'));
      const std::size_t equals = line.find('=');
      const std::size_t colon = line.find(':');
      if (line.starts_with('\t') && rule != nullptr) {
        rule->commands.emplace_back(trimmed(line));
      } else if (equals != std::string_view::npos &&
                 (colon == std::string_view::npos || colon + 2 >= equals)) {
        const auto names = words_in(line.substr(0, equals), ":?+");
        std::string& value = variables_[names.empty() ? "" : names.back()];
        if (value.empty() || !mentions(line.substr(0, equals), {"?", "+"})) {
          value = trimmed(line.substr(equals + 1));
        }
      } else if (colon != std::string_view::npos) {
        const std::string target(trimmed(expanded(std::string(line.substr(0, colon)), variables_)));
        rule = &rules_[target];
        rule->needs += ' ' + std::string(line.substr(colon + 1));
        first_ = first_.empty() && !mentions(target, {"%"}) && !target.starts_with('.') ? target
                                                                                        : first_;
      }
    }
  }

  // What its target `run` does, if that is one plain command.
  std::optional<Recipe> run_target() const {
    constexpr std::array interpreters{"python3", "node", "java", "mono",
                                      "ruby",    "perl", "lua",  "php"};
    const auto rule = rules_.find("run");
    if (rule == rules_.end() || rule->second.commands.size() != 1) {
      return std::nullopt;
    }
    std::vector<std::string> words = words_in(expanded(rule->second.commands[0], variables_), "@");
    const std::vector<std::string> needs = words_in(expanded(rule->second.needs, variables_));
    if (words.empty() || !std::ranges::all_of(words, is_plain_path) ||
        !std::ranges::all_of(needs, is_plain_path)) {
      return std::nullopt;
    }
    words[0] = words[0] == "python" ? "python3" : words[0];
    if (!words[0].starts_with("./") && std::ranges::count(interpreters, words[0]) == 0) {
      return std::nullopt;
    }
    const bool needs_first = first_ != "run" && (words[0].starts_with("./") || words[0] == "java");
    const std::string build = needs_first ? "make" : "";
    return Recipe{joined(words, " "), needs.empty() ? build : "make " + as_arguments(needs)};
  }

  // Its first target may prepare folders too, so all of it is made, unless that takes in tests.
  std::string build_for(const std::string& target) const {
    const auto first = rules_.find(first_);
    const std::vector<std::string> needs =
        words_in(first != rules_.end() ? expanded(first->second.needs, variables_) : "");
    return std::ranges::count(needs, target) != 0 && std::ranges::none_of(needs, is_test)
               ? "make"
               : "make " + as_argument(target);
  }

  // The programs that its first target makes, each with the target that makes it.
  std::map<std::string, std::string> programs() const {
    std::map<std::string, std::string> found;
    std::set<std::string> seen;
    for (std::vector<std::string> waiting{rules_.contains("bot") ? "bot" : first_};
         !waiting.empty();) {
      const std::string target = std::move(waiting.back());
      waiting.pop_back();
      const auto rule = rules_.find(target);
      if (rule == rules_.end() || is_test(target) || !seen.insert(target).second) {
        continue;
      }
      if (const auto program = program_of(target, rule->second); program && is_plain_path(target)) {
        found[*program] = target;
      } else {
        std::ranges::move(words_in(expanded(rule->second.needs, variables_)),
                          std::back_inserter(waiting));
      }
    }
    return found;
  }

 private:
  struct Rule {
    std::string needs;
    std::vector<std::string> commands;
  };

  std::optional<std::string> program_of(const std::string& target, const Rule& rule) const {
    for (const std::string& command : rule.commands) {
      const std::vector<std::string> words = words_in(expanded(command, variables_));
      if (const auto output = std::ranges::find(words, "-o");
          words.end() - output > 1 && std::ranges::count(words, "-c") == 0) {
        const std::string& program = output[1] == "$@" ? target : output[1];
        return is_plain_path(program) && !is_test(program) ? std::optional(program) : std::nullopt;
      }
    }
    // Make's own rule links a target from the source or object of its name.
    const bool is_implicit =
        mentions(expanded(rule.needs, variables_), {target + ".o", target + ".c"});
    return target == "bot" || (rule.commands.empty() && is_implicit) ? std::optional(target)
                                                                     : std::nullopt;
  }

  Variables variables_;
  std::map<std::string, Rule> rules_;
  std::string first_;
};

// Calls visit(command, arguments) for each command of a CMake file.
template <typename Visit>
void for_each_cmake_command(const std::string& text, const Variables& variables, Visit visit) {
  std::string code;
  for (const std::string_view line : split(text, '\n')) {
    code.append(line.substr(0, line.find('#'))) += '\n';
  }
  for (const std::string_view call : split(code, ')')) {
    const std::vector<std::string> words = words_in(expanded(std::string(call), variables), "(\"");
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
  Variables variables;
  std::map<std::string, std::string> programs;  // the file of each target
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

std::optional<Recipe> recipe_from_makefile(const Project& project) {
  const auto file = project.named({"Makefile", "GNUmakefile"});
  if (!file) {
    return std::nullopt;
  }
  const Makefile makefile(project.text(*file));
  std::optional<Recipe> recipe = makefile.run_target();
  if (const auto programs = makefile.programs(); !recipe && programs.size() == 1) {
    recipe = {as_program(programs.begin()->first), makefile.build_for(programs.begin()->second)};
  } else if (!recipe && programs.size() > 1) {
    throw NotUnderstood(fmt::format("its {} makes several programs, such as {} and {}", *file,
                                    programs.begin()->first, programs.rbegin()->first));
  }
  if (recipe) {
    recipe->basis = "by its " + *file;
  }
  return recipe;
}

}  // namespace snakeladder
