package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.CodeObject;
import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.InputFiles.Found;
import dev.wavesmith.emulator.disassembler.Disassembler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

final class CompileCommand extends Command {
  private static final Option OUTPUT = valued("o", "FILE", "The output of a single input.");
  private static final Option FOLDER =
      valued("out-dir", "DIR", "Writes a file there for each input.");
  private static final Option EMIT =
      valued("emit", "object|asm|nir|llvm|spirv|json", "What to write (default: object).");
  private static final Option REFLECT =
      flag("reflect", "Writes the argument layout beside the object, as JSON.");
  private static final Option EXPLAIN =
      flag("explain", "Writes assembly with the rule of each instruction.");

  private enum Emit {
    OBJECT("hsaco"),
    ASM("s"),
    NIR("nir"),
    LLVM("ll"),
    SPIRV("spv"),
    JSON("json");

    final String extension;

    Emit(String extension) {
      this.extension = extension;
    }
  }

  CompileCommand() {
    super("compile");
  }

  @Override
  List<Option> options() {
    return joined(
        TargetOptions.ALL,
        List.of(OUTPUT, FOLDER, EMIT, REFLECT, EXPLAIN),
        ShaderOptions.ALL,
        List.of(Batch.JOBS));
  }

  @Override
  int run(Request request, Streams streams) throws InterruptedException {
    return new Run(request, streams).compileAll();
  }

  private static final class Run {
    private final Streams streams;
    private final ShaderOptions shaders;
    private final ShaderCompiler compiler;
    private final Emit emit;
    private final boolean explains;
    private final boolean reflects;
    private final @Nullable Path file;
    private final @Nullable Path folder;
    private final Batch batch;

    Run(Request request, Streams streams) {
      this.streams = streams;
      shaders = new ShaderOptions(request);
      compiler = shaders.applyTo(TargetOptions.compiler(request));
      explains = request.has(EXPLAIN);
      reflects = request.has(REFLECT);
      String kind = Objects.requireNonNullElse(request.choice(EMIT), explains ? "asm" : "object");
      emit = Emit.valueOf(kind.toUpperCase(Locale.ROOT));
      file = request.path(OUTPUT);
      folder = request.path(FOLDER);
      if (explains && emit != Emit.ASM) {
        throw new UsageException(
            "--explain writes assembly, so it does not go with --emit " + kind);
      } else if (file != null && folder != null) {
        throw new UsageException("give -o or --out-dir, not both");
      }
      batch = new Batch(request, streams, ShaderFile.EXTENSIONS);
      if (file != null && batch.inputs.size() > 1) {
        throw new UsageException("-o takes one input; use --out-dir for several");
      }
    }

    int compileAll() throws InterruptedException {
      OutputFiles files = new OutputFiles();
      for (Found input : batch.inputs) {
        files.protect(input.path());
      }
      for (Found input : batch.inputs) {
        files.claim(outputOf(input), input.path());
        if (reflects) {
          files.claim(reflectionOf(input), "--reflect");
        }
      }
      return batch.run(
          this::compile,
          (input, printed) -> {
            streams.out().writeBytes(printed);
            return ExitStatus.DONE;
          });
    }

    private Path outputOf(Found input) {
      boolean isPiped = input.path().equals(Streams.STANDARD);
      boolean isText = emit != Emit.OBJECT && emit != Emit.SPIRV;
      if (file != null || (folder == null && (isPiped || isText))) {
        return Objects.requireNonNullElse(file, Streams.STANDARD);
      }
      Path name = isPiped ? Path.of("stdin") : input.name();
      return OutputFiles.withExtension(
          folder == null ? name : folder.resolve(name), emit.extension);
    }

    private Path reflectionOf(Found input) {
      Path output = outputOf(input);
      if (emit != Emit.OBJECT || output.equals(Streams.STANDARD) || OutputFiles.isDevice(output)) {
        throw new UsageException(
            "--reflect writes beside an object's file; --emit json gives the JSON alone");
      }
      return OutputFiles.withExtension(output, Emit.JSON.extension);
    }

    /** Writes the files, and gives what is for standard output, which must keep its order. */
    private byte[] compile(Found input) throws IOException {
      ShaderFile shader = shaders.read(input.path(), streams);
      Path output = outputOf(input);
      if (reflects) {
        CodeObject object = object(shader);
        OutputFiles.write(output, object.elf());
        OutputFiles.write(reflectionOf(input), reflection(object));
      } else if (output.equals(Streams.STANDARD)) {
        return contents(shader);
      } else {
        OutputFiles.write(output, contents(shader));
      }
      return new byte[0];
    }

    private byte[] contents(ShaderFile shader) {
      return switch (emit) {
        case OBJECT -> object(shader).elf();
        case ASM -> assembly(shader).getBytes(UTF_8);
        case NIR -> shader.compile(compiler::nir, compiler::nir).getBytes(UTF_8);
        case LLVM -> shader.compile(compiler::llvm, compiler::llvm).getBytes(UTF_8);
        case SPIRV -> shader.spirv();
        case JSON -> reflection(object(shader));
      };
    }

    private CodeObject object(ShaderFile shader) {
      return shader.compile(compiler::compile, compiler::compileNir);
    }

    private String assembly(ShaderFile shader) {
      return explains
          ? Disassembler.disassemble(shader.explain(compiler))
          : Disassembler.disassemble(object(shader).elf());
    }

    private byte[] reflection(CodeObject object) {
      return Json.text(Reflection.of(compiler, object)).getBytes(UTF_8);
    }
  }
}
