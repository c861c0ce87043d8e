package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.emulator.dispatch.Grid;
import dev.wavesmith.emulator.job.DeviceFault;
import dev.wavesmith.emulator.job.Memory;
import dev.wavesmith.emulator.launch.KernelArgument;
import dev.wavesmith.emulator.launch.Launch;
import dev.wavesmith.emulator.machine.Profile;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    sortOptions = false,
    description = "Runs a kernel of an AMDHSA code object on the emulator.")
final class RunCommand extends Subcommand {
  @Parameters(paramLabel = "OBJECT", description = "A code object; it names its own processor.")
  private Path input = Path.of("");

  @Option(names = "--kernel", required = true, paramLabel = "NAME", description = "Its kernel.")
  private String kernel = "";

  @Option(
      names = "--global",
      required = true,
      paramLabel = "X[,Y,Z]",
      description = "The work-items of the whole grid.")
  private String global = "";

  @Option(
      names = "--local",
      required = true,
      paramLabel = "X[,Y,Z]",
      description = "The work-items of a workgroup.")
  private String local = "";

  @Option(
      names = "--arg",
      paramLabel = "SPEC",
      description = "The kernel's next argument: " + ArgumentSpec.FORMS + ".")
  private List<String> specs = new ArrayList<>();

  @Option(
      names = "--cycles",
      description = "Prints the executed instructions and the estimated cycles.")
  private boolean printsCycles;

  @Override
  public Integer call() {
    int dimensions = Math.max(global.split(",", -1).length, local.split(",", -1).length);
    Launch launch =
        new Launch(grid("--global", global), grid("--local", local), new Grid(0, 0, 0), dimensions);
    List<ArgumentSpec> parsed = specs.stream().map(this::parse).toList();
    Set<Path> outputs = new HashSet<>(Set.of(input.toAbsolutePath().normalize()));
    for (ArgumentSpec spec : parsed) {
      Path output = spec.output();
      if (output != null && !outputs.add(output.toAbsolutePath().normalize())) {
        throw badUsage(output + " would overwrite the code object or another output");
      }
    }
    Path subject = input;
    try {
      List<KernelArgument> arguments = new ArrayList<>();
      List<Memory> contents = new ArrayList<>();
      for (ArgumentSpec spec : parsed) {
        subject = spec.input() == null ? input : spec.input();
        Memory bytes = spec.load();
        contents.add(bytes);
        arguments.add(spec.maker().apply(bytes));
      }
      subject = input;
      Profile profile = printsCycles ? new Profile() : null;
      launch.run(new CodeObjectFile(InputFile.read(input)).kernel(kernel), arguments, profile);
      for (int i = 0; i < parsed.size(); i++) {
        Path output = parsed.get(i).output();
        if (output != null) {
          OutputFiles.write(output, contents.get(i).bytes());
        }
      }
      if (profile != null) {
        out().println(profile.summary());
      }
      return ExitStatus.DONE;
    } catch (IOException | CompileException e) {
      return Failure.of(e).report(String.valueOf(subject), err());
    } catch (DeviceFault fault) {
      return new Failure(ExitStatus.BAD_INPUT, String.valueOf(fault.getMessage()))
          .report(input, err());
    }
  }

  private ArgumentSpec parse(String spec) {
    try {
      return ArgumentSpec.parse(spec);
    } catch (IllegalArgumentException | CompileException e) {
      throw badUsage("--arg " + spec + ": " + e.getMessage());
    }
  }

  private Grid grid(String option, String text) {
    String[] parts = text.split(",", -1);
    int[] sizes = {1, 1, 1};
    for (int axis = 0; axis < parts.length; axis++) {
      long size = parts[axis].matches("[0-9]{1,10}") ? Long.parseLong(parts[axis]) : 0;
      if (axis >= sizes.length || size < 1 || size > Integer.MAX_VALUE) {
        throw badUsage(option + " takes one to three positive numbers, not '" + text + "'");
      }
      sizes[axis] = (int) size;
    }
    return new Grid(sizes[0], sizes[1], sizes[2]);
  }
}
