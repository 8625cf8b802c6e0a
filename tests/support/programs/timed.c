// timed HOW MILLISECONDS [startup]: spends that long on each move, or only before its handshake.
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

static void* spin_a_share(void* share) {
  spin_for(*(const double*)share);
  return NULL;
}

static void in_threads(int count) {
  pthread_t threads[60];
  double share = milliseconds / count;
  for (int at = 0; at < count; ++at) {
    pthread_create(&threads[at], NULL, spin_a_share, &share);
  }
  for (int at = 0; at < count; ++at) {
    pthread_join(threads[at], NULL);
  }
}

static void in_vfork(void) {
  if (vfork() == 0) {
    usleep((useconds_t)(milliseconds * 1000));
    _exit(0);
  }
  wait(NULL);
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
    in_threads(4);
  } else if (strcmp(how, "swarm") == 0) {
    in_threads(60);
  } else if (strcmp(how, "vfork") == 0) {
    in_vfork();
  } else if (strcmp(how, "shout") == 0) {
    static char text[40000];
    for (int spent = 0; spent < milliseconds; spent += 4) {
      fwrite(text, 1, sizeof text, stderr);
      usleep(4000);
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
