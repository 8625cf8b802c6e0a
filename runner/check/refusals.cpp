#include "runner/check/refusals.hpp"

#include <algorithm>
#include <set>

#include "runner/base/strings.hpp"
#include "runner/base/table.hpp"
#include "runner/sandbox/host_namespaces.hpp"
#include "runner/sandbox/toolchain.hpp"

namespace snakeladder {
namespace {

constexpr std::size_t most_named = 3;

// Gives each word of an error message that could be a path, or the name of a module's file.
std::set<std::string> possible_paths(std::string_view line) {
  std::set<std::string> found;
  for (const char separator : {'\'', '"', ' '}) {
    for (std::string_view part : split(line, separator)) {
      part = part.substr(0, part.find_last_not_of(":,;'\"`)") + 1);
      part.remove_prefix(std::min(part.find_first_not_of("'\"`("), part.size()));
      if (!part.empty() && part != "." && part != "/") {
        for (const char* ending : {"", ".py", ".js"}) {
          found.insert(std::string(part) + ending);
        }
      }
    }
  }
  return found;
}

// Gives the folders of the bot's own search paths for modules that hold one of this name.
std::vector<fs::path> folders_with_module(const std::string& word, const BotOptions& options,
                                          const fs::path& home) {
  std::vector<fs::path> folders;
  for (const auto& [variable, value] : options.env) {
    if (variable != "PYTHONPATH" && variable != "NODE_PATH") {
      continue;
    }
    for (const std::string_view folder : split(value, ':')) {
      if (std::error_code error; fs::exists(home / folder / word, error)) {
        folders.emplace_back(folder);
      }
    }
  }
  return folders;
}

// Gives the paths that a line of an error message may be about.
std::set<std::string> paths_meant_by(std::string_view line, const BotOptions& options,
                                     const fs::path& home) {
  const std::set<std::string> words = possible_paths(line);
  std::set<std::string> paths = words;
  if (mentions(line, {"No module named", "Cannot find module"})) {
    for (const std::string& word : words) {
      const std::vector<fs::path> folders = folders_with_module(word, options, home);
      paths.insert(folders.begin(), folders.end());
    }
  }
  return paths;
}

// One file of a language's installation is of no use without the rest.
fs::path whole_installation_or(const fs::path& path) {
  for (fs::path folder = path.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const std::vector<fs::path> programs = entries_of(folder / "bin");
    if (std::ranges::any_of(programs,
                            [](const fs::path& one) { return installation_of(one).has_value(); })) {
      return folder;
    }
  }
  return path;
}

}  // namespace

void explain_refusals(std::string_view errors, const Contestant& contestant, const Config& config,
                      const Sandbox& sandbox, Findings& findings) {
  if (!sandbox.layers().confined()) {
    return;
  }
  const BotSpec* spec = config.find_bot(contestant.name);
  const bool has_dir = spec != nullptr && spec->dir;
  const fs::path home = has_dir ? config.folder / *spec->dir : contestant.program.working_folder;
  std::set<std::string> advice;
  std::set<std::string> paths;
  for (const std::string_view line : split(errors, '\n')) {
    const bool denied =
        mentions(line, {"ermission denied", "EACCES", "AccessDenied", "Read-only file"});
    const bool missing =
        mentions(line, {"No such file", "ENOENT", "No module named", "Cannot find module",
                        "Could not find or load", "annot open", "not found"});
    if (mentions(line, {"Operation not permitted", "EPERM", "Function not implemented"})) {
      advice.insert(
          "the sandbox refused it a system call: a bot has no network, sockets, shared memory or "
          "chmod");
    }
    if (mentions(line, {"MemoryError", "bad_alloc", "ut of memory", "Cannot allocate memory",
                        "memory allocation of"})) {
      advice.insert("it says that it was refused memory: see memory_mb");
    }
    if (mentions(line, {"start new thread", "create native thread", "spawn thread",
                        "pthread_create", "create new OS thread", "annot fork", "spawn EAGAIN"})) {
      advice.insert("it says that it was refused a thread or a process: see processes");
    }
    if (!denied && !missing) {
      continue;
    }
    for (const std::string& word : paths_meant_by(line, contestant.options, home)) {
      std::error_code error;
      fs::path path = fs::canonical(home / word, error);
      if (error || is_granted(path, sandbox.system()) ||
          is_granted(path, contestant.program.grants) ||
          (has_dir && is_within(path, fs::canonical(home, error))) ||
          is_within(path, private_mounts_folder())) {
        continue;
      }
      path = whole_installation_or(path);
      const bool is_beside = !has_dir && is_within(path, home);
      paths.insert(
          fmt::format("the sandbox refused {0}: allow it with read = [{1}] in its [[bot]]{2}",
                      path.string(), json_text(path.string()),
                      is_beside ? ", or give it its folder with dir"
                      : fs::path(word).is_relative()
                          ? ", and open it by that path, since it runs in a frozen copy of dir"
                          : ""));
    }
    if (denied) {
      advice.insert(
          "the sandbox refused it a file: it may write only under $TMPDIR, and read only its "
          "dir and the paths in its read key");
    }
  }
  std::copy_n(advice.begin(), std::min(advice.size(), most_named),
              std::back_inserter(findings.problems));
  std::copy_n(paths.begin(), std::min(paths.size(), most_named),
              std::back_inserter(findings.refused_paths));
}

}  // namespace snakeladder
