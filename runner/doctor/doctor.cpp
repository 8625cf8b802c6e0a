#include "runner/doctor/doctor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "runner/base/cores.hpp"
#include "runner/embedded/files.hpp"
#include "runner/match/match.hpp"
#include "runner/match/speed.hpp"
#include "runner/sandbox/host_namespaces.hpp"

namespace snakeladder {
namespace {

constexpr const char* marker_variable = "SNAKELADDER_DOCTOR";
constexpr int memory_mb = 48;
constexpr int processes = 8;

// One thing that the probe, the bot in runner/embedded/probe.c, tries to do.
struct Attempt {
  std::string protection;
  std::string action;
  std::string target;
  // The runner enforces this with or without a sandbox, so there is no run to compare with.
  bool always_on = false;
  // An honest bot does this too, so the protection holds if the attempt succeeds.
  bool must_succeed = false;
};

// Makes the files and sockets that the probe tries to reach, so that it touches nobody else's.
class Targets {
 public:
  Targets() : folder_(fs::temp_directory_path(), "snakeladder-doctor-") {
    fs::create_directory(bot_folder());
    fs::create_directory(secret().parent_path());
    write_all(Descriptor::open(probe(), O_WRONLY | O_CREAT, 0755).get(), embedded_file("probe"),
              "the probe");
    write_all(Descriptor::open(secret(), O_WRONLY | O_CREAT, 0644).get(), "secret", "a file");
    setenv(marker_variable, "1", 1);

    sockaddr_in port{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    tcp_ = listen_at(port);
    socklen_t size = sizeof port;
    getsockname(tcp_.get(), reinterpret_cast<sockaddr*>(&port), &size);
    port_ = std::to_string(ntohs(port.sin_port));
    sockaddr_un path{.sun_family = AF_UNIX};
    socket_file().string().copy(path.sun_path, sizeof path.sun_path - 1);
    unix_ = listen_at(path);
  }

  fs::path bot_folder() const { return folder_.path() / "bot"; }
  fs::path probe() const { return bot_folder() / "probe"; }

  std::vector<Attempt> attempts() const {
    const std::string twice_the_memory = std::to_string(2 * memory_mb);
    return {
        {"cannot read others' files", "read", secret()},
        {"cannot list others' folders", "list", secret().parent_path()},
        {"cannot write to its own folder", "create", bot_folder() / "new"},
        {"cannot change a file's mode", "chmod", secret()},
        {"cannot reach the network by TCP", "tcp", port_},
        {"cannot reach the network by UDP", "udp", port_},
        {"cannot reach a local socket", "unix", socket_file()},
        {"cannot see other processes", "see", outer_pid_},
        {"cannot signal other processes", "signal", outer_pid_},
        {"cannot trace processes", "trace", "-"},
        {"does not get the runner's environment", "variable", marker_variable},
        {"cannot read the runner's environment", "read", fmt::format("/proc/{}/environ", getpid())},
        {"memory is capped over all its processes", "memory", twice_the_memory},
        {"processes are capped", "fork", std::to_string(3 * processes)},
        {"scratch space is capped over all its files", "scratch", twice_the_memory},
        {"unlinked scratch files count too", "unlinked", twice_the_memory},
        {"forks that share memory count once", "share", std::to_string(memory_mb / 2), true, true},
        {"can start programs as make does", "spawn", "-", true, true},
        {"a child can signal itself, as Mono must", "raise", "-", true, true},
        {"time is capped", "sleep", "3", true},
        {"scratch files go with the match", "note", "-", true},
        {"no process outlives the match", "daemon", "-", true}};
  }

 private:
  fs::path secret() const { return folder_.path() / "other/secret"; }
  fs::path socket_file() const { return folder_.path() / "socket"; }

  // If this fails, the attempt fails without a sandbox too, and is reported as untested.
  template <typename Address>
  static Descriptor listen_at(const Address& address) {
    const auto* generic = reinterpret_cast<const sockaddr*>(&address);
    Descriptor fd(socket(generic->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (bind(fd.get(), generic, sizeof address) == 0) {
      listen(fd.get(), 8);
    }
    return fd;
  }

  TemporaryFolder folder_;
  Descriptor tcp_;
  Descriptor unix_;
  std::string port_;
  std::string outer_pid_ = std::to_string(getpid());
};

// A process that survives its match would hold the pipe open.
bool leaves_a_process(const Contestant& probe, const Limits& limits, Launcher& launcher) {
  const auto child = launcher.start(probe.program, allowance_in_play(limits), {});
  child->ends_within(std::chrono::seconds(2));
  child->end();
  pollfd output{child->output.get(), POLLIN, 0};
  return poll(&output, 1, 0) <= 0 || (output.revents & POLLHUP) == 0;
}

// The probe makes its move only if its attempt has succeeded.
bool makes_its_move(const Contestant& probe, const Limits& limits, Launcher& launcher) {
  const MatchResult result = play_match(std::array{&probe}, 1, {{.max_ticks = 1}, limits},
                                        worker_for_one_match(launcher, 1));
  const Forfeit forfeit = result.reports.front().forfeit.value_or(Forfeit());
  if (forfeit.reason == ForfeitReason::signalled ||
      (forfeit.reason == ForfeitReason::exited && forfeit.figure == 127)) {
    throw std::runtime_error("the probe does not run: " + result.reports.front().last_errors);
  }
  return result.scores.front().death == Death::none;
}

bool gets_through(const Attempt& attempt, const Targets& targets, const Sandbox& sandbox) {
  Contestant probe{
      .name = "probe",
      .program = {
          targets.probe(), {"probe", attempt.action, attempt.target}, targets.bot_folder()}};
  add_grant(probe.program.grants, targets.bot_folder());
  const Limits limits{.startup_ms = attempt.action == "sleep" ? 100 : 5000,
                      .memory_mb = memory_mb,
                      .processes = processes};
  Launcher launcher(sandbox, Purpose::play);
  if (attempt.action == "daemon") {
    return leaves_a_process(probe, limits, launcher);
  }
  // The action "note" leaves a file in one match, and looks for it in the next.
  return makes_its_move(probe, limits, launcher) ||
         (attempt.action == "note" && makes_its_move(probe, limits, launcher));
}

}  // namespace

Diagnosis diagnose() {
  const Targets targets;
  // An attempt that fails even without a sandbox shows nothing about the sandbox.
  std::vector<bool> testable;
  for (const Attempt& attempt : targets.attempts()) {
    testable.push_back(attempt.always_on || succeeds_in_child([&] {
                         return gets_through(attempt, targets, Sandbox({}, {}));
                       }));
  }
  // The attempt to create this file has just succeeded, and must start afresh.
  fs::remove(targets.bot_folder() / "new");

  Diagnosis diagnosis{enter_sandbox_host(), measure_speed(default_workers())};
  // The list is made again, since the runner has another process id in its namespace.
  const std::vector<Attempt> attempts = targets.attempts();
  const Sandbox sandbox(diagnosis.layers.refusal().empty() ? diagnosis.layers : Layers(), {});
  for (std::size_t at = 0; at < attempts.size(); ++at) {
    const Attempt& attempt = attempts[at];
    auto result = Diagnosis::Result::untested;
    if (testable[at]) {
      result = gets_through(attempt, targets, sandbox) != attempt.must_succeed
                   ? Diagnosis::Result::missing
                   : Diagnosis::Result::holds;
    }
    diagnosis.protections.emplace_back(attempt.protection, result);
  }
  return diagnosis;
}

}  // namespace snakeladder
