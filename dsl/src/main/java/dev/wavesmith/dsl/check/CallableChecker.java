package dev.wavesmith.dsl.check;

import dev.wavesmith.core.machine.InstructionInfo;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.core.tools.Lanes;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Signature.Kind;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.syntax.Expr;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Checks that the head of a definition has only what its keyword gives a meaning to. */
final class CallableChecker {
  /** The traits of operations and intrinsics. */
  private static final List<String> TRAITS =
      Stream.concat(OpTable.STATED_TRAITS.stream(), Stream.of("any_order", "by_pass")).toList();

  /** A matcher names an operand with one hexadecimal digit. */
  private static final int MAX_OPERANDS = 16;

  private static final int MAX_REGISTER_BITS = 512;

  /** The builder packs them into one int. */
  private static final int MAX_GENERICS = 3;

  /** What the emulator holds for the inputs of one meaning, or for its results. */
  private static final int MAX_DWORDS = Lanes.MAX_ROWS;

  private CallableChecker() {}

  /** What needs no widths, so that it also holds for a helper. */
  static void checkHead(Item.Callable item) {
    boolean isOpcode = item.kind().equals("op") || item.kind().equals("intrinsic");
    boolean isInstruction = item.kind().equals("instr");
    boolean isLlvm = item.kind().equals("llvm");
    String kind = "'" + item.kind() + "'";
    Expr where = item.where();
    if (where != null && !isOpcode) {
      throw new CheckFailure(
          where.span(), "only an op or intrinsic has a 'where' clause", "remove it");
    }
    if (item.kind().equals("fn") && !item.clauses().isEmpty()) {
      throw new CheckFailure(
          item.clauses().get(0).value().span(), "a 'fn' has no clauses", "remove the clause");
    }
    for (Name trait : item.traits()) {
      if (!isOpcode && !isInstruction && !isLlvm) {
        throw new CheckFailure(trait.span(), "a " + kind + " has no traits", "remove them");
      } else if (isOpcode && !TRAITS.contains(trait.text())) {
        throw Declarations.unknown(trait, "trait", TRAITS);
      }
    }
    require(
        item,
        isInstruction || item.results().size() <= 1,
        "only an instruction has several results",
        "join them, or split the definition");
    require(
        item,
        !item.kind().equals("op") || (item.body() != null && item.results().size() == 1),
        "an op has one result and a formula",
        "write '-> type = formula'");
    require(
        item,
        item.generics().isEmpty() || !(isInstruction || item.kind().equals("role")),
        "an instruction or role has fixed widths",
        "write the family with 'each'");
    require(
        item,
        isLlvm != item.text().isEmpty(),
        "an 'llvm' has text, and nothing else does",
        isLlvm ? "write its lines between double quotes" : "remove the text");
    Declarations.requireDistinct(
        item.parameters().stream().map(Item.Parameter::name).toList(), "operands");
  }

  static void check(Item.Callable item, Signature instance) {
    List<Parameter> inputs = instance.parameters();
    List<Parameter> all = Stream.concat(inputs.stream(), instance.results().stream()).toList();
    boolean isNir =
        instance.kind().isOpcode()
            || instance.kind() == Kind.FUNCTION
            || instance.kind() == Kind.LLVM;
    boolean countsResults = Set.of(Kind.FUNCTION, Kind.INSTR, Kind.ROLE).contains(instance.kind());
    require(
        item,
        (countsResults ? all : inputs).size() <= MAX_OPERANDS,
        "this has more than " + MAX_OPERANDS + " operands",
        "join some into a wider one");
    require(
        item,
        instance.generics().size() <= MAX_GENERICS,
        "this has more than " + MAX_GENERICS + " generic widths",
        "write some of them with 'each'");
    require(
        item,
        dwords(inputs) <= MAX_DWORDS && dwords(instance.results()) <= MAX_DWORDS,
        "the operands have more than " + MAX_DWORDS + " dwords",
        "use narrower ones");
    require(
        item,
        isNir || all.stream().allMatch(operand -> operand.width() <= MAX_REGISTER_BITS),
        "a run of registers has at most " + MAX_REGISTER_BITS + " bits",
        "use a narrower operand");
    require(
        item,
        !isNir
            || all.stream()
                .map(Parameter::place)
                .allMatch(Set.of(Place.ANY, Place.CONST, Place.UNIFORM)::contains),
        "NIR has no registers",
        "use a plain type, 'const' or 'uniform'");
    require(
        item,
        instance.results().stream()
            .noneMatch(result -> result.isConstant() && result.members().isEmpty()),
        "a result cannot be 'const'",
        "remove the word");
    require(
        item,
        !instance.has("commutative")
            || (inputs.size() >= 2 && areAlike(inputs.get(0), inputs.get(1))),
        "only two first operands of one type can be exchanged",
        "remove 'commutative'");
    require(
        item,
        all.stream()
            .filter(operand -> operand.place() == Place.SOME)
            .allMatch(operand -> instance.kind() == Kind.INSTR && operand.width() > Long.SIZE),
        "only an instruction's operand of more than 64 bits can be 'some'",
        "remove the word");
    require(
        item,
        instance.results().stream().noneMatch(result -> result.place() == Place.SOME)
            || inputs.stream()
                .anyMatch(
                    input -> input.isConstant() && input.name().equals(InstructionInfo.CHANNELS)),
        "nothing says how many registers this result has",
        "add the immediate '" + InstructionInfo.CHANNELS + "', with a bit for each");
  }

  private static boolean areAlike(Parameter a, Parameter b) {
    return a.width() == b.width() && a.place() == b.place() && !a.isConstant();
  }

  private static int dwords(List<Parameter> operands) {
    return operands.stream().mapToInt(operand -> Lanes.rows(operand.width())).sum();
  }

  private static void require(Item item, boolean holds, String message, String fix) {
    if (!holds) {
      throw new CheckFailure(item.name().span(), message, fix);
    }
  }
}
