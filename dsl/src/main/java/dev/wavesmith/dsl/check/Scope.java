package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resolves names, types and signatures, at the top level or for one target. */
final class Scope {
  static final int MAX_WIDTH = 1024;
  private static final Pattern SIZED_TYPE = Pattern.compile("([if])([1-9][0-9]{0,3})");
  private static final Pattern HOLE = Pattern.compile("\\$\\{(\\w+)}");

  /** A width, and whether it was written as a float's. */
  record ValueType(int width, boolean isFloat) {}

  /** A name that only a generation gives a value was used at the top level. */
  static final class NeedsGeneration extends CheckFailure {
    private static final long serialVersionUID = 1L;

    NeedsGeneration(Name name) {
      super(
          name.span(),
          "'" + name.text() + "' depends on the processor, and this definition must not",
          "use it in an intrinsic, a 'lower' or a 'rule'");
    }
  }

  final Declarations declarations;
  private final Set<String> generationNames;
  private final int waveSize;
  private final Map<String, List<Signature>> instances = new HashMap<>();

  /**
   * Makes a scope.
   *
   * @param waveSize 0 at the top level
   * @param generationNames the names that some generation defines
   */
  Scope(Declarations declarations, int waveSize, Set<String> generationNames) {
    this.declarations = declarations;
    this.waveSize = waveSize;
    this.generationNames = generationNames;
  }

  int waveSize(Name user) {
    requireGeneration(user);
    return waveSize;
  }

  void requireGeneration(Name user) {
    if (waveSize == 0) {
      throw new NeedsGeneration(user);
    }
  }

  /** The item with a name. A hole that no "each" filled takes the value of a constant. */
  @Nullable Item lookUp(Name name) {
    String text = name.text();
    if (text.contains("${")) {
      text =
          HOLE.matcher(text)
              .replaceAll(hole -> Long.toString(number(new Name(name.span(), hole.group(1)))));
    }
    Item item = declarations.values.get(text);
    if (item == null && generationNames.contains(text)) {
      requireGeneration(name);
    }
    return item;
  }

  Item require(Name name, Set<String> locals) {
    Item item = lookUp(name);
    if (item == null) {
      Set<String> known = new TreeSet<>(declarations.values.keySet());
      known.addAll(locals);
      known.addAll(BuiltIns.NAMES);
      throw Declarations.unknown(name, "definition of", known);
    }
    return item;
  }

  /** The value of an expression that has no variables. */
  long number(Expr expr) {
    return new TermChecker(this, Map.of()).number(expr);
  }

  /** The type that a name such as {@code i32} spells, or null. */
  static @Nullable ValueType spelledType(String name) {
    Matcher sized = SIZED_TYPE.matcher(name);
    if (sized.matches()) {
      return new ValueType(Integer.parseInt(sized.group(2)), sized.group(1).equals("f"));
    }
    return name.equals("bool") ? new ValueType(1, false) : null;
  }

  ValueType type(Expr expr, Map<String, ValueType> generics) {
    ValueType named = null;
    if (expr instanceof Name name) {
      named = generics.getOrDefault(name.text(), spelledType(name.text()));
      if (named == null && lookUp(name) instanceof Item.Enumeration) {
        named = new ValueType(32, false);
      }
    }
    long width = named != null ? named.width() : new TermChecker(this, generics).number(expr);
    if (width < 1 || width > MAX_WIDTH || (width > 64 && width % 32 != 0)) {
      throw new CheckFailure(
          expr.span(),
          "no value has " + width + " bits",
          "use 1 to 64 bits, or a multiple of 32 up to " + MAX_WIDTH);
    }
    return named != null ? named : new ValueType((int) width, false);
  }

  /** The widths that a generic may have. */
  List<ValueType> choices(Item.Generic generic) {
    return choices(generic.choices(), 0);
  }

  private List<ValueType> choices(List<Expr> written, int depth) {
    List<ValueType> types = new ArrayList<>();
    for (Expr choice : written) {
      if (choice instanceof Name name && lookUp(name) instanceof Item.Widths family) {
        if (depth > TermChecker.MAX_CALL_DEPTH) {
          throw new CheckFailure(
              name.span(), "'" + name.text() + "' contains itself", "list its widths");
        }
        types.addAll(choices(family.members(), depth + 1));
      } else {
        types.add(type(choice, Map.of()));
      }
    }
    return types;
  }

  /** Every choice of widths for some generics. */
  List<Map<String, ValueType>> assignments(List<Item.Generic> generics) {
    List<Map<String, ValueType>> assignments = List.of(Map.of());
    for (Item.Generic generic : generics) {
      List<Map<String, ValueType>> longer = new ArrayList<>();
      for (Map<String, ValueType> assignment : assignments) {
        for (ValueType type : choices(generic)) {
          Map<String, ValueType> extended = new LinkedHashMap<>(assignment);
          extended.put(generic.name().text(), type);
          longer.add(extended);
        }
      }
      assignments = longer;
    }
    return assignments;
  }

  /** A signature for each choice of widths, in the order of {@link #assignments}. */
  List<Signature> instances(Item.Callable item) {
    List<Signature> known = instances.get(item.name().text());
    if (known == null) {
      known =
          assignments(item.generics()).stream().map(generics -> signature(item, generics)).toList();
      instances.put(item.name().text(), known);
    }
    return known;
  }

  /** The generics under which an instance was made. */
  Map<String, ValueType> genericsOf(Item.Callable item, Signature instance) {
    return assignments(item.generics()).get(instances(item).indexOf(instance));
  }

  private Signature signature(Item.Callable item, Map<String, ValueType> generics) {
    Set<String> traits = new TreeSet<>();
    item.traits().forEach(trait -> traits.add(trait.text()));
    Set<String> names = new TreeSet<>();
    List<Item.Parameter> all = new ArrayList<>(item.parameters());
    if (item.kind().equals("instr")) {
      all.addAll(item.results());
    }
    for (Item.Parameter parameter : all) {
      if (!names.add(parameter.name().text())) {
        throw new CheckFailure(
            parameter.name().span(),
            "two operands are named '" + parameter.name().text() + "'",
            "rename one");
      }
    }
    return new Signature(
        Signature.Kind.valueOf(item.kind().toUpperCase(Locale.ROOT)),
        item.name().text(),
        generics.values().stream().map(ValueType::width).toList(),
        item.parameters().stream().map(p -> parameter(p, generics)).toList(),
        item.results().stream().map(p -> parameter(p, generics)).toList(),
        traits,
        item.doc(),
        item.name().span());
  }

  private Parameter parameter(Item.Parameter written, Map<String, ValueType> generics) {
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
          return new Parameter(name, waveSize(type), false, Place.EXEC, members, null);
        }
        default -> {}
      }
      if (!generics.containsKey(type.text())
          && lookUp(type) instanceof Item.Enumeration enumeration) {
        members = enumeration.members().stream().map(Name::text).toList();
        place = Place.CONST;
      }
    }
    ValueType type = type(written.type(), generics);
    if (place == Place.CONST && type.width() > 32) {
      throw new CheckFailure(
          written.type().span(), "a const operand has at most 32 bits", "remove 'const'");
    }
    Expr fallback = written.fallback();
    Long value = fallback == null ? null : number(fallback) & Term.ones(type.width());
    return new Parameter(name, type.width(), type.isFloat(), place, members, value);
  }
}
