package dev.wavesmith.cli;

import dev.wavesmith.ShaderCompiler;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;

final class CompletionCommand extends Command {
  private static final String FOR_ZSH = "autoload -Uz bashcompinit && bashcompinit\n";

  CompletionCommand() {
    super("completion");
  }

  @Override
  List<Option> options() {
    return List.of();
  }

  @Override
  int run(Request request, Streams streams) {
    String shell = request.operands(1).stream().findFirst().orElse("bash");
    if (!List.of("bash", "zsh").contains(shell)) {
      throw new UsageException("there is completion for bash and zsh, not for " + shell);
    }
    StringBuilder cases = new StringBuilder();
    for (Command command : Main.COMMANDS) {
      List<String> names = new ArrayList<>();
      for (Option option : joined(command.options(), List.of(Request.HELP))) {
        names.add(Request.spelling(option));
        if (option.hasArg()) {
          cases.append(
              offer("'" + command.name + " " + Request.spelling(option) + " '*", values(option)));
        }
      }
      cases.append(offer("'" + command.name + " '*' -'*", names));
    }
    String script =
        Help.resource("completion.bash")
            .replace("@CASES@", cases)
            .replace("@COMMANDS@", String.join(" ", Main.names()));
    return streams.print(shell.equals("zsh") ? FOR_ZSH + script : script);
  }

  /** Where there are none, the shell offers files. */
  private static List<String> values(Option option) {
    if (option.equals(TargetOptions.TARGET)) {
      return ShaderCompiler.targets();
    }
    return Request.choices(option).size() > 1 ? Request.choices(option) : List.of();
  }

  private static String offer(String pattern, List<String> words) {
    return "    " + pattern + ") offers='" + String.join(" ", words) + "' ;;\n";
  }
}
