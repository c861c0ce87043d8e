package dev.wavesmith.cli;

import dev.wavesmith.ShaderCompiler;
import java.util.List;
import org.apache.commons.cli.Option;

final class TargetsCommand extends Command {
  TargetsCommand() {
    super("targets");
  }

  @Override
  List<Option> options() {
    return List.of();
  }

  @Override
  int run(Request request, Streams streams) {
    request.operands(0);
    return streams.print(String.join("\n", ShaderCompiler.targets()) + "\n");
  }
}
