import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;
import java.util.stream.IntStream;

/** Holds the rules to Ketting's own. The top of vectors.txt explains its lines. */
public final class RulesTest {
  private Game game;
  private int checks;

  private RulesTest() {}

  /** Runs the test, from the bot's folder. */
  public static void main(String[] args) throws IOException {
    RulesTest test = new RulesTest();
    List<String> lines = Files.readAllLines(Path.of("test/vectors.txt"));
    for (int number = 1; number <= lines.size(); number++) {
      if (!test.holds(lines.get(number - 1))) {
        throw new AssertionError("The rules differ at line " + number + " of test/vectors.txt");
      }
    }
    System.out.println(test.checks + " checks passed");
  }

  private boolean holds(String line) {
    String word = line.split(" ", 2)[0];
    String rest = line.substring(word.length());
    if (word.equals("from")) {
      game = new Game(State.parse(rest));
    } else if (word.equals("play")) {
      Arrays.stream(readCells(rest)).forEach(game::play);
    } else if (word.equals("gives")) {
      checks++;
      return game.equals(new Game(State.parse(rest)));
    } else if (word.equals("legal")) {
      checks++;
      return Arrays.equals(game.legalMoves(), readCells(rest));
    }
    return true;
  }

  private int[] readCells(String text) {
    IntStream.Builder cells = IntStream.builder();
    try (Scanner numbers = new Scanner(text)) {
      while (numbers.hasNextInt()) {
        cells.add(game.board().at(numbers.nextInt(), numbers.nextInt()));
      }
    }
    return cells.build().toArray();
  }
}
