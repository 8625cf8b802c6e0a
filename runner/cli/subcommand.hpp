#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "runner/base/table.hpp"
#include "runner/cli/parameters.hpp"

namespace snakeladder {

// Exit statuses. A refusal of bad input and a fault of the host are thrown instead.
constexpr int status_yes = 0;
constexpr int status_no = 1;
constexpr int status_bad_input = 2;
constexpr int status_host_failed = 3;
constexpr int status_undecided = 4;

constexpr const char* format_help = "table (the default), csv or json";

// `format` is an OutputFormat, or an optional one.
template <typename Format>
void declare_format(Parameters& parameters, Format& format, const char* help = format_help) {
  parameters.add("--format", "FORMAT", help, [&format](const std::string& given) {
    format = parse_keyword<OutputFormat>(given, output_format_names, "format");
  });
}

class Subcommand {
 public:
  Subcommand() = default;
  Subcommand(const Subcommand&) = delete;
  Subcommand& operator=(const Subcommand&) = delete;
  virtual ~Subcommand() = default;

  virtual void declare(Parameters& parameters) = 0;
  // Offers the words after `--`. If it declines them, they are positional parameters.
  virtual bool take_rest(std::span<const std::string> /*words*/) { return false; }
  // Says whether a bot may be given as a command line.
  virtual bool takes_bot_commands() const { return false; }
  // Returns the exit status.
  virtual int run() = 0;

  // Gives the file of -o, to which standard output goes while the command runs.
  virtual std::optional<std::filesystem::path> table_file() const { return table_file_; }

 protected:
  // Declares --format and -o, which every command that prints a table has.
  template <typename Format>
  void declare_table_output(Parameters& parameters, Format& format,
                            const char* help = format_help) {
    declare_format(parameters, format, help);
    parameters.text("-o,--output", "FILE", "Write the result there instead of printing it",
                    table_file_);
  }

 private:
  std::optional<std::filesystem::path> table_file_;
};

struct SubcommandEntry {
  // A command without a use is called only by the program's own scripts, and no help lists it.
  bool is_public() const { return !use.empty(); }

  std::string_view use;  // This is its heading in --help.
  std::string_view name;
  std::string_view summary;
  std::string_view example;  // These are the words that follow its name.
  std::unique_ptr<Subcommand> (*make)();
};

std::span<const SubcommandEntry> all_commands();

// Each of these is defined in the file that is named after its command.
std::unique_ptr<Subcommand> init_command();
std::unique_ptr<Subcommand> run_command();
std::unique_ptr<Subcommand> ladder_command();
std::unique_ptr<Subcommand> sprt_command();
std::unique_ptr<Subcommand> sweep_command();
std::unique_ptr<Subcommand> versions_command();
std::unique_ptr<Subcommand> prune_command();
std::unique_ptr<Subcommand> tune_command();
std::unique_ptr<Subcommand> add_command();
std::unique_ptr<Subcommand> status_command();
std::unique_ptr<Subcommand> serve_command();
std::unique_ptr<Subcommand> match_command();
std::unique_ptr<Subcommand> check_command();
std::unique_ptr<Subcommand> bot_command();
std::unique_ptr<Subcommand> simulate_command();
std::unique_ptr<Subcommand> rank_command();
std::unique_ptr<Subcommand> stats_command();
std::unique_ptr<Subcommand> report_command();
std::unique_ptr<Subcommand> replay_command();
std::unique_ptr<Subcommand> export_command();
std::unique_ptr<Subcommand> merge_command();
std::unique_ptr<Subcommand> discard_command();
std::unique_ptr<Subcommand> submit_command();
std::unique_ptr<Subcommand> worker_command();
std::unique_ptr<Subcommand> slurm_step_command();
std::unique_ptr<Subcommand> bench_command();
std::unique_ptr<Subcommand> doctor_command();
std::unique_ptr<Subcommand> generate_command();

}  // namespace snakeladder
