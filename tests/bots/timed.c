// timed HOW MILLISECONDS [startup]: spends that long on each move, or only before its handshake.
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double milliseconds;

static double now(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void spin_for(double time) {
  for (const double end = now(CLOCK_THREAD_CPUTIME_ID) + time;
       now(CLOCK_THREAD_CPUTIME_ID) < end;) {
  }
}

static void* spin_a_quarter(void* unused) {
  spin_for(milliseconds / 4);
  return unused;
}

// It ends by itself even if nothing pauses or kills it.
static void* spin_for_long(void* unused) {
  spin_for(30000);
  return unused;
}

static void in_children(int children) {
  for (int child = 0; child < children; ++child) {
    if (fork() == 0) {
      spin_for(milliseconds / children);
      _exit(0);
    }
    wait(NULL);
  }
}

static void think(const char* how) {
  if (strcmp(how, "spin") == 0) {
    spin_for(milliseconds);
  } else if (strcmp(how, "sleep") == 0) {
    usleep((useconds_t)(milliseconds * 1000));
  } else if (strcmp(how, "chatter") == 0) {
    for (int spent = 0; spent < milliseconds; ++spent) {
      putchar('x');
      fputs("thinking\n", stderr);
      usleep(1000);
    }
  } else if (strcmp(how, "threads") == 0) {
    pthread_t threads[4];
    for (int at = 0; at < 4; ++at) {
      pthread_create(&threads[at], NULL, spin_a_quarter, NULL);
    }
    for (int at = 0; at < 4; ++at) {
      pthread_join(threads[at], NULL);
    }
  } else if (strcmp(how, "children") == 0) {
    in_children(4);
  } else if (strcmp(how, "unwaited") == 0) {
    signal(SIGCHLD, SIG_IGN);
    in_children((int)milliseconds);
  }
}

int main(int count, char** words) {
  setvbuf(stdout, NULL, _IONBF, 0);
  milliseconds = strtod(words[2], NULL);
  const int only_at_startup = count > 3;
  if (only_at_startup) {
    think(words[1]);
  }
  if (strcmp(words[1], "ponder") == 0) {
    pthread_t thread;
    pthread_create(&thread, NULL, spin_for_long, NULL);
  }
  puts("ascii");
  for (char line[1024]; fgets(line, sizeof line, stdin) != NULL;) {
    if (line[0] == '\n') {
      if (!only_at_startup) {
        think(words[1]);
      }
      putchar('.');
    }
  }
  return 0;
}
