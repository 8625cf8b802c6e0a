#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "runner/base/files.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/sandbox/toolchain.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

using Packages = std::vector<std::string>;

toml::table toml_in(const Project& project, const std::string& file) {
  // The parser recurses for each level of a dotted key.
  for (const std::string_view line : split(project.text(file), '\n')) {
    if (std::ranges::count(line, '.') > 200) {
      throw NotUnderstood(fmt::format("its {} has a line that is too involved", file));
    }
  }
  try {
    return toml::parse(project.text(file));
  } catch (const toml::parse_error& error) {
    throw NotUnderstood(
        fmt::format("{}:{}: {}", file, error.source().begin.line, error.description()));
  }
}

nlohmann::json json_in(const Project& project, const std::string& file) {
  nlohmann::json json = nlohmann::json::parse(project.text(file), nullptr, false);
  if (!json.is_object()) {
    throw NotUnderstood(fmt::format("its {} is not a JSON object", file));
  }
  return json;
}

// Returns the text of each element or attribute that the XPath selects. These files are only
// searched for hints, so one with a fault is read as far as it is sound.
std::vector<std::string> texts_in_xml(const Project& project, const std::string& file,
                                      const char* xpath) {
  pugi::xml_document document;
  document.load_string(project.text(file).c_str());
  std::vector<std::string> texts;
  for (const pugi::xpath_node& found : document.select_nodes(xpath)) {
    texts.emplace_back(trimmed(found.attribute().empty() ? found.node().child_value()
                                                         : found.attribute().value()));
  }
  return texts;
}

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

std::optional<Recipe> recipe_from_cargo(const Project& project, const std::string& file) {
  const std::string program =
      toml_in(project, file)["package"]["default-run"].value_or(std::string());
  const auto is_in_src = [](const std::string& main) { return main.starts_with("src/"); };
  if (program.empty() && std::ranges::count_if(main_files(project), is_in_src) > 1) {
    throw NotUnderstood("its Cargo.toml makes several programs, and has no default-run");
  }
  return Recipe{"./bot",
                fmt::format("cargo install --offline --path . --root out{} && cp out/bin/* bot",
                            program.empty() ? "" : " --bin " + as_argument(program))};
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
