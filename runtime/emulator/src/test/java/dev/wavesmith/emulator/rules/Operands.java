package dev.wavesmith.emulator.rules;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.model.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A random choice of what stands for each leaf of a rule's pattern. */
final class Operands {
  /** What a leaf's value is for. */
  enum Use {
    DATA,
    DESCRIPTOR,
    TEXEL_BUFFER,
    SAMPLER,
    /** The first coordinate of a texel, which no two invocations share. */
    OWN_TEXEL,
    /** Part of the place of an access, which must lie in its memory. */
    ADDRESS
  }

  /**
   * A constant, or a value that is loaded at run time.
   *
   * @param bits the constant, or the mask that is put on the value
   */
  record Operand(Use use, Numbers numbers, boolean isConstant, boolean isUniform, long bits) {}

  /** An access at a constant place, or this far past a computed one, stays in every memory. */
  static final int MAX_DISPLACEMENT = 28;

  final Rule rule;

  /** Whether the rule may give other bits than its pattern means. */
  final boolean isInexact;

  private final SplittableRandom random;
  private final boolean allUniform;
  private final boolean asksForFacts;
  private final List<Pattern.Node> nodes = new ArrayList<>();
  private final IdentityHashMap<Pattern, Operand> byLeaf = new IdentityHashMap<>();
  private final Map<String, Operand> byName = new HashMap<>();

  Operands(Rule rule, boolean uniform, SplittableRandom random) {
    this.rule = rule;
    this.random = random;
    rule.pattern()
        .forEachPart(
            part -> {
              if (part instanceof Pattern.Node node) {
                nodes.add(node);
              }
            });
    isInexact =
        rule.assumptions() != 0 || nodes.stream().anyMatch(n -> n.op().name().equals("fdiv"));
    asksForFacts = asks(rule, "at_most") || asks(rule, "may_set");
    allUniform = uniform && !rule.root().has("writes");
    choose(rule.pattern(), Use.DATA, 1);
  }

  static boolean asks(Rule rule, String query) {
    boolean[] found = {false};
    rule.condition()
        .forEachNode(
            node -> found[0] |= node.primitive() == Primitive.QUERY && node.name().equals(query));
    return found[0];
  }

  Operand of(Pattern.Leaf leaf) {
    return byLeaf.get(leaf);
  }

  /** Whether the rule's condition and the operations' preconditions can hold. */
  boolean mayFire(Function<Signature, Term> preconditions) {
    for (Pattern.Node node : nodes) {
      List<String> names = node.op().parameters().stream().map(Parameter::name).toList();
      if (!Conditions.mayHold(
          preconditions.apply(node.op()),
          input -> constant(node.operands().get(names.indexOf(input.name()))))) {
        return false;
      }
    }
    return Conditions.mayHold(rule.condition(), this::known);
  }

  private @Nullable Long constant(Pattern pattern) {
    if (pattern instanceof Pattern.Literal literal) {
      return literal.bits();
    }
    return pattern instanceof Pattern.Leaf leaf && of(leaf).isConstant() ? of(leaf).bits() : null;
  }

  private @Nullable Long known(Term term) {
    boolean isFact = term.name().equals("at_most") || term.name().equals("may_set");
    Operand operand =
        term.primitive() == Primitive.INPUT
            ? byName.get(term.name())
            : isFact ? byName.get(term.argument(0).name()) : null;
    return operand != null && (operand.isConstant() || operand.use() == Use.DATA)
        ? operand.bits()
        : null;
  }

  private void choose(Pattern.Node node, Use outer, int outerAlignment) {
    Signature op = node.op();
    boolean combinesFloats = false;
    // From the last, since the way in which values are combined says whether they are floats.
    for (int i = node.operands().size() - 1; i >= 0; i--) {
      Parameter parameter = op.parameters().get(i);
      Pattern operand = node.operands().get(i);
      Use use = use(op, parameter, outer);
      int alignment = use != outer && use == Use.ADDRESS ? alignment(op) : outerAlignment;
      if (operand instanceof Pattern.Node inner) {
        choose(inner, use, alignment);
      } else if (operand instanceof Pattern.Leaf leaf) {
        Numbers numbers =
            parameter.isFloat()
                ? isInexact || op.name().contains("_texture") ? Numbers.TAME_FLOATS : Numbers.FLOATS
                : combinesFloats ? Numbers.EXACT_FLOATS : Numbers.INTEGERS;
        Operand chosen = byName.get(leaf.name());
        if (chosen == null || leaf.name().equals(Pattern.IGNORED)) {
          chosen = draw(leaf, op, parameter, use, numbers, alignment);
          byName.put(leaf.name(), chosen);
        }
        byLeaf.put(leaf, chosen);
      }
      combinesFloats |=
          !parameter.members().isEmpty()
              && isFloatCombination(parameter.members().get(constant(operand).intValue()));
    }
  }

  private static Use use(Signature op, Parameter parameter, Use outer) {
    return op.kind() != Signature.Kind.INTRINSIC
        ? outer
        : switch (parameter.name()) {
          case "descriptor", "base" ->
              op.name().endsWith("_texel_buffer") ? Use.TEXEL_BUFFER : Use.DESCRIPTOR;
          case "state" -> Use.SAMPLER;
          case "x" -> reachesOneTexel(op) ? Use.OWN_TEXEL : Use.DATA;
          case "offset", "address" -> Use.ADDRESS;
          default -> Use.DATA;
        };
  }

  private static boolean reachesOneTexel(Signature op) {
    return op.name().matches(".*_(image|texel_buffer)|fetch_texture");
  }

  private static int alignment(Signature access) {
    int bytes = access.generics().get(0) / Byte.SIZE;
    return access.name().matches("(load|store)_.*") ? Math.min(bytes, 4) : bytes;
  }

  private Operand draw(
      Pattern.Leaf leaf,
      Signature op,
      Parameter parameter,
      Use use,
      Numbers numbers,
      int alignment) {
    int width = Math.min(leaf.width(), Long.SIZE);
    if (!parameter.members().isEmpty()) {
      return new Operand(use, numbers, true, true, member(op, parameter));
    } else if (leaf.isConstant() || parameter.isConstant()) {
      long bits =
          use == Use.ADDRESS
              ? random.nextInt(MAX_DISPLACEMENT + 1) & -(alignment << random.nextInt(3))
              : numbers.draw(random, width);
      return new Operand(use, numbers, true, true, bits);
    }
    boolean isCoordinate = reachesOneTexel(op) && parameter.name().matches("y|z|sample|level");
    boolean isPlain = use == Use.DATA && leaf.width() <= Long.SIZE && !isCoordinate;
    if (isPlain && leaf.place() != Place.VGPR && random.nextInt(8) == 0) {
      return new Operand(use, numbers, true, true, numbers.draw(random, width));
    }
    boolean isUniform =
        parameter.place() == Place.UNIFORM
            || leaf.place() == Place.SGPR
            || (leaf.place() != Place.VGPR && (allUniform || (isPlain && random.nextInt(5) == 0)));
    long mask = Bits.ones(width);
    if (isCoordinate) {
      mask = 1;
    } else if (parameter.name().equals("from")) {
      // A lane of either wave size.
      mask = (32L << random.nextInt(2)) - 1;
    } else if (use == Use.ADDRESS) {
      // The distance between the accesses of neighbours, which decides the known alignment.
      mask = Math.max(alignment, 4L) * (random.nextBoolean() ? 4 : random.nextInt(4, 7));
    } else if (isPlain
        && width > 1
        && numbers == Numbers.INTEGERS
        && random.nextInt(8) < (asksForFacts ? 6 : 1)) {
      mask = Numbers.INTEGERS.draw(random, width);
    }
    return new Operand(use, numbers, false, isUniform, mask);
  }

  /** Lanes cannot be combined by an exchange, nor bytes as floats. */
  private long member(Signature op, Parameter parameter) {
    while (true) {
      int index = random.nextInt(parameter.members().size());
      String member = parameter.members().get(index);
      boolean isMeaningless =
          member.equals("by_exchange") || (op.width() == 8 && isFloatCombination(member));
      if (!op.has("convergent") || !isMeaningless) {
        return index;
      }
    }
  }

  private static boolean isFloatCombination(String member) {
    return member.startsWith("by_f");
  }
}
