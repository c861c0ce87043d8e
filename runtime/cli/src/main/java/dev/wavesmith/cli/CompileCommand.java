package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.emulator.disassembler.Disassembler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compile",
    sortOptions = false,
    description = {
      "Compiles shaders to code objects.",
      "Without -o or --out-dir, objects go to the current folder and text to standard output."
    })
final class CompileCommand extends Subcommand {
  private static final Map<String, String> EXTENSIONS =
      Map.of("object", "hsaco", "asm", "s", "nir", "nir", "llvm", "ll");

  @Parameters(
      arity = "1..*",
      paramLabel = "IN",
      description =
          "SPIR-V (.spv), its assembly (.spvasm), GLSL (.comp, .glsl), HLSL (.hlsl), OpenCL C (.cl) or NIR (.nir).")
  private List<Path> inputs = new ArrayList<>();

  @Mixin private TargetOptions target = new TargetOptions();

  @Option(names = "-o", paramLabel = "FILE", description = "The output of a single input.")
  private @Nullable Path outputFile;

  @Option(
      names = "--out-dir",
      paramLabel = "DIR",
      description = "Writes NAME.hsaco, NAME.s, NAME.nir or NAME.ll there for each input.")
  private @Nullable Path outputFolder;

  @Option(
      names = "--emit",
      paramLabel = "object|asm|nir|llvm",
      description = "What to write (default: object).")
  private @Nullable String chosenEmit;

  @Option(
      names = "--entry",
      paramLabel = "NAME",
      description = "The entry point, if there are several.")
  private @Nullable String entryPoint;

  @Option(
      names = "--spec",
      paramLabel = "ID=VALUE",
      description = "Sets a specialization constant to a number, true or false.")
  private Map<Integer, String> specialization = new LinkedHashMap<>();

  @Option(
      names = "--explain",
      description =
          "Writes assembly that names the rule or role and the source line of each instruction.")
  private boolean explain;

  @Mixin private Batch batch = new Batch();

  @Override
  public Integer call() throws InterruptedException {
    checkUsage();
    ShaderCompiler compiler = configured(this::compiler);
    if (outputFile == null && outputFolder == null && !emit().equals("object")) {
      return batch.run(inputs, input -> compile(compiler, input), this::print, this::report);
    }
    Optional<String> conflict = OutputFiles.conflict(inputs, this::outputOf);
    if (conflict.isPresent()) {
      throw badUsage(conflict.get());
    }
    Batch.Task<Integer> toFile =
        input -> {
          OutputFiles.write(outputOf(input), compile(compiler, input));
          return ExitStatus.DONE;
        };
    return batch.run(inputs, toFile, (input, status) -> status, this::report);
  }

  private String emit() {
    return Objects.requireNonNullElse(chosenEmit, explain ? "asm" : "object");
  }

  private void checkUsage() {
    if (!EXTENSIONS.containsKey(emit())) {
      throw badUsage("--emit " + emit() + " is not supported; there are object, asm, nir and llvm");
    }
    if (explain && !emit().equals("asm")) {
      throw badUsage("--explain writes assembly, so it does not go with --emit " + emit());
    }
    if (outputFile != null && outputFolder != null) {
      throw badUsage("give -o or --out-dir, not both");
    }
    if (outputFile != null && inputs.size() > 1) {
      throw badUsage("-o takes one input; use --out-dir for several");
    }
  }

  private ShaderCompiler compiler() {
    ShaderCompiler compiler = target.compiler();
    for (Map.Entry<Integer, String> constant : specialization.entrySet()) {
      compiler = compiler.withSpecialization(constant.getKey(), constant.getValue());
    }
    return entryPoint == null ? compiler : compiler.withEntryPoint(entryPoint);
  }

  private Path outputOf(Path input) {
    return outputFile != null
        ? outputFile
        : OutputFiles.inFolder(
            Objects.requireNonNullElse(outputFolder, Path.of("")),
            input,
            Objects.requireNonNull(EXTENSIONS.get(emit())));
  }

  private byte[] compile(ShaderCompiler compiler, Path path) throws IOException {
    InputFile input = new InputFile(path);
    String entry = Objects.requireNonNullElse(entryPoint, "main");
    if (explain) {
      return Disassembler.disassemble(input.explain(compiler, entry)).getBytes(UTF_8);
    } else if (emit().equals("nir")) {
      return (input.isNir() ? compiler.nir(input.text()) : compiler.nir(input.spirv(entry)))
          .getBytes(UTF_8);
    } else if (emit().equals("llvm")) {
      return (input.isNir() ? compiler.llvm(input.text()) : compiler.llvm(input.spirv(entry)))
          .getBytes(UTF_8);
    }
    byte[] elf =
        (input.isNir() ? compiler.compileNir(input.text()) : compiler.compile(input.spirv(entry)))
            .elf();
    return emit().equals("asm") ? Disassembler.disassemble(elf).getBytes(UTF_8) : elf;
  }

  private int print(Path input, byte[] text) {
    out().print(new String(text, UTF_8));
    return ExitStatus.DONE;
  }

  private int report(Path input, Failure failure) {
    return failure.report(input, err());
  }
}
