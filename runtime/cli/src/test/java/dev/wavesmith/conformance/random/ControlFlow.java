package dev.wavesmith.conformance.random;

import dev.wavesmith.conformance.random.SimpleStatements.Callee;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random nests of branches and loops. Every loop ends, and every barrier is reached by all. */
final class ControlFlow {
  private static final int MAX_DEPTH = 5;
  private static final int MAX_REPEATS = 48;

  /**
   * What may happen at a point of the program.
   *
   * @param repeats how often it runs at most
   * @param together whether the whole workgroup is sure to be here, so that a barrier may stand
   * @param jumps the statements that may leave it, each of which is harmless to later barriers
   */
  private record Place(
      int depth, int repeats, boolean divergent, boolean together, List<String> jumps) {
    Place inside(Spread condition) {
      return new Place(
          depth + 1,
          repeats,
          divergent || condition == Spread.DIVERGENT,
          together && condition == Spread.UNIFORM,
          jumps);
    }

    Place allowing(List<String> others) {
      return new Place(depth, repeats, divergent, together, others);
    }

    Place repeated(int times) {
      return new Place(depth, repeats * times, divergent, together, jumps);
    }
  }

  private final Dice dice;
  private final Code code;
  private final Expressions expressions;
  private final SimpleStatements simple;

  /** Invocations exchange values through these; without any, there is no barrier. */
  private final List<Variable> boards;

  private final Optional<Images> images;
  private final Subgroups subgroups;
  private final List<Callee> callees = new ArrayList<>();
  private Supplier<String> returnStatement = () -> "return;";
  private int budget;
  private int cost;

  ControlFlow(
      Dice dice, Code code, Expressions expressions, Interface resources, Subgroups subgroups) {
    this.subgroups = subgroups;
    this.dice = dice;
    this.code = code;
    this.expressions = expressions;
    this.simple = new SimpleStatements(dice, code, expressions);
    boards = resources.boards();
    images = resources.images();
  }

  void function(int statements) {
    String name = code.freshName("f");
    Type result = expressions.anyType();
    List<Variable> parameters =
        Stream.generate(
                () ->
                    Variable.mutable(
                        code.freshName("p"), expressions.anyType(), simple.anySpread()))
            .limit(dice.between(1, 3))
            .toList();
    boolean modifies = dice.percent(40);
    StringJoiner signature = new StringJoiner(", ", result + " " + name + "(", ")");
    for (int i = 0; i < parameters.size(); i++) {
      signature.add(
          (modifies && i == parameters.size() - 1 ? "inout " : "")
              + parameters.get(i).type()
              + " "
              + parameters.get(i).access());
    }
    returnStatement = () -> "return " + expressions.of(result, simple.anySpread()) + ";";
    code.block(
        signature.toString(),
        () -> {
          code.visible().addAll(parameters);
          body(statements, new Place(0, 1, false, false, List.of("return")));
          code.line(returnStatement.get());
        },
        "");
    callees.add(new Callee(name, result, parameters, modifies, cost));
  }

  /** The statements of {@code main}, which returns early only if it has no barriers. */
  void mainBody(int statements) {
    returnStatement = () -> Interface.STORE_RESULT + " return;";
    body(
        statements,
        new Place(
            0,
            1,
            false,
            !boards.isEmpty(),
            boards.isEmpty() && dice.percent(50) ? List.of("return") : List.of()));
  }

  private void body(int statements, Place place) {
    budget = statements;
    cost = 0;
    int outer = code.visible().size();
    for (int i = dice.between(1, 4); i > 0; i--) {
      simple.declareLocal();
    }
    while (budget > 0) {
      statement(place);
    }
    observeFrom(outer, 90);
  }

  private void statements(Place place) {
    int outer = code.visible().size();
    for (int i = dice.between(1, 4); i > 0; i--) {
      statement(place);
    }
    observeFrom(outer, 75);
  }

  private void observeFrom(int first, int chance) {
    for (Variable variable : code.visible().subList(first, code.visible().size())) {
      if (dice.percent(chance)) {
        code.observe(variable);
      }
    }
  }

  private void statement(Place place) {
    budget--;
    cost += place.repeats();
    if (place.together() && dice.percent(12)) {
      simple.exchange(dice.of(boards));
    } else if (subgroups != Subgroups.NONE && dice.percent(18)) {
      simple.acrossLanes(subgroups.lanes);
    } else if (images.isPresent() && dice.percent(25)) {
      images.get().statement(simple.anySpread());
    } else if (expressions.picksFloat() && dice.percent(50)) {
      simple.roundFloats();
    } else if (!place.jumps().isEmpty() && dice.percent(place.depth() == 0 ? 3 : 16)) {
      guardedJump(place);
    } else if (budget > 0 && place.depth() < MAX_DEPTH && dice.percent(36)) {
      switch (dice.below(7)) {
        case 0, 1, 2 -> branch(place);
        case 3 -> switchStatement(place);
        default -> loop(place);
      }
    } else {
      simpleStatement(place);
    }
  }

  private void simpleStatement(Place place) {
    switch (dice.below(24)) {
      case 0, 1, 2, 3, 4 -> simple.declareLocal();
      case 5 -> simple.declareArray();
      case 6 -> {
        if (dice.percent(50)) {
          simple.declarePair();
        } else {
          simple.declareStruct();
        }
      }
      case 7 -> simple.swap(place.divergent());
      case 8 -> simple.count(!boards.isEmpty() && dice.percent(60));
      case 9 -> simple.privateAtomic(!boards.isEmpty() && dice.percent(60));
      case 10, 11, 12, 13 -> callIfCheap(place);
      default -> simple.assign(place.divergent());
    }
  }

  private void callIfCheap(Place place) {
    List<Callee> cheap =
        callees.stream()
            .filter(callee -> callee.cost() * place.repeats() < 8 * MAX_REPEATS)
            .toList();
    if (cheap.isEmpty()) {
      simple.assign(place.divergent());
      return;
    }
    Callee callee = dice.of(cheap);
    cost += callee.cost() * place.repeats();
    budget -= 3;
    simple.call(callee);
  }

  private Spread conditionSpread(Place place) {
    return place.together() && dice.percent(40) ? Spread.UNIFORM : simple.anySpread();
  }

  /** A jump out of code where all are together is taken by all, or it would strand a barrier. */
  private static Place within(Place outer, Spread condition) {
    Place inner = outer.inside(condition);
    return outer.together() && !inner.together() ? inner.allowing(List.of()) : inner;
  }

  private void jump(Place place) {
    String jump = dice.of(place.jumps());
    code.line(jump.equals("return") ? returnStatement.get() : jump + ";");
  }

  private void guardedJump(Place place) {
    Spread spread = place.together() ? Spread.UNIFORM : simple.anySpread();
    String condition =
        dice.percent(50)
            ? expressions.of(Type.BOOL, spread, 1)
            : expressions.below(dice.between(3, 7), spread) + " == 1u";
    code.block(
        "if (" + condition + ")",
        () -> {
          if (dice.percent(40)) {
            simple.assign(place.inside(spread).divergent());
          }
          jump(place);
        },
        "");
  }

  private void arm(Place place) {
    statements(place);
    if (!place.jumps().isEmpty() && dice.percent(12)) {
      jump(place);
    }
  }

  private void branch(Place place) {
    Spread spread = conditionSpread(place);
    Place inner = within(place, spread);
    code.block(
        "if (" + expressions.of(Type.BOOL, spread, dice.below(3)) + ")", () -> arm(inner), "");
    if (dice.percent(50)) {
      code.block("else", () -> arm(inner), "");
    }
  }

  private void switchStatement(Place place) {
    Spread spread = conditionSpread(place);
    Place entered = within(place, spread);
    Place inner =
        entered.allowing(
            Stream.concat(entered.jumps().stream(), Stream.of("break")).distinct().toList());
    int values = dice.between(3, 8);
    int scale = dice.percent(25) ? dice.between(2, 1000) : 1;
    List<String> labels = new ArrayList<>(List.of("default:"));
    for (int value = 0; value < values; value++) {
      labels.add(dice.below(labels.size() + 1), "case " + value * scale + "u:");
    }
    code.block(
        "switch ("
            + expressions.below(values, spread)
            + (scale > 1 ? " * " + scale + "u" : "")
            + ")",
        () -> {
          for (int arms = dice.between(1, 4); arms > 0 && !labels.isEmpty(); arms--) {
            String head =
                labels.remove(0)
                    + (!labels.isEmpty() && dice.percent(30) ? " " + labels.remove(0) : "");
            code.block(head, () -> arm(inner), dice.percent(65) ? " break;" : "");
          }
        },
        "");
  }

  private void loop(Place place) {
    int most =
        Math.min(
            dice.percent(10) ? dice.between(7, 16) : dice.between(1, 5),
            MAX_REPEATS / place.repeats());
    Spread spread = conditionSpread(place);
    boolean constant = dice.percent(40);
    // With a constant count, lanes part only by jumps, which a loop with barriers may not have.
    Place entered =
        within(place, constant && spread != Spread.DIVERGENT ? Spread.UNIFORM : spread)
            .repeated(Math.max(most, 1));
    Place inner =
        entered.allowing(
            Stream.concat(entered.jumps().stream(), Stream.of("break", "continue"))
                .distinct()
                .toList());
    String count = constant ? most + "u" : expressions.below(most + 1, spread);
    String name = code.freshName("i");
    Variable counter =
        Variable.constant(
            name, Type.UINT, inner.together() ? Spread.UNIFORM : Spread.MOSTLY_UNIFORM);
    Runnable body = () -> statements(inner);
    switch (dice.below(constant ? 12 : 6)) {
      // A counter that outlives its loop differs between lanes that left in different rounds.
      case 0 -> outlivingLoop(counter, "do", body, " while (++" + name + " < " + count + ");");
      case 1 -> outlivingLoop(counter, "while (" + name + "++ < " + count + ")", body, "");
      case 2 ->
          outlivingLoop(
              counter,
              "while (true)",
              () -> {
                code.line("if (" + name + "++ >= " + count + ") break;" + Shrinker.KEEP);
                body.run();
              },
              "");
      default -> {
        int step = dice.between(2, 5);
        String range =
            switch (dice.below(4)) {
              case 0 -> "%1$s = %2$s; %1$s != 0u; %1$s--";
              case 1 -> "%1$s = 1u; %1$s <= %2$s * " + step + "u; %1$s += " + step + "u";
              default -> "%1$s = 0u; %1$s < %2$s; %1$s++";
            };
        String hint =
            dice.of("", "", "[[dont_unroll]] ", "[[unroll]] ", constant ? "[[unroll]] " : "");
        code.block(
            hint + "for (uint " + range.formatted(name, count) + ")",
            () -> {
              code.visible().add(counter);
              body.run();
            },
            "");
      }
    }
  }

  private void outlivingLoop(Variable counter, String head, Runnable body, String tail) {
    code.declare("uint " + counter.access() + " = 0u;", counter);
    code.block(head, body, tail);
  }
}
