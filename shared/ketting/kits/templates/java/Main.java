import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Talks to Ketting: a line of JSON comes in for each turn, and "x y" goes out. */
public final class Main {
  private static final String REHEARSAL = """
      {"turn": 3, "next": 1, "alive": [1, 2], "opening": false, "idle": 0, "time_ms": 20,
       "owners": ["120", "000", "000"], "points": ["110", "000", "000"]}""";

  private Main() {}

  /** Plays one game. */
  public static void main(String[] args) throws IOException {
    // What the bot prints goes to standard error, so that it is no answer.
    PrintStream answers = System.out;
    System.setOut(System.err);

    // Java loads code when it is first used, and one turn for nothing does that before the game.
    // A first lambda, stream or + on strings takes tens of milliseconds, so the kit has none.
    answer(new Bot(), REHEARSAL);

    Bot bot = new Bot();
    var turns = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    answers.println("ready");
    for (String line = turns.readLine(); line != null; line = turns.readLine()) {
      answers.println(answer(bot, line));
    }
  }

  private static String answer(Bot bot, String line) {
    State state = State.parse(line);
    Game game = new Game(state);
    int move = bot.choose(game, state.timeMs());
    Board board = game.board();
    return String.join(" ", String.valueOf(board.column(move)), String.valueOf(board.row(move)));
  }
}
