#include "runner/remote/launches.hpp"

#include <unistd.h>

#include <set>

#include "runner/base/shell_words.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/manifest.hpp"
#include "runner/sandbox/this_machine.hpp"
#include "runner/sandbox/toolchain.hpp"

namespace snakeladder {
namespace {

// Nobody is there to type a password. A terminal would alter the bytes. What the user's config
// runs or forwards for a host is meant for the user's own sessions.
std::vector<std::string> ssh_command(const MachineSpec& spec, const std::string& host) {
  std::string program = spec.program.empty() ? std::string(own_program_word) : spec.program;
  // Quotes keep the remote shell from expanding a tilde, but it starts in the home folder.
  if (program.starts_with("~/")) {
    program.front() = '.';
  }
  return {"ssh", "-T",
          "-o",  "BatchMode=yes",
          "-o",  "RemoteCommand=none",
          "-o",  "ClearAllForwardings=yes",
          host,  shell_quoted(program) + " worker"};
}

// Some variables would have srun alter or divert the worker's streams. Those of a job that the
// runner is itself in would make each worker a step of that job.
bool misleads_srun(std::string_view variable) {
  constexpr std::array<std::string_view, 8> of_streams{
      "SLURM_LABELIO",      "SLURM_STDINMODE", "SLURM_STDOUTMODE", "SLURM_STDERRMODE",
      "SLURM_UNBUFFEREDIO", "SRUN_INPUT",      "SRUN_OUTPUT",      "SRUN_ERROR"};
  const bool finds_cluster = variable.starts_with("SLURM_CONF") || variable == "SLURM_JWT";
  const bool is_in_job =
      std::getenv("SLURM_JOB_ID") != nullptr || std::getenv("SLURM_JOBID") != nullptr;
  return std::ranges::count(of_streams, variable) != 0 ||
         (is_in_job && variable.starts_with("SLURM_") && !finds_cluster);
}

std::vector<std::string> srun_command(const MachineSpec& spec,
                                      const std::vector<std::string>& options) {
  std::vector<std::string> words{"env"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable(*entry, std::string_view(*entry).find('='));
    if (misleads_srun(variable)) {
      words.insert(words.end(), {"-u", variable});
    }
  }
  words.insert(words.end(), {"srun", "--job-name=snakeladder-worker"});
  words.insert(words.end(), options.begin(), options.end());
  // A job inherits this PATH. A program that is not on it is expected where it lies here.
  const std::string name(own_program_word);
  const std::string usual_program = find_program(name) ? name : own_program();
  words.insert(words.end(), {"--nodes=1", "--ntasks=1",
                             spec.program.empty() ? usual_program : spec.program, "worker"});
  return words;
}

void add_launches(const MachineSpec& spec, std::vector<Launch>& launches) {
  for (const std::string& host : spec.ssh) {
    launches.push_back({fmt::format("{}/{}", spec.name, host), ssh_command(spec, host), false});
  }
  if (!spec.ssh.empty()) {
    return;
  }
  std::vector<std::string> command = spec.slurm ? srun_command(spec, *spec.slurm) : spec.command;
  if (command.front() == own_program_word) {
    command.front() = own_program();
  }
  for (int number = 0; number < spec.count; ++number) {
    launches.push_back({fmt::format("{}/{}", spec.name, number), command});
  }
}

[[noreturn]] void refuse_machine(const Config& config, const std::string& name) {
  if (config.file.empty()) {
    refuse("--on {}: machines are described in a config, and there is no {} here", name,
           default_config_name);
  }
  if (config.machines.empty()) {
    refuse("--on {}: {} has no [[machine]]", name, config.file.string());
  }
  std::vector<std::string_view> known{local_machine};
  for (const MachineSpec& spec : config.machines) {
    known.emplace_back(spec.name);
  }
  refuse("--on: {} has no [[machine]] \"{}\"{}", config.file.string(), name,
         suggestion(name, known));
}

}  // namespace

std::vector<Launch> launches_for(const Config& config, std::span<const std::string> names) {
  std::set<std::string> chosen(names.begin(), names.end());
  chosen.erase(std::string(local_machine));
  std::vector<Launch> launches;
  for (const std::string& name : chosen) {
    const auto spec = std::ranges::find(config.machines, name, &MachineSpec::name);
    if (spec == config.machines.end()) {
      refuse_machine(config, name);
    }
    add_launches(*spec, launches);
  }
  return launches;
}

std::shared_ptr<const ChosenMachines> choose_machines(const Config& config,
                                                      std::span<const std::string> names) {
  std::vector<Launch> launches = launches_for(config, names);
  if (launches.empty()) {
    return nullptr;
  }
  const bool includes_local = std::ranges::count(names, local_machine) != 0;
  return std::make_shared<ChosenMachines>(
      ChosenMachines{config, includes_local, std::move(launches), Outside(config.folder)});
}

}  // namespace snakeladder
