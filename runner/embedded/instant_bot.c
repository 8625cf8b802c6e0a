// This is the quickest bot that still reads every board, so `bench` times the runner with it.
// Its argument is its handshake.
#include <string.h>
#include <unistd.h>

int main(int count, char** words) {
  static char input[1 << 16];
  const char* handshake = count > 1 && strcmp(words[1], "utf8") == 0 ? "utf8\n" : "ascii\n";
  if (write(STDOUT_FILENO, handshake, strlen(handshake)) < 0) {
    return 1;
  }
  // The next board comes only after the move, so an empty line can only end what was read.
  char last = 0;
  for (ssize_t size = 0; (size = read(STDIN_FILENO, input, sizeof input)) > 0;) {
    const int board_ended = input[size - 1] == '\n' && (size > 1 ? input[size - 2] : last) == '\n';
    last = input[size - 1];
    if (size == 4 && memcmp(input, "end\n", 4) == 0 && write(STDOUT_FILENO, "ready\n", 6) < 0) {
      return 1;
    }
    if (board_ended && write(STDOUT_FILENO, ".", 1) < 0) {
      return 1;
    }
  }
  return 0;
}
