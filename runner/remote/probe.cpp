#include "runner/remote/probe.hpp"

#include <thread>

#include "runner/base/console.hpp"
#include "runner/base/cores.hpp"
#include "runner/base/progress.hpp"
#include "runner/match/speed.hpp"
#include "runner/remote/link.hpp"
#include "runner/sandbox/this_machine.hpp"

namespace snakeladder {
namespace {

Hello await_hello(Link& link, const std::string& machine) {
  for (bool has_explained = false;;) {
    if (const std::optional<std::string> why = link.why_waiting(); why && !has_explained) {
      has_explained = true;
      say("waiting for {}: {}", machine, *why);
    }
    for (const Message& message : link.receive()) {
      if (const auto* hello = std::get_if<Hello>(&message)) {
        return *hello;
      }
    }
  }
}

ProbedMachine probe(const Outside& outside, const Launch& launch, const Terms& terms) {
  ProbedMachine machine{launch.name};
  try {
    const Bell bell;
    Link link(outside, launch, terms, bell);
    machine.hello = await_hello(link, launch.name);
  } catch (const std::exception& error) {
    machine.fault = error.what();
  }
  return machine;
}

}  // namespace

std::vector<ProbedMachine> probe_machines(const Config& config,
                                          std::span<const std::string> names) {
  std::vector<Launch> launches = launches_for(config, names);
  const Outside outside(config.folder);
  const TemporaryFolder cache(fs::temp_directory_path(), "snakeladder-cache-");
  if (std::ranges::count(names, local_machine) != 0) {
    launches.insert(launches.begin(), {std::string(local_machine),
                                       {own_program(), "worker", "--cache", cache.path()}});
  }
  const double speed = measure_speed(default_workers());
  const Terms terms = terms_for(config, {}, config.match.limits.reference_speed.value_or(speed));

  Progress progress("reaching the machines", std::ssize(launches));
  std::vector<ProbedMachine> machines(launches.size());
  std::vector<std::jthread> threads;
  threads.reserve(machines.size());
  for (std::size_t at = 0; at < machines.size(); ++at) {
    threads.emplace_back([&, at] {
      machines[at] = probe(outside, launches[at], terms);
      progress.advance();
    });
  }
  threads.clear();
  return machines;
}

}  // namespace snakeladder
