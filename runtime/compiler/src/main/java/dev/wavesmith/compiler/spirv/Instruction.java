package dev.wavesmith.compiler.spirv;

import dev.wavesmith.CompileException;
import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.core.IntList;
import dev.wavesmith.generated.spirv.Op;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The words of a module, and a cursor on the instruction that is being read. */
final class Instruction {
  static final int HEADER_WORDS = 5;
  private static final int MAGIC = 0x07230203;
  private static final int NEWEST_MINOR_VERSION = 6;

  private int[] words = new int[0];
  private int size;
  private int bound;
  private final IntList definitions = new IntList();
  private long steps;

  private int at;
  private int length;
  private int opcode;
  private int firstOperand;

  /** Starts on a module, and checks its header. */
  void open(byte[] module) {
    ByteBuffer bytes = ByteBuffer.wrap(module);
    if (module.length < 4 || bytes.getInt(0) != MAGIC) {
      bytes.order(ByteOrder.LITTLE_ENDIAN);
    }
    if (module.length < 4 || bytes.getInt(0) != MAGIC) {
      throw new CompileException("not a SPIR-V module: it does not start with the magic number");
    }
    if (module.length > Limits.MODULE_BYTES) {
      throw new CompileException(
          "the module is larger than the limit of " + Limits.MODULE_BYTES + " bytes");
    }
    size = module.length / 4;
    if (module.length % 4 != 0 || size < HEADER_WORDS) {
      throw new CompileException("the module is cut short, after " + module.length + " bytes");
    }
    if (words.length < size) {
      words = new int[size + size / 4];
    }
    bytes.asIntBuffer().get(words, 0, size);
    checkVersion(words[1] >>> 16, words[1] >>> 8 & 0xff);
    bound = neededBound(words[3]);
    reopen();
  }

  /** Starts on the same module again. */
  void reopen() {
    definitions.fill(bound, 0);
    steps = 0;
  }

  private static void checkVersion(int major, int minor) {
    if (major != 1 || minor > NEWEST_MINOR_VERSION) {
      throw new UnsupportedFeatureException("SPIR-V " + major + "." + minor + " is not supported");
    }
  }

  /** A small module does not pay for arrays as long as the bound that it claims. */
  private int neededBound(int claimed) {
    if (claimed < 1 || claimed > Limits.ID_BOUND) {
      throw new CompileException(
          "the id bound %s is outside 1 to %s"
              .formatted(Integer.toUnsignedString(claimed), Limits.ID_BOUND));
    }
    if (claimed <= size) {
      return claimed;
    }
    int needed = 1;
    for (int i = HEADER_WORDS; i < size; i++) {
      if (words[i] >= needed && words[i] < claimed) {
        needed = words[i] + 1;
      }
    }
    return needed;
  }

  /** All ids are below this. */
  int bound() {
    return bound;
  }

  /** Goes to the instruction at a word offset; false at the end of the module. */
  boolean moveTo(int offset) {
    if (offset == size) {
      return false;
    }
    at = offset;
    length = words[offset] >>> 16;
    opcode = words[offset] & 0xffff;
    firstOperand = 3;
    if (length == 0 || length > size - offset) {
      throw invalid(length == 0 ? "its word count is 0" : "it runs past the end of the module");
    }
    return true;
  }

  boolean advance() {
    return moveTo(at + length);
  }

  int offset() {
    return at;
  }

  int opcode() {
    return opcode;
  }

  /** In words, with the opcode's. */
  int length() {
    return length;
  }

  int word(int index) {
    if (index >= length) {
      throw invalid("it has too few operands");
    }
    return words[at + index];
  }

  /** An optional word. */
  int wordOrZero(int index) {
    return index < length ? words[at + index] : 0;
  }

  /** A literal of one word, or of two if {@code wide}. */
  long literal(int index, boolean wide) {
    return Integer.toUnsignedLong(word(index)) | (wide ? (long) word(index + 1) << 32 : 0);
  }

  int id(int index) {
    int id = word(index);
    if (id <= 0 || id >= bound) {
      throw invalid("the id " + Integer.toUnsignedString(id) + " is out of bounds");
    }
    return id;
  }

  String string(int index) {
    return string(index, false);
  }

  /** For debug information, which may be damaged without harm: it ends with the instruction. */
  String lenientString(int index) {
    return string(index, true);
  }

  private String string(int index, boolean isLenient) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int i = 0; ; i++) {
      int word = isLenient ? wordOrZero(index + i / 4) : word(index + i / 4);
      int next = word >>> (8 * (i % 4)) & 0xff;
      if (next == 0) {
        return bytes.toString(StandardCharsets.UTF_8);
      }
      bytes.write(next);
    }
  }

  int resultId() {
    return id(2);
  }

  /** The operands are what follows the result id. */
  int operandCount() {
    return length - firstOperand;
  }

  int operand(int index) {
    return id(firstOperand + index);
  }

  int literalOperand(int index) {
    return word(firstOperand + index);
  }

  void expectOperands(int count) {
    if (operandCount() != count) {
      throw invalid("it takes " + count + " operands, not " + Math.max(0, operandCount()));
    }
  }

  /** Looks at the operation inside an OpSpecConstantOp. */
  void enterSpecializedOperation() {
    opcode = word(3);
    firstOperand = 4;
  }

  /** Skips the set and the number of an OpExtInst. */
  void enterExtendedInstruction() {
    firstOperand = 5;
  }

  /** Records that this instruction defines an id. */
  void define(int id) {
    if (definitions.get(id) != 0) {
      throw invalid("%" + id + " is defined twice");
    }
    definitions.set(id, at);
  }

  void forget(int id) {
    definitions.set(id, 0);
  }

  /** The offset of the instruction that defined an id; 0 if none has. */
  int definitionOf(int id) {
    return definitions.get(id);
  }

  boolean isDefinedBy(int id, int definingOpcode) {
    return definitionOf(id) != 0 && (words[definitionOf(id)] & 0xffff) == definingOpcode;
  }

  /** Counts work that the module's size does not bound. */
  void spend(int count) {
    steps += count;
    if (steps > Limits.STEPS) {
      throw invalid("reading the module takes more than the limit of " + Limits.STEPS + " steps");
    }
  }

  long steps() {
    return steps;
  }

  void require(boolean holds, String otherwise) {
    if (!holds) {
      throw invalid(otherwise);
    }
  }

  CompileException invalid(String why) {
    return new CompileException(place(), opcodeName() + " at word " + at + ": " + why);
  }

  UnsupportedFeatureException unsupported(String what) {
    return new UnsupportedFeatureException(
        place(), what + " is not supported (" + opcodeName() + " at word " + at + ")");
  }

  /** Refuses a number from one of the tables, by its name if it has one. */
  UnsupportedFeatureException unsupported(String table, @Nullable String name, int number) {
    return unsupported(table + " " + (name == null ? Integer.toUnsignedString(number) : name));
  }

  UnsupportedFeatureException unsupportedOpcode() {
    return new UnsupportedFeatureException(
        place(), opcodeName() + " is not supported (at word " + at + ")");
  }

  private CompileException.Place place() {
    Instruction earlier = new Instruction();
    earlier.words = words;
    earlier.size = Math.max(at, HEADER_WORDS);
    SourceScanner source = new SourceScanner(earlier);
    for (boolean more = earlier.moveTo(HEADER_WORDS); more; more = earlier.advance()) {
      source.read();
    }
    return new CompileException.Place(at, opcodeName(), Optional.ofNullable(source.line()));
  }

  private String opcodeName() {
    String name = Op.name(opcode);
    return name == null ? "opcode " + opcode : name;
  }
}
