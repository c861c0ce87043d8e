package dev.wavesmith.compiler.nir.text;

import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.core.nir.OpTable;
import dev.wavesmith.generated.nir.Assumption;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Writes a shader as text that {@link NirParser} reads back.
 *
 * <pre>
 * shader "main"
 * workgroup_size 64 1 1
 * resource 0 set 0 binding 1 storage_buffer
 *
 * %0 = local_id(axis: x_axis)
 * loop &#64;0 unroll always {
 *   %1 = phi&lt;32&gt;(1.0, %2)
 *   %2 = fmul&lt;32&gt;(%1, 0.5) forbid contraction
 *   ...
 * </pre>
 */
public final class NirPrinter {
  private static final int TABLE_BYTES_PER_LINE = 32;

  /** Keeps the text linear in the size of a deeply nested shader. */
  private static final int DEEPEST_INDENT = 40;

  private final Nir nir;
  private final StringBuilder out = new StringBuilder();

  /** By position: the number of a value, or the label of a block or loop. */
  private final int[] names;

  private int depth;

  private NirPrinter(Nir nir) {
    this.nir = nir;
    names = new int[nir.size()];
    int values = 0;
    int labels = 0;
    for (int at = nir.skipFillers(0); at < nir.size(); at = nir.skipFillers(at + 1)) {
      if (nir.op(at) == Nir.BLOCK || nir.op(at) == Nir.LOOP) {
        names[at] = labels++;
      } else if (nir.width(at) != 0) {
        names[at] = values++;
      }
    }
  }

  public static String print(Shader shader, Nir nir) {
    NirPrinter printer = new NirPrinter(nir);
    printer.declarations(shader);
    for (int at = nir.skipFillers(0); at < nir.size(); at = nir.skipFillers(at + 1)) {
      printer.instruction(at);
    }
    return printer.out.toString();
  }

  private void line(String text) {
    out.append("  ".repeat(Math.min(depth, DEEPEST_INDENT))).append(text).append('\n');
  }

  private void declarations(Shader shader) {
    line((shader.kernel() == null ? "shader" : "kernel") + " " + quoted(shader.name()));
    line(
        "workgroup_size " + (shader.hasFixedSize() ? joined(shader.workgroupSize(), " ") : "open"));
    KernelSignature kernel = shader.kernel();
    if (kernel != null) {
      for (KernelSignature.Parameter p : kernel.parameters()) {
        line(
            "argument %s %s offset %d bytes %d alignment %d"
                .formatted(
                    quoted(p.name()), Spelling.of(p.kind()), p.offset(), p.bytes(), p.alignment()));
      }
    } else if (shader.pushConstantBytes() != 0) {
      line("push_constant_bytes " + shader.pushConstantBytes());
    }
    if (shader.sharedBytes() != 0) {
      line("shared_bytes " + shader.sharedBytes());
    }
    for (int i = 0; i < shader.resources().size(); i++) {
      line("resource " + i + " " + describe(shader.resources().get(i)));
    }
    for (int i = 0; i < shader.variableBytes().size(); i++) {
      line("variable " + i + " bytes " + shader.variableBytes().get(i));
    }
    ByteBuffer tables = shader.tables();
    for (int at = 0; at < tables.limit(); at += TABLE_BYTES_PER_LINE) {
      byte[] bytes = new byte[Math.min(TABLE_BYTES_PER_LINE, tables.limit() - at)];
      tables.get(at, bytes);
      line("table " + HexFormat.of().formatHex(bytes));
    }
    line("");
  }

  private static String quoted(String name) {
    return '"' + URLEncoder.encode(name, StandardCharsets.UTF_8) + '"';
  }

  private static String describe(Shader.Resource resource) {
    String array =
        switch (resource.arrayLength()) {
          case Shader.Resource.SINGLE -> "";
          case Shader.Resource.UNSIZED -> " array unsized";
          default -> " array " + resource.arrayLength();
        };
    return "set "
        + resource.set()
        + " binding "
        + resource.binding()
        + " "
        + Spelling.of(resource.kind())
        + array
        + (resource.isReadOnly() ? " read_only" : "");
  }

  private static String joined(List<Integer> numbers, String separator) {
    return numbers.stream().map(String::valueOf).collect(Collectors.joining(separator));
  }

  private void instruction(int at) {
    switch (nir.op(at)) {
      case Nir.IF -> open("if " + operand(nir.operand(at, 0), false));
      case Nir.BLOCK -> open("block @" + names[at]);
      case Nir.LOOP ->
          open(
              "loop @"
                  + names[at]
                  + (nir.unroll(at) == Nir.Unroll.DEFAULT
                      ? ""
                      : " unroll " + Spelling.of(nir.unroll(at))));
      case Nir.ELSE -> {
        if (nir.skipFillers(at + 1) != nir.link(at)) {
          depth--;
          open("} else");
        }
      }
      case Nir.END -> {
        depth--;
        line("}");
      }
      case Nir.EXIT -> line("exit @" + names[nir.link(at)]);
      case Nir.PHI -> line(phi(at));
      default -> line(operation(at));
    }
  }

  private void open(String head) {
    line(head + " {");
    depth++;
  }

  private String phi(int at) {
    StringJoiner text =
        new StringJoiner(", ", "%" + names[at] + " = phi<" + nir.width(at) + ">(", ")");
    for (int i = 0; i < nir.operandCount(at); i++) {
      text.add(operand(nir.operand(at, i), false));
    }
    return text.toString();
  }

  private String operation(int at) {
    OpTable.Info info = nir.table().info(nir.op(at));
    boolean isFloat = nir.has(at, OpTable.FLOAT);
    String result = nir.width(at) == 0 ? "" : "%" + names[at] + " = ";
    StringJoiner text =
        new StringJoiner(
            ", ", result + Spelling.of(info) + "(", ")" + (isFloat ? forbidden(at) : ""));
    for (int i = 0; i < nir.operandCount(at); i++) {
      OpTable.Parameter parameter = info.parameters().get(i);
      if (!parameter.members().isEmpty()) {
        text.add(parameter.name() + ": " + parameter.members().get(nir.constantOperand(at, i)));
      } else {
        text.add(
            (parameter.constant() ? parameter.name() + ": " : "")
                + operand(nir.operand(at, i), isFloat));
      }
    }
    return text.toString();
  }

  private String forbidden(int at) {
    StringJoiner text = new StringJoiner(" ", " forbid ", "").setEmptyValue("");
    for (int i = 0; i < Assumption.NAMES.size(); i++) {
      if ((nir.forbidden(at) & (1 << i)) != 0) {
        text.add(Assumption.NAMES.get(i));
      }
    }
    return text.toString();
  }

  private String operand(int value, boolean mayBeFloat) {
    return switch (nir.op(value)) {
      case Nir.UNDEF -> "undefined";
      case Nir.CONST -> Spelling.ofConstant(nir.width(value), nir.bits(value), mayBeFloat);
      default -> "%" + names[value];
    };
  }
}
