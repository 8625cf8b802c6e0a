// Finds the packages that a project's manifests ask for and that it would have to download.
#include <algorithm>
#include <array>

#include "runner/base/files.hpp"
#include "runner/base/strings.hpp"
#include "runner/sandbox/toolchain.hpp"
#include "runner/submissions/manifest_formats.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

using Packages = std::vector<std::string>;

bool python_has(const std::string& package) {
  std::vector<fs::path> libraries{"/usr/lib", "/usr/local/lib"};
  if (const auto python = find_program("python3");
      python && installation_of(*python) && !python->native().starts_with("/usr/")) {
    libraries = {python->parent_path().parent_path() / "lib"};
  }
  for (const fs::path& library : libraries) {
    for (const fs::path& version : entries_of(library)) {
      for (const char* folder : {"site-packages", "dist-packages"}) {
        const auto is_it = [&](const fs::path& entry) {
          const std::string name = entry.filename();
          return folded(name.substr(0, name.find_first_of("-."))) == folded(package);
        };
        if (version.filename().native().starts_with("python3") &&
            std::ranges::any_of(entries_of(version / folder), is_it)) {
          return true;
        }
      }
    }
  }
  return false;
}

Packages python_packages(const Project& project, const std::string& file) {
  constexpr std::array tools{"pytest", "flake8",   "mypy",       "black", "ruff",
                             "pylint", "coverage", "setuptools", "wheel"};
  Packages lines;
  if (ending_of(file) == ".txt") {
    const auto all = split(project.text(file), '\n');
    lines.assign(all.begin(), all.end());
  } else if (const toml::table manifest = toml_in(project, file);
             const toml::array* list = manifest["project"]["dependencies"].as_array()) {
    for (const toml::node& item : *list) {
      lines.push_back(item.value_or(std::string()));
    }
  }
  Packages missing;
  for (const std::string& line : lines) {
    const Packages words = words_in(line.substr(0, line.find('#')), "<>=!~;[@");
    if (!words.empty() && !words[0].starts_with('-') &&
        std::ranges::count(tools, folded(words[0])) == 0 && missing.size() < 10 &&
        !python_has(words[0])) {
      missing.push_back(words[0]);
    }
  }
  return missing;
}

Packages node_packages(const Project& project, const std::string& file) {
  Packages missing;
  const nlohmann::json manifest = json_in(project, file);
  if (const auto needs = manifest.find("dependencies");
      needs != manifest.end() && needs->is_object()) {
    for (const auto& item : needs->items()) {
      const std::string& name = item.key();
      if (name != "typescript" && name != "ts-node" && name != "tsx" &&
          !name.starts_with("@types/") &&
          !(stays_inside(name) && project.has_folder("node_modules/" + name))) {
        missing.push_back(name);
      }
    }
  }
  return missing;
}

Packages cargo_packages(const Project& project, const std::string& file) {
  Packages missing;
  const toml::table manifest = toml_in(project, file);
  if (const toml::table* needs = manifest["dependencies"].as_table();
      needs != nullptr && !project.has_folder("vendor")) {
    for (const auto& [name, need] : *needs) {
      if (!need.is_table() || !need.as_table()->contains("path")) {
        missing.emplace_back(name.str());
      }
    }
  }
  return missing;
}

Packages go_packages(const Project& project, const std::string& file) {
  Packages missing;
  const Packages words = words_in(project.text(file), "()");
  for (auto word = std::ranges::find(words, "require");
       words.end() - word > 1 && !project.has_folder("vendor"); ++word) {
    if (mentions(*word, {"/"}) && word[1].starts_with('v')) {
      missing.push_back(*word);
    }
  }
  return missing;
}

Packages maven_packages(const Project& project, const std::string& file) {
  return texts_in_xml(project, file,
                      "//dependency[not(normalize-space(scope) = 'test' or "
                      "contains(groupId, 'junit') or contains(artifactId, 'junit'))]/artifactId");
}

Packages gradle_packages(const Project& project, const std::string& file) {
  Packages missing;
  for (const std::string_view line : split(project.text(file), '\n')) {
    if (const Packages words = words_in(line, "('\")");
        words.size() == 2 && words[0] == "implementation" && mentions(words[1], {":"})) {
      missing.push_back(words[1]);
    }
  }
  return missing;
}

Packages dotnet_packages(const Project& project, const std::string& file) {
  return texts_in_xml(project, file, "//PackageReference/@Include");
}

}  // namespace

void require_no_downloads(const Project& project) {
  const auto require = [&](const std::optional<std::string>& file, auto packages_in) {
    if (Packages missing = file ? packages_in(project, *file) : Packages(); !missing.empty()) {
      missing.resize(std::min<std::size_t>(missing.size(), 10));
      throw NotUnderstood(fmt::format(
          "it needs packages from the network, which bots and builds do not have: {:.300} (in {})",
          joined(missing), *file));
    }
  };
  require(project.named({"requirements.txt"}), python_packages);
  require(project.named({"pyproject.toml"}), python_packages);
  // Beside another language, a package.json is there for some tool, such as a formatter.
  if (std::ranges::any_of(project.files(), [](const std::string& file) {
        constexpr std::array endings{".js", ".mjs", ".cjs", ".ts"};
        return std::ranges::count(endings, ending_of(file)) != 0;
      })) {
    require(project.named({"package.json"}), node_packages);
  }
  require(project.named({"Cargo.toml"}), cargo_packages);
  require(project.named({"go.mod"}), go_packages);
  require(project.named({"pom.xml"}), maven_packages);
  require(project.named(
              {"build.gradle", "build.gradle.kts", "app/build.gradle", "app/build.gradle.kts"}),
          gradle_packages);
  for (const std::string& file : project.sources({".csproj"})) {
    require(file, dotnet_packages);
  }
}

}  // namespace snakeladder
