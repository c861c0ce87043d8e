package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that the language itself gives to primitives, effects and queries. */
final class BuiltIns {
  /** Facts that have the width of the variable that they are about. */
  static final Set<String> FACTS = Set.of("at_most", "may_set");

  /** Questions about a variable that only instruction selection can answer. */
  static final Set<String> USE_QUERIES = Set.of("is_unused", "is_used_once", "is_scalar");

  /** How often a value changes. It is a guess that only picks between rules which are all right. */
  static final String VARIATION = "variation";

  /** What a lowering rule can ask, beyond the facts. */
  static final Set<String> GUESSES = Set.of(VARIATION, "is_used_once");

  /** Whether each lane of the wave is known to run the instruction being lowered. */
  static final String ALL_LANES_ACTIVE = "all_lanes_active";

  private static final Map<String, Primitive> PRIMITIVES =
      Arrays.stream(Primitive.values())
          .filter(primitive -> !primitive.shape().isEmpty())
          .collect(Collectors.toMap(Primitive::spelling, primitive -> primitive));

  static final Set<String> NAMES =
      Stream.of(
              PRIMITIVES.keySet(),
              TexelPrimitives.NAMES,
              FACTS,
              USE_QUERIES,
              Set.of(
                  "true",
                  "false",
                  "undefined",
                  "wave_size",
                  "lane_id",
                  "exec",
                  "next_pc",
                  VARIATION,
                  ALL_LANES_ACTIVE),
              Set.of(
                  "zext",
                  "sext",
                  "join",
                  "lane",
                  "is_active",
                  "load",
                  "store",
                  "jump",
                  "halt",
                  "synchronize"))
          .flatMap(Set::stream)
          .collect(Collectors.toUnmodifiableSet());

  private final TermChecker checker;

  BuiltIns(TermChecker checker) {
    this.checker = checker;
  }

  static boolean isAboutValue(String name) {
    return FACTS.contains(name) || USE_QUERIES.contains(name) || name.equals(VARIATION);
  }

  static boolean adapts(String name) {
    return name.equals("undefined") || name.equals("wave_size");
  }

  Term name(Name name, int hint) {
    return switch (name.text()) {
      case "true" -> Terms.TRUE;
      case "false" -> Terms.FALSE;
      case "undefined" -> Terms.of(Primitive.UNDEFINED, hint == 0 || hint > 64 ? 64 : hint);
      case "wave_size" -> TermChecker.literal(name, checker.scope.waveSize(name), hint);
      case "lane_id" -> state(name, Primitive.LANE_ID, 32);
      case "exec" -> state(name, Primitive.EXEC, checker.scope.waveSize(name));
      case "next_pc" -> state(name, Primitive.NEXT_PC, 64);
      case ALL_LANES_ACTIVE -> new Term(Primitive.QUERY, 1, List.of(), 0, answerable(name));
      default ->
          throw new CheckFailure(name.span(), "'" + name.text() + "' is a function", "call it");
    };
  }

  private Term state(Name user, Primitive primitive, int width) {
    checker.scope.requireGeneration(user);
    return Terms.of(primitive, width);
  }

  @Nullable Term call(Expr.Call call, int hint) {
    String name = call.name().text();
    Primitive primitive = PRIMITIVES.get(name);
    boolean takesWidth =
        primitive != null
            ? primitive.shape().endsWith("W")
            : Set.of("zext", "sext", "load").contains(name);
    if (!takesWidth && !call.widths().isEmpty()) {
      throw new CheckFailure(
          call.widths().get(0).span(), "'" + name + "' takes no width", "remove it");
    }
    if (primitive != null) {
      return primitive(primitive, call, hint);
    } else if (TexelPrimitives.NAMES.contains(name)) {
      return TexelPrimitives.call(call, checker);
    } else if (isAboutValue(name)) {
      return query(answerable(call.name()), arguments(call, 1).get(0));
    }
    return switch (name) {
      case "zext", "sext" -> extend(call);
      case "join" -> join(call);
      case "lane" -> lane(call);
      case "is_active" -> {
        Term exec = name(new Name(call.span(), "exec"), 0);
        Term lane = checker.exactly(arguments(call, 1).get(0), 32);
        yield Terms.resize(Terms.of(Primitive.SHIFT_RIGHT, exec.width(), exec, lane), 1);
      }
      case "load" -> load(call);
      case "store", "jump", "halt", "synchronize" -> {
        effect(Meaning.Action.valueOf(name.toUpperCase(Locale.ROOT)), call);
        yield null;
      }
      default ->
          throw new CheckFailure(
              call.span(), "'" + name + "' is not a function", "remove the brackets");
    };
  }

  static List<Expr> arguments(Expr.Call call, int count) {
    if (call.arguments().size() != count) {
      throw new CheckFailure(
          call.span(),
          "'"
              + call.name().text()
              + "' takes "
              + count
              + " operands, not "
              + call.arguments().size(),
          count > call.arguments().size() ? "add the missing ones" : "remove the extra ones");
    }
    List<Expr> values = new ArrayList<>(count);
    call.arguments().forEach(argument -> values.add(argument.value()));
    return values;
  }

  private int givenWidth(Expr.Call call) {
    if (call.widths().size() != 1) {
      throw new CheckFailure(
          call.span(),
          "the result's width is missing",
          "write " + call.name().text() + "<i32>(...)");
    }
    return checker.width(call.widths().get(0));
  }

  private Term primitive(Primitive primitive, Expr.Call call, int hint) {
    String shape = primitive.shape();
    char result = shape.charAt(shape.length() - 1);
    List<Expr> written = arguments(call, shape.length() - 2);
    Term[] operands = new Term[written.size()];
    int leader = 0;
    while (leader + 1 < operands.length
        && shape.charAt(leader + 1) != 'n'
        && checker.adapts(written.get(leader))) {
      leader++;
    }
    Term first = checker.narrow(written.get(leader), result == shape.charAt(0) ? hint : 0);
    for (int i = 0; i < operands.length; i++) {
      operands[i] =
          i == leader
              ? first
              : checker.exactly(written.get(i), shape.charAt(i) == 'n' ? 32 : first.width());
    }
    int width =
        result == 'W' ? givenWidth(call) : result == 'n' ? 32 : result == 'b' ? 1 : first.width();
    boolean givesFloat = result == 'W' && !primitive.name().startsWith("IEEE_TO");
    if ((shape.charAt(0) == 'F' && !isFloatWidth(first.width()))
        || (givesFloat && !isFloatWidth(width))
        || width > 64) {
      throw new CheckFailure(
          call.span(),
          "there is no '" + primitive.spelling() + "' at this width",
          "floats have 16, 32 or 64 bits");
    }
    return Terms.of(primitive, width, operands);
  }

  private static boolean isFloatWidth(int width) {
    return width == 16 || width == 32 || width == 64;
  }

  private String answerable(Name query) {
    if (!checker.queries.contains(query.text())) {
      throw new CheckFailure(
          query.span(),
          "'" + query.text() + "' is not known here",
          checker.queries.isEmpty()
              ? "ask it in a rule that matches NIR, and pass the answer on"
              : "this kind of definition can ask "
                  + String.join(", ", new TreeSet<>(checker.queries)));
    }
    return query.text();
  }

  private Term query(String name, Expr about) {
    Term subject = about instanceof Name variable ? checker.subjects.get(variable.text()) : null;
    if (subject != null) {
      return new Term(
          Primitive.QUERY,
          FACTS.contains(name) ? Math.min(subject.width(), 64) : name.equals(VARIATION) ? 8 : 1,
          List.of(subject),
          0,
          name);
    } else if (FACTS.contains(name)
        && !(about instanceof Name local && checker.runTimeVariables.contains(local.text()))) {
      // All is known about a constant.
      return checker.narrow(about, 0);
    }
    throw new CheckFailure(
        about.span(),
        "'" + name + "' asks about a NIR value that does not change",
        "name a variable of the pattern");
  }

  private Term extend(Expr.Call call) {
    int width = givenWidth(call);
    Term value = checker.narrow(arguments(call, 1).get(0), 0);
    if (width > 64) {
      throw new CheckFailure(
          call.span(), "only join makes a value above 64 bits", "join it with zeros");
    }
    return call.name().text().equals("sext") && width > value.width()
        ? Terms.of(Primitive.SIGN_EXTEND, width, value)
        : Terms.resize(value, width);
  }

  private Term join(Expr.Call call) {
    List<Term> parts = new ArrayList<>();
    for (Expr part : arguments(call, Math.max(2, call.arguments().size()))) {
      parts.add(checker.term(part, 32));
    }
    int width = parts.stream().mapToInt(Term::width).sum();
    if (width > Limits.WIDTH) {
      throw new CheckFailure(
          call.span(), "no value has " + width + " bits", "join at most " + Limits.WIDTH);
    }
    if (width > 64 && parts.stream().anyMatch(part -> part.width() % 32 != 0)) {
      throw new CheckFailure(
          call.span(),
          "a value above 64 bits is joined from whole dwords",
          "join the small parts first");
    }
    return Terms.join(parts);
  }

  private Term lane(Expr.Call call) {
    checker.scope.requireGeneration(call.name());
    List<Expr> written = arguments(call, 2);
    Term operand = checker.narrow(written.get(0), 0);
    if (operand.primitive() != Primitive.INPUT) {
      throw new CheckFailure(
          written.get(0).span(),
          "only an operand can be read from another lane",
          "apply lane() first, then compute");
    }
    return Terms.of(Primitive.LANE, operand.width(), operand, checker.exactly(written.get(1), 32));
  }

  private Term load(Expr.Call call) {
    checker.scope.requireGeneration(call.name());
    int width = givenWidth(call);
    List<Expr> written = arguments(call, 2);
    Term space = checker.exactly(written.get(0), 32);
    Term address = checker.exactly(written.get(1), 64);
    requireBytes(call, width);
    IntFunction<Term> piece =
        i ->
            Terms.of(
                Primitive.LOAD,
                Math.min(width, 32),
                space,
                plus(address, 4 * i),
                checker.guard,
                accessBytes(width, 32 * i));
    return width <= 32 ? piece.apply(0) : Terms.byDword(width, piece);
  }

  /** Only the first piece of an access carries its size, which decides its alignment. */
  private static Term accessBytes(int width, int low) {
    return Term.constant(32, low == 0 ? width / 8 : 0);
  }

  private static void requireBytes(Expr.Call call, int width) {
    if (width != 8 && width != 16 && width % 32 != 0) {
      throw new CheckFailure(
          call.span(),
          "memory has no access of " + width + " bits",
          "use 8 or 16 bits, or whole dwords");
    }
  }

  private static Term plus(Term address, int bytes) {
    return bytes == 0 ? address : Terms.of(Primitive.ADD, 64, address, Term.constant(64, bytes));
  }

  private void effect(Meaning.Action action, Expr.Call call) {
    checker.scope.requireGeneration(call.name());
    if (action == Meaning.Action.STORE) {
      List<Expr> written = arguments(call, 3);
      Term space = checker.exactly(written.get(0), 32);
      Term address = checker.exactly(written.get(1), 64);
      Term value = checker.term(written.get(2), 0);
      requireBytes(call, value.width());
      for (int low = 0; low < value.width(); low += 32) {
        Term piece = Terms.slice(value, low, Math.min(32, value.width()));
        checker.effects.add(
            new Meaning.Effect(
                action,
                checker.guard,
                List.of(space, plus(address, low / 8), piece, accessBytes(value.width(), low))));
      }
    } else {
      List<Term> operands =
          arguments(call, action == Meaning.Action.JUMP ? 1 : 0).stream()
              .map(target -> checker.exactly(target, 64))
              .toList();
      checker.effects.add(new Meaning.Effect(action, checker.guard, operands));
    }
  }
}
