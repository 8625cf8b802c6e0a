#include <algorithm>
#include <map>
#include <set>

#include "runner/base/makefile.hpp"
#include "runner/base/strings.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

// Takes the recipe from the target `run`, if that has one plain command.
std::optional<Recipe> recipe_from_run_target(const Makefile& makefile) {
  const auto rule = makefile.rule_for("run");
  if (!rule || rule->commands.size() != 1) {
    return std::nullopt;
  }
  std::vector<std::string> words = words_in(rule->commands[0], "@");
  if (words.empty() || !std::ranges::all_of(words, is_plain_path) ||
      !std::ranges::all_of(rule->prerequisites, is_plain_path)) {
    return std::nullopt;
  }
  if (words[0] == "python") {
    words[0] = "python3";
  }
  const bool is_own_program = words[0].starts_with("./");
  if (!is_own_program && !is_interpreter(words[0])) {
    return std::nullopt;
  }
  Recipe recipe{joined(words, " ")};
  if (!rule->prerequisites.empty()) {
    recipe.build = "make " + as_arguments(rule->prerequisites);
  } else if (makefile.default_target() != "run" && (is_own_program || words[0] == "java")) {
    recipe.build = "make";
  }
  return recipe;
}

// Returns the program that a rule links, if it links one.
std::optional<std::string> program_made_by(const std::string& target, const Makefile::Rule& rule) {
  for (const std::string& command : rule.commands) {
    const std::vector<std::string> words = words_in(command);
    if (const auto output = std::ranges::find(words, "-o");
        words.end() - output > 1 && std::ranges::count(words, "-c") == 0) {
      const std::string& program = output[1] == "$@" ? target : output[1];
      return is_plain_path(program) && !is_test(program) ? std::optional(program) : std::nullopt;
    }
  }
  // Make's own rule links a target from the source or object of its name.
  const bool is_implicit = rule.commands.empty() && mentions(joined(rule.prerequisites, " "),
                                                             {target + ".o", target + ".c"});
  return target == "bot" || is_implicit ? std::optional(target) : std::nullopt;
}

// Maps each program to its target. The search starts at `bot`, or else at the default target.
std::map<std::string, std::string> programs_made_by(const Makefile& makefile) {
  std::map<std::string, std::string> programs;
  std::vector<std::string> waiting{makefile.rule_for("bot") ? "bot" : makefile.default_target()};
  std::set<std::string> seen{waiting.front()};
  while (!waiting.empty()) {
    const std::string target = std::move(waiting.back());
    waiting.pop_back();
    const auto rule = makefile.rule_for(target);
    if (!rule || is_test(target)) {
      continue;
    }
    if (const auto program = program_made_by(target, *rule); program && is_plain_path(target)) {
      programs[*program] = target;
      continue;
    }
    for (const std::string& prerequisite : rule->prerequisites) {
      if (!seen.contains(prerequisite)) {
        seen.insert(prerequisite);
        waiting.push_back(prerequisite);
      }
    }
  }
  return programs;
}

// The default target may prepare folders too, so it is preferred, unless it takes in tests.
std::string command_to_make(const std::string& target, const Makefile& makefile) {
  const auto rule = makefile.rule_for(makefile.default_target());
  const bool default_serves = rule && std::ranges::count(rule->prerequisites, target) != 0 &&
                              std::ranges::none_of(rule->prerequisites, is_test);
  return default_serves ? "make" : "make " + as_argument(target);
}

}  // namespace

std::optional<Recipe> recipe_from_makefile(const Project& project) {
  const auto file = project.named({"Makefile", "GNUmakefile"});
  if (!file) {
    return std::nullopt;
  }
  const Makefile makefile(project.text(*file));
  const std::string basis = "by its " + *file;
  if (const auto recipe = recipe_from_run_target(makefile)) {
    return Recipe{recipe->command, recipe->build, basis};
  }
  const auto programs = programs_made_by(makefile);
  if (programs.empty()) {
    return std::nullopt;
  }
  if (programs.size() > 1) {
    throw NotUnderstood(fmt::format("its {} makes several programs, such as {} and {}", *file,
                                    programs.begin()->first, programs.rbegin()->first));
  }
  const auto& [program, target] = *programs.begin();
  return Recipe{as_program(program), command_to_make(target, makefile), basis};
}

}  // namespace snakeladder
