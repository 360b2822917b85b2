import java.util.Arrays;
import java.util.List;

/** The shape of a board. A cell is a number, which this turns into x and y, and back. */
public final class Board {
  /** The move (0, 0). */
  public static final int PASS = 0;

  private final int width;
  private final int height;
  private final int[] cells;
  private final int[][] neighbours;

  /** Makes the board in which each 'X' of the rows is a wall. */
  public Board(List<String> rows) {
    width = rows.get(0).length();
    height = rows.size();
    int[] everywhere = new int[size()];
    for (int cell = 0; cell < size(); cell++) {
      everywhere[cell] = cell;
    }
    cells = openAmong(rows, everywhere);
    neighbours = new int[size()][0];
    int down = width + 1;
    for (int cell : cells) {
      neighbours[cell] = openAmong(rows, cell - down, cell - 1, cell + 1, cell + down);
    }
  }

  private int[] openAmong(List<String> rows, int... candidates) {
    int[] open = new int[candidates.length];
    int count = 0;
    for (int cell : candidates) {
      int x = column(cell);
      int y = row(cell);
      if (at(x, y) != PASS && rows.get(y - 1).charAt(x - 1) != 'X') {
        open[count++] = cell;
      }
    }
    return Arrays.copyOf(open, count);
  }

  public int width() {
    return width;
  }

  public int height() {
    return height;
  }

  /** Returns the length of an array that has room for every cell. */
  public int size() {
    return (width + 1) * (height + 1);
  }

  /** Returns the open cells, in reading order. Don't change the array. */
  public int[] cells() {
    return cells;
  }

  /** Returns the cell in column x and row y, from (1, 1) at the top left. Off the board: PASS. */
  public int at(int x, int y) {
    return x >= 1 && x <= width && y >= 1 && y <= height ? y * (width + 1) + x : PASS;
  }

  /** Returns a cell's x. */
  public int column(int cell) {
    return cell % (width + 1);
  }

  /** Returns a cell's y. */
  public int row(int cell) {
    return cell / (width + 1);
  }

  public boolean isOpen(int cell) {
    return cell > 0 && cell < neighbours.length && capacity(cell) > 0;
  }

  /** Returns the open cells above, left of, right of and below a cell. Don't change the array. */
  public int[] neighbours(int cell) {
    return neighbours[cell];
  }

  /** Returns the number of points at which a cell explodes. */
  public int capacity(int cell) {
    return neighbours[cell].length;
  }
}
