#pragma once

#include "runner/sandbox/launcher.hpp"

namespace snakeladder {

bool is_executable_file(const fs::path& path);

// The program that a name starts in the runner's PATH. A shim of pyenv, rustup or their like is
// replaced by the program behind it, which starts faster and needs nothing from the user's home.
std::optional<fs::path> find_program(const std::string& name);

// The root of the language installation that holds a program: a virtual environment, a Python, a
// Node, a JDK and so on. It is known by its contents. A folder that merely has a `bin` is none.
std::optional<fs::path> installation_of(const fs::path& program);

struct Boundaries {
  // Canonical paths that stay closed even inside an installation.
  std::vector<fs::path> secrets;
  // Canonical folders of other bots. An installation in one of them is theirs alone.
  std::vector<fs::path> foreign;
};

// Lets a program use the installations that the config or the runner's PATH gives it, and notes its
// runtime's files. A bot's own links and #! line are a stranger's to write, so they open nothing:
// they only choose among those. Call it once the program has its `read` paths.
void grant_toolchain(Program& program, const Boundaries& boundaries);

// Lets a program find the same tools by these names as the user's shell does. Returns those that it
// cannot be given, because they lie neither in the system's folders nor in an installation.
std::vector<fs::path> grant_tools(Program& program, std::span<const std::string> names,
                                  const Boundaries& boundaries);

}  // namespace snakeladder
