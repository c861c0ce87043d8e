package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.check.Scope.ValueType;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Works out the operands and results of a definition at one choice of widths. */
final class Signatures {
  private Signatures() {}

  static Signature of(Scope scope, Item.Callable item, Map<String, ValueType> generics) {
    Set<String> traits = new TreeSet<>();
    item.traits().forEach(trait -> traits.add(trait.text()));
    List<Item.Parameter> all = new ArrayList<>(item.parameters());
    if (item.kind().equals("instr")) {
      all.addAll(item.results());
    }
    Declarations.requireDistinct(all.stream().map(Item.Parameter::name).toList(), "operands");
    return new Signature(
        Signature.Kind.valueOf(item.kind().toUpperCase(Locale.ROOT)),
        item.name().text(),
        generics.values().stream().map(ValueType::width).toList(),
        item.parameters().stream().map(p -> parameter(scope, p, generics)).toList(),
        item.results().stream().map(p -> parameter(scope, p, generics)).toList(),
        traits,
        item.doc(),
        item.name().span());
  }

  private static Parameter parameter(
      Scope scope, Item.Parameter written, Map<String, ValueType> generics) {
    String name = written.name().text();
    Place place =
        written.qualifier().isEmpty()
            ? Place.ANY
            : Place.valueOf(written.qualifier().toUpperCase(Locale.ROOT));
    List<String> members = List.of();
    if (written.type() instanceof Name type) {
      switch (type.text()) {
        case "mask" -> {
          return new Parameter(name, 1, false, Place.MASK, members, null);
        }
        case "scc" -> {
          return new Parameter(name, 1, false, Place.SCC, members, null);
        }
        case "exec" -> {
          return new Parameter(name, scope.waveSize(type), false, Place.EXEC, members, null);
        }
        default -> {}
      }
      if (!generics.containsKey(type.text())
          && scope.lookUp(type) instanceof Item.Enumeration enumeration) {
        members = enumeration.members().stream().map(Name::text).toList();
        place = Place.CONST;
      }
    }
    ValueType type = scope.type(written.type(), generics);
    if (place == Place.CONST && type.width() > 32) {
      throw new CheckFailure(
          written.type().span(), "a const operand has at most 32 bits", "remove 'const'");
    }
    Expr fallback = written.fallback();
    Long value = null;
    if (fallback != null) {
      Term bits = new TermChecker(scope, generics).exactly(fallback, type.width());
      if (!bits.isConstant()) {
        throw new CheckFailure(
            fallback.span(),
            "a default is a constant of at most 64 bits",
            "write a number, or remove it");
      }
      value = bits.value();
    }
    return new Parameter(name, type.width(), type.isFloat(), place, members, value);
  }
}
