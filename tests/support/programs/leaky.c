// leaky KIND COUNT: a kept bot that leaks so many of one kind of thing in each match's second tick,
// and exits if it is refused one. Its test plays few matches, and none of these things is large.
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static void* do_nothing(void* unused) { return unused; }

// The thread has ended before the next one starts, but nobody joins it.
static bool leak_stack(void) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, do_nothing, NULL) != 0) {
    return false;
  }
  clockid_t clock = 0;
  while (pthread_getcpuclockid(thread, &clock) == 0) {
    usleep(100);
  }
  return true;
}

static bool leak_file(int number) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%d", getenv("TMPDIR"), number);
  return close(open(path, O_WRONLY | O_CREAT, 0600)) == 0;
}

static bool leak_timer(void) {
  timer_t timer;
  return timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0;
}

// Neighbours with different rights cannot be merged into one mapping.
static bool leak_mapping(int number) {
  const int rights = number % 2 == 0 ? PROT_READ : PROT_NONE;
  return mmap(NULL, 1, rights, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

static bool leak(const char* kind) {
  static int number = 0;
  ++number;
  if (strcmp(kind, "stacks") == 0) {
    return leak_stack();
  }
  if (strcmp(kind, "files") == 0) {
    return leak_file(number);
  }
  return strcmp(kind, "timers") == 0 ? leak_timer() : leak_mapping(number);
}

int main(int count, char** words) {
  if (count != 3) {
    return 2;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  puts("ascii");
  int matches = 0;
  int tick = 0;
  for (char line[4096]; fgets(line, sizeof line, stdin) != NULL;) {
    if (strncmp(line, "match ", strlen("match ")) == 0) {
      fprintf(stderr, "stat: matches=%d\n", ++matches);
      tick = 0;
    } else if (strcmp(line, "end\n") == 0) {
      puts("ready");
    } else if (strcmp(line, "\n") == 0) {
      ++tick;
      for (long left = tick == 2 ? strtol(words[2], NULL, 10) : 0; left > 0; --left) {
        if (!leak(words[1])) {
          return 1;
        }
      }
      puts(".");
    }
  }
  return 0;
}
