#include "runner/sandbox/landlock.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace snakeladder {
namespace {

// Debian 12's headers end at ABI 2.
constexpr std::uint64_t truncate_right = 1U << 14U;
constexpr std::uint64_t device_ioctl_right = 1U << 15U;
constexpr std::uint64_t tcp_bind_and_connect = 3;
constexpr std::uint64_t abstract_sockets_and_signals = 3;

struct RulesetAttributes {
  std::uint64_t files, network, scopes;
};

constexpr std::uint64_t read_file = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE;
constexpr std::uint64_t write_file = LANDLOCK_ACCESS_FS_WRITE_FILE | truncate_right;
constexpr std::uint64_t write_folder =
    ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK | device_ioctl_right);

std::uint64_t file_rights_of(int abi) {
  const unsigned count = abi >= 5 ? 16 : 12 + std::min(abi, 3);
  return (std::uint64_t{1} << count) - 1;
}

std::uint64_t rights_of(const Grant& grant) {
  if (grant.kind == Grant::Kind::folder) {
    return grant.writable ? write_folder : read_file | LANDLOCK_ACCESS_FS_READ_DIR;
  }
  return grant.writable ? read_file | write_file : read_file;
}

}  // namespace

int landlock_abi() {
  const long abi =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  return static_cast<int>(std::max(abi, 0L));
}

std::vector<LandlockRule> landlock_rules(const Grants& grants) {
  std::vector<LandlockRule> rules;
  for (const Grant& grant : grants) {
    if (grant.kind == Grant::Kind::link) {
      continue;
    }
    Descriptor fd(open(grant.source().c_str(), O_PATH | O_CLOEXEC));
    if (fd) {
      rules.push_back({std::move(fd), rights_of(grant)});
    } else if (errno != ENOENT && errno != EACCES) {
      throw_errno("cannot open " + grant.path.string());
    }
  }
  return rules;
}

LandlockRule own_processes_rule() {
  return {Descriptor::open("/proc", O_PATH),
          LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR};
}

Ruleset::Ruleset(int abi) : handled_(file_rights_of(abi)) {
  // An older kernel accepts the longer struct as long as the fields that it lacks are zero.
  const RulesetAttributes attributes{handled_, abi >= 4 ? tcp_bind_and_connect : 0,
                                     abi >= 6 ? abstract_sockets_and_signals : 0};
  fd_ = Descriptor(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
  if (!fd_) {
    throw_errno("cannot make a Landlock ruleset");
  }
}

void Ruleset::allow(std::span<const LandlockRule> rules) {
  for (const LandlockRule& rule : rules) {
    add(rule.fd.get(), rule.rights);
  }
}

void Ruleset::allow_writing_in(const Descriptor& folder) { add(folder.get(), write_folder); }

void Ruleset::add(int fd, std::uint64_t rights) {
  const landlock_path_beneath_attr rule{rights & handled_, fd};
  if (syscall(SYS_landlock_add_rule, fd_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
    throw_errno("cannot add a Landlock rule");
  }
}

}  // namespace snakeladder
