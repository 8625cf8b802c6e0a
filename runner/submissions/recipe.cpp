#include "runner/submissions/recipe.hpp"

#include <algorithm>

#include "runner/base/strings.hpp"

namespace snakeladder {

std::optional<Recipe> recipe_without_run_script(const Project& project) {
  for (const auto source :
       {recipe_from_cmake, recipe_from_makefile, recipe_from_manifest, recipe_from_main_file}) {
    if (std::optional<Recipe> recipe = source(project)) {
      return recipe;
    }
  }
  return std::nullopt;
}

Recipe recipe_for(const Project& project) {
  const std::string doubt = check_packages(project);
  const auto script = project.named({"run.sh", "start.sh", "run"});
  if (std::optional<Recipe> recipe =
          script ? recipe_from_run_script(project, *script) : recipe_without_run_script(project)) {
    if (!doubt.empty()) {
      recipe->doubts.push_back(doubt);
    }
    return *recipe;
  }
  std::vector<std::string> some = project.files();
  some.resize(std::min<std::size_t>(some.size(), 3));
  throw NotUnderstood(
      some.empty() ? "it is empty"
                   : fmt::format("it has no main file in a known language, only {}{}", joined(some),
                                 project.files().size() > some.size() ? " and more" : ""));
}

}  // namespace snakeladder
