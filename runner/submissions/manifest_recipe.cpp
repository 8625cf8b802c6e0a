#include <algorithm>
#include <array>

#include "runner/base/strings.hpp"
#include "runner/submissions/manifest_formats.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

std::optional<Recipe> recipe_from_package_json(const Project& project, const std::string& file) {
  const nlohmann::json manifest = json_in(project, file);
  for (const char* key : {"/scripts/start", "/main"}) {
    const nlohmann::json::json_pointer path(key);
    const bool is_text = manifest.contains(path) && manifest[path].is_string();
    const std::vector<std::string> words =
        words_in(is_text ? manifest[path].get<std::string>() : "");
    const bool is_plain =
        words.size() > 1 && words[0] == "node" &&
        std::ranges::all_of(words, [](const std::string& word) {
          return stays_inside(word) && word.find_first_of("&|;<>$\"'\\") == std::string::npos;
        });
    for (const std::string& word : words) {
      // A TypeScript project names the .js file that it makes, so its source is looked up.
      const fs::path named = fs::path(word).lexically_normal();
      for (const std::string& source : project.sources({".ts"})) {
        if (is_source(word) && fs::path(source).stem() == named.stem()) {
          return recipe_to_start_in(project, source);
        }
      }
      if (is_source(word) && std::ranges::binary_search(project.files(), named.string())) {
        return is_plain ? Recipe{joined(words, " ")} : recipe_to_start_in(project, named);
      }
    }
  }
  return std::nullopt;
}

// Plugins have many spellings for the setting, such as exec.mainClass and mainClassName.
std::vector<std::string> main_classes_in(const Project& project, const std::string& file) {
  if (ending_of(file) == ".xml") {
    return texts_in_xml(project, file, "//*[contains(name(), 'ainClass')]");
  }
  std::vector<std::string> classes;
  for (const std::string_view line : split(project.text(file), '\n')) {
    if (const std::size_t at = line.find("ainClass"); at != std::string_view::npos) {
      std::ranges::move(words_in(line.substr(at), "=()'\""), std::back_inserter(classes));
    }
  }
  return classes;
}

std::optional<Recipe> recipe_from_main_class(const Project& project, const std::string& file) {
  const std::vector<std::string> sources = project.sources({".java"});
  for (const std::string& name : main_classes_in(project, file)) {
    const auto source =
        std::ranges::find(sources, name.substr(name.rfind('.') + 1),
                          [](const std::string& path) { return fs::path(path).stem().string(); });
    if (source != sources.end()) {
      return recipe_to_start_in(project, *source);
    }
  }
  return std::nullopt;
}

// `cargo run` picks the program, and hands its path to a runner, which here only copies it.
std::optional<Recipe> recipe_from_cargo(const Project& project, const std::string& /*file*/) {
  const std::string program = project.name_for_output("bot");
  std::vector<std::string> manifests = project.sources({".toml"});
  std::erase_if(manifests, [](const fs::path& file) { return file.filename() != "Cargo.toml"; });
  const bool has_test_packages = std::ranges::any_of(manifests, [&](const std::string& file) {
    return mentions(project.text(file), {"dev-dependencies", "optional"});
  });
  std::vector<std::string> mains = main_files(project);
  std::erase_if(mains, [](const std::string& file) {
    return !mentions(file, {"src/"}) || ending_of(file) != ".rs";
  });
  const auto package = mains.empty() ? std::nullopt : nearest_above(mains.front(), manifests);
  if (!has_test_packages || !package) {
    // Nothing is downloaded, so a lock file can only be too new for this cargo.
    return Recipe{as_program(program),
                  fmt::format("rm -f Cargo.lock && cargo run --release --offline --config "
                              "'target.\"cfg(all())\".runner = \"cp\"' -- {}",
                              program)};
  }
  // `cargo run` wants to know even the packages that it does not build, and `install` does not.
  const std::string chosen =
      toml_in(project, *package)["package"]["default-run"].value_or(std::string());
  return Recipe{
      as_program(program),
      fmt::format("cargo install --offline --path {0} --root {1}{2} && cp {1}/bin/* {3}",
                  as_program(fs::path(*package).parent_path()), project.name_for_output("out"),
                  chosen.empty() ? "" : " --bin " + as_argument(chosen), program)};
}

std::optional<Recipe> recipe_from_pyproject(const Project& project, const std::string& file) {
  const toml::table manifest = toml_in(project, file);
  const toml::table* scripts = manifest["project"]["scripts"].as_table();
  if (scripts == nullptr || scripts->size() != 1) {
    return std::nullopt;
  }
  const std::vector<std::string> parts =
      words_in(scripts->begin()->second.value_or(std::string()), ":");
  if (parts.size() != 2 || !std::ranges::all_of(parts, stays_inside)) {
    return std::nullopt;
  }
  return Recipe{
      fmt::format("{}python3 -c {}", project.has_folder("src") ? "env PYTHONPATH=src " : "",
                  shell_quoted(fmt::format("import {0}; {0}.{1}()", parts[0], parts[1])))};
}

}  // namespace

std::optional<Recipe> recipe_from_manifest(const Project& project) {
  using Reader = std::optional<Recipe> (*)(const Project&, const std::string&);
  constexpr std::array<std::pair<std::string_view, Reader>, 8> readers{
      {{"Cargo.toml", recipe_from_cargo},
       {"package.json", recipe_from_package_json},
       {"pom.xml", recipe_from_main_class},
       {"build.gradle", recipe_from_main_class},
       {"build.gradle.kts", recipe_from_main_class},
       {"app/build.gradle", recipe_from_main_class},
       {"app/build.gradle.kts", recipe_from_main_class},
       {"pyproject.toml", recipe_from_pyproject}}};
  for (const auto& [name, read] : readers) {
    if (const auto file = project.named({name})) {
      std::optional<Recipe> recipe = read(project, *file);
      if (recipe) {
        recipe->basis = "by its " + *file;
      }
      return recipe;
    }
  }
  return std::nullopt;
}

}  // namespace snakeladder
