package dev.wavesmith.cli;

import dev.wavesmith.compiler.Suggestion;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/** The options and operands of a command. What is wrong with them is a {@link UsageException}. */
final class Request {
  static final Option HELP = Option.builder("h").longOpt("help").desc("Shows this help.").get();
  static final Option VERSION =
      Option.builder("V").longOpt("version").desc("Shows the version.").get();

  private final Options known = new Options().addOption(HELP).addOption(VERSION);
  private final CommandLine line;

  Request(List<Option> options, List<String> words) {
    for (Option option : options) {
      known.addOption(option);
    }
    DefaultParser parser =
        DefaultParser.builder()
            .setAllowPartialMatching(false)
            .setStripLeadingAndTrailingQuotes(false)
            .get();
    try {
      line = parser.parse(known, detached(words));
    } catch (UnrecognizedOptionException e) {
      String typed = e.getOption().split("=", 2)[0];
      List<String> names = known.getOptions().stream().map(Request::spelling).toList();
      throw new UsageException(
          names.contains(typed)
              ? typed + " takes no value"
              : "there is no option " + typed + Suggestion.forName(typed, names),
          e);
    } catch (MissingArgumentException e) {
      throw new UsageException(spelling(e.getOption()) + " needs " + e.getOption().getArgName(), e);
    } catch (ParseException e) {
      throw new UsageException(e.getMessage(), e);
    }
  }

  /** The parser would take {@code -DNAME=1} for an option named {@code DNAME}. */
  private String[] detached(List<String> words) {
    List<String> split = new ArrayList<>();
    boolean hasEnded = false;
    for (String word : words) {
      hasEnded |= word.equals("--");
      if (!hasEnded && word.startsWith("-D") && word.length() > 2 && known.hasShortOption("D")) {
        split.addAll(List.of("-D", word.substring(2)));
      } else if (!hasEnded && word.startsWith("-I") && word.length() > 2) {
        split.addAll(List.of("-I", word.substring(2)));
      } else {
        split.add(word);
      }
    }
    return split.toArray(new String[0]);
  }

  static String spelling(Option option) {
    return option.hasLongOpt() ? "--" + option.getLongOpt() : "-" + option.getOpt();
  }

  boolean has(Option option) {
    return line.hasOption(option);
  }

  List<String> values(Option option) {
    String[] values = line.getOptionValues(option);
    return values == null ? List.of() : List.of(values);
  }

  @Nullable String value(Option option) {
    List<String> values = values(option);
    if (values.size() > 1) {
      throw new UsageException(spelling(option) + " can be given only once");
    }
    return values.isEmpty() ? null : values.get(0);
  }

  String required(Option option) {
    String value = value(option);
    if (value == null) {
      throw new UsageException(spelling(option) + " " + option.getArgName() + " is missing");
    }
    return value;
  }

  /** One of those that the option's label lists. */
  @Nullable String choice(Option option) {
    String value = value(option);
    if (value != null && !choices(option).contains(value)) {
      throw new UsageException(
          "%s %s is not supported; there are %s"
              .formatted(spelling(option), value, String.join(", ", choices(option))));
    }
    return value;
  }

  static List<String> choices(Option option) {
    return List.of(option.getArgName().split("\\|", -1));
  }

  @Nullable Integer integer(Option option) {
    String value = value(option);
    return value == null ? null : integer(option, value);
  }

  static int integer(Option option, String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new UsageException(spelling(option) + " needs a number, not '" + text + "'", e);
    }
  }

  @Nullable Path path(Option option) {
    String value = value(option);
    return value == null ? null : path(value);
  }

  static Path path(String name) {
    try {
      if (name.isEmpty()) {
        throw new UsageException("the name of a file cannot be empty");
      }
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new UsageException("'" + name + "' cannot name a file here: " + e.getReason(), e);
    }
  }

  /** The operands, of which there are at most so many. */
  List<String> operands(int most) {
    List<String> operands = line.getArgList();
    if (operands.size() > most) {
      throw new UsageException("'" + operands.get(most) + "' is one operand too many");
    }
    return operands;
  }

  /** The operands as files: at least one, and standard input at most once. */
  List<Path> inputs(int most) {
    List<Path> inputs = new ArrayList<>();
    for (String operand : operands(most)) {
      inputs.add(path(operand));
    }
    if (inputs.isEmpty()) {
      throw new UsageException("the input is missing");
    } else if (inputs.indexOf(Streams.STANDARD) != inputs.lastIndexOf(Streams.STANDARD)) {
      throw new UsageException("standard input can be read only once");
    }
    return inputs;
  }
}
