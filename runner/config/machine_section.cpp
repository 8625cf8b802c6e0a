#include "runner/config/machine_section.hpp"

#include "runner/base/unicode.hpp"

namespace snakeladder {
namespace {

// Each worker takes a thread, two processes and five descriptors on the runner's machine.
constexpr std::size_t most_workers_in_config = 2000;
constexpr std::size_t longest_machine_name = 100;

std::size_t workers_of(const MachineSpec& spec) {
  return spec.ssh.empty() ? static_cast<std::size_t>(spec.count) : spec.ssh.size();
}

void read_machine_name(const Section& machine, std::span<const MachineSpec> earlier,
                       std::string& name) {
  machine.read("name", name);
  if (trimmed(name).empty() || trimmed(name) != name || printable(name) != name ||
      count_characters(name) > longest_machine_name || mentions(name, {",", "/"})) {
    machine.fail("name", fmt::format("a machine needs a name, of up to {} printable characters "
                                     "without a comma or a slash",
                                     longest_machine_name));
  }
  if (name == local_machine) {
    machine.fail("name", "the name local stands for this machine, and needs no [[machine]]");
  }
  if (std::ranges::count(earlier, name, &MachineSpec::name) != 0) {
    machine.fail("name", fmt::format("duplicate machine \"{}\"", name));
  }
}

void read_hosts(const Section& machine, std::vector<std::string>& hosts) {
  machine.read_words("ssh", hosts);
  if (hosts.empty()) {
    machine.fail("ssh", "ssh needs at least one host");
  }
  for (const std::string& host : hosts) {
    // ssh would take a word that starts with a hyphen for an option.
    if (host.empty() || host.starts_with('-') || printable(host) != host ||
        mentions(host, {" ", ","})) {
      machine.fail("ssh", fmt::format("\"{}\" is no host; list hosts as in [\"lab1\", \"lab2\"], "
                                      "and put options into ~/.ssh/config",
                                      printable(host)));
    }
    if (std::ranges::count(hosts, host) > 1) {
      machine.fail("ssh", fmt::format("the host {} is listed twice", host));
    }
  }
  if (machine.has("count")) {
    machine.fail("count", "count goes with slurm or command; ssh starts one worker on each host");
  }
}

void read_worker_command(const Section& machine, std::vector<std::string>& command) {
  machine.read_words("command", command);
  if (command.empty() || command.front().empty()) {
    machine.fail("command", "the command is empty");
  }
  if (machine.has("program")) {
    machine.fail("program", "program goes with ssh or slurm; a command names its own");
  }
}

}  // namespace

MachineSpec read_machine(const Section& machine, std::span<const MachineSpec> earlier) {
  MachineSpec spec;
  read_machine_name(machine, earlier, spec.name);
  constexpr std::array ways{"ssh", "slurm", "command"};
  if (std::ranges::count_if(ways, [&](const char* way) { return machine.has(way); }) != 1) {
    machine.fail("name", fmt::format("machine \"{}\" needs exactly one of ssh, slurm and command",
                                     spec.name));
  }
  if (machine.has("ssh")) {
    read_hosts(machine, spec.ssh);
  } else if (machine.has("slurm")) {
    machine.read_words("slurm", spec.slurm.emplace());
  } else {
    read_worker_command(machine, spec.command);
  }
  machine.read("program", spec.program);
  machine.read("count", spec.count, 1, most_workers_in_config);

  std::size_t workers = workers_of(spec);
  for (const MachineSpec& other : earlier) {
    workers += workers_of(other);
  }
  if (workers > most_workers_in_config) {
    machine.fail("name", fmt::format("the machines have more than {} workers in all",
                                     with_commas(most_workers_in_config)));
  }
  return spec;
}

}  // namespace snakeladder
