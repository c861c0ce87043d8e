package dev.wavesmith.emulator.assembler;

import dev.wavesmith.core.LimitException;
import dev.wavesmith.core.assembly.InstructionReader;
import dev.wavesmith.core.assembly.InstructionReader.LabelUse;
import dev.wavesmith.core.assembly.Line;
import dev.wavesmith.emulator.assembler.AssemblyException.Located;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns text in LLVM's syntax into raw code bytes. */
public final class Assembler {
  /** An instruction at an offset, which waits for a label. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Branch(LabelUse label, int[] code, int offset, int line) {}

  /** A {@code .rept} at a line, and how often its lines are still to come. */
  private record Repeat(int line, long left) {}

  private static final int MAX_BYTES = 1 << 26;
  private static final int MAX_REPEATED_LINES = 1 << 22;
  private static final int MAX_REPEATED_CHARACTERS = 1 << 27;
  private static final int MAX_ERRORS = 100;
  private static final int MAX_ALIGNMENT_BITS = 16;

  /** These only matter in an object file. */
  private static final Set<String> SYMBOL_DIRECTIVES =
      Set.of(".globl", ".global", ".weak", ".hidden", ".protected", ".type", ".size");

  private static final Map<String, Integer> DATA_BYTES =
      Map.of(".byte", 1, ".short", 2, ".long", 4, ".int", 4, ".quad", 8);

  private final InstructionSet isa;
  private final InstructionReader reader;
  private final List<String> lines;
  private final List<String> statements = new ArrayList<>();
  private final ByteArrayOutputStream code = new ByteArrayOutputStream();
  private final Map<String, Long> symbols = new HashMap<>();
  private final Map<String, Integer> labels = new HashMap<>();
  private final List<Branch> branches = new ArrayList<>();
  private final Deque<Repeat> repeats = new ArrayDeque<>();
  private final Map<Integer, Located> errors = new HashMap<>();
  private int current;
  private long repeatedLines;
  private long repeatedCharacters;

  private Assembler(String text, InstructionSet isa) {
    this.isa = isa;
    reader = new InstructionReader(isa.dialect(), isa.hardware().waveSize());
    symbols.putAll(isa.dialect().symbols());
    lines = text.lines().toList();
  }

  /**
   * The code of a text, for a target that exists.
   *
   * @throws AssemblyException with an error for each bad line
   */
  public static byte[] assemble(String text, String processor, int waveSize) {
    return new Assembler(text, InstructionSet.of(processor, waveSize)).assemble();
  }

  private byte[] assemble() {
    stripComments();
    for (; current < lines.size() && errors.size() < MAX_ERRORS; current++) {
      Line line = new Line(statements.get(current), symbols);
      try {
        if (!statement(line)) {
          report(current, line.errorColumn(), line.error());
        }
      } catch (LimitException e) {
        report(current, 1, String.valueOf(e.getMessage()));
        throw failure();
      }
    }
    ByteBuffer bytes = ByteBuffer.wrap(code.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
    if (current == lines.size()) {
      repeats.forEach(open -> report(open.line(), 1, "this .rept has no .endr"));
      branches.forEach(branch -> resolve(branch, bytes));
    }
    if (!errors.isEmpty()) {
      throw failure();
    }
    return bytes.array();
  }

  private void stripComments() {
    Comments comments = new Comments();
    int lastOutside = 0;
    for (String line : lines) {
      lastOutside = comments.isInBlock() ? lastOutside : statements.size();
      statements.add(comments.strip(line));
    }
    if (comments.isInBlock()) {
      report(lastOutside, lines.get(lastOutside).indexOf("/*") + 1, "this comment has no end");
    }
  }

  private void report(int line, int column, String message) {
    errors.putIfAbsent(line, new Located(line + 1, column, message, lines.get(line)));
  }

  private AssemblyException failure() {
    return new AssemblyException(
        errors.values().stream()
            .sorted(Comparator.comparingInt(Located::line))
            .limit(MAX_ERRORS)
            .toList());
  }

  private boolean statement(Line line) {
    while (line.peek() != 0) {
      int start = line.position();
      String name = line.name();
      if (!name.isEmpty() && line.take(':')) {
        if (symbols.containsKey(name) || labels.putIfAbsent(name, code.size()) != null) {
          return line.failAt(start, "'%s' is already defined", name);
        }
      } else if (!name.isEmpty() && line.take('=')) {
        return define(line, name, start);
      } else if (name.startsWith(".")) {
        return SYMBOL_DIRECTIVES.contains(name)
            || (directive(line, name, start) && line.expectEnd());
      } else {
        line.moveTo(start);
        return instruction(line);
      }
    }
    return true;
  }

  private boolean define(Line line, String name, int start) {
    if (labels.containsKey(name)) {
      return line.failAt(start, "'%s' is already defined", name);
    } else if (!line.expression() || !line.expectEnd()) {
      return false;
    }
    symbols.put(name, line.number());
    return true;
  }

  private boolean instruction(Line line) {
    int[] words = reader.read(line);
    if (words == null) {
      return false;
    }
    LabelUse label = reader.labelUse();
    if (label != null) {
      branches.add(new Branch(label, words, code.size(), current));
    }
    for (int word : words) {
      emit(word, Integer.BYTES, 1);
    }
    return true;
  }

  private void resolve(Branch branch, ByteBuffer bytes) {
    LabelUse label = branch.label();
    Integer target = labels.get(label.name());
    int column = label.position() + 1;
    if (target == null) {
      report(branch.line(), column, "there is no label '" + label.name() + "'");
      return;
    }
    int distance = target - branch.offset() - branch.code().length * Integer.BYTES;
    if (distance % Integer.BYTES != 0) {
      report(branch.line(), column, "this label is not a whole number of dwords away");
    } else if (!label.fill(branch.code(), distance / Integer.BYTES)) {
      report(branch.line(), column, "this label is too far away for a branch");
    }
    bytes.position(branch.offset()).asIntBuffer().put(branch.code());
  }

  private boolean directive(Line line, String name, int start) {
    Integer size = DATA_BYTES.get(name);
    if (size != null) {
      do {
        if (!data(line, size, 1)) {
          return false;
        }
      } while (line.take(','));
      return true;
    }
    return switch (name) {
      case ".text" -> true;
      case ".set", ".equ" -> {
        String symbol = line.name();
        yield symbol.isEmpty()
            ? line.fail("expected a name", "")
            : line.expect(',') && define(line, symbol, start);
      }
      case ".fill" -> fill(line);
      case ".p2align" -> align(line);
      case ".rept" -> startRepeat(line);
      case ".endr" -> endRepeat(line, start);
      default -> line.failAt(start, "the directive %s is not supported", name);
    };
  }

  private boolean data(Line line, int size, long count) {
    int start = line.position();
    if (!line.expression()) {
      return false;
    }
    int spare = Long.SIZE - size * Byte.SIZE;
    long value = line.number();
    if (value << spare >> spare != value && value << spare >>> spare != value) {
      return line.failAt(
          start, "this does not fit in %s bits", Integer.toString(Long.SIZE - spare));
    }
    emit(value, size, count);
    return true;
  }

  private boolean count(Line line, long most) {
    int start = line.position();
    return line.expression()
        && ((line.number() >= 0 && line.number() <= most)
            || line.failAt(start, "expected a number from 0 to %s", Long.toString(most)));
  }

  private boolean fill(Line line) {
    if (!count(line, MAX_BYTES)) {
      return false;
    }
    long count = line.number();
    return line.expect(',')
        && count(line, Integer.BYTES)
        && line.expect(',')
        && data(line, (int) line.number(), count);
  }

  /** As in LLVM, whole dwords are filled with instructions that do nothing. */
  private boolean align(Line line) {
    if (!count(line, MAX_ALIGNMENT_BITS)) {
      return false;
    }
    int gap = -code.size() & ((1 << line.number()) - 1);
    emit(0, 1, gap % Integer.BYTES);
    emit(isa.dialect().setting("nop"), Integer.BYTES, gap / Integer.BYTES);
    return true;
  }

  private boolean startRepeat(Line line) {
    boolean isValid = count(line, MAX_REPEATED_LINES);
    long count = isValid ? line.number() : 1;
    repeats.push(new Repeat(current, count - 1));
    // Without a round, go on at the matching .endr.
    for (int depth = 1; count == 0 && current + 1 < lines.size(); current++) {
      String name = new Line(statements.get(current + 1), symbols).name();
      depth += name.equals(".rept") ? 1 : name.equals(".endr") ? -1 : 0;
      if (depth == 0) {
        break;
      }
    }
    return isValid;
  }

  private boolean endRepeat(Line line, int start) {
    Repeat repeat = repeats.poll();
    if (repeat == null) {
      return line.failAt(start, "this .endr has no .rept", "");
    } else if (repeat.left() > 0 && errors.isEmpty() && line.peek() == 0) {
      int length = current - repeat.line();
      if (repeatedLines + repeat.left() * length > MAX_REPEATED_LINES) {
        throw new LimitException(".rept repeats more than " + MAX_REPEATED_LINES + " lines");
      }
      long characters = 0;
      for (int i = repeat.line() + 1; i <= current; i++) {
        characters += statements.get(i).length();
      }
      if (repeatedCharacters + repeat.left() * characters > MAX_REPEATED_CHARACTERS) {
        throw new LimitException(
            ".rept repeats more than " + MAX_REPEATED_CHARACTERS + " characters");
      }
      repeatedLines += length;
      repeatedCharacters += characters;
      repeats.push(new Repeat(repeat.line(), repeat.left() - 1));
      current = repeat.line();
    }
    return true;
  }

  private void emit(long value, int size, long count) {
    if (code.size() + size * count > MAX_BYTES) {
      throw new LimitException("the code is larger than the limit of " + MAX_BYTES + " bytes");
    }
    byte[] bytes =
        ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array();
    for (long i = 0; size > 0 && i < count; i++) {
      code.write(bytes, 0, size);
    }
  }
}
