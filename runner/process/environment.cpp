#include "runner/process/environment.hpp"

#include <unistd.h>

#include <algorithm>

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
    variables.emplace_back("LANG=C.UTF-8");
    return;
  }
  const std::vector<std::string> ours = variables;
  for (char** at = environ; *at != nullptr; ++at) {
    const std::string_view variable = *at;
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    if (std::ranges::none_of(ours, [&](const std::string& own) { return own.starts_with(name); })) {
      variables.emplace_back(variable);
    }
  }
}

std::vector<ResourceLimit> resource_limits(const Sandbox& sandbox, Purpose purpose,
                                           const Allowance& allowance) {
  const Layers& layers = sandbox.layers();
  if (!layers.confined()) {
    return {};
  }
  // Memory is capped by watching what the bot really holds. The kernel's limit counts address
  // space that may never be touched, such as thread stacks and the 1/64 of the machine that Java
  // sets aside, so it is only a backstop for a runner that cannot look.
  static const std::int64_t machine = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  constexpr std::int64_t thread_stack = 8 << 20;
  const std::int64_t reserve = std::max<std::int64_t>(1 << 30, machine / 32);
  const std::int64_t backstop =
      2 * allowance.memory_bytes + reserve + allowance.threads * thread_stack;

  // Without a count of its own a bot shares the user's, and this too is only a backstop.
  const bool own_count = layers.own_uid || layers.user_namespace();
  const std::int64_t threads =
      own_count ? allowance.threads
                : sandbox.other_threads() + 256 + (allowance.threads + 3L) * sandbox.leases();
  return {{RLIMIT_DATA, static_cast<rlim_t>(backstop)},
          {RLIMIT_NPROC, static_cast<rlim_t>(threads)},
          {RLIMIT_FSIZE, static_cast<rlim_t>(allowance.memory_bytes)},
          {RLIMIT_NOFILE, purpose == Purpose::play ? rlim_t{256} : rlim_t{1024}},
          {RLIMIT_SIGPENDING, 1024},
          // 1, unlike 0, also stops dumps that the kernel would pipe to a program.
          {RLIMIT_CORE, 1}};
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
