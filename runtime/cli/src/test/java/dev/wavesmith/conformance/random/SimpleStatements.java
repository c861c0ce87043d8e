package dev.wavesmith.conformance.random;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random statements that hold no others. Each is one line, and can be left out on its own. */
final class SimpleStatements {
  /** A function of the program. Its last parameter is {@code inout} if it {@code modifies}. */
  record Callee(String name, Type result, List<Variable> parameters, boolean modifies, int cost) {}

  private final Dice dice;
  private final Code code;
  private final Expressions expressions;

  SimpleStatements(Dice dice, Code code, Expressions expressions) {
    this.dice = dice;
    this.code = code;
    this.expressions = expressions;
  }

  Spread anySpread() {
    return dice.percent(35) ? Spread.MOSTLY_UNIFORM : Spread.DIVERGENT;
  }

  void declareLocal() {
    Type type = expressions.anyType();
    Spread spread = anySpread();
    String name = code.freshName("v");
    code.declare(
        type + " " + name + " = " + expressions.of(type, spread) + ";",
        Variable.mutable(name, type, spread));
  }

  /** Float arithmetic that rounds. Its result goes into a new variable or an old one. */
  void roundFloats() {
    List<Variable> old =
        code.visible().stream().filter(v -> v.writable() && v.type().floating()).toList();
    boolean declares = old.isEmpty() || dice.percent(50);
    Type fresh = expressions.floats().scalarType();
    Variable target =
        declares
            ? Variable.mutable(
                code.freshName("v"),
                fresh.withLength(dice.percent(25) ? dice.between(2, 4) : 1),
                anySpread())
            : dice.of(old);
    Type type = target.type();
    String name = code.freshName("r");
    code.line(
        "precise %s %s = %s;"
            .formatted(type, name, expressions.floats().rounded(type, target.spread())));
    code.observe(Variable.constant(name, type, target.spread()));
    String assignment =
        expressions.place(target, target.spread()) + " = " + Floats.storable(name, type) + ";";
    if (declares) {
      code.declare(type + " " + assignment, target);
    } else {
      code.line(assignment);
    }
  }

  void declareArray() {
    Type type = dice.percent(20) ? expressions.anyType() : expressions.scalarType();
    Spread spread = anySpread();
    int length = dice.percent(10) && type.length() == 1 ? dice.between(9, 24) : dice.between(2, 6);
    String name = code.freshName("a");
    String values =
        Stream.generate(() -> expressions.of(type, spread, 0))
            .limit(length)
            .collect(Collectors.joining(", "));
    code.declare(
        type + " " + name + "[" + length + "] = {" + values + "};",
        Variable.mutable(name + "[#]", type, spread).array(length));
  }

  void declareStruct() {
    Type first = expressions.anyType();
    Type second = expressions.scalarType();
    Spread spread = anySpread();
    String name = code.freshName("s");
    code.declare(
        "struct { %s one; %s two[2]; } %s = {%s, {%s, %s}};"
            .formatted(
                first,
                second,
                name,
                expressions.of(first, spread, 1),
                expressions.of(second, spread, 1),
                expressions.of(second, spread, 0)),
        Variable.mutable(name + ".one", first, spread),
        Variable.mutable(name + ".two[#]", second, spread).array(2));
  }

  /** Carries, borrows and the high halves of products. */
  void declarePair() {
    String function = dice.of("uaddCarry", "usubBorrow", "umulExtended", "imulExtended");
    Type type = function.startsWith("i") ? Type.INT : Type.UINT;
    Spread spread = anySpread();
    String high = code.freshName("v");
    String low = code.freshName("v");
    String operands = expressions.of(type, spread, 1) + ", " + expressions.of(type, spread, 1);
    String use =
        function.endsWith("Extended")
            ? "%s(%s, %s, %s)".formatted(function, operands, high, low)
            : "%s = %s(%s, %s)".formatted(low, function, operands, high);
    code.declare(
        "%s %s, %s; %s;".formatted(type, high, low, use),
        Variable.mutable(high, type, spread),
        Variable.mutable(low, type, spread));
  }

  /** Under divergent control flow, variables that hold uniform values are mostly left so. */
  private Variable target(boolean divergent) {
    List<Variable> writable = code.visible().stream().filter(Variable::writable).toList();
    Variable target = dice.of(writable);
    for (int draw = 0; draw < 2 && (target.spread() == Spread.DIVERGENT) != divergent; draw++) {
      target = writable.get(writable.size() - 1 - dice.below(dice.between(1, writable.size())));
    }
    return target;
  }

  void assign(boolean divergent) {
    Variable target = target(divergent);
    Type type = target.type();
    String place = expressions.place(target, target.spread());
    if (type.length() > 1 && dice.percent(40)) {
      place +=
          "["
              + (dice.percent(70)
                  ? "" + dice.below(type.length())
                  : expressions.below(type.length(), target.spread()))
              + "]";
      type = type.scalar();
    }
    String operator = type.isBool() || type.floating() ? "=" : dice.of("=", "=", "+=", "-=", "^=");
    code.line(place + " " + operator + " " + expressions.of(type, target.spread()) + ";");
  }

  /** In a loop, this makes phis that depend on one another. */
  void swap(boolean divergent) {
    Variable first = target(divergent);
    Variable second =
        dice.of(
            code.visible().stream()
                .filter(v -> v.writable() && v.type().equals(first.type()))
                .toList());
    String a = first.at("0");
    String b = second.at("1");
    code.line("{ %s held = %s; %s = %s; %s = held; }".formatted(first.type(), a, a, b, b));
  }

  void call(Callee callee) {
    List<String> arguments = new ArrayList<>();
    callee
        .parameters()
        .forEach(
            parameter -> arguments.add(expressions.of(parameter.type(), parameter.spread(), 1)));
    List<Variable> results = new ArrayList<>();
    String before = "";
    if (callee.modifies()) {
      Variable parameter = callee.parameters().get(arguments.size() - 1);
      String name = code.freshName("v");
      before =
          parameter.type() + " " + name + " = " + arguments.set(arguments.size() - 1, name) + "; ";
      results.add(Variable.mutable(name, parameter.type(), parameter.spread()));
    }
    String name = code.freshName("v");
    results.add(Variable.mutable(name, callee.result(), Spread.DIVERGENT));
    code.declare(
        before
            + callee.result()
            + " "
            + name
            + " = "
            + callee.name()
            + "("
            + String.join(", ", arguments)
            + ");",
        results.toArray(Variable[]::new));
  }

  /** Every atomic on one counter is the same operation, so their order does not matter. */
  void count(boolean inSharedMemory) {
    int operation = dice.below(Interface.COUNTER_OPERATIONS.size());
    Type type = dice.percent(30) ? Type.INT : Type.UINT;
    String counters =
        (inSharedMemory ? "shared" : "global") + (type.signed() ? "Signed" : "Unsigned");
    Spread spread = anySpread();
    code.line(
        "atomic%s(%s[%du + %s], %s);"
            .formatted(
                Interface.COUNTER_OPERATIONS.get(operation),
                counters,
                2 * operation,
                expressions.below(2, spread),
                expressions.of(type, spread, 1)));
  }

  /** An atomic whose result is used, on a word that no other invocation touches. */
  void privateAtomic(boolean inSharedMemory) {
    String word = inSharedMemory ? "sharedOwn[lid]" : "atomicOwn[gid]";
    String value = expressions.of(Type.UINT, anySpread(), 1);
    String atomic =
        dice.percent(25)
            ? Expressions.call(
                "atomicCompSwap",
                word,
                dice.percent(50)
                    ? "atomicOr(" + word + ", 0u) ^ " + expressions.below(2, Spread.DIVERGENT)
                    : value,
                value)
            : Expressions.call(
                "atomic" + (dice.percent(20) ? "Exchange" : dice.of(Interface.COUNTER_OPERATIONS)),
                word,
                value);
    String name = code.freshName("v");
    code.declare(
        "uint " + name + " = " + atomic + ";", Variable.mutable(name, Type.UINT, Spread.DIVERGENT));
  }

  /** Reads only lanes that are active, whichever those are, in subgroups of at least that size. */
  void acrossLanes(int lanes) {
    if (expressions.picksFloat()) {
      floatsAcrossLanes();
      return;
    }
    Type type = dice.percent(25) ? Type.BOOL : expressions.scalarType();
    String value = expressions.of(type, anySpread(), 1);
    String operation =
        type.isBool()
            ? dice.of("And", "Or", "Xor")
            : dice.of("Add", "Add", "Mul", "Min", "Max", "And", "Or", "Xor");
    String ballot = "subgroupBallot(" + expressions.of(Type.BOOL, anySpread(), 1) + ")";
    String activeLane = "subgroupInclusive" + dice.of("Min", "Max") + "(gl_SubgroupInvocationID)";
    String result =
        switch (dice.below(9)) {
          case 0, 1 -> "subgroup%s(%s)".formatted(operation, value);
          case 2, 3 ->
              "subgroup%s%s(%s)".formatted(dice.of("Inclusive", "Exclusive"), operation, value);
          case 4 ->
              "subgroupClustered%s(%s, %du)"
                  .formatted(
                      operation, value, 1 << dice.below(Integer.numberOfTrailingZeros(lanes) + 1));
          case 5 -> "subgroupBroadcastFirst(%s)".formatted(value);
          case 6 ->
              "subgroupShuffle(%s, %s)"
                  .formatted(
                      value,
                      dice.percent(50)
                          ? activeLane
                          : "subgroupBallotFindMSB(subgroupBallot(true))");
          case 7 ->
              dice.percent(30)
                  ? ballot + ".x"
                  : "subgroupBallot%sBitCount(%s)"
                      .formatted(dice.of("", "Inclusive", "Exclusive"), ballot);
          default ->
              dice.of(
                  "subgroupElect()",
                  "subgroupAllEqual(" + value + ")",
                  dice.of("subgroupAll(bool(", "subgroupAny(bool(") + value + "))");
        };
    String name = code.freshName("v");
    code.declare(
        "%1$s %2$s = %1$s(%3$s);".formatted(type, name, result),
        Variable.mutable(name, type, anySpread()));
  }

  private void floatsAcrossLanes() {
    Type type = expressions.floats().scalarType();
    String operation =
        dice.percent(20)
            ? dice.of("BroadcastFirst", "ExclusiveAdd")
            : dice.of("", "Inclusive") + dice.of("Add", "Min", "Max");
    String name = code.freshName("v");
    code.declare(
        "%s %s = subgroup%s(%s);"
            .formatted(type, name, operation, expressions.floats().addend(type, anySpread())),
        Variable.mutable(name, type, anySpread()));
  }

  /** Each invocation offers a value and takes another's. The whole workgroup must get here. */
  void exchange(Variable board) {
    String name = code.freshName("v");
    Spread spread = anySpread();
    code.declare(
        "%s = %s; barrier(); %s %s = %s; barrier();"
            .formatted(
                board.at("lid"),
                expressions.of(board.type(), Spread.DIVERGENT),
                board.type(),
                name,
                expressions.place(board, spread)),
        Variable.mutable(name, board.type(), spread));
  }
}
