#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "runner/base/strings.hpp"
#include "runner/base/table.hpp"

namespace snakeladder {

// Exit statuses. A refusal of bad input and a fault of the host are thrown instead.
constexpr int status_yes = 0;
constexpr int status_no = 1;
constexpr int status_bad_input = 2;
constexpr int status_host_failed = 3;
constexpr int status_undecided = 4;

// What a command takes. The parser, the manual page and the shell completion are made from this.
class Parameters {
 public:
  // Throws std::invalid_argument.
  using Take = std::function<void(const std::string&)>;

  struct Parameter {
    std::string name;   // "--db", "-j,--jobs", or "CONFIG" for a positional one
    std::string value;  // such as "FILE"; empty for a flag or a positional one
    std::string help;
    Take take;
    bool required = false;
    bool repeats = false;

    bool positional() const { return name.front() != '-'; }
  };

  Parameter& add(std::string name, std::string value, std::string help, Take take) {
    return all_.emplace_back(
        Parameter{std::move(name), std::move(value), std::move(help), std::move(take)});
  }

  template <typename Text>
  Parameter& text(std::string name, std::string value, std::string help, Text& target) {
    Take take = [&target](const std::string& given) { target = given; };
    return add(std::move(name), std::move(value), std::move(help), std::move(take));
  }

  Parameter& texts(std::string name, std::string value, std::string help,
                   std::vector<std::string>& target);
  Parameter& flag(std::string name, std::string help, bool& target);
  Parameter& format(OutputFormat& target);

  template <typename Real>
  Parameter& real(std::string name, std::string value, std::string help, Real& target, double least,
                  double most) {
    Take take = [&target, least, most](const std::string& given) {
      target = checked_real(given, least, most);
    };
    return add(std::move(name), std::move(value), std::move(help), std::move(take));
  }

  template <typename Integer>
  Parameter& integer(std::string name, std::string help, Integer& target, std::int64_t least,
                     std::int64_t most) {
    const bool positional = name.front() != '-';
    Take take = [&target, least, most](const std::string& given) {
      assign(target, checked_integer(given, least, most));
    };
    return add(std::move(name), positional ? "" : "N", std::move(help), std::move(take));
  }

  const std::vector<Parameter>& all() const { return all_; }

 private:
  template <typename Integer>
  static void assign(Integer& target, std::int64_t value) {
    target = static_cast<Integer>(value);
  }
  template <typename Integer>
  static void assign(std::optional<Integer>& target, std::int64_t value) {
    assign(target.emplace(), value);
  }

  static double checked_real(const std::string& given, double least, double most);
  static std::int64_t checked_integer(const std::string& given, std::int64_t least,
                                      std::int64_t most);

  std::vector<Parameter> all_;
};

class Subcommand {
 public:
  Subcommand() = default;
  Subcommand(const Subcommand&) = delete;
  Subcommand& operator=(const Subcommand&) = delete;
  virtual ~Subcommand() = default;

  virtual void declare(Parameters& parameters) = 0;
  // Whether the words after `--` are its own to pass on, and not positional parameters.
  virtual bool take_rest(std::span<char*> /*words*/) { return false; }
  // Whether a bot may be given as a command line.
  virtual bool takes_bot_commands() const { return false; }
  // Returns the exit status.
  virtual int run() = 0;
};

struct SubcommandEntry {
  std::string_view
      group;  // in --help; empty for a command that only the program's own scripts call
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Subcommand> (*make)();
};

std::span<const SubcommandEntry> all_commands();

// Each is in the file of its name.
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
std::unique_ptr<Subcommand> submit_command();
std::unique_ptr<Subcommand> slurm_step_command();
std::unique_ptr<Subcommand> bench_command();
std::unique_ptr<Subcommand> doctor_command();
std::unique_ptr<Subcommand> generate_command();

}  // namespace snakeladder
