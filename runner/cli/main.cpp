#include <fcntl.h>
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "runner/base/console.hpp"
#include "runner/base/cores.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/release.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/sandbox/host_shortage.hpp"
#include "runner/sandbox/sandbox.hpp"
#include "storage/sqlite.hpp"
#include "storage/waiting.hpp"

namespace snakeladder {
namespace {

WaitHooks::Interrupt pending_interrupt() {
  try {
    abandon_if_interrupted();
  } catch (const Interrupted&) {
    return WaitHooks::Interrupt::stop_now;
  }
  return interrupt_arrived() ? WaitHooks::Interrupt::stop_soon : WaitHooks::Interrupt::none;
}

void prepare_process() {
  // Otherwise the first file opened would be taken for a standard stream.
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) {
      _exit(status_host_failed);
    }
  }
  // These are errors of the call that meets them. An inherited SIG_IGN would lose exit statuses.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  raise_descriptor_limit();
  default_workers();
  set_wait_hooks(
      {[](const std::string& warning) { say("warning: {}", warning); }, pending_interrupt});
}

// Reports the exception in flight, and returns its exit status.
int report_failure() {
  try {
    throw;
  } catch (const Interrupted&) {
    say("interrupted");
    return interrupted_status;
  } catch (const DatabaseBusy& error) {
    say("error: {}", error.what());
    return interrupt_arrived() ? interrupted_status : status_host_failed;
  } catch (const std::invalid_argument& error) {
    say("error: {}", error.what());
    return status_bad_input;
  } catch (const std::bad_alloc&) {
    say("error: out of memory{}", hint_at_limit("out of memory"));
  } catch (const std::exception& error) {
    // A reader that has seen enough, such as head, is nobody's fault.
    const auto* fault = dynamic_cast<const std::system_error*>(&error);
    if (fault != nullptr && fault->code().value() == EPIPE) {
      return 128 + SIGPIPE;
    }
    say("error: {}{}", error.what(), hint_at_limit(error.what()));
  }
  return status_host_failed;
}

void add_parameter(CLI::App& app, const Parameters::Parameter& parameter) {
  const auto take = [parameter](const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      try {
        parameter.take(word);
      } catch (const std::invalid_argument& error) {
        refuse("{}: {}", split(parameter.name, ',').front(), error.what());
      }
    }
    return true;
  };
  if (parameter.value.empty() && !parameter.positional()) {
    app.add_flag_callback(
        parameter.name, [take] { take({""}); }, parameter.help);
    return;
  }
  CLI::Option* option = app.add_option(parameter.name, CLI::callback_t(take), parameter.help)
                            ->type_name(parameter.value)
                            ->required(parameter.required);
  if (parameter.repeats) {
    option->take_all()->expected(1, parameter.positional() ? -1 : 1);
    option->allow_extra_args(parameter.positional());
  }
}

int dispatch(int count, char** words) {
  CLI::App app("A tournament runner for multiplayer snake bots.", "snakeladder");
  app.set_version_flag("--version", "snakeladder " + release());
  app.require_subcommand(0, 1);
  std::vector<std::string_view> names;
  std::map<std::string, std::unique_ptr<Subcommand>> commands;
  for (const SubcommandEntry& entry : all_commands()) {
    CLI::App* sub = app.add_subcommand(std::string(entry.name), std::string(entry.summary));
    sub->group(std::string(entry.group));
    if (!entry.summary.empty()) {
      names.push_back(entry.name);
    }
    Parameters parameters;
    (commands[sub->get_name()] = entry.make())->declare(parameters);
    for (const Parameters::Parameter& parameter : parameters.all()) {
      add_parameter(*sub, parameter);
    }
  }
  if (count == 2 && words[1] == std::string_view("help")) {
    print_text(app.help());
    return status_yes;
  }
  if (count > 1 && words[1][0] != '-' && !commands.contains(words[1])) {
    refuse("unknown command \"{}\"{}", words[1], suggestion(words[1], names));
  }
  char** const dashes = std::find(words, words + count, std::string_view("--"));
  if (dashes != words + count && commands.contains(words[1]) &&
      commands[words[1]]->take_rest({dashes + 1, words + count})) {
    count = static_cast<int>(dashes - words);
  }

  try {
    app.parse(count, words);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ExtrasError& error) {
    // Such as `check python3 bot.py`, or `match python3 -u bot.py`.
    const bool may_be_command =
        count > 1 && commands.contains(words[1]) && commands[words[1]]->takes_bot_commands() &&
        std::ranges::none_of(app.remaining(true),
                             [](auto& word) { return word.starts_with("--"); });
    refuse("{}; see --help{}", error.what(),
           may_be_command ? ". A bot's command goes in quotes, as one argument" : "");
  } catch (const CLI::ParseError& error) {
    refuse("{}; see --help", error.what());
  }
  if (app.get_subcommands().empty()) {
    say_text(app.help());
    return status_bad_input;
  }
  const int status = commands.at(app.get_subcommands().front()->get_name())->run();
  if (std::fflush(stdout) != 0) {
    throw_errno("cannot write to standard output");
  }
  return status;
}

}  // namespace
}  // namespace snakeladder

int main(int count, char** words) {
  using namespace snakeladder;
  // TBB gives up on its own thread when the host has no more threads. What is committed stays.
  std::set_terminate(
      [] { _exit(std::current_exception() ? report_failure() : status_host_failed); });
  try {
    prepare_process();
    return dispatch(count, words);
  } catch (...) {
    return report_failure();
  }
}
