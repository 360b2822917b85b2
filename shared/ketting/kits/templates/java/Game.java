import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * The rules of chain reaction. Seats are numbered from 1, and 0 is nobody.
 *
 * <p>A game is one position: {@link #play} changes it, and {@link #after} gives a changed copy.
 */
public final class Game {
  public static final int MAX_SEATS = 9;

  private final Board board;
  private final byte[] owners;
  private final byte[] points;
  private final int[] held;
  private int[] alive; // copies share this array, so it is never changed
  private int turn;
  private int next;
  private int idle; // how many turns in a row have placed nothing
  private boolean opening; // whether round one is still on

  /** Sets up the position that Ketting has sent. */
  public Game(State state) {
    board = new Board(state.owners());
    owners = new byte[board.size()];
    points = new byte[board.size()];
    held = new int[MAX_SEATS + 1];
    for (int cell : board.cells()) {
      int row = board.row(cell) - 1;
      int column = board.column(cell) - 1;
      owners[cell] = (byte) (state.owners().get(row).charAt(column) - '0');
      points[cell] = (byte) (state.points().get(row).charAt(column) - '0');
      held[owners[cell]]++;
    }
    alive = new int[state.alive().size()];
    for (int i = 0; i < alive.length; i++) {
      alive[i] = state.alive().get(i);
    }
    turn = state.turn();
    next = state.next();
    idle = state.idle();
    opening = state.opening();
  }

  /** Makes a copy. */
  public Game(Game other) {
    board = other.board;
    owners = other.owners.clone();
    points = other.points.clone();
    held = other.held.clone();
    alive = other.alive;
    turn = other.turn;
    next = other.next;
    idle = other.idle;
    opening = other.opening;
  }

  public Board board() {
    return board;
  }

  /** Returns the number of the turn to be played, from 1. */
  public int turn() {
    return turn;
  }

  /** Returns the seat to move, or 0 once the game is over. */
  public int next() {
    return next;
  }

  public boolean isOver() {
    return next == 0;
  }

  public boolean isAlive(int seat) {
    return Arrays.binarySearch(alive, seat) >= 0;
  }

  /** Returns the last seat standing. It is 0 while the game goes on, and after a draw. */
  public int winner() {
    return alive.length == 1 ? alive[0] : 0;
  }

  public int owner(int cell) {
    return owners[cell];
  }

  public int points(int cell) {
    return points[cell];
  }

  /** Returns how many more points a cell needs to explode. */
  public int missing(int cell) {
    return board.capacity(cell) - points[cell];
  }

  /** Returns how many cells a seat holds. */
  public int heldBy(int seat) {
    return held[seat];
  }

  public boolean isLegal(int cell) {
    return !isOver() && board.isOpen(cell) && (owners[cell] == 0 || owners[cell] == next);
  }

  /** Returns the cells where the next seat may place, in reading order. */
  public int[] legalMoves() {
    int[] moves = new int[board.cells().length];
    int count = 0;
    for (int cell : board.cells()) {
      if (isLegal(cell)) {
        moves[count++] = cell;
      }
    }
    return Arrays.copyOf(moves, count);
  }

  /** Takes the next seat's turn. A pass or an illegal move only ends it. */
  public void play(int cell) {
    if (isOver()) {
      return;
    }
    if (isLegal(cell)) {
      idle = 0;
      if (addPoint(cell)) {
        cascade(cell);
      }
    } else {
      idle++;
    }
    endTurn();
  }

  /** Returns a copy in which that move has been played. */
  public Game after(int cell) {
    Game copy = new Game(this);
    copy.play(cell);
    return copy;
  }

  /** Plays random legal moves until the game is over. */
  public void playOut(RandomGenerator random) {
    int[] cells = board.cells();
    while (!isOver()) {
      int cell = cells[random.nextInt(cells.length)];
      if (isLegal(cell)) {
        play(cell);
      }
    }
  }

  @Override
  public boolean equals(Object object) {
    return object instanceof Game other && turn == other.turn && next == other.next
        && idle == other.idle && opening == other.opening && Arrays.equals(alive, other.alive)
        && Arrays.equals(owners, other.owners) && Arrays.equals(points, other.points)
        && Arrays.equals(board.cells(), other.board.cells());
  }

  @Override
  public int hashCode() {
    return 31 * (31 * Arrays.hashCode(owners) + Arrays.hashCode(points)) + next;
  }

  private void give(int cell, int seat) {
    held[owners[cell]]--;
    held[seat]++;
    owners[cell] = (byte) seat;
  }

  /** Gives the mover a point there, and tells whether that is the one that fills the cell. */
  private boolean addPoint(int cell) {
    give(cell, next);
    points[cell]++;
    return missing(cell) == 0;
  }

  /** Explodes in waves: all cells that are full at the start of a wave go together. */
  private void cascade(int start) {
    int[] wave = {start};
    // Without the stop, most winning moves would explode for ever.
    while (wave.length > 0 && (opening || rivalsHoldCells())) {
      int[] following = new int[4 * wave.length];
      int count = 0;
      for (int cell : wave) {
        points[cell] -= (byte) board.capacity(cell);
        if (points[cell] == 0) {
          give(cell, 0);
        }
      }
      for (int cell : wave) {
        for (int neighbour : board.neighbours(cell)) {
          if (addPoint(neighbour)) {
            following[count++] = neighbour;
          }
        }
      }
      wave = Arrays.copyOf(following, count);
    }
  }

  private boolean rivalsHoldCells() {
    for (int seat : alive) {
      if (seat != next && held[seat] > 0) {
        return true;
      }
    }
    return false;
  }

  private void endTurn() {
    // Nobody goes out until every seat has had a turn.
    opening = opening && seatAfter(next) > next;
    for (int seat : alive) {
      if (!opening && held[seat] == 0) {
        putOut(seat);
      }
    }
    boolean isStalled = idle >= 3 * alive.length;
    next = alive.length < 2 || isStalled ? 0 : seatAfter(next);
    turn++;
  }

  private void putOut(int seat) {
    int place = Arrays.binarySearch(alive, seat);
    int[] left = Arrays.copyOf(alive, alive.length - 1);
    System.arraycopy(alive, place + 1, left, place, left.length - place);
    alive = left;
  }

  private int seatAfter(int mover) {
    for (int seat : alive) {
      if (seat > mover) {
        return seat;
      }
    }
    return alive[0];
  }
}
