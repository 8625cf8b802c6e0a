// Preloaded, it makes a program see the kernel that OLD_KERNEL names:
//   children    built without CONFIG_PROC_CHILDREN
//   landlock-N  with that ABI
//   5.10        of that release
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

static const char* kernel(void) {
  const char* name = getenv("OLD_KERNEL");
  return name != NULL ? name : "";
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved.
int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const unsigned mode = va_arg(rest, unsigned);
  va_end(rest);
  if (strstr(kernel(), "children") != NULL && strstr(path, "/children") != NULL) {
    errno = ENOENT;
    return -1;
  }
  return openat(AT_FDCWD, path, flags, mode);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
long syscall(long number, ...) {
  long words[6];
  va_list rest;
  va_start(rest, number);
  for (int at = 0; at < 6; ++at) {
    words[at] = va_arg(rest, long);
  }
  va_end(rest);
  const char* abi = strstr(kernel(), "landlock-");
  if (number == SYS_landlock_create_ruleset && words[0] == 0 && abi != NULL) {
    return strtol(abi + strlen("landlock-"), NULL, 10);
  }
  long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
  return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int uname(struct utsname* system) {
  const int result = (int)syscall(SYS_uname, system);
  if (strstr(kernel(), "5.10") != NULL) {
    snprintf(system->release, sizeof system->release, "5.10.0");
  }
  return result;
}
