// The only file that uses Boost.Process. Its handle owns each process, but its launchers are not
// used: the default one forks, which costs milliseconds in a large threaded process, and the vfork
// one of Boost 1.81 corrupts the parent's io_context.
#include "runner/sandbox/launcher.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>

#include "runner/base/strings.hpp"
#include "runner/sandbox/environment.hpp"
#include "runner/sandbox/spawner.hpp"

namespace snakeladder {

using Process = boost::process::v2::process;

// What one running program needs, kept from one to the next.
struct ProcessSlot {
  ProcessSlot(const Sandbox::Lease& lease, bool mounted)
      : uid(lease.uid), scratch(lease.scratch, mounted) {}

  uid_t uid;
  Scratch scratch;
  KeeperState state;
  alignas(16) std::array<std::byte, 16384> keeper_stack;
  std::optional<Process> keeper;
  int pidfd = -1;  // owned by `keeper`
  bool asked_to_end = false;
};

struct Launcher::Spawning {
  explicit Spawning(const SyscallFilter& filter) : spawner(filter) {}

  boost::asio::io_context context{1};
  Spawner spawner;
};

namespace {

[[noreturn]] void throw_start_failure(const std::string& program, std::string_view step,
                                      int error) {
  const bool host_is_short = error == ENOMEM || error == EAGAIN || error == EMFILE ||
                             error == ENFILE || error == ETXTBSY || error == EIO;
  if (step == exec_step && !host_is_short) {
    const std::string why = error == ENOEXEC ? "it is neither a program nor a script with a #! line"
                                             : std::generic_category().message(error);
    throw Unrunnable(fmt::format("cannot run {}: {}", program, why));
  }
  errno = error;
  throw_errno(fmt::format("cannot {} for {}", step, program));
}

// Only a file's owner may set its mode or times, as `chmod +x` and `cp -p` do in a build. Where the
// file system refuses a new owner, a build can still write.
void hand_over_writable_folders(const Grants& grants, uid_t uid) {
  for (const Grant& grant : grants) {
    if (!grant.writable || grant.kind != Grant::Kind::folder) {
      continue;
    }
    for (const fs::path& path : fs::recursive_directory_iterator(grant.path)) {
      std::ignore = lchown(path.c_str(), uid, uid);
    }
    std::ignore = lchown(grant.path.c_str(), uid, uid);
  }
}

Duration to_duration(timeval time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

}  // namespace

Child::Child(Launcher& launcher, std::unique_ptr<ProcessSlot> slot)
    : launcher_(launcher), slot_(std::move(slot)) {}

Child::~Child() {
  end();
  launcher_.free_slots_.push_back(std::move(slot_));
}

pid_t Child::keeper() const { return slot_->keeper ? slot_->keeper->id() : -1; }

std::int64_t Child::scratch_bytes() const { return slot_->scratch.bytes_used(); }

std::int64_t Child::scratch_files() const { return slot_->scratch.files_used(); }

bool Child::scratch_disk_is_full() const { return slot_->scratch.disk_is_full(); }

uid_t Child::uid_to_look_as() const {
  return launcher_.sandbox_.layers().may_trace ? 0 : slot_->uid;
}

std::int64_t Child::bytes_held(Census& census, std::int64_t limit) const {
  const std::int64_t scratch = scratch_bytes();
  const bool scratch_is_on_disk = !launcher_.sandbox_.layers().namespaces;
  return scratch + census.memory_bytes(limit - scratch, scratch_is_on_disk, uid_to_look_as());
}

bool Child::ends_within(std::chrono::milliseconds time) const {
  if (!slot_->keeper) {
    return true;
  }
  pollfd ended{slot_->pidfd, POLLIN, 0};
  return TEMP_FAILURE_RETRY(poll(&ended, 1, static_cast<int>(time.count()))) > 0;
}

void Child::ask_to_end() {
  if (slot_->keeper && !slot_->asked_to_end) {
    slot_->asked_to_end = true;
    boost::system::error_code already_gone;
    slot_->keeper->request_exit(already_gone);
  }
}

Ending Child::end() {
  if (slot_->keeper) {
    ask_to_end();
    boost::system::error_code already_gone;
    slot_->keeper->wait(already_gone);
    slot_->keeper.reset();
    // Without seccomp, a bot could reset its scratch folder's time to hide that it has used it.
    const Layers& layers = launcher_.sandbox_.layers();
    if (layers.confined() && !layers.seccomp) {
      slot_->scratch.discard();
    } else {
      slot_->scratch.discard_if_touched();
    }
  }
  const KeeperReport& report = slot_->state.report;
  if (!report.finished) {
    return {true, SIGKILL};
  }
  const int status = report.wait_status;
  return {report.ended_by_itself || !WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL,
          WIFSIGNALED(status) ? WTERMSIG(status) : 0, WIFEXITED(status) ? WEXITSTATUS(status) : 0,
          to_duration(report.usage.ru_utime) + to_duration(report.usage.ru_stime),
          report.processes_left};
}

Launcher::Launcher(const Sandbox& sandbox, Purpose purpose)
    : sandbox_(sandbox), purpose_(purpose) {}

Launcher::~Launcher() = default;

std::unique_ptr<Child> Launcher::start(const Program& program, const Allowance& allowance,
                                       std::vector<std::string> variables) {
  const Layers& layers = sandbox_.layers();
  if (layers.confined() && !program.closed_installations.empty()) {
    throw Unrunnable(fmt::format(
        "its #! line or link leads into an installation that neither the config nor PATH gives it. "
        "If it may read all of that, put read = [\"{}\"] in its [[bot]]",
        joined(program.closed_installations, "\", \"")));
  }
  if (!spawning_) {
    spawning_ = std::make_unique<Spawning>(sandbox_.filter(purpose_));
  }
  if (free_slots_.empty()) {
    free_slots_.push_back(std::make_unique<ProcessSlot>(sandbox_.lease(), layers.namespaces));
  }
  ProcessSlot& slot = *free_slots_.back();
  auto child = std::make_unique<Child>(*this, std::move(free_slots_.back()));
  free_slots_.pop_back();
  slot.scratch.prepare(allowance.memory_bytes);
  if (layers.own_uid) {
    hand_over_writable_folders(program.grants, slot.uid);
  }

  std::optional<Ruleset> ruleset;
  if (layers.landlock_abi > 0) {
    ruleset.emplace(layers.landlock_abi);
    ruleset->allow(sandbox_.system_rules());
    ruleset->allow(landlock_rules(program.grants));
    ruleset->allow_writing_in(slot.scratch.folder());
  }
  std::vector<MountStep> mount_steps;
  if (uses_private_root(layers, purpose_)) {
    Grants all = sandbox_.system();
    all.insert(all.end(), program.grants.begin(), program.grants.end());
    all.push_back({slot.scratch.path(), Grant::Kind::folder, true});
    mount_steps = private_root_steps(std::move(all), program.working_folder);
  }
  if (layers.confined()) {
    add_runtime_hints(variables, purpose_, allowance, slot.scratch.path());
  }
  complete_environment(variables, program, slot.scratch.path(), layers.confined());
  const std::vector<char*> environment = null_terminated(variables);
  const std::vector<char*> arguments = null_terminated(program.arguments);
  const std::vector<ResourceLimit> limits = resource_limits(sandbox_, purpose_, allowance);
  SyscallFilter group_filter = sandbox_.filter_for_group();
  Pipe input;
  Pipe output;
  Pipe errors;

  const LowDescriptors::Loan loan(sandbox_.low_descriptors(),
                                  {input.read_end.get(), output.write_end.get(),
                                   errors.write_end.get(), ruleset ? ruleset->fd() : -1});
  const auto [its_input, its_output, its_errors, its_ruleset] = loan.numbers();
  slot.state.orders = {
      .program = program.executable.c_str(),
      .arguments = arguments.data(),
      .environment = environment.data(),
      .working_folder = program.working_folder.c_str(),
      .standard_streams = {its_input, its_output, its_errors},
      .limits = limits,
      .mount_steps = mount_steps,
      .group_filter = group_filter,
      .ruleset = its_ruleset,
      .descriptors_to_copy = loan.are_low() ? std::ranges::max(loan.numbers()) + 1 : 0,
      .own_uid = slot.uid,
      .runner = layers.namespaces ? 0 : getpid(),
      .confined = layers.confined(),
      .pid_namespace = layers.namespaces,
      .user_namespace = layers.user_namespace(),
      .judges_signals = layers.keeper_judges_signals};
  KeeperReport& report = *std::construct_at(&slot.state.report);
  const auto [pid, pidfd] = spawning_->spawner.spawn(slot.state, slot.keeper_stack);
  slot.asked_to_end = false;
  slot.pidfd = pidfd;
  try {
    slot.keeper.emplace(spawning_->context.get_executor(), pid, pidfd);
  } catch (const boost::system::system_error& error) {
    // The keeper runs on the slot's stack, so it must be gone before the slot is used again.
    kill(pid, SIGTERM);
    waitpid(pid, nullptr, 0);
    close(pidfd);
    throw_start_failure(program.arguments.front(), "watch a process", error.code().value());
  }
  if (report.failed_step != nullptr) {
    throw_start_failure(program.arguments.front(), report.failed_step, report.error);
  }

  child->input = std::move(input.write_end);
  child->output = std::move(output.read_end);
  child->errors = std::move(errors.read_end);
  for (const Descriptor* ours : {&child->input, &child->output, &child->errors}) {
    set_nonblocking(*ours);
  }
  return child;
}

CommandOutput run_tool(const std::vector<std::string>& arguments, const ToolSetup& setup) {
  Pipe output;
  Pipe errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, setup.input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.write_end.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.write_end.get(), STDERR_FILENO);
  pid_t pid = -1;
  const int error = posix_spawnp(
      &pid, arguments.front().c_str(), &actions, nullptr, null_terminated(arguments).data(),
      setup.environment ? null_terminated(*setup.environment).data() : environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw_start_failure(arguments.front(), exec_step, error);
  }
  boost::asio::io_context context{1};
  Process process(context.get_executor(), pid);
  output.write_end.close();
  errors.write_end.close();

  CommandOutput result;
  std::array<pollfd, 2> streams{{{output.read_end.get(), POLLIN}, {errors.read_end.get(), POLLIN}}};
  while (streams[0].fd >= 0 || streams[1].fd >= 0) {
    if (result.output.size() + result.errors.size() > setup.most_output) {
      result.was_cut_short = true;
      kill(pid, SIGKILL);
      break;
    }
    if (poll(streams.data(), streams.size(), -1) < 0) {
      continue;
    }
    for (pollfd& stream : streams) {
      if (stream.revents == 0) {
        continue;
      }
      std::array<char, 4096> buffer;
      if (const ssize_t size = read(stream.fd, buffer.data(), buffer.size()); size > 0) {
        (&stream == streams.data() ? result.output : result.errors).append(buffer.data(), size);
      } else {
        stream.fd = -1;
      }
    }
  }
  siginfo_t ended{};
  rusage usage{};
  syscall(SYS_waitid, P_PID, pid, &ended, WEXITED | WNOWAIT, &usage);
  result.peak_memory_bytes = usage.ru_maxrss * 1024;
  result.exit_code = process.wait();
  return result;
}

}  // namespace snakeladder
