package dev.wavesmith.generator;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command line of the generator. */
@Command(name = "wavesmith-gen", mixinStandardHelpOptions = true)
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }
}
