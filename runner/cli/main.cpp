#include <fcntl.h>
#include <unistd.h>

#include <CLI/CLI.hpp>

#include "runner/base/console.hpp"
#include "runner/base/cores.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/release.hpp"
#include "runner/cli/output_file.hpp"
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
  // A closed pipe and a file that is too large become errors of the call that meets them.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // If SIGCHLD stayed ignored, the exit statuses of children would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  raise_descriptor_limit();
  // The number of cores is remembered, so it is read before the sandbox can hide any of it.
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

// A command with the parser of its words.
struct Command {
  const SubcommandEntry* entry = nullptr;
  std::unique_ptr<Subcommand> action;
  CLI::App* parser = nullptr;
  std::vector<fs::path> inputs;  // These are the files that the user has named for it to read.
};

void add_parameter(Command& command, const Parameters::Parameter& parameter) {
  const auto take = [parameter, &command](const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      try {
        parameter.take(word);
      } catch (const std::invalid_argument& error) {
        refuse("{}: {}", split(parameter.name, ',').front(), error.what());
      }
      if (parameter.is_input) {
        command.inputs.emplace_back(word);
      }
    }
    return true;
  };
  if (parameter.value.empty() && !parameter.positional()) {
    command.parser->add_flag_callback(
        parameter.name, [take] { take({""}); }, parameter.help);
    return;
  }
  CLI::Option* option =
      command.parser->add_option(parameter.name, CLI::callback_t(take), parameter.help)
          ->type_name(parameter.value)
          ->required(parameter.required);
  if (parameter.repeats) {
    option->take_all()->expected(1, parameter.positional() ? -1 : 1);
    option->allow_extra_args(parameter.positional());
  }
}

int run_to_output(const Command& command) {
  std::optional<OutputFile> output;
  if (const auto file = command.action->table_file()) {
    output.emplace(*file, command.inputs);
  }
  const int status = command.action->run();
  if (std::fflush(stdout) != 0) {
    throw_errno("cannot write to standard output");
  }
  if (output) {
    output->commit();
  }
  return status;
}

class CommandLine {
 public:
  CommandLine() : app_("A tournament runner for multiplayer snake bots.", "snakeladder") {
    app_.set_version_flag("--version", "snakeladder " + release());
    app_.require_subcommand(0, 1);
    for (const SubcommandEntry& entry : all_commands()) {
      const std::string name(entry.name);
      Command& command = commands_[name];
      command.entry = &entry;
      command.action = entry.make();
      command.parser = app_.add_subcommand(name, std::string(entry.summary));
      command.parser->group(std::string(entry.use));
      Parameters parameters;
      command.action->declare(parameters);
      for (const Parameters::Parameter& parameter : parameters.all()) {
        add_parameter(command, parameter);
      }
    }
  }

  // Takes the words after the program's name, and returns the exit status.
  int run(std::vector<std::string> words) {
    if (!words.empty() && words.front() == "help") {
      words.erase(words.begin());
      words.insert(words.begin() + (words.empty() ? 0 : 1), "--help");
    }
    const bool names_command = !words.empty() && !words.front().starts_with('-');
    const Command* command = names_command ? &command_named(words.front()) : nullptr;
    const auto dashes = std::ranges::find(words, "--");
    if (command != nullptr && dashes != words.end()) {
      const bool has_taken_rest = command->action->take_rest({dashes + 1, words.end()});
      if (has_taken_rest) {
        words.erase(dashes, words.end());
      }
    }

    try {
      // CLI11 takes the words in reverse order.
      app_.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
      print_text(help());
      return status_yes;
    } catch (const CLI::Success& version) {
      return app_.exit(version);
    } catch (const CLI::ExtrasError& error) {
      refuse("{}; see --help{}", error.what(), advice_on_extra_words());
    } catch (const CLI::ParseError& error) {
      refuse("{}; see --help", error.what());
    }
    if (chosen() == nullptr) {
      say_text(help());
      return status_bad_input;
    }
    return run_to_output(*chosen());
  }

 private:
  const Command& command_named(const std::string& name) const {
    if (!commands_.contains(name)) {
      std::vector<std::string_view> names;
      for (const SubcommandEntry& entry : all_commands()) {
        if (entry.is_public()) {
          names.push_back(entry.name);
        }
      }
      refuse("unknown command \"{}\"{}", name, suggestion(name, names));
    }
    return commands_.at(name);
  }

  const Command* chosen() const {
    const std::vector<CLI::App*> parsed = app_.get_subcommands();
    return parsed.empty() ? nullptr : &commands_.at(parsed.front()->get_name());
  }

  // CLI11 gives the help of the chosen command, if there is one.
  std::string help() const {
    const Command* command = chosen();
    if (command == nullptr) {
      return app_.help() + "`snakeladder help COMMAND` shows an example and the options.\n";
    }
    const SubcommandEntry& entry = *command->entry;
    return entry.is_public() ? fmt::format("Example: snakeladder {} {}\n\n{}", entry.name,
                                           entry.example, app_.help())
                             : app_.help();
  }

  // The user may have typed `check python3 bot.py`, or `match python3 -u bot.py`.
  std::string_view advice_on_extra_words() const {
    const bool may_be_bots_command =
        chosen() != nullptr && chosen()->action->takes_bot_commands() &&
        std::ranges::none_of(app_.remaining(true),
                             [](const std::string& word) { return word.starts_with("--"); });
    return may_be_bots_command ? ". A bot's command goes in quotes, as one argument" : "";
  }

  CLI::App app_;
  std::map<std::string, Command> commands_;
};

}  // namespace
}  // namespace snakeladder

int main(int count, char** words) {
  using namespace snakeladder;
  // When the host has no more threads, TBB throws on a thread of its own, where nothing can catch
  // it. The matches that are committed stay in the database.
  std::set_terminate(
      [] { _exit(std::current_exception() ? report_failure() : status_host_failed); });
  try {
    prepare_process();
    return CommandLine().run({words + std::min(count, 1), words + count});
  } catch (...) {
    return report_failure();
  }
}
