#include "runner/bots/build.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <fstream>

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/build_hooks.hpp"
#include "runner/bots/leftovers.hpp"
#include "runner/match/move_clock.hpp"
#include "runner/sandbox/host_shortage.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t log_kept = std::size_t{1} << 20U;
constexpr int least_threads = 256;

Program shell_for(const BuildRequest& request, bool confined) {
  std::string script = "exec 2>&1\n";
  // Without this mark, .NET's first run takes a lock in /tmp, whatever TMPDIR says.
  if (confined && mentions(request.command, {"dotnet"})) {
    script += "mkdir -p ~/.local/share/NuGet/Migrations && : > ~/.local/share/NuGet/Migrations/1\n";
  }
  const auto provide_hook = [&](std::string_view variable, const char* file,
                                std::string_view text) {
    if (mentions(request.command, {variable})) {
      script += fmt::format("export {0}=\"$TMPDIR/{1}\"; printf %s {2} > \"${0}\"\n", variable,
                            file, shell_quoted(text));
    }
  };
  provide_hook(cmake_hook_variable, "hook.cmake", cmake_hook);
  provide_hook(dotnet_hook_variable, "hook.targets", dotnet_hook);
  // Without namespaces, Mono's compiler runs only as a build's first process.
  if (request.command.starts_with("mcs ") && !mentions(request.command, {";", "&", "|", "\n"})) {
    script += "exec ";
  }
  Program shell{
      "/bin/sh", {"sh", "-c", script + request.command}, request.folder, {}, request.grants};
  // A makefile may call any of these, so they are offered whether the command names them or not.
  std::vector<std::string> tools{"python3", "python",  "node", "npm",   "java",  "javac", "mvn",
                                 "rustc",   "cargo",   "go",   "cc",    "c++",   "gcc",   "g++",
                                 "clang",   "clang++", "make", "cmake", "ninja", "dotnet"};
  const std::string words = request.command + " ";
  for (std::string& word : words_in(request.command, ";&|()")) {
    tools.push_back(std::move(word));
  }
  for (const fs::path& tool : grant_tools(shell, tools, request.boundaries)) {
    if (confined && words.find(tool.filename().native() + ' ') != std::string::npos) {
      say("warning: {} is out of a build's reach, so the system's {} is used if there is one; name "
          "its folder in read",
          tool.string(), tool.filename().string());
    }
  }
  shell.grants.push_back({request.folder, Grant::Kind::folder, true});
  return shell;
}

// Collects a build's output until it ends or passes a limit. Says which limit it passed, or returns
// an empty text.
std::string watch_build(Child& child, const BuildRequest& request, bool confined,
                        std::string& log) {
  const std::int64_t memory = std::int64_t{request.limits.build_memory_mb} << 20U;
  // A build may write as much as it may hold in memory, on top of the files that it starts with.
  const std::int64_t disk = memory + (confined ? bytes_in_folder(request.folder, memory << 8U) : 0);
  Duration time_left = std::chrono::milliseconds(request.limits.scaled(request.limits.build_ms));
  Clock::time_point last_round = Clock::now();
  Census census(child.keeper());
  Clock::time_point next_look = Clock::now();
  Clock::time_point next_disk_look = next_look;
  while (true) {
    abandon_if_interrupted();
    if (request.stop.stop_requested()) {
      throw Interrupted();
    }
    pollfd output{child.output.get(), POLLIN, 0};
    if (poll(&output, 1, 20) > 0) {
      std::array<char, 65536> buffer;
      if (const ssize_t size = read(output.fd, buffer.data(), buffer.size()); size > 0) {
        log.append(buffer.data(), size);
        if (log.size() > 2 * log_kept) {
          // The start has the first error, and the end says how the build stopped.
          log.erase(log_kept / 2, log.size() - log_kept);
        }
      } else if (size == 0) {
        child.output.close();
      }
    }
    if (!child.output && child.ends_within(20ms)) {
      return {};
    }
    const Clock::time_point now = Clock::now();
    // A long gap means that the runner was suspended together with the build, so it is not charged.
    time_left -= std::min<Duration>(now - last_round, 1s);
    last_round = now;
    if (time_left < Duration{}) {
      return fmt::format("took over build_ms = {}", request.limits.build_ms);
    }
    if (confined && now >= next_look) {
      next_look = now + 20ms;
      census.take();
      if (child.bytes_held(census, memory) > memory) {
        return fmt::format("needed over build_memory_mb = {}", request.limits.build_memory_mb);
      }
    }
    if (confined && now >= next_disk_look) {
      next_disk_look = now + 250ms;
      if (bytes_in_folder(request.folder, disk) > disk) {
        return fmt::format("wrote over build_memory_mb = {}", request.limits.build_memory_mb);
      }
    }
  }
}

bool is_script(const fs::path& file) {
  std::ifstream text(file);
  return text.get() == '#' && text.get() == '!';
}

// What a build made becomes the runner's, with plain modes and no set-id bits.
void take_over(const fs::path& folder) {
  const auto own = [](const fs::path& path) {
    if (lchown(path.c_str(), geteuid(), getegid()) != 0 && geteuid() == 0) {
      throw_errno("cannot take over " + path.string());
    }
  };
  own(folder);
  fs::permissions(folder, static_cast<fs::perms>(0755));
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::file_status status = entry.symlink_status();
    own(entry);
    if (fs::is_directory(status) || fs::is_regular_file(status)) {
      // Where chmod is only pretended, neither the linker nor `install` could mark its output.
      const bool runs = fs::is_directory(status) || is_machine_code(entry) || is_script(entry) ||
                        (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
      fs::permissions(entry, static_cast<fs::perms>(runs ? 0755 : 0644));
    }
  }
}

}  // namespace

void run_build(const Sandbox& sandbox, const BuildRequest& request) {
  outdate_leftovers(request.folder);
  Launcher launcher(sandbox, Purpose::build);
  const Allowance allowance{std::int64_t{request.limits.build_memory_mb} << 20U,
                            std::max(request.limits.processes, least_threads)};
  // Without this, CMake 4 refuses a project that asks for a version before 3.5.
  std::vector<std::string> variables{"CMAKE_POLICY_VERSION_MINIMUM=3.5"};
  if (launcher.confines()) {
    // Go then names the module that it lacks, and does not complain of the network.
    variables.emplace_back("GOPROXY=off");
  }
  const auto child =
      launcher.start(shell_for(request, launcher.confines()), allowance, std::move(variables));
  child->input.close();
  std::string log;
  std::string failure = watch_build(*child, request, launcher.confines(), log);
  const Ending ending = child->end();
  abandon_if_interrupted();
  write_all(Descriptor::open(request.log, O_WRONLY | O_CREAT | O_TRUNC).get(), log, request.log);
  if (failure.empty() && (ending.signal != 0 || ending.exit_code != 0)) {
    failure = ending.signal != 0 ? fmt::format("was ended by signal {}", ending.signal)
                                 : fmt::format("failed with status {}", ending.exit_code);
  }
  if (!failure.empty()) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(ending.processor_time);
    if (const auto limit = low_inherited_limit(allowance, seconds)) {
      failure += fmt::format(", perhaps because `{}` is too low", *limit);
    }
    // An author knows the files by their paths in the bot's folder.
    replace_everywhere(log, (request.folder / "").native(), "");
    const std::string error = first_error(log);
    throw FailedBuild(
        fmt::format("its build {}{}{}; the log is {}{}", failure, error.empty() ? "" : ": ", error,
                    request.log.string(), quoted_from_first_error(log)),
        log);
  }
  try {
    take_over(request.folder);
  } catch (const fs::filesystem_error& error) {
    throw BrokenBot(fmt::format("its build left files that cannot be used: {}", error.what()));
  }
}

}  // namespace snakeladder
