package dev.wavesmith.dsl.text;

import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns an {@code extent}, a formula over the fields of a format, into a table of sizes. */
final class Extents {
  private static final int MAX_BITS = 12;
  private static final int MAX_DEPTH = 8;
  private static final int MAX_DWORDS = 32;

  private final Map<String, Item.Extent> extents;
  private final TextFormat format;
  private final Map<String, Piece> tables = new HashMap<>();

  private final Set<String> foreign = new HashSet<>();

  /** The bits that the formula was seen to read. */
  private final List<Integer> read = new ArrayList<>();

  private final BitSet instruction = new BitSet();

  Extents(Map<String, Item.Extent> extents, TextFormat format) {
    this.extents = extents;
    this.format = format;
    String sizes = String.valueOf(new char[] {1, 2});
    tables.put(
        OperandType.MASK,
        Piece.property("dwords", List.of(Piece.WAVE64_BIT), List.of(Piece.text(sizes))));
  }

  /** The operand's property: a character for each value of the bits that decide. */
  Piece table(String name) {
    return tables.computeIfAbsent(name, unused -> tabulate(name));
  }

  /** Null if the extent is one for other formats. */
  @Nullable Piece tableIfAny(String name) {
    try {
      return foreign.contains(name) ? null : table(name);
    } catch (Absence lacksField) {
      foreign.add(name);
      return null;
    }
  }

  private Piece tabulate(String name) {
    Item.Extent extent = Objects.requireNonNull(extents.get(name));
    read.clear();
    value(extent.value(), 0);
    List<Integer> bits = List.copyOf(read);
    if (bits.size() > MAX_BITS) {
      throw new CheckFailure(
          extent.name().span(),
          "this reads more than " + MAX_BITS + " bits of " + format.name(),
          "use fewer fields");
    }
    StringBuilder sizes = new StringBuilder();
    for (int value = 0; value < 1 << bits.size(); value++) {
      FieldBits.set(instruction, bits, value);
      long size = value(extent.value(), 0);
      if (size < 0 || size > MAX_DWORDS) {
        throw new CheckFailure(
            extent.name().span(),
            "this gives an operand " + size + " dwords",
            "keep it from 0 to " + MAX_DWORDS);
      }
      sizes.append((char) size);
    }
    return bits.isEmpty()
        ? Piece.property("dwords", sizes.charAt(0))
        : Piece.property("dwords", bits, List.of(Piece.text(sizes.toString())));
  }

  /** Both arms of a choice are worked out, so that one run sees all fields. */
  private long value(Expr expr, int depth) {
    if (expr instanceof Expr.Int number) {
      return number.value();
    } else if (expr instanceof Expr.Name name) {
      return named(name, depth);
    } else if (expr instanceof Expr.Choice choice) {
      long ifTrue = value(choice.ifTrue(), depth);
      long ifFalse = value(choice.ifFalse(), depth);
      return value(choice.condition(), depth) != 0 ? ifTrue : ifFalse;
    } else if (expr instanceof Expr.Call call
        && call.name().text().equals("count_ones")
        && call.arguments().size() == 1) {
      return Long.bitCount(value(call.arguments().get(0).value(), depth));
    } else if (expr instanceof Expr.Binary binary) {
      long a = value(binary.left(), depth);
      long b = value(binary.right(), depth);
      return switch (binary.operator()) {
        case "+" -> a + b;
        case "-" -> a - b;
        case "*" -> a * b;
        case ">>" -> a >> b;
        case "&" -> a & b;
        case "|" -> a | b;
        case "==" -> a == b ? 1 : 0;
        default -> throw unsupported(expr);
      };
    }
    throw unsupported(expr);
  }

  private static CheckFailure unsupported(Expr expr) {
    return new CheckFailure(
        expr.span(),
        "an extent cannot use this",
        "use fields, extents, numbers, count_ones, ?: and + - * >> & | ==");
  }

  private long named(Expr.Name name, int depth) {
    Item.Extent other = extents.get(name.text());
    if (other != null) {
      if (depth == MAX_DEPTH) {
        throw new CheckFailure(name.span(), "this extent needs itself", "break the circle");
      }
      return value(other.value(), depth + 1);
    } else if (name.text().equals("wave_size")) {
      return 32L << read(List.of(Piece.WAVE64_BIT));
    }
    TextFormat.Field field = format.fields().get(name.text());
    if (field == null) {
      throw Absence.of(
          name.span(), name.text(), "field of " + format.name(), format.fields().keySet());
    }
    return read(field.bits());
  }

  private long read(List<Integer> bits) {
    for (int bit : bits) {
      if (!read.contains(FieldBits.position(bit))) {
        read.add(FieldBits.position(bit));
      }
    }
    return FieldBits.get(instruction, bits);
  }
}
