#include "runner/sandbox/toolchain.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

namespace snakeladder {
namespace {

bool present(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

// The command that tells what a shim stands for; empty if the program is no shim.
std::vector<std::string> question_for(const fs::path& program) {
  const fs::path folder = program.parent_path();
  std::error_code error;
  if (program.filename() != "rustup" && fs::equivalent(program, folder / "rustup", error)) {
    return {folder / "rustup", "which", program.filename()};
  }
  if (folder.filename() != "shims") {
    return {};
  }
  std::string manager = folder.parent_path().filename();
  manager.erase(0, manager.find_first_not_of('.'));
  const fs::path beside = folder.parent_path() / "bin" / manager;
  return {is_executable_file(beside) ? beside.string() : manager, "which", program.filename()};
}

// Empty if it is a shim with nothing behind it.
fs::path behind_shim(const fs::path& program) {
  const std::vector<std::string> question = question_for(program);
  if (question.empty()) {
    return program;
  }
  try {
    const std::string answer = run_tool(question).output;
    const fs::path real = answer.substr(0, answer.find('\n'));
    return real.is_absolute() && is_executable_file(real) ? real : fs::path();
  } catch (const Unrunnable&) {
    return program;
  }
}

std::vector<fs::path> path_folders() {
  const char* variable = std::getenv("PATH");
  std::istringstream text(variable != nullptr ? variable : "/usr/local/bin:/usr/bin:/bin");
  std::vector<fs::path> folders;
  for (std::string folder; std::getline(text, folder, ':');) {
    folders.push_back(fs::absolute(folder.empty() ? "." : folder));
  }
  return folders;
}

struct Found {
  fs::path program;
  fs::path path_folder;  // in which it, or its shim, was found
};

std::optional<Found> search_path(const std::string& name) {
  static std::mutex mutex;
  static std::map<std::string, Found> known;
  const std::lock_guard lock(mutex);
  if (const auto found = known.find(name); found != known.end()) {
    return found->second;
  }
  for (const fs::path& folder : path_folders()) {
    if (is_executable_file(folder / name)) {
      if (const fs::path real = behind_shim(folder / name); !real.empty()) {
        return known[name] = {real, folder};
      }
    }
  }
  return std::nullopt;
}

bool has_python_library(const fs::path& root) {
  std::error_code error;
  return std::ranges::any_of(fs::directory_iterator(root / "lib", error),
                             [](const fs::path& entry) { return present(entry / "os.py"); });
}

bool has_cmake_modules(const fs::path& root) {
  return std::ranges::any_of(entries_of(root / "share"), [](const fs::path& entry) {
    return present(entry / "Modules/CMake.cmake");
  });
}

// Follows the program's links, granting each installation on the way.
void grant_installations(Program& program, fs::path hop, const Boundaries& boundaries) {
  for (int links = 0; links < max_links; ++links) {
    std::error_code error;
    if (const auto root = installation_of(hop)) {
      const fs::path real = fs::canonical(*root, error);
      if (!error && !is_within_any(real, boundaries.foreign)) {
        add_grant(program.grants, *root, boundaries.secrets);
      }
    }
    const fs::path target = fs::read_symlink(hop, error);
    if (error) {
      return;
    }
    hop = (fs::canonical(hop.parent_path(), error) / target).lexically_normal();
  }
}

// The words of a script's #! line.
std::vector<std::string> interpreter_line(const fs::path& script) {
  std::array<char, 256> start{};
  std::ifstream(script).getline(start.data(), start.size());
  std::vector<std::string> words;
  if (start[0] == '#' && start[1] == '!') {
    std::istringstream line(start.data() + 2);
    for (std::string word; line >> word;) {
      words.push_back(word);
    }
  }
  return words;
}

}  // namespace

bool is_executable_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
}

std::optional<fs::path> find_program(const std::string& name) {
  const auto found = search_path(name);
  return found ? std::optional(found->program) : std::nullopt;
}

std::optional<fs::path> installation_of(const fs::path& program) {
  const fs::path root = program.parent_path().parent_path();
  if (program.filename() == "dotnet" && present(program.parent_path() / "host/fxr")) {
    return program.parent_path();
  }
  if (program.parent_path().filename() != "bin" || !is_executable_file(program)) {
    return std::nullopt;
  }
  // Judged by where it really is: "/./bin/sh" must not make an installation of everything.
  std::error_code error;
  const fs::path real = fs::canonical(root, error);
  const char* home = std::getenv("HOME");
  if (error || is_within("/usr/local", real) || real.filename() == ".local" ||
      (home != nullptr && is_within(fs::weakly_canonical(home, error), real))) {
    return std::nullopt;
  }
  constexpr std::array<const char*, 10> landmarks{
      "pyvenv.cfg",  "conda-meta", "include/node", "lib/modules", "lib/node_modules",
      "lib/rustlib", "lib/ruby",   "pkg/tool",     "lib/gcc",     "lib/clang"};
  const bool known =
      std::ranges::any_of(landmarks, [&](const char* mark) { return present(root / mark); });
  return known || has_python_library(root) || has_cmake_modules(root) ? std::optional(root)
                                                                      : std::nullopt;
}

std::vector<fs::path> grant_tools(Program& program, std::span<const std::string> names,
                                  const Boundaries& boundaries) {
  std::vector<Found> tools;
  for (const std::string& name : names) {
    if (const auto tool = name.find('/') == std::string::npos ? search_path(name) : std::nullopt) {
      grant_installations(program, tool->program, boundaries);
      tools.push_back(*tool);
    }
  }
  const auto is_reachable = [&](const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return is_system_path(real) || is_granted(real, program.grants);
  };
  std::vector<fs::path> out_of_reach;
  // In the order of the runner's PATH, or one tool's folder would bring in the wrong one of
  // another.
  for (const fs::path& folder : path_folders()) {
    for (const auto& [tool, path_folder] : tools) {
      if (path_folder != folder) {
        continue;
      }
      const bool reachable = is_reachable(tool);
      std::vector<fs::path>& list = reachable ? program.tool_folders : out_of_reach;
      if (const fs::path entry = reachable ? tool.parent_path() : tool;
          std::ranges::count(list, entry) == 0) {
        list.push_back(entry);
      }
    }
  }
  return out_of_reach;
}

void grant_toolchain(Program& program, const Boundaries& boundaries) {
  grant_installations(program, program.executable, boundaries);
  if (installation_of(program.executable)) {
    program.tool_folders.push_back(program.executable.parent_path());
  }

  std::vector<std::string> line = interpreter_line(program.executable);
  fs::path interpreter = program.executable.filename();
  if (!line.empty()) {
    grant_installations(program, program.working_folder / line.front(), boundaries);
    std::erase_if(line, [](const std::string& word) { return word.starts_with('-'); });
    const bool through_env = line.size() > 1 && fs::path(line[0]).filename() == "env";
    interpreter =
        through_env ? fs::path(line[1]) : fs::path(line.empty() ? "" : line[0]).filename();
    if (through_env) {
      grant_tools(program, std::array{interpreter.string()}, boundaries);
    }
  }
  // A shell script is most often a wrapper round one of these.
  if (interpreter == "sh" || interpreter == "bash" || interpreter == "dash") {
    grant_tools(program, std::array<std::string, 4>{"python3", "node", "java", "dotnet"},
                boundaries);
  }
}

}  // namespace snakeladder
