package dev.wavesmith.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;

/**
 * What follows {@code wavesmith}. Its usage and examples are the resource {@code help/NAME.txt}.
 */
abstract class Command {
  final String name;

  Command(String name) {
    this.name = name;
  }

  /** In the order of its help. */
  abstract List<Option> options();

  /** Gives the exit status. Throws {@link UsageException} before it has read or written a file. */
  abstract int run(Request request, Streams streams) throws IOException, InterruptedException;

  static Option flag(String name, String description) {
    return Option.builder().longOpt(name).desc(description).get();
  }

  /**
   * An option with a value. A name of one letter takes one dash.
   *
   * @param label stands for the value in the help; choices are separated by {@code |}
   */
  static Option valued(String name, String label, String description) {
    Option.Builder option =
        name.length() == 1 ? Option.builder(name) : Option.builder().longOpt(name);
    return option.hasArg().argName(label).desc(description).get();
  }

  @SafeVarargs
  static List<Option> joined(List<Option>... groups) {
    List<Option> all = new ArrayList<>();
    for (List<Option> group : groups) {
      all.addAll(group);
    }
    return all;
  }
}
