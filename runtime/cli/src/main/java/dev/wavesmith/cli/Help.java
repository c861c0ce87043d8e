package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.apache.commons.cli.Option;

/** The text of {@code --help}. A command's resource has its summary, its usage and examples. */
final class Help {
  private static final String EXAMPLES = "Examples:";
  private static final String ROW = "  %-24s %s\n";

  private Help() {}

  static String overview() {
    StringBuilder rows = new StringBuilder("Commands:\n");
    for (Command command : Main.COMMANDS) {
      String summary = resource("help/" + command.name + ".txt").lines().findFirst().orElseThrow();
      rows.append("  %-11s %s\n".formatted(command.name, summary));
    }
    return beforeExamples("wavesmith", rows);
  }

  static String of(Command command) {
    StringBuilder rows = new StringBuilder("Options:\n");
    for (Option option : Command.joined(command.options(), List.of(Request.HELP))) {
      String names =
          (option.hasLongOpt() && option.getOpt() != null ? "-" + option.getOpt() + ", " : "")
              + Request.spelling(option)
              + (option.hasArg() ? " " + option.getArgName() : "");
      boolean fits = names.length() <= 24;
      rows.append(fits ? "" : "  " + names + "\n");
      rows.append(ROW.formatted(fits ? names : "", option.getDescription()));
    }
    return beforeExamples(command.name, rows);
  }

  private static String beforeExamples(String name, CharSequence rows) {
    return resource("help/" + name + ".txt").replace(EXAMPLES, rows + "\n" + EXAMPLES);
  }

  static String resource(String name) {
    try (InputStream text = Objects.requireNonNull(Help.class.getResourceAsStream(name))) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
