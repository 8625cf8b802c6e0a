#include "runner/sandbox/toolchain.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

namespace snakeladder {
namespace {

bool present(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

// Gives the command that tells what a shim stands for, or no words if the program is no shim.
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

// Gives the program that really runs. For a shim with nothing behind it, the path is empty.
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

// As in a shell, a word with a slash is not looked up in PATH.
std::optional<Found> find_tool(const std::string& word) {
  return word.find('/') == std::string::npos ? search_path(word) : std::nullopt;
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

// Lists a program, and then the target of each link that leads on from it.
std::vector<fs::path> hops_from(const fs::path& program) {
  std::vector<fs::path> hops{program};
  while (std::ssize(hops) < max_links) {
    std::error_code error;
    const fs::path target = fs::read_symlink(hops.back(), error);
    if (error) {
      break;
    }
    hops.push_back((fs::canonical(hops.back().parent_path(), error) / target).lexically_normal());
  }
  return hops;
}

// Gives the canonical path, which is empty if the file is missing.
fs::path real_path(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path, error);
}

// Whether the way to a file leads through the store or a bot's folder, where strangers make links.
bool passes_through_bots_files(const fs::path& file, const Boundaries& boundaries) {
  for (fs::path folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (is_within_any(real_path(folder), boundaries.foreign)) {
      return true;
    }
  }
  return false;
}

// Follows a trusted program's links, granting each installation on the way.
void grant_installations(Grants& grants, const fs::path& trusted, const Boundaries& boundaries) {
  for (const fs::path& hop : hops_from(trusted)) {
    const auto root = installation_of(hop);
    if (root && !is_within_any(real_path(*root), boundaries.foreign)) {
      add_grant(grants, *root, boundaries.secrets);
    }
  }
}

// Whether the runner's PATH or the bot's `read` paths offer a program that the bot asks for.
bool is_offered(const fs::path& wanted, Grants grants, const Boundaries& boundaries) {
  const fs::path folder = real_path(wanted.parent_path());
  if (folder.empty() || is_within_any(folder, boundaries.foreign)) {
    return false;
  }
  if (std::ranges::count(path_folders(), folder, real_path) != 0) {
    return true;
  }
  const auto root = installation_of(wanted);
  if (!root) {
    return false;
  }
  if (const auto namesake = search_path(wanted.filename())) {
    grant_installations(grants, namesake->program, boundaries);
  }
  return is_granted(real_path(*root), grants);
}

// Follows a path that a bot has chosen. That opens nothing, until it reaches what is on offer.
void grant_if_offered(Program& program, const fs::path& wanted, const Boundaries& boundaries) {
  std::vector<fs::path>& closed = program.closed_installations;
  for (const fs::path& hop : hops_from(wanted)) {
    if (is_offered(hop, program.grants, boundaries)) {
      grant_installations(program.grants, hop, boundaries);
      return;
    }
    const fs::path root = real_path(installation_of(hop).value_or(fs::path()));
    if (!root.empty() && !is_system_path(root) && !is_granted(root, program.grants) &&
        std::ranges::count(closed, root) == 0) {
      closed.push_back(root);
    }
  }
}

// The host's files that these programs are made of, as far as a bot has been granted them.
std::vector<fs::path> runtime_paths(std::span<const fs::path> programs, const Grants& grants,
                                    const Boundaries& boundaries) {
  std::set<fs::path> paths;
  for (const fs::path& program : programs) {
    for (const fs::path& hop : hops_from(program)) {
      const fs::path folder = real_path(hop.parent_path());
      if (!present(hop) || is_within_any(folder, boundaries.foreign)) {
        continue;
      }
      const fs::path root = real_path(installation_of(hop).value_or(fs::path()));
      if (!root.empty()) {
        // The runner's own files may lie inside an installation, and they change all the time.
        Grants pieces;
        add_grant(pieces, root, boundaries.secrets);
        for (const Grant& piece : pieces) {
          paths.insert(piece.path);
        }
      } else if (is_system_path(folder)) {
        paths.insert(hop);
        std::ranges::move(system_libraries_of(hop), std::inserter(paths, paths.end()));
      } else if (is_granted(folder / hop.filename(), grants)) {
        paths.insert(hop);
      }
    }
  }
  return {paths.begin(), paths.end()};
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
    if (const auto tool = find_tool(name)) {
      grant_installations(program.grants, tool->program, boundaries);
      tools.push_back(*tool);
    }
  }
  const auto is_reachable = [&](const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return is_system_path(real) || is_granted(real, program.grants);
  };
  std::vector<fs::path> out_of_reach;
  // The folders keep the order of the runner's PATH. Otherwise the folder of one tool could hide
  // another tool behind a namesake.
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
  const fs::path& executable = program.executable;
  const bool is_installed = installation_of(executable).has_value();
  const fs::path folder = real_path(executable.parent_path());
  // Any other program is the bot's own, even though the config names it.
  const bool is_trusted = !passes_through_bots_files(executable, boundaries) &&
                          (is_installed || is_system_path(folder) ||
                           is_offered(executable, program.grants, boundaries));
  std::vector<fs::path> programs;
  const auto follow_program = [&](const fs::path& path) {
    programs.push_back(path);
    if (is_trusted) {
      grant_installations(program.grants, path, boundaries);
    } else {
      grant_if_offered(program, path, boundaries);
    }
  };
  const auto follow_tools = [&](const std::vector<std::string>& names) {
    grant_tools(program, names, boundaries);
    for (const std::string& name : names) {
      if (const auto tool = find_tool(name)) {
        programs.push_back(tool->program);
      }
    }
  };

  follow_program(executable);
  if (is_installed) {
    program.tool_folders.push_back(executable.parent_path());
  }
  std::vector<std::string> line = interpreter_line(executable);
  fs::path interpreter = executable.filename();
  if (!line.empty()) {
    follow_program(program.working_folder / line.front());
    std::erase_if(line, [](const std::string& word) { return word.starts_with('-'); });
    const bool through_env = line.size() > 1 && fs::path(line[0]).filename() == "env";
    interpreter =
        through_env ? fs::path(line[1]) : fs::path(line.empty() ? "" : line[0]).filename();
    if (through_env && interpreter.has_parent_path()) {
      follow_program(program.working_folder / interpreter);
    } else if (through_env) {
      follow_tools({interpreter.string()});
    }
  }
  // A shell script is most often a wrapper round one of these.
  if (interpreter == "sh" || interpreter == "bash" || interpreter == "dash") {
    follow_tools({"python3", "node", "java", "dotnet"});
  }
  program.runtime =
      std::make_shared<RuntimeFiles>(runtime_paths(programs, program.grants, boundaries));
}

}  // namespace snakeladder
