#include "runner/bench/floor.hpp"

#include <poll.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <future>
#include <optional>
#include <vector>

#include "runner/base/cores.hpp"

namespace snakeladder {
namespace {

class BareBot {
 public:
  explicit BareBot(const fs::path& program) : program_(program.c_str()) {
    alignas(16) std::array<char, 16384> stack;
    pid_ = clone(become, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, this);
    if (pid_ < 0) {
      throw_errno("cannot start a process");
    }
    input_.read_end.close();
    output_.write_end.close();
    set_nonblocking(output_.read_end);
  }
  BareBot(const BareBot&) = delete;
  BareBot& operator=(const BareBot&) = delete;
  ~BareBot() {
    stop();
    waitpid(pid_, nullptr, 0);
  }

  void stop() {
    if (!stopped_) {
      kill(pid_, SIGKILL);
    }
    stopped_ = true;
  }

  void send(std::string_view bytes) const {
    if (write(input_.write_end.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) {
      throw_errno("cannot write to the floor's bot");
    }
  }

  void receive() const {
    std::array<char, 16> bytes;
    ssize_t size = 0;
    while ((size = read(output_.read_end.get(), bytes.data(), bytes.size())) < 0) {
      pollfd readable{output_.read_end.get(), POLLIN, 0};
      poll(&readable, 1, -1);
    }
    if (size == 0) {
      throw std::runtime_error("the floor's bot has ended");
    }
  }

 private:
  [[gnu::no_sanitize_address]] static int become(void* self) {
    const auto* bot = static_cast<const BareBot*>(self);
    dup2(bot->input_.read_end.get(), STDIN_FILENO);
    dup2(bot->output_.write_end.get(), STDOUT_FILENO);
    const std::array<const char*, 2> words{bot->program_, nullptr};
    auto* const* arguments = const_cast<char* const*>(words.data());
    return execve(bot->program_, arguments, arguments + 1);
  }

  const char* program_;
  Pipe input_;
  Pipe output_;
  pid_t pid_;
  bool stopped_ = false;
};

class BareTable {
 public:
  explicit BareTable(const fs::path& program) : bots_{BareBot(program), BareBot(program)} {
    hear();
  }
  BareTable(const BareTable&) = delete;
  BareTable& operator=(const BareTable&) = delete;
  ~BareTable() {
    bots_[0].stop();
    bots_[1].stop();
  }

  void play(int ticks, std::string_view frame) const {
    for (int tick = 0; tick < ticks; ++tick) {
      bots_[0].send(frame);
      bots_[1].send(frame);
      hear();
    }
  }

 private:
  void hear() const {
    sched_yield();
    bots_[0].receive();
    bots_[1].receive();
  }

  std::array<BareBot, 2> bots_;
};

}  // namespace

double time_floor(const fs::path& bot, std::span<const int> ticks_of_matches,
                  std::span<const int> cores, bool kept) {
  constexpr int side = 32;
  std::string frame;
  for (int row = 0; row < side; ++row) {
    frame.append(side, '.') += '\n';
  }
  frame += '\n';

  std::atomic<std::size_t> next = 0;
  const auto start = std::chrono::steady_clock::now();
  std::vector<std::future<void>> workers;
  for (const int& core : cores) {
    workers.push_back(std::async(std::launch::async, [&] {
      run_on({&core, 1});
      std::optional<BareTable> table;
      for (std::size_t match = 0; (match = next++) < ticks_of_matches.size();) {
        (table && kept ? *table : table.emplace(bot)).play(ticks_of_matches[match], frame);
      }
    }));
  }
  for (std::future<void>& worker : workers) {
    worker.get();
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace snakeladder
