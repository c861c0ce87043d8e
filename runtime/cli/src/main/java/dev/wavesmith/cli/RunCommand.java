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
import java.util.List;
import java.util.Objects;
import org.apache.commons.cli.Option;

final class RunCommand extends Command {
  static final Option CYCLES = flag("cycles", "Prints executed instructions and estimated cycles.");
  private static final Option KERNEL = valued("kernel", "NAME", "The kernel to run.");
  private static final Option GLOBAL = valued("global", "X[,Y,Z]", "The work-items of the grid.");
  private static final Option LOCAL = valued("local", "X[,Y,Z]", "The work-items of a workgroup.");
  private static final Option ARGUMENT = valued("arg", "SPEC", "The kernel's next argument.");

  RunCommand() {
    super("run");
  }

  @Override
  List<Option> options() {
    return List.of(KERNEL, GLOBAL, LOCAL, ARGUMENT, CYCLES);
  }

  @Override
  int run(Request request, Streams streams) {
    Path input = request.inputs(1).get(0);
    String kernel = request.required(KERNEL);
    Launch launch = launch(request.required(GLOBAL), request.required(LOCAL));
    List<ArgumentSpec> specs = request.values(ARGUMENT).stream().map(RunCommand::parse).toList();
    checkFiles(input, specs);
    Path subject = input;
    try {
      List<KernelArgument> arguments = new ArrayList<>();
      List<Memory> contents = new ArrayList<>();
      for (ArgumentSpec spec : specs) {
        subject = Objects.requireNonNullElse(spec.input(), input);
        Memory bytes = spec.load(streams);
        contents.add(bytes);
        arguments.add(spec.maker().apply(bytes));
      }
      subject = input;
      Profile profile = request.has(CYCLES) ? new Profile() : null;
      launch.run(new CodeObjectFile(streams.read(input)).kernel(kernel), arguments, profile);
      for (int i = 0; i < specs.size(); i++) {
        Path output = specs.get(i).output();
        if (output != null) {
          streams.write(output, contents.get(i).bytes());
        }
      }
      return streams.print(profile == null ? "" : profile.summary() + "\n");
    } catch (IOException | CompileException | DeviceFault e) {
      return streams.report(subject, Failure.of(e));
    }
  }

  /** Only an argument that is read and written may name one file for both. */
  private static void checkFiles(Path object, List<ArgumentSpec> specs) {
    OutputFiles files = new OutputFiles();
    files.protect(object);
    int piped = object.equals(Streams.STANDARD) ? 1 : 0;
    for (ArgumentSpec spec : specs) {
      piped += Streams.STANDARD.equals(spec.input()) ? 1 : 0;
      if (spec.input() != null && !OutputFiles.isSame(spec.input(), spec.output())) {
        files.protect(spec.input());
      }
    }
    if (piped > 1) {
      throw new UsageException("standard input can be read only once");
    }
    for (int i = 0; i < specs.size(); i++) {
      Path output = specs.get(i).output();
      if (output != null) {
        files.claim(output, "argument " + i);
      }
    }
  }

  private static Launch launch(String global, String local) {
    int dimensions = Math.max(global.split(",", -1).length, local.split(",", -1).length);
    return new Launch(
        grid("--global", global), grid("--local", local), new Grid(0, 0, 0), dimensions);
  }

  private static ArgumentSpec parse(String spec) {
    try {
      return ArgumentSpec.parse(spec);
    } catch (IllegalArgumentException | CompileException e) {
      throw new UsageException("--arg " + spec + ": " + e.getMessage(), e);
    }
  }

  private static Grid grid(String option, String text) {
    String[] parts = text.split(",", -1);
    int[] sizes = {1, 1, 1};
    for (int axis = 0; axis < parts.length; axis++) {
      long size = parts[axis].matches("[0-9]{1,10}") ? Long.parseLong(parts[axis]) : 0;
      if (axis >= sizes.length || size < 1 || size > Integer.MAX_VALUE) {
        throw new UsageException(
            option + " takes one to three positive numbers, not '" + text + "'");
      }
      sizes[axis] = (int) size;
    }
    return new Grid(sizes[0], sizes[1], sizes[2]);
  }
}
