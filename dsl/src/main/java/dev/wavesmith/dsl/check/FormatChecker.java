package dev.wavesmith.dsl.check;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.syntax.Limits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins a format with its parents, and checks that each of its bits has exactly one use. */
final class FormatChecker {
  /**
   * A format with all that it inherits.
   *
   * @param lineage its name, then those of its ancestors
   */
  record Layout(
      Span span, List<String> lineage, int bits, Set<String> classes, List<Item.FormatRow> rows) {
    String name() {
      return lineage.get(0);
    }

    String root() {
      return lineage.get(lineage.size() - 1);
    }

    /** Whether the two have one first ancestor, or start with the same fixed bits. */
    boolean sharesOpcodesWith(Layout other) {
      return root().equals(other.root())
          || (!leadingBits().isEmpty() && leadingBits().equals(other.leadingBits()));
    }

    private List<Long> leadingBits() {
      return rows(Item.Fixed.class).stream()
          .filter(fixed -> fixed.bits().high() == Integer.SIZE - 1)
          .flatMap(fixed -> Stream.of((long) fixed.bits().low(), fixed.value()))
          .toList();
    }

    <T extends Item.FormatRow> List<T> rows(Class<T> kind) {
      return rows.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
  }

  private FormatChecker() {}

  static Layout check(Item.Format format, Declarations declarations, Diagnostics diagnostics) {
    Layout layout = inherit(format, declarations, new HashSet<>());
    if (layout.bits() == 0 || layout.bits() % 32 != 0 || layout.bits() > 160) {
      throw new CheckFailure(
          format.name().span(), "a format has 32, 64, 96, 128 or 160 bits", "correct its size");
    }
    List<Name> names = new ArrayList<>();
    layout.rows(Item.Field.class).forEach(field -> names.add(field.name()));
    layout.rows(Item.Implied.class).forEach(implied -> names.add(implied.operand()));
    Declarations.requireDistinct(names, "fields");
    BitSet used = new BitSet();
    boolean overlaps = false;
    for (Item.FormatRow row : layout.rows()) {
      Item.Range bits = bitsOf(row);
      if (bits != null) {
        if (bits.high() >= layout.bits() || bits.high() / 32 != bits.low() / 32) {
          throw new CheckFailure(
              bits.span(),
              "a field lies within one dword of its format",
              "correct the range, or split the field");
        }
        if (row instanceof Item.Field field
            && field.name().text().contains(".")
            && !field.name().text().endsWith(EncodingChecker.UPPER)
            && bits.count() != 1) {
          throw new CheckFailure(bits.span(), "a modifier has one bit", "give one bit");
        }
        overlaps |= claim(used, bits, diagnostics);
        requireFit(
            row instanceof Item.Fixed fixed ? fixed.value() : ((Item.Field) row).fallback(),
            bits,
            bits.span());
      }
    }
    int free = used.nextClearBit(0);
    // A bit that is used twice is most likely the one that is missing elsewhere.
    if (free < layout.bits() && !overlaps) {
      int end = used.nextSetBit(free) < 0 ? layout.bits() : used.nextSetBit(free);
      String range = end - 1 == free ? Integer.toString(free) : (end - 1) + ":" + free;
      diagnostics.report(
          format.name().span(),
          "nothing accounts for bits " + range + " of " + layout.name(),
          "add a field, or '" + range + " = 0'");
    }
    return layout;
  }

  /** Marks bits as used, and returns whether any already was, which is reported. */
  static boolean claim(BitSet used, Item.Range bits, Diagnostics diagnostics) {
    int taken = used.nextSetBit(bits.low());
    boolean overlaps = taken >= 0 && taken <= bits.high();
    if (overlaps) {
      diagnostics.report(
          bits.span(), "bit " + taken + " is used twice", "move or narrow one of the two fields");
    }
    used.set(bits.low(), bits.high() + 1);
    return overlaps;
  }

  static long requireFit(long value, Item.Range bits, Span use) {
    if ((value & ~Bits.ones(bits.count())) != 0) {
      throw new CheckFailure(
          use,
          Long.toUnsignedString(value) + " does not fit in a field of " + bits.count() + " bits",
          "check the number and the field");
    }
    return value;
  }

  private static Layout inherit(Item.Format format, Declarations declarations, Set<String> seen) {
    Set<String> classes = new TreeSet<>();
    format.classes().forEach(name -> classes.add(declarations.require("class", name)));
    Name parentName = format.parent();
    if (parentName == null) {
      return new Layout(
          format.name().span(),
          List.of(format.name().text()),
          format.bits(),
          classes,
          format.rows());
    }
    if (!seen.add(format.name().text()) || seen.size() > Limits.NESTING) {
      throw new CheckFailure(
          parentName.span(), "this format extends itself", "give one format of the circle a size");
    }
    Layout parent =
        inherit(declarations.find(Item.Format.class, parentName, "format"), declarations, seen);
    List<Item.FormatRow> rows = new ArrayList<>(parent.rows());
    rows.removeIf(
        inherited ->
            inherited instanceof Item.Includes
                || format.rows().stream().anyMatch(own -> replaces(own, inherited)));
    rows.addAll(format.rows());
    int bits = parent.bits();
    for (Item.FormatRow row : format.rows()) {
      Item.Range range = bitsOf(row);
      bits = Math.max(bits, range == null ? 0 : (range.high() / 32 + 1) * 32);
    }
    List<String> lineage = new ArrayList<>(parent.lineage());
    lineage.add(0, format.name().text());
    return new Layout(
        format.name().span(), lineage, bits, classes.isEmpty() ? parent.classes() : classes, rows);
  }

  private static boolean replaces(Item.FormatRow own, Item.FormatRow inherited) {
    Item.Range ownBits = bitsOf(own);
    Item.Range inheritedBits = bitsOf(inherited);
    return (ownBits != null && inheritedBits != null && ownBits.overlaps(inheritedBits))
        || (!nameOf(own).isEmpty() && nameOf(own).equals(nameOf(inherited)));
  }

  private static Item.@Nullable Range bitsOf(Item.FormatRow row) {
    return row instanceof Item.Fixed fixed
        ? fixed.bits()
        : row instanceof Item.Field field ? field.bits() : null;
  }

  private static String nameOf(Item.FormatRow row) {
    return row instanceof Item.Field field
        ? field.name().text()
        : row instanceof Item.View view
            ? view.name().text()
            : row instanceof Item.Implied implied ? implied.operand().text() : "";
  }
}
