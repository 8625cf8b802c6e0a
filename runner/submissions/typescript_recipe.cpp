#include <set>

#include "runner/base/strings.hpp"
#include "runner/submissions/manifest_formats.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

// Returns the endings with which the project's sources import each other, such as "" and ".js".
std::set<std::string> endings_of_imports(const Project& project) {
  std::set<std::string> endings;
  for (const std::string& source : project.sources({".ts"})) {
    const std::vector<std::string> words = words_in(project.text(source), "\"'();");
    for (std::size_t at = 1; at < words.size(); ++at) {
      if ((words[at - 1] == "from" || words[at - 1] == "import") && words[at].starts_with('.')) {
        endings.insert(ending_of(words[at]));
      }
    }
  }
  return endings;
}

}  // namespace

// Node's own types are a download, so type errors do not stop the build. It has a project file of
// its own, since TypeScript 6 refuses file names on its command line beside a tsconfig.json.
Recipe typescript_recipe(const Project& project, const std::string& start) {
  const std::set<std::string> endings = endings_of_imports(project);
  const auto manifest = project.named({"package.json"});
  // Only an ES module can await at its top level, but Node finds its imports only by full names.
  const bool is_module =
      manifest && json_in(project, *manifest)["type"] == "module" && !endings.contains("");
  const std::string out = project.name_for_output("out");
  const std::string made = shell_quoted((fs::path(out) / start).replace_extension(".js").string());
  std::string build = fmt::format(
      R"(echo '{{"include": ["**/*.ts"]}}' > tsconfig.bot.json; tsc -p tsconfig.bot.json )"
      R"(--target es2022 --module {0} --esModuleInterop --rootDir . --outDir {1}; )"
      R"(test -f {2} && echo '{{"type": "{3}"}}' > {1}/package.json)",
      is_module ? "es2022" : "commonjs", out, made, is_module ? "module" : "commonjs");
  // Authors whose Node runs TypeScript itself import "./moves.ts", which tsc leaves as it is.
  if (endings.contains(".ts")) {
    build += fmt::format(
        R"( && find {} -name '*.js' -exec sed -i -E 's,(\./[-./[:alnum:]_]+)\.ts\b,\1.js,g' {{}} +)",
        out);
  }
  return {"node " + made, build};
}

}  // namespace snakeladder
