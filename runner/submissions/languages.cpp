#include <algorithm>
#include <array>
#include <set>

#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/sandbox/toolchain.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 10> script_interpreters{
    {{".py", "python3"},
     {".js", "node"},
     {".mjs", "node"},
     {".cjs", "node"},
     {".rb", "ruby"},
     {".pl", "perl"},
     {".lua", "lua"},
     {".php", "php"},
     {".sh", "bash"},
     {".bash", "bash"}}};

std::optional<std::string_view> interpreter_for(const std::string& file) {
  for (const auto& [ending, interpreter] : script_interpreters) {
    if (ending == ending_of(file)) {
      return interpreter;
    }
  }
  return std::nullopt;
}

// Leaves out the lines that are only comments.
bool code_mentions(const Project& project, const std::string& file,
                   std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(split(project.text(file), '\n'), [&](std::string_view line) {
    line = trimmed(line);
    return !line.starts_with("//") && !line.starts_with('*') && !line.starts_with('#') &&
           mentions(' ' + std::string(line), phrases);
  });
}

// Returns the file to start in, and the sources that have no main of their own.
std::vector<std::string> compiled_with(const Project& project, const std::string& start,
                                       std::vector<std::string> sources) {
  std::erase_if(sources,
                [&](const std::string& file) { return file != start && has_main(project, file); });
  return sources;
}

Recipe c_recipe(const Project& project, const std::string& start) {
  std::vector<std::string> sources =
      compiled_with(project, start, project.sources({".c", ".cpp", ".cc", ".cxx"}));
  std::erase_if(sources, [&](const std::string& file) {
    return file != start &&
           mentions(project.text(start), {fs::path(file).filename().string() + '"'});
  });
  std::set<std::string> includes;
  for (const std::string& header : project.sources({".h", ".hpp", ".hh"})) {
    if (const fs::path folder = fs::path(header).parent_path(); !folder.empty()) {
      includes.insert({" -I " + as_argument(folder), " -I " + as_argument(*folder.begin())});
    }
  }
  const bool is_c =
      std::ranges::all_of(sources, [](const auto& file) { return ending_of(file) == ".c"; });
  const std::string program = project.name_for_output("bot");
  return {as_program(program),
          fmt::format("{} -O2{} -o {} {}{}", is_c ? "gcc" : "g++ -std=c++20", joined(includes, ""),
                      program, as_arguments(sources), is_c ? " -lm" : "")};
}

Recipe java_recipe(const Project& project, const std::string& start) {
  std::string name = fs::path(start).stem();
  for (const std::string_view line : split(project.text(start), '\n')) {
    if (const auto words = words_in(line, ";"); words.size() > 1 && words[0] == "package") {
      name.insert(0, words[1] + '.');
      break;
    }
  }
  if (!stays_inside(name)) {
    throw NotUnderstood(fmt::format("the package of {} is no name", start));
  }
  std::vector<std::string> path = project.sources({".jar"});
  // A course site puts all of an author's files side by side, libraries too.
  std::erase_if(path, [](const std::string& jar) {
    return !mentions('/' + jar, {"/lib"}) && mentions(jar, {"/"});
  });
  const std::string out = project.name_for_output("classes");
  path.insert(path.begin(), out);
  // Gradle keeps a project's sources in a folder such as app.
  const std::size_t sources = start.find("src/main/");
  const std::string module = sources == std::string::npos ? "" : start.substr(0, sources);
  if (project.has_folder(module + "src/main/resources")) {
    path.push_back(module + "src/main/resources");
  }
  const std::string classes = shell_quoted(joined(path, ":"));
  return {fmt::format("java -cp {} {}", classes, as_argument(name)),
          fmt::format("javac -encoding UTF-8 -cp {} -d {} {}", classes, out,
                      as_arguments(project.sources({".java"})))};
}

Recipe csharp_recipe(const Project& project, const std::string& start) {
  // Of a solution's projects, the one that holds the main file is the program.
  if (const auto file = nearest_above(start, project.sources({".csproj"}));
      file && find_program("dotnet")) {
    return dotnet_recipe(project, *file);
  }
  return {"mono bot.exe", "mcs -optimize+ -out:bot.exe " + as_arguments(project.sources({".cs"}))};
}

Recipe go_recipe(const Project& project, const std::string& start) {
  const fs::path folder = fs::path(start).parent_path();
  std::vector<std::string> sources = project.sources({".go"});
  std::erase_if(sources,
                [&](const std::string& file) { return fs::path(file).parent_path() != folder; });
  const std::string program = project.name_for_output("bot");
  return {as_program(program),
          "go build -o " + program + ' ' +
              (project.named({"go.mod"}) ? shell_quoted("./" + folder.string())
                                         : as_arguments(compiled_with(project, start, sources)))};
}

Recipe interpreted_recipe(const Project& project, const std::string& start) {
  const std::string& text = project.text(start);
  const fs::path folder = fs::path(start).parent_path();
  if (ending_of(start) == ".py" && !folder.empty() &&
      std::ranges::binary_search(project.files(), (folder / "__init__.py").string()) &&
      mentions(text, {"from .", "from " + folder.filename().string(),
                      "import " + folder.filename().string()})) {
    const bool is_in_src = start.starts_with("src/");
    const std::string module =
        joined(words_in(start.substr(0, start.size() - 3).substr(is_in_src ? 4 : 0), "/"), ".");
    return {fmt::format("{}python3 -m {}", is_in_src ? "env PYTHONPATH=src " : "",
                        as_argument(module))};
  }
  std::string interpreter(interpreter_for(start).value_or("bash"));
  const bool is_program = text.starts_with("#!") || text.starts_with("\177ELF");
  if (interpreter == "bash" && is_program && is_executable_file(project.folder() / start)) {
    return {shell_quoted("./" + start)};
  }
  if (text.starts_with("\177ELF")) {
    return {"./bot.run", fmt::format("cp {} bot.run", as_argument(start))};
  }
  for (const auto& [ending, known] : script_interpreters) {
    if (ending_of(start).empty() && is_program &&
        mentions(text.substr(0, text.find('\n')), {known.substr(0, 6)})) {
      interpreter = known;
    }
  }
  return {interpreter + ' ' + as_argument(start)};
}

}  // namespace

bool is_script(const std::string& file) { return interpreter_for(file).has_value(); }

bool is_interpreter(std::string_view program) {
  constexpr std::array interpreters{"python3", "node", "java", "mono",
                                    "ruby",    "perl", "lua",  "php"};
  return std::ranges::count(interpreters, program) != 0;
}

bool is_source(const std::string& file) {
  constexpr std::array compiled{".c", ".cpp", ".cc", ".cxx", ".rs", ".go", ".java", ".cs", ".ts"};
  return is_script(file) ||
         (std::ranges::count(compiled, ending_of(file)) != 0 && !file.ends_with(".d.ts"));
}

bool has_main(const Project& project, const std::string& file) {
  if (is_script(file) || ending_of(file) == ".ts") {
    return file.ends_with("__main__.py") ||
           code_mentions(project, file, {"__main__", "require.main", "__FILE__ == $"});
  }
  return code_mentions(project, file, {" main(", " main (", " Main(", " Main ("});
}

Recipe recipe_to_start_in(const Project& project, const std::string& file) {
  const std::string ending = ending_of(file);
  if (ending == ".java") {
    return java_recipe(project, file);
  }
  if (ending == ".jar") {
    return {"java -jar " + as_argument(file)};
  }
  if (ending == ".cs") {
    return csharp_recipe(project, file);
  }
  if (ending == ".go") {
    return go_recipe(project, file);
  }
  if (ending == ".ts") {
    return typescript_recipe(project, file);
  }
  if (ending == ".rs") {
    const std::string program = project.name_for_output("bot");
    return {as_program(program), fmt::format("rustc --edition 2021 -O --crate-name bot -o {} {}",
                                             program, as_argument(file))};
  }
  return is_source(file) && !is_script(file) ? c_recipe(project, file)
                                             : interpreted_recipe(project, file);
}

}  // namespace snakeladder
