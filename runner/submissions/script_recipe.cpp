#include <algorithm>
#include <array>
#include <span>

#include "runner/base/strings.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

std::vector<std::string> words_of_script(const Project& project, const std::string& script) {
  std::vector<std::string> words;
  for (const std::string_view line : split(project.text(script), '\n')) {
    std::ranges::move(words_in(line.substr(0, line.find('#')), ";&|()\"'"),
                      std::back_inserter(words));
  }
  return words;
}

// Returns the words of each command, from its program on.
std::vector<std::vector<std::string>> commands_of_script(const Project& project,
                                                         const std::string& script) {
  std::string code;
  for (const std::string_view line : split(project.text(script), '\n')) {
    char open_quote = 0;
    for (const char letter : line.substr(0, line.find('#'))) {
      const bool ends_command = open_quote == 0 && mentions(";&|(", {{&letter, 1}});
      code += ends_command ? '\n' : letter;
      if (letter == open_quote) {
        open_quote = 0;
      } else if (open_quote == 0 && (letter == '"' || letter == '\'')) {
        open_quote = letter;
      }
    }
    code += '\n';
  }
  std::vector<std::vector<std::string>> commands;
  for (const std::string_view command : split(code, '\n')) {
    const std::vector<std::string> words = words_in(command, ")");
    const auto program = std::ranges::find_if(words, [](const std::string& word) {
      constexpr std::array prefixes{"exec", "env", "sudo", "if", "then", "else", "do", "!"};
      return std::ranges::count(prefixes, word) == 0 && !mentions(word, {"="});
    });
    if (program != words.end()) {
      commands.emplace_back(program, words.end());
    }
  }
  return commands;
}

void require_no_download_in(const Project& project, const std::string& script) {
  for (const std::vector<std::string>& command : commands_of_script(project, script)) {
    if (const std::string line = joined(command, " ");
        command[0] != "echo" &&
        mentions(' ' + line, {" pip install", " pip3 install", " npm install ", " apt install",
                              " apt-get ", " wget ", " curl ", " git clone"})) {
      throw NotUnderstood(
          fmt::format("it needs the network, which bots and builds do not have: {:.100} (in {})",
                      line, script));
    }
  }
}

// The reason is empty if the script can work. A bot cannot write to its folder while it plays.
std::string why_script_cannot_work(const Project& project, const std::string& script,
                                   bool has_builder) {
  constexpr std::array tools{"gcc",  "g++",   "cc",    "c++",   "clang", "clang++",
                             "make", "cmake", "cargo", "rustc", "javac", "mvn",
                             "go",   "tsc",   "mcs",   "pip",   "pip3",  "npm"};
  for (const std::vector<std::string>& command : commands_of_script(project, script)) {
    if (std::ranges::count(tools, command[0]) != 0) {
      return fmt::format("its {} calls {}, which cannot work in a match", script, command[0]);
    }
    const auto jar = std::ranges::find(command, "-jar");
    if (command.end() - jar > 1 && !has_builder && !project.named({"Makefile"}) &&
        !mentions(jar[1], {"$"}) &&
        !std::ranges::binary_search(project.files(),
                                    fs::path(jar[1]).lexically_normal().string())) {
      return fmt::format("its {} starts {:.100}, which no build here makes", script, jar[1]);
    }
  }
  return {};
}

// Returns the first program of the project that the script starts and that is not there yet.
std::optional<std::string> missing_program(const Project& project,
                                           std::span<const std::string> words) {
  for (const std::string& word : words) {
    const std::string path = fs::path(word).lexically_normal();
    if (word.starts_with("./") && stays_inside(word) && word.find('$') == std::string::npos &&
        path != "." && !std::ranges::binary_search(project.files(), path)) {
      return path;
    }
  }
  return std::nullopt;
}

// Works out the build for a run script that comes without a build script.
std::string build_for(const Project& project, std::span<const std::string> words) {
  const std::optional<std::string> missing = missing_program(project, words);
  if (const auto cmake = project.named({"CMakeLists.txt"}); cmake && !project.named({"Makefile"})) {
    const fs::path folder = missing ? fs::path(*missing).parent_path() : "build";
    return fmt::format("cmake -B {0} -DCMAKE_BUILD_TYPE=Release && cmake --build {0}",
                       as_argument(folder.empty() ? "." : *folder.begin()));
  }
  const bool is_compiled = std::ranges::any_of(project.files(), [](const std::string& file) {
    return is_source(file) && !is_script(file) && !is_test(file);
  });
  if (!missing && !is_compiled) {
    return {};
  }
  if (project.named({"Makefile", "GNUmakefile"})) {
    return "make";
  }
  if (project.named({"Cargo.toml"})) {
    return std::ranges::any_of(words, [](const auto& word) { return mentions(word, {"/debug/"}); })
               ? "cargo build --offline"
               : "cargo build --offline --release";
  }
  if (const auto java = project.sources({".java"}); !java.empty()) {
    const auto path = std::ranges::find_if(
        words, [](const auto& word) { return word == "-cp" || word == "-classpath"; });
    const std::string folder = words.end() - path > 1 ? path[1].substr(0, path[1].find(':')) : ".";
    return fmt::format("javac -encoding UTF-8 -d {} {}",
                       as_argument(stays_inside(folder) ? folder : "."), as_arguments(java));
  }
  const std::optional<Recipe> plain = recipe_from_main_file(project);
  const std::string program = project.name_for_output("bot");
  if (missing && (!plain || plain->command != as_program(program))) {
    throw NotUnderstood(
        fmt::format("its run script starts ./{}, and nothing says how to build that", *missing));
  }
  if (!missing || *missing == program) {
    return plain ? plain->build : "";
  }
  return fmt::format("{} && mkdir -p {} && mv {} {}", plain->build,
                     shell_quoted(fs::path("./" + *missing).parent_path().string()), program,
                     as_argument(*missing));
}

}  // namespace

Recipe recipe_from_run_script(const Project& project, const std::string& script) {
  const auto builder = project.named({"build.sh", "compile.sh", "install.sh", "setup.sh"});
  if (const std::string why = why_script_cannot_work(project, script, builder.has_value());
      !why.empty()) {
    std::optional<Recipe> recipe = recipe_without_run_script(project);
    if (!recipe || mentions(recipe->command, {script})) {
      throw NotUnderstood(why);
    }
    recipe->doubts.push_back(why + ", so it is not used");
    return *recipe;
  }
  if (builder) {
    require_no_download_in(project, *builder);
  }
  Recipe recipe = recipe_to_start_in(project, script);
  recipe.build = builder ? "bash " + as_argument(*builder)
                         : build_for(project, words_of_script(project, script));
  recipe.basis = "by its " + script + (builder ? " and " + *builder : "");
  return recipe;
}

}  // namespace snakeladder
