#include "runner/cli/starters.hpp"

#include "runner/base/strings.hpp"
#include "runner/config/config_text.hpp"
#include "runner/embedded/files.hpp"
#include "runner/sandbox/toolchain.hpp"
#include "runner/settings/builtin_params.hpp"

namespace snakeladder {
namespace {

// `tool` is the program that a starter bot needs, and `keys` are the lines of its [[bot]] that say
// how it is run.
struct Starter {
  const char* name;
  const char* tool;
  std::vector<const char*> files;
  const char* keys;
  std::string params = "{ room = 2, caution = 100, hug = 0 }";
};

std::vector<Starter> starters() {
  return {
      {"python", "python3", {"bot.py"}, "command = \"python3 bot.py\""},
      {"javascript", "node", {"bot.js"}, "command = \"node bot.js\""},
      {"cpp",
       "g++",
       {"bot.cpp"},
       "build = \"g++ -std=c++17 -O2 -o bot bot.cpp\"\ncommand = \"./bot\""},
      {"java", "javac", {"Bot.java"}, "build = \"javac Bot.java\"\ncommand = \"java -cp . Bot\""},
      {"search",
       "g++",
       {"bot.cpp", "search.hpp", "snakeladder.hpp"},
       "build = \"g++ -std=c++20 -O2 -o bot bot.cpp\"\ncommand = \"./bot\"",
       params_toml(default_params(Builtin::search))}};
}

}  // namespace

std::vector<NewFile> starter_files() {
  std::vector<NewFile> files;
  for (const Starter& starter : starters()) {
    for (const char* name : starter.files) {
      const fs::path part = fs::path(starter.name) / name;
      files.push_back(
          {"bots" / part, std::string(embedded_file(("configs/starter" / part).string()))});
    }
  }
  return files;
}

std::string starter_entries(const std::set<std::string>& taken) {
  std::string text;
  for (const Starter& starter : starters()) {
    std::string name = starter.name;
    while (taken.contains(name)) {
      name.insert(0, "my-");
    }
    const std::string entry = fmt::format(
        "[[bot]]\nname = \"{}\"\ndir = \"bots/{}\"\n{}\nparams = {}\nkeep_alive = true\n", name,
        starter.name, starter.keys, starter.params);
    text += find_program(starter.tool)
                ? "\n" + entry
                : fmt::format("\n# This one needs {}.\n{}", starter.tool, commented_out(entry));
  }
  return text;
}

}  // namespace snakeladder
