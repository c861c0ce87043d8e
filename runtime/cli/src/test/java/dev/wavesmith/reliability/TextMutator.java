package dev.wavesmith.reliability;

import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Damages a text. Most changes put a token of the same sort in another's place, and so parse. */
final class TextMutator {
  private static final List<String> NUMBERS =
      List.of(
          "0 1 2 3 33 65 255 256 1024 65535 65536 16777216 2147483647 2147483648 4294967295 -1 1.5 1e999 0xffffffffffffffff 99999999999999999999"
              .split(" "));
  private static final String CHARACTERS = "\0\t\n\r \"#$%'()*,-./:;<=>[\\]{|}~\u00e9\u2028\ufeff";

  private final String text;
  private final List<MatchResult> tokens;
  private final Map<Integer, List<MatchResult>> bySort;
  private final List<String> oddWords;

  /**
   * Takes a text apart.
   *
   * @param skipped a pattern for the parts that are never changed, such as comments
   * @param oddWords words of the language that may be put anywhere
   */
  TextMutator(String text, String skipped, List<String> oddWords) {
    this.text = text;
    this.oddWords = oddWords;
    tokens =
        Pattern.compile("(" + skipped + ")|[\\w$]+|\\S")
            .matcher(text)
            .results()
            .filter(token -> token.group(1) == null)
            .toList();
    bySort = tokens.stream().collect(groupingBy(TextMutator::sort));
  }

  private static int sort(MatchResult token) {
    return Character.getType(token.group().charAt(0));
  }

  static <T> T any(List<T> choices, SplittableRandom random) {
    return choices.get(random.nextInt(choices.size()));
  }

  String mutant(SplittableRandom random) {
    int count = 1;
    while (random.nextInt(3) == 0) {
      count++;
    }
    StringBuilder changed = new StringBuilder(text);
    // From the end, so that the places of earlier tokens hold.
    Stream.generate(() -> any(tokens, random))
        .limit(count)
        .sorted((a, b) -> b.start() - a.start())
        .forEach(token -> change(changed, token, random));
    return changed.toString();
  }

  private void change(StringBuilder changed, MatchResult token, SplittableRandom random) {
    int start = Math.min(token.start(), changed.length());
    int lineStart = changed.lastIndexOf("\n", start - 1) + 1;
    boolean isNumber = Character.isDigit(token.group().charAt(0));
    switch (random.nextInt(16)) {
      case 0 -> changed.delete(start, token.end());
      case 1 -> changed.delete(lineStart, lineStart + lineOf(token).length());
      case 2 ->
          changed.insert(lineStart, lineOf(random.nextBoolean() ? token : any(tokens, random)));
      case 3 -> changed.insert(start, CHARACTERS.charAt(random.nextInt(CHARACTERS.length())));
      case 4, 5 -> changed.replace(start, token.end(), any(oddWords, random));
      case 6 -> changed.insert(start, any(oddWords, random) + " ");
      case 7 -> changed.delete(start, start + (1 << random.nextInt(16)));
      default ->
          changed.replace(
              start,
              token.end(),
              random.nextInt(isNumber ? 2 : 12) == 0
                  ? any(NUMBERS, random)
                  : any(bySort.get(sort(token)), random).group());
    }
  }

  private String lineOf(MatchResult token) {
    int end = text.indexOf('\n', token.start());
    return text.substring(
        text.lastIndexOf('\n', token.start()) + 1, end < 0 ? text.length() : end + 1);
  }
}
