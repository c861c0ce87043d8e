package dev.wavesmith.reliability;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.core.assembly.TextForm;
import dev.wavesmith.emulator.assembler.Assembler;
import dev.wavesmith.emulator.assembler.AssemblyException;
import dev.wavesmith.emulator.disassembler.Disassembler;
import dev.wavesmith.emulator.isa.DecodeException;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.emulator.object.CodeObjectFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Assembles compiled shaders and every other form of instruction, and reads the bytes back. */
final class AssemblyMutations implements Mutations {
  private static final int FORMS_PER_TEXT = 6;
  private static final int MOST_LINES = 150;

  /** Disassembling what {@code .fill} can make would take most of the time. */
  private static final int MOST_BYTES_READ_BACK = 1 << 16;

  private static final String DIRECTIVES =
      """
      size = (3 << 2) / 2 - ~1 /* a comment */
      .set twice, size * 2
      top: .long 1, twice
      .rept 3
        .fill 2, 4, size ; another
        s_branch top
      .endr
      .byte 7
      .p2align 4
      """;
  private static final List<String> ODD =
      List.of(
          "v[0:255] s[104:107] a0 v1.h vcc exec_lo null off m0 ttmp[0:3] lit( neg( abs( sext( | - [ ] ( ) : :: /* clamp offset: op_sel:[1] .rept .endr .fill"
              .split(" "));

  private record Text(ShaderCompiler target, TextMutator mutator) {}

  private final List<Text> shaders = new ArrayList<>();
  private final List<Text> forms = new ArrayList<>();

  AssemblyMutations() throws IOException {
    for (Scripts.Compiled compiled : Scripts.compiled()) {
      String listing = Disassembler.disassemble(compiled.codeObject());
      int lanes =
          new CodeObjectFile(compiled.codeObject()).kernels().get(0).isa().hardware().waveSize();
      if (listing.lines().count() <= MOST_LINES) {
        shaders.add(text(compiled.compiler().withWaveSize(lanes), DIRECTIVES + listing));
      }
    }
    Scripts.COMPILERS.forEach(this::addForms);
  }

  private static Text text(ShaderCompiler target, String text) {
    return new Text(target, new TextMutator(text, "(?!)", ODD));
  }

  private void addForms(ShaderCompiler target) {
    InstructionSet isa = InstructionSet.of(target.target(), target.waveSize());
    SplittableRandom random = new SplittableRandom(0);
    List<String> lines = new ArrayList<>();
    for (TextForm form : isa.dialect().forms()) {
      int[] code = Arrays.copyOf(form.defaults(), form.defaults().length + 1);
      for (int i = 0; i < code.length - 1; i++) {
        int fewBits = random.ints(3).reduce(-1, (a, b) -> a & b);
        code[i] ^= fewBits & ~form.fixedMask()[i];
      }
      InstructionText instruction = isa.text(code, 0);
      if (instruction != null && instruction.problem() == null) {
        lines.add(instruction.text());
      }
      if (lines.size() == FORMS_PER_TEXT) {
        forms.add(text(target, String.join("\n", lines)));
        lines.clear();
      }
    }
  }

  @Override
  public Mutant mutant(SplittableRandom random) {
    Text original = TextMutator.any(random.nextBoolean() ? shaders : forms, random);
    String text = original.mutator().mutant(random);
    ShaderCompiler target = original.target();
    return new Mutant(
        Devices.id(target) + ".s",
        text.getBytes(UTF_8),
        () -> assembles(text, target.target(), target.waveSize()));
  }

  private static boolean assembles(String text, String processor, int waveSize) {
    byte[] code;
    String listing;
    try {
      code = Assembler.assemble(text, processor, waveSize);
      if (code.length > MOST_BYTES_READ_BACK) {
        return true;
      }
      listing = Disassembler.disassemble(code, processor, waveSize);
    } catch (AssemblyException refusal) {
      return false;
    } catch (DecodeException isData) {
      return true;
    }
    if (!Arrays.equals(Assembler.assemble(listing, processor, waveSize), code)) {
      throw new AssertionError("the disassembly gives other bytes");
    }
    return true;
  }
}
