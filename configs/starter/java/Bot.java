// A starter bot: it goes for the nearest apple, but keeps room to live in.
// Change `worth` first. Log to System.err only: stdout is for the handshake and the moves.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

public class Bot {
  // The config's params take the place of these, so `sweep` and `tune` can try other values.
  static final Map<String, Double> params = new HashMap<>();

  static {
    // The free cells that it wants within reach, in its own lengths.
    params.put("room", 2.0);
    // The cost of a cell that another head can enter, in steps to an apple.
    params.put("caution", 100.0);
    // The gain for each taken cell beside it.
    params.put("hug", 0.0);
  }

  // A way is an index into this. Adding 2 turns it round.
  static final String MOVES = "rdlu";
  static final String NECKS = "#7=19|3";
  static final String PIECES = NECKS + "+q-ze:c";
  // The sides of its cell that each piece of a snake connects.
  static final String[] SIDES = {"rdlu", "rd", "rl", "ru", "ld", "du", "lu"};

  /** Cells are numbered row by row. The edges wrap round. */
  static final class Board {
    final int width;
    final String cells;

    Board(int width, String cells) {
      this.width = width;
      this.cells = cells;
    }

    boolean isFree(int cell) {
      return cells.charAt(cell) == '.' || cells.charAt(cell) == '$';
    }

    int beside(int cell, int way) {
      int x = cell % width;
      return way % 2 == 0 ? cell - x + (x + width + 1 - way) % width
                          : (cell + cells.length() + (2 - way) * width) % cells.length();
    }

    boolean connects(int cell, int way) {
      int piece = PIECES.indexOf(cells.charAt(cell));
      return piece >= 0 && SIDES[piece % SIDES.length].indexOf(MOVES.charAt(way % 4)) >= 0;
    }

    int lengthOfSnakeAt(int head) {
      int way = 0;
      while (NECKS.indexOf(cells.charAt(beside(head, way))) < 0
          || !connects(beside(head, way), way + 2)) {
        way++;
      }
      int length = 1;
      for (int cell = head; connects(beside(cell, way), way + 2); length++) {
        cell = beside(cell, way);
        if (!connects(cell, way)) {
          way = (way + (connects(cell, way + 1) ? 1 : 3)) % 4;
        }
      }
      return length;
    }

    /** The free cells within reach, up to `enough`, and the steps to an apple. */
    int[] explore(int start, int enough) {
      int area = cells.length();
      int[] steps = new int[area];
      int[] queue = new int[area];
      Arrays.fill(steps, -1);
      steps[start] = 0;
      queue[0] = start;
      int reached = 1;
      int toApple = area;
      for (int at = 0; at < reached && (toApple == area || reached < enough); at++) {
        int cell = queue[at];
        if (cells.charAt(cell) == '$') {
          toApple = Math.min(toApple, steps[cell]);
        }
        for (int way = 0; way < 4; way++) {
          int near = beside(cell, way);
          if (isFree(near) && steps[near] < 0) {
            steps[near] = steps[cell] + 1;
            queue[reached++] = near;
          }
        }
      }
      return new int[] {Math.min(reached, enough), toApple};
    }
  }

  /** How good it is to step into a free cell. */
  static double worth(Board board, int cell, int length) {
    int enough = Math.max(1, (int) (params.get("room") * length));
    int[] roomAndSteps = board.explore(cell, enough);
    int taken = 0;
    boolean contested = false;
    for (int way = 0; way < 4; way++) {
      taken += board.isFree(board.beside(cell, way)) ? 0 : 1;
      contested |= board.cells.charAt(board.beside(cell, way)) == 'O';
    }
    double cramped = 10_000.0 * (enough - roomAndSteps[0]);
    return params.get("hug") * taken - (contested ? params.get("caution") : 0) - cramped
        - roomAndSteps[1];
  }

  static char choose(Board board) {
    int head = board.cells.indexOf('0');
    int length = board.lengthOfSnakeAt(head);
    char bestMove = '.';
    double bestWorth = Double.NEGATIVE_INFINITY;
    for (int way = 0; way < 4; way++) {
      int cell = board.beside(head, way);
      double value = board.isFree(cell) ? worth(board, cell, length) : Double.NEGATIVE_INFINITY;
      if (value > bestWorth) {
        bestWorth = value;
        bestMove = MOVES.charAt(way);
      }
    }
    return bestMove;
  }

  static void setParam(String name, String text) {
    if (text != null && params.containsKey(name)) {
      params.put(name, Double.parseDouble(text));
    }
  }

  static void say(String text) {
    System.out.print(text);
    System.out.flush();
  }

  public static void main(String[] arguments) throws IOException {
    for (String name : params.keySet()) {
      setParam(name, System.getenv("SNAKELADDER_PARAM_".concat(name.toUpperCase(Locale.ROOT))));
    }
    say("ascii\n");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    StringBuilder cells = new StringBuilder();
    int width = 0;
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      // With keep_alive, each match comes between a line `match ...` and a line `end`.
      if (line.startsWith("match ")) {
        for (String word : line.substring("match ".length()).split(" ")) {
          setParam(word.split("=")[0], word.substring(word.indexOf('=') + 1));
        }
      } else if (line.equals("end")) {
        width = 0;
        say("ready\n");
      } else if (width == 0) {
        width = Integer.parseInt(line);
        input.readLine(); // the height, which the rows show too
      } else if (line.isEmpty()) {
        say(String.valueOf(choose(new Board(width, cells.toString()))));
        cells.setLength(0);
      } else if (!line.startsWith("ferret ")) {
        cells.append(line);
      }
    }
  }
}
