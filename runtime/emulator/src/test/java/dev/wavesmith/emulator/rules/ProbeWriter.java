package dev.wavesmith.emulator.rules;

import static dev.wavesmith.emulator.rules.ProbeRunner.COLUMN_BYTES;
import static dev.wavesmith.emulator.rules.ProbeRunner.DATA_ROW_BYTES;
import static dev.wavesmith.emulator.rules.ProbeRunner.ROW_BYTES;

import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.dsl.model.Pattern;
import dev.wavesmith.dsl.model.Rule;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.emulator.rules.Operands.Operand;
import dev.wavesmith.emulator.rules.Operands.Use;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a shader that computes a rule's pattern from chosen operands, and stores the result. */
final class ProbeWriter {
  /** The operations that lowering makes from one which the text can name. */
  private static final List<String> MADE_FROM_OTHERS =
      List.of("load_scratch", "store_scratch", "load_constant");

  private static final String ACCESS = "(?:load|store|atomic|compare_swap)_(.*)";
  private static final int TOLERANCE = 4;

  private final Operands operands;
  private final List<String> assumptions;
  private final SplittableRandom random;
  private final StringBuilder body = new StringBuilder();
  private final List<Probe.Column> columns = new ArrayList<>();
  private final IdentityHashMap<Operand, String> loaded = new IdentityHashMap<>();
  private final String space;
  private int count;

  private ProbeWriter(Operands operands, List<String> assumptions, SplittableRandom random) {
    this.operands = operands;
    this.assumptions = assumptions;
    this.random = random;
    String[] found = {""};
    operands
        .rule
        .pattern()
        .forEachPart(
            part -> {
              if (part instanceof Pattern.Node node && node.op().name().matches(ACCESS)) {
                found[0] = node.op().name().replaceAll(ACCESS, "$1");
              }
            });
    space = found[0];
  }

  /** Whether the pattern can be spelled in NIR text. */
  static boolean canWrite(Rule rule) {
    boolean[] can = {rule.root().kind().isOpcode()};
    rule.pattern()
        .forEachPart(
            part -> {
              if (part instanceof Pattern.Node node) {
                Signature op = node.op();
                can[0] &= !op.has("lowered") || MADE_FROM_OTHERS.contains(op.name());
                can[0] &=
                    op.parameters().stream()
                        .allMatch(p -> p.width() <= 128 || p.name().equals("descriptor"));
              }
            });
    return can[0];
  }

  /** {@code assumptions} are the members of the enumeration Assumption. */
  static Probe write(
      Operands operands, List<String> assumptions, int waveSize, SplittableRandom random) {
    return new ProbeWriter(operands, assumptions, random).write(waveSize);
  }

  private Probe write(int waveSize) {
    Signature root = operands.rule.root();
    boolean hasIdleLanes = root.has("convergent") && random.nextBoolean();
    int invocations = hasIdleLanes ? waveSize - 5 : waveSize;
    line("%lane = local_id(axis: x_axis)");
    line("%group = iand<32>(" + let("workgroup_id(axis: x_axis)") + ", 63)");
    line("%id = iadd<32>(" + let("imul<32>(%group, " + waveSize + ")") + ", %lane)");
    line("%zero = load_push_constant<32>(" + ProbeRunner.ZERO_AT + ")");
    line("%inputs = resource<128>(variable: 0, 0, part: 0)");
    line("%results = resource<128>(variable: 1, 0, part: 0)");
    line("%data = resource<128>(variable: 2, 0, part: 0)");
    copyData(true);
    String result = value(operands.rule.pattern());
    int width = root.width() == 1 ? 32 : Math.min(root.width(), 128);
    if (width != 0 && !Operands.asks(operands.rule, "is_unused")) {
      String stored =
          root.width() == 1
              ? asInteger(result)
              : root.width() == width
                  ? result
                  : let(
                      "quad<%d>(%s, index: %d)"
                          .formatted(root.width(), result, root.width() / width - 1));
      String at = let("imul<32>(%id, " + ROW_BYTES + ")");
      line(
          "store_buffer<"
              + width
              + ">(%results, "
              + at
              + ", "
              + stored
              + ", access: plain_access)");
    }
    copyData(false);
    boolean isFloat = width != 0 && root.results().get(0).isFloat();
    return new Probe(
        declarations(invocations, waveSize) + body,
        columns,
        width,
        !isFloat ? Probe.BITS : operands.isInexact ? TOLERANCE : 0);
  }

  /** The variable is too large to become values. */
  private String declarations(int invocations, int waveSize) {
    byte[] table = new byte[DATA_ROW_BYTES];
    random.nextBytes(table);
    return """
        shader "probe"
        workgroup_size %d 1 1
        push_constant_bytes %d
        shared_bytes %d
        resource 0 set 0 binding 0 storage_buffer
        resource 1 set 0 binding 1 storage_buffer
        resource 2 set 0 binding 2 storage_buffer
        resource 3 set 0 binding 5 texel_buffer
        %s
        variable 0 bytes 4096
        table %s
        """
        .formatted(
            invocations,
            ProbeRunner.PUSH_BYTES,
            waveSize * DATA_ROW_BYTES,
            body.indexOf("resource<256>") < 0
                ? ""
                : "resource 4 set 0 binding 3 %s\nresource 5 set 0 binding 6 sampler"
                    .formatted(body.indexOf("_texture") < 0 ? "image" : "texture"),
            HexFormat.of().formatHex(table));
  }

  /** Shared and private memory start as a copy of the data, and are copied back at the end. */
  private void copyData(boolean inward) {
    if (!space.equals("shared") && !space.equals("scratch")) {
      return;
    }
    boolean isShared = space.equals("shared");
    int width = isShared ? 128 : 64;
    String row = let("imul<32>(%id, " + DATA_ROW_BYTES + ")");
    String own = isShared ? let("imul<32>(%lane, " + DATA_ROW_BYTES + ")") : "%zero";
    fence(isShared && !inward);
    for (int offset = 0; offset < DATA_ROW_BYTES; offset += width / Byte.SIZE) {
      String data = "%data, " + let("iadd<32>(" + row + ", " + offset + ")");
      String inner =
          (isShared ? "" : "variable: 0, ") + let("iadd<32>(" + own + ", " + offset + ")");
      String memory = isShared ? "shared" : "variable";
      String moved = let(access("load", inward ? "buffer" : memory, width, inward ? data : inner));
      line(
          access(
              "store", inward ? memory : "buffer", width, (inward ? inner : data) + ", " + moved));
    }
    fence(isShared && inward);
  }

  private static String access(String verb, String memory, int width, String operands) {
    return "%s_%s<%d>(%s%s)"
        .formatted(
            verb,
            memory,
            width,
            operands,
            memory.equals("variable") ? "" : ", access: plain_access");
  }

  private void fence(boolean needed) {
    if (needed) {
      line("release(scope: workgroup_scope, memory: shared_memory_only)");
      line("workgroup_barrier()");
      line("acquire(scope: workgroup_scope, memory: shared_memory_only)");
    }
  }

  /** A select can take its condition from SCC or absorb a negation; an xor needs the plain mask. */
  private String asInteger(String condition) {
    String used =
        random.nextBoolean()
            ? condition
            : let("ixor<1>(" + condition + ", " + let("ult<32>(%id, %zero)") + ")");
    return let("bcsel<32>(" + used + ", 7, %zero)");
  }

  private String value(Pattern pattern) {
    if (pattern instanceof Pattern.Literal literal) {
      return constant(literal.width(), literal.bits());
    } else if (pattern instanceof Pattern.Leaf leaf) {
      Operand operand = operands.of(leaf);
      if (operand.isConstant()) {
        return constant(leaf.width(), operand.bits());
      }
      return loaded.computeIfAbsent(operand, unused -> leaf(leaf.width(), operand));
    }
    Pattern.Node node = (Pattern.Node) pattern;
    List<String> arguments = new ArrayList<>();
    for (int i = 0; i < node.operands().size(); i++) {
      Signature.Parameter parameter = node.op().parameters().get(i);
      String argument = value(node.operands().get(i));
      if (!parameter.members().isEmpty()) {
        argument = parameter.members().get(Integer.decode(argument));
      }
      arguments.add(parameter.isConstant() ? parameter.name() + ": " + argument : argument);
    }
    return operation(node.op(), arguments);
  }

  private String operation(Signature op, List<String> arguments) {
    if (op.name().equals("load_constant")) {
      return let("load_table<" + op.generics().get(0) + ">(" + arguments.get(1) + ")");
    } else if (op.name().endsWith("_scratch")) {
      return scratch(op.generics().get(0), arguments);
    }
    String forbidden =
        IntStream.range(0, op.usesFloats() ? assumptions.size() : 0)
            .filter(bit -> (operands.rule.assumptions() >> bit & 1) == 0)
            .mapToObj(assumptions::get)
            .collect(Collectors.joining(" "));
    String call =
        op
            + "("
            + String.join(", ", arguments)
            + ")"
            + (forbidden.isEmpty() ? "" : " forbid " + forbidden);
    return op.width() == 0 ? line(call) : let(call);
  }

  /** A variable has no wide accesses, so they come from merging those of its dwords. */
  private String scratch(int width, List<String> arguments) {
    int piece = width > 64 ? 32 : width;
    List<String> pieces = new ArrayList<>();
    for (int i = 0; i < width / piece; i++) {
      String at = "variable: 0, " + let("iadd<32>(" + arguments.get(0) + ", " + 4 * i + ")");
      if (arguments.size() == 1) {
        pieces.add(let(access("load", "variable", piece, at)));
      } else {
        String data = arguments.get(1);
        String part =
            piece == width ? data : let("dword<" + width + ">(" + data + ", index: " + i + ")");
        line(access("store", "variable", piece, at + ", " + part));
      }
    }
    return pieces.isEmpty()
        ? ""
        : let(
            (piece == width ? "u2u<" + Math.max(32, width) + ", " + width + ">" : "pack_" + width)
                + "("
                + String.join(", ", pieces)
                + ")");
  }

  private String leaf(int width, Operand operand) {
    String row = operand.isUniform() ? "%group" : "%id";
    if (operand.use() == Use.DESCRIPTOR) {
      return width == 256
          ? let("resource<256>(variable: 4, 0, part: 0)")
          : width == 64 ? dataAddress() : "%data";
    } else if (operand.use() == Use.TEXEL_BUFFER || operand.use() == Use.SAMPLER) {
      return let(
          "resource<128>(variable: %d, 0, part: 0)"
              .formatted(operand.use() == Use.SAMPLER ? 5 : 3));
    } else if (operand.use() == Use.OWN_TEXEL) {
      return "%id";
    } else if (operand.use() == Use.ADDRESS) {
      return address(row, operand.bits());
    }
    int column = columns.size();
    columns.add(new Probe.Column(operand.numbers(), width == 1 ? 32 : width));
    String at =
        let(
            "iadd<32>("
                + let("imul<32>(" + row + ", " + ROW_BYTES + ")")
                + ", "
                + column * COLUMN_BYTES
                + ")");
    String value = let("load_constant_buffer<" + Math.max(32, width) + ">(%inputs, " + at + ")");
    if (width == 1) {
      value = let("ilt<32>(" + value + ", 1)");
    } else if (width < 32) {
      value = let("u2u<" + width + ", 32>(" + value + ")");
    }
    // An xor with a zero that the compiler cannot see hides the conversion from the rules.
    if (width < 32 && random.nextInt(4) != 0) {
      String zero = let(width == 1 ? "ine<32>(%zero, 0)" : "u2u<" + width + ", 32>(%zero)");
      value = let("ixor<" + width + ">(" + value + ", " + zero + ")");
    }
    return width > 64 || operand.bits() == Bits.ones(width)
        ? value
        : masked(value, width, operand.bits());
  }

  /** Half of the time the rules see only the facts about the value, and not the mask itself. */
  private String masked(String value, int width, long mask) {
    String and = "iand<" + width + ">(%s, " + constant(width, mask) + ")";
    String masked = let(and.formatted(value));
    return random.nextBoolean()
        ? masked
        : let(
            "ixor<"
                + width
                + ">("
                + masked
                + ", "
                + let(and.formatted(let("u2u<" + width + ", 32>(%zero)")))
                + ")");
  }

  private String address(String row, long stride) {
    return switch (space) {
      case "buffer", "constant_buffer", "uniform" -> let("imul<32>(" + row + ", " + stride + ")");
      case "shared" -> let("imul<32>(" + (row.equals("%id") ? "%lane" : row) + ", " + stride + ")");
      case "global", "unchanged" -> {
        String base = dataAddress();
        String offset = let("u2u<64, 32>(" + let("imul<32>(" + row + ", " + stride + ")") + ")");
        yield let("iadd<64>(" + base + ", " + offset + ")");
      }
      // The other memories are as small as one row of the data.
      default ->
          let(
              "iand<32>("
                  + let("imul<32>(" + row + ", 8)")
                  + ", "
                  + (stride % 16 == 0 ? 16 : 8)
                  + ")");
    };
  }

  private String dataAddress() {
    return let("load_push_constant<64>(" + ProbeRunner.ADDRESS_AT + ")");
  }

  private static String constant(int width, long bits) {
    return width == 1
        ? String.valueOf(bits != 0)
        : "0x" + Long.toHexString(bits & Bits.ones(width));
  }

  private String let(String expression) {
    String name = "%v" + count++;
    line(name + " = " + expression);
    return name;
  }

  private String line(String text) {
    body.append(text).append('\n');
    return "";
  }
}
