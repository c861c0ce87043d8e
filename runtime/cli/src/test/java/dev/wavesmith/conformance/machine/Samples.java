package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.conformance.Devices;
import dev.wavesmith.core.assembly.InstructionText;
import dev.wavesmith.core.machine.InlineConstants;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.core.machine.Packer;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.tools.Form;
import dev.wavesmith.emulator.isa.InstructionSet;
import dev.wavesmith.generated.machine.InstructionClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/** Seeded legal operands and modifiers for every form of a target's instructions. */
final class Samples {
  /** An operand as the packer takes it; a constant's pool index is 0. */
  record Input(int operand, long value) {}

  /** Operands that fit a form, and what the packer made of them. */
  record Sample(Form form, List<Input> inputs, List<Integer> words) {
    int[] code() {
      return words.stream().mapToInt(Integer::intValue).toArray();
    }
  }

  private static final int PER_FORM = 24;

  private final InstructionSet isa;
  private final Packer packer;
  private final InlineConstants constants;
  private final Random random = new Random(1);
  private int scalarsLeft;
  private boolean hasLiteral;

  private Samples(InstructionSet isa) {
    this.isa = isa;
    packer = new Packer(isa.hardware(), isa.target().encoder());
    constants = isa.decoder().constants();
  }

  static Stream<Named<InstructionSet>> targets() {
    return Devices.targets().stream()
        .map(
            target ->
                Named.of(
                    Devices.id(target), InstructionSet.of(target.target(), target.waveSize())));
  }

  static List<Sample> of(InstructionSet isa) {
    Samples samples = new Samples(isa);
    return isa.toolbox().forms().stream()
        .filter(form -> hasFixedSizes(isa.hardware().instructions().get(form.opcode())))
        .flatMap(form -> Stream.generate(() -> samples.named(form)).limit(PER_FORM))
        .toList();
  }

  /** The operands of the others depend on each other, so compiled shaders stand in for samples. */
  private static boolean hasFixedSizes(InstructionInfo info) {
    return IntStream.range(0, info.operandCount())
        .noneMatch(i -> info.has(i, InstructionInfo.SOME));
  }

  /** Not every value of an immediate has a name. The last try stays, whatever is wrong with it. */
  private Sample named(Form form) {
    for (int tries = 1; ; tries++) {
      Sample sample = sample(form);
      InstructionText text = isa.text(sample.code(), 0);
      if (tries == PER_FORM
          || text == null
          || !String.valueOf(text.problem()).contains("has no name for")) {
        return sample;
      }
    }
  }

  private Sample sample(Form form) {
    InstructionInfo info = isa.hardware().instructions().get(form.opcode());
    scalarsLeft =
        !info.isIn(InstructionClass.VECTOR_ALU)
            ? Integer.MAX_VALUE
            : info.isIn(InstructionClass.ONE_SCALAR_SOURCE)
                ? 1
                : isa.target().parameters().scalarSources();
    hasLiteral = false;
    Input[] inputs = new Input[info.operandCount()];
    // The last operands go first: they are the ones that can only be scalar.
    for (int i = inputs.length - 1; i >= 0; i--) {
      inputs[i] = input(form, info, i);
    }
    form.shape().ties().forEach((i, result) -> inputs[i] = inputs[result]);
    packer.words().clear();
    for (int i = 0; i < inputs.length; i++) {
      packer.setOperand(i, inputs[i].operand(), inputs[i].value());
    }
    assertWithMessage("%s takes %s", form.mnemonic(), List.of(inputs))
        .that(packer.packAs(form.opcode(), form.index()))
        .isTrue();
    return new Sample(
        form,
        List.of(inputs),
        Arrays.stream(packer.words().array(), 0, packer.words().size()).boxed().toList());
  }

  private Input input(Form form, InstructionInfo info, int index) {
    List<Form.Field> fields =
        form.shape().fields().stream().filter(f -> f.operand() == index).toList();
    Form.Field value =
        fields.stream().filter(f -> f.aspect() == Form.Aspect.VALUE).findFirst().orElse(null);
    Integer fixed = form.shape().fixedRegisters().get(index);
    if (value == null) {
      scalarsLeft -= fixed != null && index >= info.resultCount() ? 1 : 0;
      String state = info.has(index, InstructionInfo.SCC) ? "scc" : "exec";
      return new Input(
          Operand.register(
              fixed != null ? fixed : isa.hardware().register(state), info.dwords(index)),
          0);
    } else if (value.kind() == null) {
      return new Input(Operand.constant(0, 1), immediate(info.width(index)));
    }
    Input plain = plain(info, index, value.kind());
    int modifiers = 0;
    for (Form.Field field : fields) {
      modifiers |=
          switch (field.aspect()) {
            case NEG -> Operand.NEG;
            case ABS -> Operand.ABS;
            case HIGH -> Operand.isRegister(plain.operand()) ? Operand.HIGH : 0;
            case VALUE ->
                namesHalf(info, index, value.kind()) && isVgpr(plain.operand()) ? Operand.HIGH : 0;
            case UPPER, PRESENT -> 0;
          };
    }
    return new Input(plain.operand() | (modifiers & random.nextInt()), plain.value());
  }

  private long immediate(int width) {
    long ones = Bits.ones(width);
    return pick(List.of(0L, ones, random.nextLong() & ones, random.nextLong() & ones));
  }

  private Input plain(InstructionInfo info, int index, OperandKind kind) {
    boolean isInput = index >= info.resultCount();
    boolean mayBeScalar = !isInput || scalarsLeft > 0;
    int dwords = info.dwords(index);
    List<Input> choices = new ArrayList<>();
    if (kind.vgpr() >= 0 && info.has(index, InstructionInfo.VGPR)) {
      int count =
          namesHalf(info, index, kind) ? kind.half() : isa.target().parameters().vgprCount();
      int alignment = dwords == 1 ? 1 : isa.target().parameters().vgprAlignment();
      choices.add(
          new Input(
              Operand.register(
                  Operand.FIRST_VGPR + (random.nextInt(count - dwords + 1) & -alignment), dwords),
              0));
    }
    if (kind.sgpr() >= 0 && info.has(index, InstructionInfo.SGPR) && mayBeScalar) {
      int first = random.nextInt(isa.target().parameters().sgprCount() - dwords + 1);
      int alignment = Math.min(dwords, isa.target().parameters().sgprAlignment());
      boolean isVcc = dwords <= 2 && random.nextInt(8) == 0;
      choices.add(
          new Input(
              Operand.register(isVcc ? isa.hardware().register("vcc") : first & -alignment, dwords),
              0));
    }
    if (kind.inline() && info.has(index, InstructionInfo.INLINE)) {
      choices.add(new Input(Operand.constant(0, dwords), inline(info, index)));
    }
    if (kind.literal()
        && info.has(index, InstructionInfo.LITERAL | InstructionInfo.SHORT_LITERAL)
        && mayBeScalar
        && !hasLiteral) {
      choices.add(
          new Input(Operand.constant(0, dwords), random.nextLong() & Bits.ones(info.width(index))));
    }
    if (kind.off() >= 0) {
      choices.add(new Input(Operand.OFF, 0));
    }
    Input chosen = pick(choices);
    boolean isLiteral =
        Operand.isConstant(chosen.operand())
            && constants.code(info, index, chosen.value()) == InlineConstants.NONE;
    hasLiteral |= isLiteral;
    boolean isSgpr = Operand.isRegister(chosen.operand()) && !isVgpr(chosen.operand());
    scalarsLeft -= isInput && (isLiteral || isSgpr) ? 1 : 0;
    return chosen;
  }

  private long inline(InstructionInfo info, int index) {
    List<Long> values = new ArrayList<>();
    boolean wantsFloat = info.has(index, InstructionInfo.FLOAT) && random.nextBoolean();
    for (int code = 0; code < Operand.FIRST_VGPR; code++) {
      if (!wantsFloat || isa.hardware().inlineFloats().containsKey(code)) {
        constants.bits(code, info.width(index)).ifPresent(values::add);
      }
    }
    values.removeIf(bits -> constants.code(info, index, bits) == InlineConstants.NONE);
    return pick(values);
  }

  private static boolean namesHalf(InstructionInfo info, int index, OperandKind kind) {
    return kind.half() != 0 && info.width(index) == 16;
  }

  private static boolean isVgpr(int operand) {
    return Operand.isRegister(operand) && Operand.index(operand) >= Operand.FIRST_VGPR;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
