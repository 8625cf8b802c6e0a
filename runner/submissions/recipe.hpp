#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/submissions/project.hpp"

namespace snakeladder {

// How a submission is built and run.
struct Recipe {
  std::string command;
  std::string build{};
  std::string basis{};  // such as "by its Makefile"
  std::string doubt{};  // if it is a guess
};

// By what the project says of itself: a run script, then its build files and manifests, then which
// file has a main. Only after those do file names count. Throws NotUnderstood.
Recipe recipe_for(const Project& project);

// The parts of that. Each gives nothing if the project says nothing of its kind.

// In build_files.cpp.
std::optional<Recipe> recipe_from_cmake(const Project& project);
std::optional<Recipe> recipe_from_makefile(const Project& project);
// In manifests.cpp.
std::optional<Recipe> recipe_from_manifest(const Project& project);
void require_no_downloads(const Project& project);
// In main_file.cpp.
std::optional<Recipe> recipe_from_main_file(const Project& project);
// The files that a program could start in.
std::vector<std::string> main_files(const Project& project);
bool has_usual_name(const std::string& file);
// In languages.cpp.
bool is_source(const std::string& file);
bool is_script(const std::string& file);
bool has_main(const Project& project, const std::string& file);
Recipe recipe_to_start_in(const Project& project, const std::string& file);

}  // namespace snakeladder
