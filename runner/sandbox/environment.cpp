#include "runner/sandbox/environment.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "runner/base/cores.hpp"
#include "runner/sandbox/user_names.hpp"

namespace snakeladder {

void complete_environment(std::vector<std::string>& variables, const Program& program,
                          const fs::path& scratch, bool confined) {
  variables.push_back("TMPDIR=" + scratch.native());
  if (confined) {
    std::string path = "PATH=";
    for (const fs::path& folder : program.tool_folders) {
      path += folder.native() + ':';
    }
    variables.push_back(path + "/usr/local/bin:/usr/bin:/bin");
    variables.push_back("HOME=" + scratch.native());
    variables.push_back(fmt::format("USER={}", bot_user_name));
    variables.push_back(fmt::format("LOGNAME={}", bot_user_name));
    variables.emplace_back("LANG=C.UTF-8");
  } else {
    for (char** at = environ; *at != nullptr; ++at) {
      // Where one runner is started by another, these would pass for the bot's own parameters.
      if (!std::string_view(*at).starts_with("SNAKELADDER_PARAM_")) {
        variables.emplace_back(*at);
      }
    }
  }
  // Of several variables with one name, the first is kept.
  const auto name_of = [](std::string_view variable) {
    return variable.substr(0, variable.find('='));
  };
  std::ranges::stable_sort(variables, {}, name_of);
  variables.erase(
      std::unique(variables.begin(), variables.end(),
                  [&](const auto& one, const auto& next) { return name_of(one) == name_of(next); }),
      variables.end());
}

void add_runtime_hints(std::vector<std::string>& variables, Purpose purpose,
                       const Allowance& allowance, const fs::path& scratch) {
  // All of a bot's threads are charged, so more than one gains it nothing.
  const int cores = purpose == Purpose::play ? 1 : std::min(default_workers(), 8);
  for (const char* name : {"OMP_NUM_THREADS", "GOMAXPROCS", "RAYON_NUM_THREADS", "PYTHON_CPU_COUNT",
                           "TOKIO_WORKER_THREADS", "DOTNET_PROCESSOR_COUNT"}) {
    variables.push_back(fmt::format("{}={}", name, cores));
  }
  // The rest of the memory is left for the runtime's own needs.
  constexpr int heap_percent = 70;
  const std::int64_t heap = allowance.memory_bytes / 100 * heap_percent;
  const char* quote = scratch.native().find('"') == std::string::npos ? "\"" : "'";
  variables.push_back(fmt::format(
      "JAVA_TOOL_OPTIONS=-XX:+IgnoreUnrecognizedVMOptions -XX:+DisplayVMOutputToStderr "
      "-Xlog:disable -Xlog:all=warning:stderr -XX:-UsePerfData -XX:MaxRAM={0} "
      "-XX:MaxRAMPercentage={1}.0 -XX:ActiveProcessorCount={2} -Djava.io.tmpdir={3}{4}{3} "
      "-Duser.home={3}{4}{3}",
      allowance.memory_bytes, heap_percent, cores, quote, scratch.native()));
  variables.push_back(
      fmt::format("NODE_OPTIONS=--max-old-space-size={}", std::max<std::int64_t>(heap >> 20U, 32)));
  variables.push_back(fmt::format("GOMEMLIMIT={}", heap));
  variables.push_back(fmt::format("DOTNET_GCHeapHardLimit={:x}", heap));
  // These would need shared memory, sockets or the network.
  variables.insert(variables.end(), {"DOTNET_EnableDiagnostics=0", "DOTNET_EnableWriteXorExecute=0",
                                     "MONO_DISABLE_SHARED_AREA=1"});
  if (purpose == Purpose::build) {
    variables.insert(
        variables.end(),
        {fmt::format("CARGO_BUILD_JOBS={}", cores), "NUGET_SCRATCH=" + scratch.native() + "/nuget",
         "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "MSBUILDDISABLENODEREUSE=1",
         "UseSharedCompilation=false", "UseAppHost=false"});
  }
}

std::int64_t address_space_backstop(const Allowance& allowance) {
  static const std::int64_t machine = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const std::int64_t reserve = std::max<std::int64_t>(1 << 30, machine / 32);
  return 2 * allowance.memory_bytes + reserve + allowance.threads * std::int64_t{stack_bytes};
}

rlim_t inherited_limit(int resource) {
  static const auto inherited = [] {
    std::array<rlim_t, RLIMIT_NLIMITS> hard{};
    for (int each = 0; each < RLIMIT_NLIMITS; ++each) {
      rlimit limit{};
      getrlimit(static_cast<__rlimit_resource>(each), &limit);
      hard[each] = limit.rlim_max;
    }
    return hard;
  }();
  return inherited[resource];
}

std::vector<ResourceLimit> resource_limits(const Sandbox& sandbox, Purpose purpose,
                                           const Allowance& allowance) {
  const Layers& layers = sandbox.layers();
  if (!layers.confined()) {
    return {};
  }
  const auto at_most = [](int resource, rlim_t value) {
    const rlim_t allowed = std::min(value, inherited_limit(resource));
    return ResourceLimit{resource, allowed, allowed};
  };
  const rlim_t most_stack = inherited_limit(RLIMIT_STACK);
  // Without a count of its own a bot shares the user's, and this too is only a backstop.
  const std::int64_t threads =
      layers.own_process_count()
          ? allowance.threads
          : sandbox.other_threads() + 256 + (allowance.threads + 3L) * sandbox.leases();
  return {at_most(RLIMIT_DATA, address_space_backstop(allowance)),
          at_most(RLIMIT_NPROC, threads),
          at_most(RLIMIT_FSIZE, allowance.memory_bytes),
          at_most(RLIMIT_NOFILE, purpose == Purpose::play ? descriptors_in_play : 1024),
          at_most(RLIMIT_SIGPENDING, most_queued_signals),
          // 1, unlike 0, also stops dumps that the kernel would pipe to a program.
          at_most(RLIMIT_CORE, 1),
          {RLIMIT_STACK, std::min(stack_bytes, most_stack), most_stack}};
}

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) {
    pointers.push_back(const_cast<char*>(word.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace snakeladder
