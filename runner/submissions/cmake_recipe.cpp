#include <algorithm>

#include "runner/base/strings.hpp"
#include "runner/bots/build_hooks.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {

// Only CMake knows a project's programs and their places, so the build asks it through a hook.
std::optional<Recipe> recipe_from_cmake(const Project& project) {
  const auto may_make_a_program = [&](const std::string& file) {
    return (file.ends_with("CMakeLists.txt") || file.ends_with(".cmake")) && !is_test(file) &&
           mentions(folded(project.text(file)), {"add_executable"});
  };
  if (!project.named({"CMakeLists.txt"}) ||
      std::ranges::none_of(project.files(), may_make_a_program)) {
    return std::nullopt;
  }
  const std::string out = project.name_for_output("out");
  // CMake 4 insists on this line. At the end of the file it leaves the author's line numbers alone.
  const char* mending =
      mentions(folded(project.text("CMakeLists.txt")), {"cmake_minimum_required"})
          ? ""
          : R"(printf '\ncmake_minimum_required(VERSION 3.5)\n' >> CMakeLists.txt && )";
  return Recipe{as_program(out + "/bot.run"),
                fmt::format("{2}cmake -B {0} -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF "
                            "-DCMAKE_PROJECT_INCLUDE=\"${1}\" && "
                            "cmake --build {0} --target snakeladder_bot",
                            out, cmake_hook_variable, mending),
                "by its CMakeLists.txt"};
}

}  // namespace snakeladder
