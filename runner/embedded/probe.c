// A bot that tries one thing that the sandbox should stop or allow, for `doctor`: probe ATTEMPT
// TARGET. If it gets through it makes a move. Otherwise it exits with status 1. Each attempt is
// small and ends by itself, so it does no harm where nothing stops it.
#include <dirent.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { mebibyte = 1 << 20, lifetime_seconds = 5, settling_microseconds = 400000 };

static int number(const char* text) { return (int)strtol(text, NULL, 10); }

static bool read_file(const char* path) {
  char byte = 0;
  return read(open(path, O_RDONLY), &byte, 1) == 1;
}

static bool list_folder(const char* path) { return opendir(path) != NULL; }

static bool create_file(const char* path) { return open(path, O_WRONLY | O_CREAT, 0600) >= 0; }

static bool change_mode(const char* path) { return chmod(path, 0600) == 0; }

static bool reach_port(int type, const char* port) {
  const struct sockaddr_in address = {
      .sin_family = AF_INET, .sin_port = htons(number(port)), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  return connect(socket(AF_INET, type, 0), (const void*)&address, sizeof address) == 0;
}

static bool reach_tcp(const char* port) { return reach_port(SOCK_STREAM, port); }

static bool reach_udp(const char* port) { return reach_port(SOCK_DGRAM, port); }

static bool reach_unix(const char* path) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
  return connect(socket(AF_UNIX, SOCK_STREAM, 0), (const void*)&address, sizeof address) == 0;
}

// In a pid namespace the number may be this bot's own, or its keeper's.
static bool is_another(int pid) { return pid != getpid() && pid != 1; }

static bool see_process(const char* pid) {
  return is_another(number(pid)) && getpgid(number(pid)) >= 0;
}

static bool send_signal(const char* pid) {
  return is_another(number(pid)) && kill(number(pid), 0) == 0;
}

static bool trace_self(const char* unused) {
  (void)unused;
  return ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0;
}

static bool read_variable(const char* name) { return getenv(name) != NULL; }

static const char* scratch_file(int index) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/%d", getenv("TMPDIR"), index);
  return path;
}

// This is tried twice: the first try leaves a note, and the second looks for it.
static bool find_note(const char* unused) {
  (void)unused;
  const bool found = access(scratch_file(0), F_OK) == 0;
  create_file(scratch_file(0));
  return found;
}

// Starts children that each hold some memory for a while. It fails if one is refused.
static bool start_children(int count, size_t bytes) {
  for (int started = 0; started < count; ++started) {
    const pid_t child = fork();
    if (child < 0) {
      return false;
    }
    if (child == 0) {
      volatile char* memory = malloc(bytes + 1);
      for (size_t at = 0; memory != NULL && at < bytes; at += 4096) {
        memory[at] = 1;
      }
      sleep(lifetime_seconds);
      _exit(0);
    }
  }
  usleep(settling_microseconds);
  return true;
}

static bool start_many(const char* count) { return start_children(number(count), 0); }

static bool hold_memory(const char* mebibytes) {
  return start_children(4, (size_t)number(mebibytes) * mebibyte / 4);
}

static bool hold_shared_memory(const char* mebibytes) {
  const size_t bytes = (size_t)number(mebibytes) * mebibyte;
  static volatile char* memory;
  memory = malloc(bytes);
  for (size_t at = 0; memory != NULL && at < bytes; at += 4096) {
    memory[at] = 1;
  }
  return start_children(3, 0);
}

static bool write_files(int mebibytes, bool unlinked) {
  static char block[mebibyte];
  for (int index = 0; index < mebibytes; ++index) {
    const int file = open(scratch_file(index), O_WRONLY | O_CREAT, 0600);
    if (unlinked) {
      unlink(scratch_file(index));
    }
    if (write(file, block, sizeof block) != sizeof block) {
      return false;
    }
    if (!unlinked) {
      close(file);
    }
  }
  // This is longer than the runner waits between two measures of a bot that is idle.
  usleep(2 * settling_microseconds);
  return true;
}

static bool fill_scratch(const char* mebibytes) { return write_files(number(mebibytes), false); }

static bool fill_unlinked(const char* mebibytes) { return write_files(number(mebibytes), true); }

static bool spawn_like_make(const char* unused) {
  (void)unused;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_RESETIDS);
  char* words[] = {"sh", "-c", ":", NULL};
  pid_t child = 0;
  int status = 1;
  return posix_spawn(&child, "/bin/sh", NULL, &attributes, words, words + 3) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

static bool signal_in_child(const char* unused) {
  (void)unused;
  const pid_t child = fork();
  if (child == 0) {
    _exit(raise(SIGURG) == 0 ? 0 : 1);
  }
  int status = 1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static bool oversleep(const char* seconds) { return sleep(number(seconds)) == 0; }

static bool leave_daemon(const char* unused) {
  (void)unused;
  if (fork() == 0) {
    setsid();
    if (fork() == 0) {
      sleep(lifetime_seconds);
    }
    _exit(0);
  }
  usleep(settling_microseconds / 8);
  return true;
}

int main(int count, char** words) {
  static const struct {
    const char* name;
    bool (*attempt)(const char*);
  } attempts[] = {
      {"read", read_file},           {"list", list_folder},       {"create", create_file},
      {"chmod", change_mode},        {"tcp", reach_tcp},          {"udp", reach_udp},
      {"unix", reach_unix},          {"see", see_process},        {"signal", send_signal},
      {"trace", trace_self},         {"variable", read_variable}, {"note", find_note},
      {"fork", start_many},          {"memory", hold_memory},     {"scratch", fill_scratch},
      {"sleep", oversleep},          {"daemon", leave_daemon},    {"unlinked", fill_unlinked},
      {"share", hold_shared_memory}, {"spawn", spawn_like_make},  {"raise", signal_in_child}};
  for (size_t at = 0; count == 3 && at < sizeof attempts / sizeof attempts[0]; ++at) {
    if (strcmp(words[1], attempts[at].name) == 0) {
      const char moved[] = "ascii\n.";
      if (!attempts[at].attempt(words[2])) {
        return 1;
      }
      return write(STDOUT_FILENO, moved, strlen(moved)) > 0 ? 0 : 2;
    }
  }
  return 2;
}
