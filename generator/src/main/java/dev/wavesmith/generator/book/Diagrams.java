package dev.wavesmith.generator.book;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.check.Generation.Format;
import dev.wavesmith.dsl.model.Instruction.Encoding;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.generator.book.View.Cell;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Draws the bits of formats and of encodings. */
final class Diagrams {
  private static final String OPCODE = "op";

  private Diagrams() {}

  /** A format's dwords; with an encoding, the fields that it fixes show their bits. */
  static List<List<Cell>> draw(Format format, @Nullable Encoding encoding) {
    List<List<Cell>> dwords = new ArrayList<>();
    for (int low = 0; low < format.bits(); low += Integer.SIZE) {
      dwords.add(new ArrayList<>());
    }
    for (Item.FormatRow row : format.rows()) {
      if (row instanceof Item.Fixed fixed) {
        dwords
            .get(fixed.bits().low() / Integer.SIZE)
            .add(cell(fixed.bits(), binary(fixed.value(), fixed.bits()), "fixed"));
      } else if (row instanceof Item.Field field) {
        Item.Range bits = field.bits();
        String name = field.name().text();
        OptionalLong value = encoding == null ? OptionalLong.empty() : fixedValue(encoding, bits);
        String style =
            name.equals(OPCODE)
                ? "opcode"
                : value.isPresent() ? "fixed" : field.kind() != null ? "register" : "field";
        dwords
            .get(bits.low() / Integer.SIZE)
            .add(cell(bits, value.isPresent() ? binary(value.getAsLong(), bits) : name, style));
      }
    }
    dwords.forEach(
        cells ->
            cells.sort(
                Comparator.comparing((Cell cell) -> Integer.parseInt(cell.high())).reversed()));
    return dwords;
  }

  static OptionalLong opcode(Format format, Encoding encoding) {
    for (Item.FormatRow row : format.rows()) {
      if (row instanceof Item.Field field && field.name().text().equals(OPCODE)) {
        return fixedValue(encoding, field.bits());
      }
    }
    return OptionalLong.empty();
  }

  private static OptionalLong fixedValue(Encoding encoding, Item.Range bits) {
    int dword = bits.low() / Integer.SIZE;
    long ones = Bits.ones(bits.count());
    return (encoding.fixedMask().get(dword) >>> bits.low() & ones) == ones
        ? OptionalLong.of(encoding.fixedBits().get(dword) >>> bits.low() & ones)
        : OptionalLong.empty();
  }

  private static Cell cell(Item.Range bits, String label, String style) {
    boolean isCramped = label.length() > 3 * bits.count();
    return new Cell(
        bits.count(),
        Integer.toString(bits.high()),
        bits.count() == 1 ? "" : Integer.toString(bits.low()),
        label,
        isCramped ? style + " upright" : style);
  }

  private static String binary(long value, Item.Range bits) {
    return Long.toBinaryString(value | 1L << bits.count()).substring(1);
  }
}
