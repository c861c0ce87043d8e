package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.model.Model;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Checks the {@code spirv} tables, and finds what their rows stand for. */
final class SpirvChecker {
  private SpirvChecker() {}

  static Map<String, List<Model.SpirvRow>> check(
      Scope scope, CommonFunctions functions, Diagnostics diagnostics) {
    Map<String, List<Model.SpirvRow>> tables = new TreeMap<>();
    for (Item.Spirv table : scope.declarations.spirv) {
      List<Model.SpirvRow> rows =
          tables.computeIfAbsent(table.name().text(), name -> new ArrayList<>());
      table
          .rows()
          .forEach(row -> diagnostics.attempt(() -> rows.add(row(row, rows, scope, functions))));
    }
    return tables;
  }

  private static Model.SpirvRow row(
      Item.SpirvRow row, List<Model.SpirvRow> earlier, Scope scope, CommonFunctions functions) {
    for (Model.SpirvRow other : earlier) {
      if (other.number() == row.number() || other.name().equals(row.name().text())) {
        throw new CheckFailure(
            row.name().span(),
            "this repeats the name or number of " + other.name() + " (" + other.span() + ")",
            "remove one of the two");
      }
    }
    Name target = row.target();
    List<Signature> instances = List.of();
    int value = -1;
    if (target != null) {
      if (scope.require(target, Set.of()) instanceof Item.Callable callee
          && Set.of("op", "intrinsic", "function").contains(callee.kind())) {
        if (callee.kind().equals("function")) {
          functions.require(target);
        }
        instances = scope.instances(callee);
      } else {
        long number = scope.number(target);
        if (number >>> 31 != 0) {
          throw new CheckFailure(
              target.span(),
              "a SPIR-V number stands for a number from 0 to 2^31 - 1",
              "name a member of an enumeration");
        }
        value = (int) number;
      }
    }
    return new Model.SpirvRow(row.name().text(), row.number(), instances, value, row.name().span());
  }
}
