#include "runner/remote/outside.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/sandbox/environment.hpp"

namespace snakeladder {
namespace {

// A worker ends by itself when its input does. srun needs SIGTERM to give up a job that is pending.
constexpr int ms_before_sigterm = 1000;
constexpr int ms_before_sigkill = 5000;
constexpr int ms_for_orphans = 10'000;
constexpr int ms_between_checks = 50;
constexpr std::size_t most_command_bytes = 100'000;

// The command's input, output and errors, and the minder's end of the lifeline.
using Streams = std::array<int, 4>;

// One datagram: a command's words, each ended by a NUL, and its streams.
struct Request {
  explicit Request(std::string words) : text(std::move(words)) {}

  cmsghdr* rights() { return CMSG_FIRSTHDR(&header); }

  std::string text;
  iovec part{text.data(), text.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Streams))> control{};
  msghdr header{.msg_iov = &part,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot make a pair of sockets");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

[[noreturn]] void become_command(std::string_view text, const Streams& streams) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    dup2(streams[stream], stream);
  }
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  const std::vector<std::string_view> parts = split(text, '\0');
  const std::vector<std::string> words(parts.begin(), parts.end());
  execvp(words.front().c_str(), null_terminated(words).data());
  say("cannot run {}: {}", words.front(), std::strerror(errno));
  _exit(127);
}

[[noreturn]] void mind_command(std::string_view text, const Streams& streams) {
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t command = fork();
  if (command == 0) {
    become_command(text, streams);
  }
  if (command < 0) {
    _exit(1);
  }
  const auto [input, output, errors, lifeline] = streams;
  for (const int stream : {input, output, errors}) {
    close(stream);
  }
  std::array<pollfd, 2> events{
      {{static_cast<int>(syscall(SYS_pidfd_open, command, 0)), POLLIN}, {lifeline, POLLIN}}};
  poll(events.data(), events.size(), -1);
  if (poll(events.data(), 1, ms_before_sigterm) == 0) {
    kill(-command, SIGTERM);
    kill(-command, SIGCONT);
    poll(events.data(), 1, ms_before_sigkill);
  }
  kill(command, SIGKILL);
  int ending = 0;
  waitpid(command, &ending, 0);
  const int status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
  send(lifeline, &status, sizeof status, MSG_NOSIGNAL);
  // If srun is killed, a child of it gives up the job. That child is given time to do so.
  const int checks = status == 128 + SIGKILL ? ms_for_orphans / ms_between_checks : 0;
  for (int check = 0; check < checks && kill(-command, 0) == 0; ++check) {
    poll(nullptr, 0, ms_between_checks);
  }
  kill(-command, SIGKILL);
  _exit(0);
}

// Ctrl-C must not reach the commands, since the runner lets their matches finish. Nor may this
// process hold the runner's output open, for whoever waits for the end of that.
void leave_the_runner(int requests) {
  setsid();
  const int nothing = open("/dev/null", O_RDWR);
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    dup2(nothing, stream);
  }
  close_range(STDERR_FILENO + 1, requests - 1, 0);
  close_range(requests + 1, ~0U, 0);
  std::signal(SIGCHLD, SIG_IGN);
}

[[noreturn]] void serve_requests(int requests) noexcept {
  for (;;) {
    Request request{std::string(most_command_bytes, '\0')};
    const ssize_t size = recvmsg(requests, &request.header, MSG_CMSG_CLOEXEC);
    if (size <= 0 || request.rights() == nullptr) {
      _exit(0);
    }
    Streams streams{};
    std::memcpy(streams.data(), CMSG_DATA(request.rights()), sizeof streams);
    const pid_t minder = fork();
    if (minder == 0) {
      close(requests);
      mind_command(std::string_view(request.text).substr(0, size), streams);
    }
    std::ranges::for_each(streams, close);
  }
}

}  // namespace

void OutsideCommand::ask_to_end() {
  input.close();
  shutdown(lifeline.get(), SHUT_WR);
}

int OutsideCommand::status() const {
  // A minder that was killed tells nothing.
  int status = 128 + SIGKILL;
  std::ignore = TEMP_FAILURE_RETRY(recv(lifeline.get(), &status, sizeof status, 0));
  return status;
}

Outside::Outside(const fs::path& folder) {
  auto [ours, its] = socket_pair();
  const pid_t process = fork();
  if (process < 0) {
    throw_errno("cannot start a process");
  }
  if (process == 0) {
    ours.close();
    leave_the_runner(its.get());
    std::ignore = chdir(folder.c_str());
    serve_requests(its.get());
  }
  requests_ = std::move(ours);
}

OutsideCommand Outside::start(const std::vector<std::string>& words) const {
  Request request(joined(words, std::string_view("\0", 1)) + '\0');
  if (request.text.size() > most_command_bytes) {
    refuse("its command is longer than {} bytes", with_commas(most_command_bytes));
  }
  Pipe input;
  Pipe output;
  Pipe errors;
  auto [lifeline, minders_end] = socket_pair();
  const Streams streams{input.read_end.get(), output.write_end.get(), errors.write_end.get(),
                        minders_end.get()};
  *request.rights() = {CMSG_LEN(sizeof streams), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(request.rights()), streams.data(), sizeof streams);
  const ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(requests_.get(), &request.header, MSG_NOSIGNAL));
  if (sent < 0) {
    throw_errno("cannot start " + words.front());
  }
  return {std::move(input.write_end), std::move(output.read_end), std::move(errors.read_end),
          std::move(lifeline)};
}

}  // namespace snakeladder
