// withhold LAYER,LAYER COMMAND...: runs a command on a kernel that seems to lack these layers.
//   namespaces  as in Docker's default profile
//   mounts      as on Ubuntu, which grants a user namespace and then denies its use
//   landlock, seccomp
#include <errno.h>
#include <seccomp.h>
#include <string.h>
#include <unistd.h>

static void deny(scmp_filter_ctx filter, const char* call, int error) {
  seccomp_rule_add(filter, SCMP_ACT_ERRNO(error), seccomp_syscall_resolve_name(call), 0);
}

int main(int count, char** words) {
  if (count < 3) {
    return 125;
  }
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  if (strstr(words[1], "namespaces") != NULL) {
    deny(filter, "unshare", EPERM);
  }
  if (strstr(words[1], "mounts") != NULL) {
    deny(filter, "mount", EACCES);
  }
  if (strstr(words[1], "landlock") != NULL) {
    deny(filter, "landlock_create_ruleset", ENOSYS);
  }
  if (strstr(words[1], "seccomp") != NULL) {
    deny(filter, "seccomp", ENOSYS);
  }
  if (seccomp_load(filter) == 0) {
    execvp(words[2], words + 2);
  }
  return 125;
}
