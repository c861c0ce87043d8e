package dev.wavesmith.core.assembly;

import dev.wavesmith.core.meaning.Bits;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Assembles one instruction at a time, in the first form of its mnemonic that takes the text. */
public final class InstructionReader {
  /** A field that waits for the distance to a label. */
  public static final class LabelUse {
    private final String name;
    private final int position;
    private final Field bits;

    private LabelUse(String name, int position, Field bits) {
      this.name = name;
      this.position = position;
      this.bits = bits;
    }

    public String name() {
      return name;
    }

    /** The index of the name in its line. */
    public int position() {
      return position;
    }

    /** Puts a distance in dwords into the instruction, and returns whether it fits. */
    public boolean fill(int[] instruction, long distance) {
      for (Field.Run run : bits.runs) {
        instruction[run.word()] |= run.place(distance);
      }
      return distance == Bits.signExtend(distance, bits.width);
    }
  }

  final Dialect dialect;
  final int waveSize;

  /** Where {@link InstructionText} writes the text that this reads back. */
  final StringBuilder draft = new StringBuilder();

  private final Reading reading = new Reading();
  private final Deque<Reading> spare = new ArrayDeque<>();
  private Line line = new Line("", Map.of());
  private Words fixed = new Words();

  public InstructionReader(Dialect dialect, int waveSize) {
    this.dialect = dialect;
    this.waveSize = waveSize;
  }

  /** The dwords of the instruction that is the rest of a line; else the line has the error. */
  public int @Nullable [] read(Line text) {
    int start = text.position();
    String mnemonic = text.name().toLowerCase(Locale.ROOT);
    int operands = text.at;
    TextForm[] forms = dialect.named(mnemonic);
    if (forms.length == 0) {
      text.failAt(
          start,
          mnemonic.isEmpty() ? "expected an instruction" : "this processor has no instruction '%s'",
          mnemonic);
    }
    for (TextForm form : forms) {
      text.at = operands;
      int[] code = readOperands(text, form, start);
      if (code != null) {
        return code;
      }
    }
    return null;
  }

  /** The same for a whole text, in one given form. */
  public int @Nullable [] readAs(String text, TextForm form) {
    Line whole = new Line(text, dialect.symbols());
    String mnemonic = whole.name();
    return mnemonic.equals(form.name) || mnemonic.equals(form.name + form.suffix)
        ? readOperands(whole, form, 0)
        : null;
  }

  /** The label that the last instruction named. Its field is 0 until it is filled. */
  public @Nullable LabelUse labelUse() {
    return reading.label;
  }

  private int @Nullable [] readOperands(Line text, TextForm form, int start) {
    line = text;
    fixed = form.start;
    reading.start(form);
    Words words = reading.words;
    if (!words.set(Words.WAVE64, 1, waveSize / 64)) {
      line.failAt(start, "this instruction does not exist in wave%s", Integer.toString(waveSize));
      return null;
    } else if (!sequence(form.syntax) || !line.expectEnd() || !reading.checkSizes(line)) {
      return null;
    } else if (form.scalarSources != 0 && reading.scalarCount() > form.scalarSources) {
      line.failAt(
          start,
          "this reads too many different scalar registers and literals; the limit is %s",
          Integer.toString(form.scalarSources));
      return null;
    }
    boolean hasLiteral = words.settled[Words.LITERAL] != 0;
    int[] code = Arrays.copyOf(words.values, form.dwords + (hasLiteral ? 1 : 0));
    if (hasLiteral) {
      code[form.dwords] = words.values[Words.LITERAL];
    }
    return code;
  }

  private boolean sequence(Piece whole) {
    Piece[] pieces = whole.parts;
    int start = line.position();
    for (int i = 0, end; i < pieces.length; i = end) {
      boolean isModifier = pieces[i].mayBeLeftOut();
      end = i + 1;
      while (isModifier && end < pieces.length && pieces[end].mayBeLeftOut()) {
        end++;
      }
      if (!(isModifier ? modifiers(pieces, i, end) : piece(pieces[i]))) {
        return false;
      }
    }
    return !whole.needsOnePart || line.position() > start || line.fail("expected an operand", "");
  }

  /** Optional parts that stand side by side may come in any order. */
  private boolean modifiers(Piece[] pieces, int from, int to) {
    long seen = 0;
    for (int i = from; i < to && line.peek() != 0; i++) {
      if ((seen >>> i & 1) == 0 && modifier(pieces[i])) {
        seen |= 1L << i;
        i = from - 1;
      }
    }
    for (int i = from; i < to; i++) {
      if ((seen >>> i & 1) == 0 && !leaveOut(pieces[i])) {
        return false;
      }
    }
    return true;
  }

  private boolean modifier(Piece piece) {
    int start = line.position();
    if (!line.take(',')) {
      line.take('&');
    }
    if (mayFollow(piece)) {
      int first = line.position();
      Reading before = borrow().copyFrom(reading);
      boolean isThere =
          piece.style == Style.OPTIONAL
              ? list(piece)
              : text(piece.text) && !line.splitsWord() && store(piece, piece.value, first);
      spare.push(before);
      if (isThere) {
        return true;
      }
      reading.copyFrom(before);
    }
    line.at = start;
    return false;
  }

  /** Most tries end at the first word, before anything needs to be undone. */
  private boolean mayFollow(Piece piece) {
    return line.isAt(piece.lead);
  }

  private Reading borrow() {
    return spare.isEmpty() ? new Reading() : spare.pop();
  }

  /** As in LLVM, a list of bits may end early, and the others are then 0. */
  private boolean list(Piece whole) {
    Piece[] parts = whole.parts;
    if (!parts[parts.length - 1].text.equals("]")) {
      return sequence(whole);
    }
    boolean hasEnded = false;
    for (Piece part : parts) {
      hasEnded |= part.text.equals(",") && line.peek() == ']';
      if (!((hasEnded && part.style != Style.TEXT) ? store(part, 0, line.at) : piece(part))) {
        return false;
      }
    }
    return true;
  }

  /** A part that is left out has its default, which the form's fixed bits must allow. */
  private boolean leaveOut(Piece piece) {
    boolean isFlag = piece.style == Style.FLAG;
    Words known = isFlag ? reading.words : fixed;
    long fixedBits = known.settledIn(piece.bits);
    long differs = (known.get(piece.bits) ^ piece.value) & fixedBits;
    if (isFlag ? fixedBits == Bits.ones(piece.bits.width) && differs == 0 : differs != 0) {
      String word = isFlag ? piece.text : piece.parts[0].text;
      return line.fail("this instruction needs the modifier '%s'", word.strip());
    } else if (!isFlag || reading.words.get(piece.bits) == piece.value) {
      reading.words.suggest(piece.bits, isFlag ? 0 : piece.value);
    }
    return true;
  }

  private boolean piece(Piece piece) {
    return switch (piece.style) {
      case TEXT -> text(piece.text);
      case OPERAND -> new OperandReader(dialect, line, reading, piece.operand()).read();
      case CHOICE -> choice(piece);
      case LABEL -> label(piece) || number(piece);
      default -> number(piece);
    };
  }

  /** Spaces are free except within a word, and as in LLVM, a comma may be left out. */
  private boolean text(String expected) {
    int start = line.position();
    for (int i = 0; i < expected.length(); i++) {
      char c = expected.charAt(i);
      boolean continuesWord = i > 0 && Line.isInWord(c) && Line.isInWord(expected.charAt(i - 1));
      if (c == ',') {
        line.take(',');
      } else if (c == ' '
          ? line.splitsWord()
          : (continuesWord ? line.charAt(line.at) : line.peek()) != c) {
        line.at = start;
        return line.fail("expected '%s'", expected.strip());
      } else if (c != ' ') {
        line.at++;
      }
    }
    return true;
  }

  /** Takes the case that reads the most. */
  private boolean choice(Piece piece) {
    int start = line.position();
    Reading before = borrow().copyFrom(reading);
    Reading best = borrow();
    int end = -1;
    for (Piece option : piece.parts) {
      if (!mayFollow(option)) {
        continue;
      }
      if (sequence(option) && line.position() > end && store(option, option.value, start)) {
        end = line.at;
        best.copyFrom(reading);
      }
      line.at = start;
      reading.copyFrom(before);
    }
    spare.push(before);
    spare.push(best);
    if (end < 0) {
      return line.overrule("expected a value for '%s'", piece.text);
    }
    line.at = end;
    reading.copyFrom(best);
    return true;
  }

  private boolean label(Piece piece) {
    int start = line.position();
    String name = line.name();
    if (name.isEmpty() || line.isSymbol(name)) {
      line.at = start;
      return false;
    }
    reading.label = new LabelUse(name, start, piece.bits);
    return reading.words.set(piece.bits, 0);
  }

  private boolean number(Piece piece) {
    int start = line.position();
    if (!line.expression()) {
      return false;
    }
    long value = line.number() - (piece.style == Style.FROM_ONE ? 1 : 0);
    int width = piece.bits.width;
    boolean fits =
        switch (piece.style) {
          case SIGNED, SIGNED_HEX -> value == Bits.signExtend(value, width);
          case HEX, LABEL -> Constants.fits(value, width);
          default -> value >>> width == 0;
        };
    return fits
        ? store(piece, value, start)
        : line.failAt(start, "this does not fit in a field of %s bits", Integer.toString(width));
  }

  private boolean store(Piece piece, long value, int position) {
    return reading.words.set(piece.bits, value)
        || line.failAt(position, "this does not go with the rest of the instruction", "");
  }
}
