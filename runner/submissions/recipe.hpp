#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/base/params.hpp"
#include "runner/submissions/project.hpp"

namespace snakeladder {

// How a submission is built and run.
struct Recipe {
  std::string command;
  std::string build{};
  std::string basis{};  // This says where the recipe comes from, as in "by its Makefile".
  std::vector<std::string> doubts{};  // These are warnings, such as that the recipe is a guess.
  Params params{};
};

// Goes by what the project says of itself: a run script, then its build files and manifests, then
// which file has a main. Only after those do file names count. Throws NotUnderstood.
Recipe recipe_for(const Project& project);

// These two are the steps of recipe_for. A run script that cannot work falls back on the second.
Recipe recipe_from_run_script(const Project& project, const std::string& script);
std::optional<Recipe> recipe_without_run_script(const Project& project);

// These are the steps of recipe_without_run_script. Each gives nothing if the project says nothing
// of its kind.
std::optional<Recipe> recipe_from_cmake(const Project& project);
std::optional<Recipe> recipe_from_makefile(const Project& project);
std::optional<Recipe> recipe_from_manifest(const Project& project);
std::optional<Recipe> recipe_from_main_file(const Project& project);

// Throws NotUnderstood if a script imports a package that its manifest would get from the network.
// Returns a warning if the manifest only lists such packages.
std::string check_packages(const Project& project);

// Returns the files that a program could start in.
std::vector<std::string> main_files(const Project& project);
// Returns those of them that the signs of a bot cannot tell apart.
std::vector<std::string> likeliest_main_files(const Project& project);
// Whether the file is called as main files often are, such as bot.py or Main.java.
bool has_usual_name(const std::string& file);

// These go by the table in languages.cpp.
bool is_source(const std::string& file);
bool is_script(const std::string& file);
// Whether a stranger's command may start with this program.
bool is_interpreter(std::string_view program);
bool has_main(const Project& project, const std::string& file);
Recipe recipe_to_start_in(const Project& project, const std::string& file);
Recipe dotnet_recipe(const Project& project, const std::string& project_file);
Recipe typescript_recipe(const Project& project, const std::string& start);

}  // namespace snakeladder
