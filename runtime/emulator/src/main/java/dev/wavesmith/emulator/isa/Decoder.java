package dev.wavesmith.emulator.isa;

import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.core.machine.InlineConstants;
import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.machine.Operand;
import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.core.tools.Form;
import dev.wavesmith.core.tools.Form.Field;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Reads instructions by the generated forms. It takes only what the encoder can write. */
public final class Decoder {
  /**
   * Narrows the forms down by bits of the first dword that they all fix.
   *
   * @param forms of a leaf, the one with the most fixed bits first
   */
  private record Node(int mask, Map<Integer, Node> children, List<Form> forms) {
    static final Node EMPTY = new Node(0, Map.of(), List.of());

    static Node of(List<Form> forms, int known) {
      int mask =
          forms.stream().mapToInt(form -> form.fixedMask().get(0)).reduce(~known, (a, b) -> a & b);
      if (mask == 0) {
        return new Node(
            0,
            Map.of(),
            forms.stream().sorted(Comparator.comparingInt(Node::fixedBits).reversed()).toList());
      }
      Map<Integer, Node> children = new HashMap<>();
      forms.stream()
          .collect(Collectors.groupingBy(form -> form.fixedBits().get(0) & mask))
          .forEach((bits, group) -> children.put(bits, of(group, known | mask)));
      return new Node(mask, children, List.of());
    }

    private static int fixedBits(Form form) {
      return form.fixedMask().stream().mapToInt(Integer::bitCount).sum();
    }
  }

  private final Hardware hardware;
  private final InlineConstants constants;
  private final Registers registers;
  private final int sgprAlignment;
  private final int vgprAlignment;
  private final Node root;

  Decoder(Hardware hardware, int sgprAlignment, int vgprAlignment, List<Form> forms) {
    this.vgprAlignment = vgprAlignment;
    this.hardware = hardware;
    this.sgprAlignment = sgprAlignment;
    constants = new InlineConstants(hardware);
    registers = new Registers(hardware);
    root = Node.of(forms, 0);
  }

  public InlineConstants constants() {
    return constants;
  }

  public Registers registers() {
    return registers;
  }

  /** Decodes the instruction that starts at a dword, or throws {@link DecodeException}. */
  public Decoded decode(int[] code, int start) {
    Node node = root;
    while (node.mask() != 0) {
      node = node.children().getOrDefault(code[start] & node.mask(), Node.EMPTY);
    }
    for (Form form : node.forms()) {
      if (matches(form, code, start)) {
        Decoded decoded =
            new Decoded(form, hardware.instructions().get(form.opcode()), code, start);
        requireInCode(decoded, code);
        readOperands(decoded, code);
        return decoded;
      }
    }
    throw DecodeException.noInstruction(code, start, hardware.processor());
  }

  private static boolean matches(Form form, int[] code, int start) {
    for (int i = 0; i < Math.min(form.fixedMask().size(), code.length - start); i++) {
      if ((code[start + i] & form.fixedMask().get(i)) != form.fixedBits().get(i)) {
        return false;
      }
    }
    return true;
  }

  private static void requireInCode(Decoded decoded, int[] code) {
    if (decoded.end() > code.length) {
      throw invalid(decoded, "the code ends in the middle of it");
    }
  }

  private void readOperands(Decoded decoded, int[] code) {
    InstructionInfo info = decoded.info();
    Form.Shape shape = decoded.form().shape();
    for (Field field : shape.fields()) {
      if (field.aspect() == Form.Aspect.VALUE) {
        readValue(decoded, field, code);
      }
    }
    for (Field field : shape.fields()) {
      boolean isSet = decoded.bits(field.bits()) != 0;
      decoded.operands[field.operand()] |=
          switch (field.aspect()) {
            case NEG -> isSet ? Operand.NEG : 0;
            case ABS -> isSet ? Operand.ABS : 0;
            case HIGH -> isSet ? Operand.HIGH : 0;
            case VALUE, UPPER, PRESENT -> 0;
          };
    }
    shape
        .fixedRegisters()
        .forEach((i, register) -> decoded.operands[i] = Operand.register(register, info.dwords(i)));
    shape.ties().forEach((i, result) -> decoded.operands[i] = decoded.operands[result]);
    for (int i = 0; i < info.operandCount(); i++) {
      if (info.has(i, InstructionInfo.SCC | InstructionInfo.EXEC)) {
        String name = info.has(i, InstructionInfo.SCC) ? "scc" : "exec";
        decoded.operands[i] = Operand.register(hardware.register(name), info.dwords(i));
      }
    }
  }

  private void readValue(Decoded decoded, Field field, int[] code) {
    int index = field.operand();
    OperandKind kind = field.kind();
    boolean isList = kind != null && kind.list() != 0;
    int bits = decoded.bits(isList ? new Form.Range(field.bits().low(), Byte.SIZE) : field.bits());
    int dwords = decoded.info().dwords(index);
    int width = decoded.info().width(index);
    if (kind == null) {
      decoded.operands[index] = Operand.constant(0, 1);
      decoded.values[index] = Integer.toUnsignedLong(bits);
    } else if (isOff(decoded, field, kind)) {
      decoded.operands[index] = Operand.OFF;
    } else if (kind.vgpr() >= 0 && bits >= kind.vgpr()) {
      int number = bits - kind.vgpr();
      int half = width == 16 && number >= kind.half() ? kind.half() : 0;
      decoded.operands[index] =
          register(decoded, index, Operand.FIRST_VGPR + number - half)
              | (half == 0 ? 0 : Operand.HIGH);
    } else if (kind.literal() && bits == constants.literalCode()) {
      decoded.dwords = decoded.form().fixedMask().size() + 1;
      requireInCode(decoded, code);
      decoded.operands[index] = Operand.constant(bits, dwords);
      decoded.values[index] = Integer.toUnsignedLong(code[decoded.end() - 1]);
    } else {
      OptionalLong inline = kind.inline() ? constants.bits(bits, width) : OptionalLong.empty();
      decoded.values[index] = inline.orElse(0);
      decoded.operands[index] =
          inline.isPresent()
              ? Operand.constant(bits, dwords)
              : register(decoded, index, (bits - kind.sgpr()) << kind.shift());
    }
    requireAllowed(decoded, index);
  }

  private static boolean isOff(Decoded decoded, Field value, OperandKind kind) {
    boolean hasOffCode = decoded.bits(value.bits()) == kind.off();
    for (Field field : decoded.form().shape().fields()) {
      if (field.operand() == value.operand() && field.aspect() == Form.Aspect.PRESENT) {
        boolean isAbsent = decoded.bits(field.bits()) == 0;
        if (isAbsent && !hasOffCode) {
          throw invalid(decoded, value.operand(), "is off, but its field names a register");
        }
        return isAbsent;
      }
    }
    return hasOffCode;
  }

  private int register(Decoded decoded, int index, int first) {
    int dwords = decoded.info().has(index, InstructionInfo.SOME) ? 1 : decoded.info().dwords(index);
    if (registers.name(first, dwords).isEmpty()) {
      throw invalid(decoded, index, "names a register that does not exist");
    }
    boolean isScalar = first < Operand.FIRST_VGPR;
    if (registers.isNumbered(first)
        && first
                % Math.min(
                    Integer.highestOneBit(2 * dwords - 1), isScalar ? sgprAlignment : vgprAlignment)
            != 0) {
      throw invalid(
          decoded,
          index,
          "is a run of " + (isScalar ? "scalar" : "vector") + " registers that is not aligned");
    }
    return Operand.register(first, dwords);
  }

  /** A field can name more than some of its instructions take. */
  private static void requireAllowed(Decoded decoded, int index) {
    int operand = decoded.operands[index];
    boolean isVgpr = Operand.isRegister(operand) && Operand.index(operand) >= Operand.FIRST_VGPR;
    int allowed = isVgpr ? InstructionInfo.VGPR : InstructionInfo.SGPR | InstructionInfo.IMMEDIATE;
    if (operand != Operand.OFF && !decoded.info().has(index, allowed)) {
      throw invalid(decoded, index, (isVgpr ? "cannot" : "must") + " be a vector register");
    }
  }

  private static DecodeException invalid(Decoded decoded, int operand, String problem) {
    return invalid(decoded, "its operand '" + decoded.info().operandName(operand) + "' " + problem);
  }

  private static DecodeException invalid(Decoded decoded, String problem) {
    return DecodeException.invalid(decoded.form().mnemonic(), decoded.start(), problem);
  }
}
