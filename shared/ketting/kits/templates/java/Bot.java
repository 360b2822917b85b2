import java.util.Random;

/** Your bot. It tries each move, and takes the one that leaves it the most safe points. */
public final class Bot {
  private final Random random = new Random();

  /** Returns the move for the next seat, within that time. */
  public int choose(Game game, long timeMs) {
    long deadline = System.nanoTime() + timeMs * 1_000_000 * 3 / 4;
    int[] moves = game.legalMoves();
    shuffle(moves);

    int best = moves[0];
    int bestScore = Integer.MIN_VALUE;
    for (int move : moves) {
      int value = score(game.after(move), game.next());
      if (value > bestScore) {
        best = move;
        bestScore = value;
      }
      if (System.nanoTime() >= deadline) {
        break;
      }
    }
    return best;
  }

  /** Returns how good a position is for a seat: the higher, the better. */
  private static int score(Game game, int me) {
    if (game.winner() == me) {
      return Integer.MAX_VALUE;
    }
    int total = 0;
    for (int cell : game.board().cells()) {
      if (game.owner(cell) == me && isSafe(game, cell)) {
        // Edges and corners explode sooner, so they are worth more.
        total += game.points(cell) + 4 - game.board().capacity(cell);
      }
    }
    return total;
  }

  /** Tells whether a cell would explode before any rival's cell next to it. */
  private static boolean isSafe(Game game, int cell) {
    for (int other : game.board().neighbours(cell)) {
      boolean isRivals = game.owner(other) != 0 && game.owner(other) != game.owner(cell);
      if (isRivals && game.missing(other) <= game.missing(cell)) {
        return false;
      }
    }
    return true;
  }

  private void shuffle(int[] moves) {
    for (int last = moves.length - 1; last > 0; last--) {
      int other = random.nextInt(last + 1);
      int move = moves[last];
      moves[last] = moves[other];
      moves[other] = move;
    }
  }
}
