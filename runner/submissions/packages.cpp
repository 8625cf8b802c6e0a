// Finds the packages that a project in Python or JavaScript asks for and does not have. Projects in
// other languages have a build, which says so itself.
#include <algorithm>
#include <array>
#include <set>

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
    // A marker after a semicolon limits the package to some systems, which may not be this one.
    const bool is_plain = !words.empty() &&
                          std::isalnum(static_cast<unsigned char>(words[0][0])) != 0 &&
                          !mentions(line, {";"});
    if (is_plain && std::ranges::count(tools, folded(words[0])) == 0 && missing.size() < 200 &&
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

// Gives the folded names that the project's sources with these endings import at their top level.
std::set<std::string> imported_names(const Project& project,
                                     std::initializer_list<std::string_view> endings) {
  std::set<std::string> names;
  for (const std::string& file : project.sources(endings)) {
    for (const std::string_view line : split(project.text(file), '\n')) {
      if (line.starts_with("import ") || line.starts_with("from ") ||
          (mentions(line, {"require(", "} from "}) && !line.starts_with(' '))) {
        for (const std::string& word : words_in(line, "\"'(),.;")) {
          names.insert(folded(word));
        }
      }
    }
  }
  return names;
}

}  // namespace

std::string check_packages(const Project& project) {
  std::string doubt;
  const auto check = [&](std::string_view name, auto packages_in,
                         std::initializer_list<std::string_view> endings) {
    const std::optional<std::string> file = project.named({name});
    // Beside another language, such a manifest is there for some tool, such as a formatter.
    if (!file || project.sources(endings).empty()) {
      return;
    }
    Packages missing = packages_in(project, *file);
    if (missing.empty()) {
      return;
    }
    doubt = fmt::format(
        "its {} lists packages that are not here, and that it does not seem to "
        "import: {:.300}",
        *file, joined(missing));
    const std::set<std::string> imported = imported_names(project, endings);
    std::erase_if(missing, [&](const std::string& one) { return !imported.contains(folded(one)); });
    if (!missing.empty()) {
      throw NotUnderstood(fmt::format(
          "it needs packages from the network, which bots and builds do not have: {:.300} (in {})",
          joined(missing), *file));
    }
  };
  check("requirements.txt", python_packages, {".py"});
  check("pyproject.toml", python_packages, {".py"});
  check("package.json", node_packages, {".js", ".mjs", ".cjs", ".ts"});
  return doubt;
}

}  // namespace snakeladder
