#include "runner/remote/link.hpp"

#include <unistd.h>

#include "runner/base/console.hpp"
#include "runner/base/release.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/inventory.hpp"

namespace snakeladder {
namespace {

using namespace std::chrono_literals;

// A worker pulses each second, whatever its bots do.
constexpr std::chrono::seconds longest_silence = 15s;
constexpr std::chrono::seconds longest_login = 60s;
constexpr std::chrono::seconds time_before_explaining = 5s;
constexpr std::size_t longest_greeting = 100;
constexpr std::size_t stderr_bytes_kept = 4096;
constexpr int most_warnings = 5;

// A shell gives 126 or 127 for a program that it cannot run. srun gives 2, and so does a release
// that has no command `worker`.
bool means_no_worker_there(int status) { return status == 2 || status == 126 || status == 127; }

}  // namespace

Link::Link(const Outside& outside, const Launch& launch, Terms terms, const Bell& bell)
    : launch_(launch),
      terms_(std::move(terms)),
      command_(outside.start(launch.command)),
      channel_(command_.output.get(), command_.input.get(), bell) {
  set_nonblocking(command_.errors);
}

std::vector<Message> Link::receive() {
  if (channel_.has_ended()) {
    explain_end();
  }
  channel_.wait(command_.errors.get());
  read_errors();
  if (!has_greeted_) {
    take_greeting();
  }
  if (!has_greeted_) {
    if (!launch_.may_queue && channel_.silence() > longest_login) {
      throw std::runtime_error(
          fmt::format("it did not answer in {} s{}", longest_login.count(), quoted_tail(errors_)));
    }
    return {};
  }
  if (channel_.silence() > longest_silence) {
    throw std::runtime_error(fmt::format("it has been silent for {} s", longest_silence.count()));
  }
  std::vector<Message> messages;
  for (std::optional<Message> message = channel_.take(); message; message = channel_.take()) {
    if (const auto* refusal = std::get_if<Refusal>(&*message)) {
      refuse("{}", refusal->cause.substr(0, stderr_bytes_kept));
    }
    messages.push_back(std::move(*message));
  }
  return messages;
}

std::optional<std::string> Link::why_waiting() const {
  if (has_greeted_ || channel_.silence() < time_before_explaining) {
    return std::nullopt;
  }
  const std::vector<std::string_view> lines = split(trimmed(errors_), '\n');
  return std::string(lines.empty() ? "its launcher has said nothing" : lines.back());
}

void Link::take_greeting() {
  const std::string_view text = channel_.unread().substr(0, longest_greeting);
  const std::size_t line_end = text.find('\n');
  const bool has_line = line_end != std::string_view::npos;
  const bool may_become_greeting =
      greeting_start.starts_with(text) ||
      (text.starts_with(greeting_start) && (has_line || text.size() < longest_greeting));
  if (!may_become_greeting) {
    refuse(
        "something else wrote to the worker's output. A login script, such as ~/.bashrc, must "
        "print only when there is a terminal. The output began:{}",
        quoted_tail(text.substr(0, line_end)));
  }
  if (!has_line) {
    return;
  }
  const auto its_release = text.substr(greeting_start.size(), line_end - greeting_start.size());
  if (its_release.ends_with('\r')) {
    refuse("its launcher gives the worker a terminal, which alters the bytes; leave out its -t");
  }
  if (its_release != release()) {
    refuse("it has release {}, and this is release {}", its_release, release());
  }
  channel_.skip(line_end + 1);
  has_greeted_ = true;
  channel_.send(terms_);
}

// The worker's warnings are passed on. All else is kept only to explain its end.
void Link::read_errors() {
  std::array<char, 65536> buffer;
  const ssize_t size = read(command_.errors.get(), buffer.data(), buffer.size());
  if (size == 0) {
    command_.errors.close();
  }
  const std::string_view text(buffer.data(), std::max<ssize_t>(size, 0));
  errors_ += text;
  errors_.erase(0, errors_.size() - std::min(errors_.size(), stderr_bytes_kept));
  for (const char letter : text) {
    if (letter != '\n' && unfinished_line_.size() < stderr_bytes_kept) {
      unfinished_line_ += letter;
    } else if (letter == '\n') {
      constexpr std::string_view mark = "warning: ";
      if (unfinished_line_.starts_with(mark) && warnings_ < most_warnings) {
        ++warnings_;
        say("warning: on {}: {}", launch_.name, unfinished_line_.substr(mark.size()));
      }
      unfinished_line_.clear();
    }
  }
}

int Link::end() {
  if (!status_) {
    command_.ask_to_end();
    // A launcher must not be held up by a full pipe, so both are read until it has gone.
    for (pollfd ended{command_.lifeline.get(), POLLIN}; ended.revents == 0;) {
      poll(&ended, 1, 10);
      std::array<char, 65536> ignored;
      std::ignore = read(command_.output.get(), ignored.data(), ignored.size());
      read_errors();
    }
    status_ = command_.status();
  }
  return *status_;
}

void Link::explain_end() {
  const int status = end();
  const std::string tail = quoted_tail(errors_);
  if (!has_greeted_ && means_no_worker_there(status)) {
    throw NoWorkerThere(fmt::format("no worker of release {} could be started there (status {}){}",
                                    release(), status, tail));
  }
  throw std::runtime_error(fmt::format("{} with status {}{}",
                                       has_greeted_ ? "its worker ended" : "its launcher ended",
                                       status, tail));
}

Terms terms_for(const Config& config, const fs::path& database, double yardstick) {
  const TournamentPaths paths(config, database);
  return {.match = config.match,
          .rank_by = config.rank_by,
          .scenarios = config.scenarios(),
          .yardstick = yardstick,
          .folder = paths.folder,
          .own_files = {paths.own.begin(), paths.own.end()},
          .bot_dirs = {paths.bot_dirs.begin(), paths.bot_dirs.end()}};
}

}  // namespace snakeladder
