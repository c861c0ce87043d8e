package dev.wavesmith.compiler.nir.text;

import dev.wavesmith.compiler.nir.NirChecker;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.nir.Shader.ResourceKind;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.LimitException;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.Assumption;
import dev.wavesmith.generated.nir.NirBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads the text that {@link NirPrinter} writes, and checks it as input that a person edited. */
public final class NirParser {

  /** A loop phi whose next value is defined further down. */
  private record Pending(int phi, String next, int line) {}

  private static final class Construct {
    final int kind;
    final String label;
    final int line;
    final List<Pending> phis = new ArrayList<>();
    boolean inElse;

    Construct(int kind, String label, int line) {
      this.kind = kind;
      this.label = label;
      this.line = line;
    }
  }

  private final Tokens tokens;
  private final NirBuilder b;
  private final Nir nir;
  private final Shader shader;
  private final Map<String, Integer> opcodes = new HashMap<>();
  private final Set<Integer> valueWidths = new HashSet<>();
  private final Map<String, Integer> values = new HashMap<>();
  private final Map<String, Integer> handles = new HashMap<>();
  private final Deque<Construct> open = new ArrayDeque<>();

  /** By position. */
  private final IntList lines = new IntList();

  /** LOOP or END where a phi may come, and otherwise NONE. */
  private int phisFollow = Nir.NONE;

  private NirParser(String text, NirBuilder b) {
    this.b = b;
    nir = b.nir();
    tokens = new Tokens(text);
    shader = new DeclarationParser(tokens).parse();
    for (int op = 0; op < nir.table().size(); op++) {
      if (!nir.table().has(op, OpTable.STRUCTURAL)) {
        opcodes.put(Spelling.of(nir.table().info(op)), op);
        valueWidths.add(nir.table().width(op));
      }
    }
  }

  /**
   * Builds the text's instructions. The builder must have been started in the verbatim mode. As
   * after the SPIR-V reader, a value may be used outside the construct that defines it.
   *
   * @throws CompileException with the line of the first fault
   */
  public static Shader parse(String text, NirBuilder builder) {
    NirParser parser = new NirParser(text, builder);
    try {
      parser.body();
    } catch (LimitException e) {
      throw parser.tokens.error(Objects.requireNonNull(e.getMessage()));
    } catch (NirChecker.Fault fault) {
      throw Tokens.errorAt(parser.lines.get(fault.position()), fault.reason());
    }
    return parser.shader;
  }

  private void body() {
    for (boolean more = !tokens.peek().isEmpty(); more; more = tokens.nextLine()) {
      statement();
      while (lines.size() < nir.size()) {
        lines.add(tokens.line());
      }
    }
    if (!open.isEmpty()) {
      throw Tokens.errorAt(open.getLast().line, "this is never closed");
    }
    NirChecker.check(nir, false);
  }

  private void statement() {
    int marker = phisFollow;
    phisFollow = Nir.NONE;
    if (tokens.accept("}")) {
      close();
    } else if (!b.isReachable()) {
      throw tokens.error("this can never run");
    } else if (tokens.accept("if")) {
      b.beginIf(operand(1));
      begin(Nir.IF, "");
    } else if (tokens.accept("block")) {
      begin(Nir.BLOCK, label(b.beginBlock(), tokens.name('@', "a label")));
    } else if (tokens.accept("loop")) {
      String label = tokens.name('@', "a label");
      Nir.Unroll unroll =
          tokens.accept("unroll") ? tokens.oneOf(Nir.Unroll.values()) : Nir.Unroll.DEFAULT;
      begin(Nir.LOOP, label(b.beginLoop(unroll), label));
      phisFollow = Nir.LOOP;
    } else if (tokens.accept("exit")) {
      Integer handle = handles.get(tokens.peek());
      if (handle == null) {
        throw tokens.expected("the label of an open block or loop");
      }
      tokens.take();
      b.exit(handle);
    } else if (tokens.peek().startsWith("%")) {
      definition(marker);
    } else if (operation() != Nir.NONE) {
      throw tokens.error("its result needs a name");
    }
  }

  // Control flow

  private String label(int handle, String label) {
    if (handles.put(label, handle) != null) {
      throw tokens.error(label + " is already open");
    }
    return label;
  }

  private void begin(int kind, String label) {
    tokens.expect("{");
    open.add(new Construct(kind, label, tokens.line()));
  }

  private void close() {
    Construct construct = open.peekLast();
    if (construct == null) {
      throw tokens.error("nothing is open");
    }
    if (construct.kind == Nir.IF && !construct.inElse && tokens.accept("else")) {
      tokens.expect("{");
      construct.inElse = true;
      b.beginElse();
      return;
    }
    for (Pending pending : construct.phis) {
      b.setNext(pending.phi(), resolve(pending.next(), nir.width(pending.phi()), pending.line()));
    }
    open.removeLast();
    handles.remove(construct.label);
    b.end();
    phisFollow = Nir.END;
  }

  private int phi(int marker) {
    if (marker == Nir.NONE) {
      throw tokens.error("a phi must follow the start of a loop or the end of a construct");
    }
    phisFollow = marker;
    tokens.expect("<");
    int width = tokens.number(1, Short.MAX_VALUE);
    if (!valueWidths.contains(width)) {
      throw tokens.error("no value has " + width + " bits");
    }
    tokens.expect(">");
    tokens.expect("(");
    IntList operands = new IntList();
    operands.add(operand(width));
    int phi;
    if (marker == Nir.LOOP) {
      tokens.expect(",");
      phi = b.loopPhi(operands.get(0));
      open.getLast().phis.add(new Pending(phi, tokens.take(), tokens.line()));
    } else {
      while (tokens.accept(",")) {
        operands.add(operand(width));
      }
      phi = b.phi(operands.array(), operands.size());
    }
    tokens.expect(")");
    return phi;
  }

  // Operations

  private void definition(int marker) {
    String name = tokens.name('%', "a value's name");
    tokens.expect("=");
    int value = tokens.accept("phi") ? phi(marker) : operation();
    if (value == Nir.NONE) {
      throw tokens.error("the operation has no result");
    }
    if (values.put(name, value) != null) {
      throw tokens.error(name + " is defined twice");
    }
  }

  private int operation() {
    int op = opcode();
    OpTable.Info info = nir.table().info(op);
    if (nir.table().has(op, OpTable.LOWERED)) {
      throw tokens.error("only lowering may make " + info.name());
    }
    int[] operands = new int[info.parameters().size()];
    tokens.expect("(");
    for (int i = 0; i < operands.length; i++) {
      if (i > 0) {
        tokens.expect(",");
      }
      operands[i] = argument(info.parameters().get(i));
    }
    tokens.expect(")");
    b.forbid(nir.table().has(op, OpTable.FLOAT) && tokens.accept("forbid") ? assumptions() : 0);
    int result = b.build(op, operands, operands.length);
    checkConstants(nir.size() - 1, info);
    return result;
  }

  private int opcode() {
    String name = tokens.take();
    List<Integer> widths = new ArrayList<>();
    if (tokens.accept("<")) {
      do {
        widths.add(tokens.number(1, Short.MAX_VALUE));
      } while (tokens.accept(","));
      tokens.expect(">");
    }
    Integer op = opcodes.get(Spelling.of(name, widths));
    if (op == null) {
      throw tokens.error("there is no operation " + Spelling.of(name, widths));
    }
    return op;
  }

  private int argument(OpTable.Parameter parameter) {
    if (!parameter.constant() && parameter.members().isEmpty()) {
      return operand(parameter.width());
    }
    tokens.expect(parameter.name());
    tokens.expect(":");
    if (!parameter.members().isEmpty()) {
      return b.constant(parameter.width(), tokens.oneOf(parameter.members()));
    }
    int constant = operand(parameter.width());
    if (!nir.isConstant(constant)) {
      throw tokens.error(parameter.name() + " must be a constant");
    }
    return constant;
  }

  private int assumptions() {
    int forbidden = 0;
    do {
      forbidden |= 1 << tokens.oneOf(Assumption.NAMES);
    } while (!tokens.peek().isEmpty());
    return forbidden;
  }

  private int operand(int width) {
    return resolve(tokens.take(), width, tokens.line());
  }

  private int resolve(String text, int width, int line) {
    if (text.equals("undefined")) {
      return b.undefined(width);
    }
    Integer value = values.get(text);
    if (value != null && nir.width(value) == width) {
      return value;
    }
    Long bits = Spelling.bitsOf(text, width);
    if (bits == null) {
      boolean isUnknown = value == null && text.startsWith("%");
      throw Tokens.errorAt(
          line,
          isUnknown
              ? text + " is not defined before"
              : "'" + text + "' is not a value of " + width + " bits");
    }
    return b.constant(width, bits);
  }

  private void checkConstants(int at, OpTable.Info info) {
    if (!b.admits(at)) {
      throw tokens.error("a constant of " + info.name() + " is out of range");
    }
    switch (info.name()) {
      case "load_variable", "store_variable", "variable_address" ->
          declared(at, "variable", shader.variableBytes().size());
      case "resource" -> {
        ResourceKind kind =
            shader.resources().get(declared(at, "resource", shader.resources().size())).kind();
        if (descriptorWidth(kind, nir.constantOperand(at, 2)) != nir.width(at)) {
          throw tokens.error(
              "a " + Spelling.of(kind) + " has no such part of " + nir.width(at) + " bits");
        }
      }
      default -> {}
    }
  }

  private int declared(int at, String what, int count) {
    long number = nir.bits(nir.operand(at, 0));
    if (number >= count) {
      throw tokens.error(what + " " + number + " is not declared");
    }
    return (int) number;
  }

  /** 0 if the resource has no such part. */
  private static int descriptorWidth(ResourceKind kind, int part) {
    return switch (kind) {
      case COMBINED_TEXTURE_SAMPLER -> part == 0 ? 256 : part == 1 ? 128 : 0;
      case IMAGE, TEXTURE -> part == 0 ? 256 : 0;
      case STORAGE_BUFFER, UNIFORM_BUFFER, SAMPLER, TEXEL_BUFFER -> part == 0 ? 128 : 0;
    };
  }
}
