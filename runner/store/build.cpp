#include "runner/store/build.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <fstream>

#include "runner/match/move_clock.hpp"
#include "runner/process/interrupts.hpp"
#include "runner/store/manifest.hpp"
#include "runner/text/console.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t log_kept = std::size_t{1} << 20U;
constexpr int least_threads = 256;

Program shell_for(const BuildOrder& order) {
  Program shell{
      "/bin/sh", {"sh", "-c", "exec 2>&1\n" + order.command}, order.folder, {}, order.grants};
  // A makefile may call any of these, so they are offered whether the command names them or not.
  std::string tools = "python3 node javac rustc cargo go " + order.command + " ";
  for (std::size_t at = 0, end = 0; at < tools.size(); at = end + 1) {
    end = tools.find_first_of(" \t\n;&|()", at);
    if (end > at) {
      grant_tool(shell, tools.substr(at, end - at), order.boundaries);
    }
  }
  shell.grants.push_back({order.folder, Grant::Kind::folder, true});
  return shell;
}

// Returns the limit that it passed, if any.
std::string follow(Child& child, const BuildOrder& order, bool confined, std::string& log) {
  const std::int64_t memory = std::int64_t{order.limits.build_memory_mb} << 20U;
  const std::int64_t disk = memory + (confined ? bytes_in_folder(order.folder, memory << 8U) : 0);
  const Clock::time_point deadline =
      Clock::now() + std::chrono::milliseconds(order.limits.build_ms);
  Census census(child.keeper());
  for (Clock::time_point next_look = Clock::now(), next_disk_look = next_look;;) {
    abandon_if_interrupted();
    if (order.stop.stop_requested()) {
      throw Interrupted();
    }
    pollfd output{child.output.get(), POLLIN, 0};
    if (poll(&output, 1, 20) > 0) {
      std::array<char, 65536> buffer;
      if (const ssize_t size = read(output.fd, buffer.data(), buffer.size()); size > 0) {
        log.append(buffer.data(), size);
        log.erase(0, log.size() > 2 * log_kept ? log.size() - log_kept : 0);
      } else if (size == 0) {
        child.output.close();
      }
    }
    if (!child.output && child.ends_within(20ms)) {
      return {};
    }
    const Clock::time_point now = Clock::now();
    if (now > deadline) {
      return fmt::format("took over build_ms = {}", order.limits.build_ms);
    }
    if (confined && now >= next_look) {
      next_look = now + 20ms;
      census.take();
      if (child.bytes_held(census, memory) > memory) {
        return fmt::format("needed over build_memory_mb = {}", order.limits.build_memory_mb);
      }
    }
    if (confined && now >= next_disk_look) {
      next_disk_look = now + 250ms;
      if (bytes_in_folder(order.folder, disk) > disk) {
        return fmt::format("wrote over build_memory_mb = {}", order.limits.build_memory_mb);
      }
    }
  }
}

bool is_machine_code(const fs::path& file) {
  std::array<char, 4> magic{};
  std::ifstream(file).read(magic.data(), magic.size());
  return std::string_view(magic.data(), magic.size()) == "\177ELF";
}

// What a build made becomes the runner's, with plain modes and no set-id bits.
void take_over(const fs::path& folder) {
  fs::permissions(folder, static_cast<fs::perms>(0755));
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::file_status status = entry.symlink_status();
    if (lchown(entry.path().c_str(), geteuid(), getegid()) != 0 && geteuid() == 0) {
      throw_errno("cannot take over " + entry.path().string());
    }
    if (fs::is_directory(status) || fs::is_regular_file(status)) {
      // Where chmod is only pretended, the linker could not mark its output.
      const bool runs = fs::is_directory(status) || is_machine_code(entry) ||
                        (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
      fs::permissions(entry, static_cast<fs::perms>(runs ? 0755 : 0644));
    }
  }
}

}  // namespace

void run_build(const Sandbox& sandbox, const BuildOrder& order) {
  Launcher launcher(sandbox, Purpose::build);
  const Allowance allowance{std::int64_t{order.limits.build_memory_mb} << 20U,
                            std::max(order.limits.processes, least_threads)};
  const auto child = launcher.start(shell_for(order), allowance, {});
  child->input.close();
  std::string log;
  std::string failure = follow(*child, order, launcher.confines(), log);
  const Ending ending = child->end();
  abandon_if_interrupted();
  write_all(Descriptor::open(order.log, O_WRONLY | O_CREAT | O_TRUNC).get(), log, order.log);
  if (failure.empty() && (ending.signal != 0 || ending.exit_code != 0)) {
    failure = ending.signal != 0 ? fmt::format("was ended by signal {}", ending.signal)
                                 : fmt::format("failed with status {}", ending.exit_code);
  }
  if (!failure.empty()) {
    throw BrokenBot(fmt::format("its build {}; the log is {}{}", failure, order.log.string(),
                                quoted_tail(log)));
  }
  try {
    take_over(order.folder);
  } catch (const fs::filesystem_error& error) {
    throw BrokenBot(fmt::format("its build left files that cannot be used: {}", error.what()));
  }
}

}  // namespace snakeladder
