import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;

/** The line of JSON that Ketting sends for each turn. */
public record State(
    int turn,
    int next,
    List<Integer> alive,
    boolean opening,
    int idle,
    List<String> owners,
    List<String> points,
    long timeMs) {

  /** Reads such a line. */
  public static State parse(String line) {
    Map<String, List<String>> fields = fields(line);
    List<Integer> alive = new ArrayList<>();
    for (String seat : fields.get("alive")) {
      alive.add(Integer.valueOf(seat));
    }
    return new State(
        Integer.parseInt(fields.get("turn").get(0)),
        Integer.parseInt(fields.get("next").get(0)),
        alive,
        Boolean.parseBoolean(fields.get("opening").get(0)),
        Integer.parseInt(fields.get("idle").get(0)),
        fields.get("owners"),
        fields.get("points"),
        Long.parseLong(fields.get("time_ms").get(0)));
  }

  /** Returns each name with the values that follow it. That is all the JSON that a state needs. */
  private static Map<String, List<String>> fields(String line) {
    Map<String, List<String>> fields = new HashMap<>();
    List<String> values = new ArrayList<>();
    StringTokenizer words = new StringTokenizer(line, "{}[]:,\" ");
    while (words.hasMoreTokens()) {
      String word = words.nextToken();
      if (Character.isLowerCase(word.charAt(0)) && !word.equals("true") && !word.equals("false")) {
        values = new ArrayList<>();
        fields.put(word, values);
      } else {
        values.add(word);
      }
    }
    return fields;
  }
}
