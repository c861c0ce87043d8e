package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.ShaderCompiler;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What every command shares: its streams, and the way to refuse its arguments. */
abstract class Subcommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;

  final PrintWriter out() {
    return commandLine().getOut();
  }

  final PrintWriter err() {
    return commandLine().getErr();
  }

  final ParameterException badUsage(String message) {
    return new ParameterException(commandLine(), message);
  }

  /** Applies options to the compiler. What it refuses here is bad usage, not bad input. */
  final ShaderCompiler configured(Supplier<ShaderCompiler> configure) {
    try {
      return configure.get();
    } catch (CompileException | IllegalArgumentException e) {
      throw badUsage(String.valueOf(e.getMessage()));
    }
  }

  private CommandLine commandLine() {
    return Objects.requireNonNull(spec).commandLine();
  }
}
