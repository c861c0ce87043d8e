package dev.wavesmith.dsl.check;

import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Consequence;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** The {@code operand} items of a target, and whether a field can hold all their codes. */
final class OperandKinds {
  private static final List<String> KEYS =
      List.of("sgpr", "shift", "vgpr", "inline", "literal", "off", "half", "list");
  private static final int MAX_CODE = 0xffff;
  private static final int MAX_SHIFT = 4;

  private final Map<String, OperandKind> kinds = new HashMap<>();
  private final Set<String> declared = new HashSet<>();
  private final long lastSgpr;
  private final long lastVgpr;
  private final long lastInline;
  private final long literal;

  /** {@code numbers} has the values of the params, and {@code constants} the table of that name. */
  OperandKinds(
      Scope scope,
      Map<String, Long> numbers,
      Map<String, Long> constants,
      Set<Integer> floatCodes,
      Diagnostics diagnostics) {
    lastSgpr = numbers.getOrDefault("sgpr_count", 1L) - 1;
    lastVgpr = numbers.getOrDefault("vgpr_count", 1L) - 1;
    literal = constants.getOrDefault("literal_code", 0L);
    long integers =
        Math.max(
            constants.getOrDefault("zero_code", 0L) + constants.getOrDefault("largest", 0L),
            constants.getOrDefault("minus_one_code", 0L) - constants.getOrDefault("least", 0L) - 1);
    lastInline = floatCodes.stream().mapToLong(code -> code).reduce(integers, Math::max);
    for (Item.Table table : scope.declarations.tables("operand")) {
      declared.add(table.name().text());
      diagnostics.attempt(() -> kinds.put(table.name().text(), read(table, scope)));
    }
  }

  private static OperandKind read(Item.Table table, Scope scope) {
    Map<String, Long> rows =
        TargetChecker.byName(table.rows(), scope, KEYS, "property of an operand kind named");
    if (rows.values().stream().anyMatch(value -> value < 0 || value > MAX_CODE)
        || rows.getOrDefault("shift", 0L) > MAX_SHIFT) {
      throw new CheckFailure(
          table.name().span(),
          "a property of this operand kind is out of range",
          "a code is 0 to " + MAX_CODE + ", and a shift at most " + MAX_SHIFT);
    }
    return new OperandKind(
        rows.getOrDefault("sgpr", -1L).intValue(),
        rows.getOrDefault("shift", 0L).intValue(),
        rows.getOrDefault("vgpr", -1L).intValue(),
        rows.getOrDefault("inline", 0L) != 0,
        rows.getOrDefault("literal", 0L) != 0,
        rows.getOrDefault("off", -1L).intValue(),
        rows.getOrDefault("half", 0L).intValue(),
        rows.getOrDefault("list", 0L).intValue());
  }

  Map<String, OperandKind> all() {
    return kinds;
  }

  OperandKind named(Name name) {
    OperandKind kind = kinds.get(name.text());
    if (kind == null) {
      throw declared.contains(name.text())
          ? new Consequence(name.span())
          : Declarations.unknown(name, "operand kind", declared);
    }
    return kind;
  }

  OperandKind inField(Name name, Item.Range bits) {
    OperandKind kind = named(name);
    long largest =
        LongStream.of(
                kind.sgpr() < 0 ? 0 : kind.sgpr() + (lastSgpr >> kind.shift()),
                kind.vgpr() < 0 ? 0 : kind.vgpr() + Math.max(lastVgpr, 2L * kind.half() - 1),
                kind.inline() ? lastInline : 0,
                kind.literal() ? literal : 0,
                kind.off())
            .max()
            .orElseThrow();
    if (kind.list() != 0 && bits.count() != kind.list() * Byte.SIZE) {
      throw new CheckFailure(
          name.span(),
          "'%s' lists %d registers, and this field has %d bits"
              .formatted(name.text(), kind.list(), bits.count()),
          "give the field a byte for each register");
    } else if (largest > Bits.ones(bits.count())) {
      throw new CheckFailure(
          name.span(),
          "'"
              + name.text()
              + "' has codes up to "
              + largest
              + ", and this field has "
              + bits.count()
              + " bits",
          "widen the field, or use another operand kind");
    }
    return kind;
  }
}
