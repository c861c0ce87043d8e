package dev.wavesmith.cli;

import dev.wavesmith.ShaderCompiler;
import picocli.CommandLine.Command;

@Command(name = "targets", description = "Lists the processors that --target takes.")
final class TargetsCommand extends Subcommand {
  @Override
  public Integer call() {
    ShaderCompiler.targets().forEach(out()::println);
    return ExitStatus.DONE;
  }
}
