package dev.wavesmith.dsl.check;

import dev.wavesmith.dsl.model.Primitive;
import dev.wavesmith.dsl.model.Term;
import dev.wavesmith.dsl.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Checks calls of the texture unit. Each takes the descriptor of an image or a texel buffer. */
final class TexelPrimitives {
  /** The widths of the result, and of the operands after the descriptor. */
  private record Shape(int result, List<Integer> operands) {}

  private static final String FILTER = "filter_texels";
  private static final int IMAGE_BITS = 256;
  private static final int BUFFER_BITS = 128;
  private static final Map<String, Shape> SHAPES =
      Map.ofEntries(
          Map.entry("read_texel", new Shape(128, List.of(128))),
          Map.entry("texel_address", new Shape(64, List.of(128))),
          Map.entry("texel_bytes", new Shape(32, List.of())),
          Map.entry("encode_texel", new Shape(128, List.of(128))),
          Map.entry(FILTER, new Shape(128, List.of(128, 32, 32, 32, 32, 96, 192))));

  static final Set<String> NAMES = SHAPES.keySet();

  private TexelPrimitives() {}

  static Term call(Expr.Call call, TermChecker checker) {
    checker.scope.requireGeneration(call.name());
    String name = call.name().text();
    Shape shape = Objects.requireNonNull(SHAPES.get(name));
    List<Expr> written = BuiltIns.arguments(call, 1 + shape.operands().size());
    Term descriptor = checker.term(written.get(0), IMAGE_BITS);
    if (descriptor.width() != IMAGE_BITS
        && (descriptor.width() != BUFFER_BITS || name.equals(FILTER))) {
      throw TermChecker.wrongWidth(written.get(0), descriptor.width(), IMAGE_BITS);
    }
    List<Term> operands = new ArrayList<>(List.of(descriptor));
    for (int i = 1; i < written.size(); i++) {
      operands.add(checker.exactly(written.get(i), shape.operands().get(i - 1)));
    }
    List<Term> dwords = Terms.join(operands).arguments();
    List<Term> parts = new ArrayList<>();
    for (int left = shape.result(); left > 0; left -= Long.SIZE) {
      parts.add(new Term(Primitive.TEXELS, Math.min(left, Long.SIZE), dwords, parts.size(), name));
    }
    return Terms.join(parts);
  }
}
