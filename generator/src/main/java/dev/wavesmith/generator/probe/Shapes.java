package dev.wavesmith.generator.probe;

import dev.wavesmith.dsl.text.FieldBits;
import dev.wavesmith.dsl.text.Shape;
import dev.wavesmith.dsl.text.TextFormat;
import dev.wavesmith.dsl.text.TextFormat.Field;
import dev.wavesmith.generator.probe.OperandFacts.Choice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Writes down what is known of candidates as a shape. */
final class Shapes {
  private Shapes() {}

  /** The operands of the first candidate, with the types that suit them all. */
  static Map<String, List<String>> operands(List<Candidate> encodings, Set<String> implied) {
    Map<String, List<String>> operands = new LinkedHashMap<>();
    String constantType = "b32";
    for (Field operand : encodings.get(0).format.operands()) {
      List<OperandFacts> all =
          encodings.stream()
              .map(c -> c.facts.get(operand.name()))
              .filter(Objects::nonNull)
              .toList();
      OperandFacts facts = OperandFacts.union(all);
      if (encodings.get(0).facts.containsKey(operand.name())) {
        operands.put(operand.name(), facts.type());
        constantType = facts.taken.contains(Choice.INLINE) ? facts.sized() : constantType;
      } else if (implied.contains(operand.name())) {
        boolean isLiteral = operand.implied().equals(TextFormat.LITERAL);
        List<String> type = new ArrayList<>(all.isEmpty() ? List.of("mask") : facts.type());
        type.replaceAll(word -> word.equals("b64") ? "mask" : word);
        operands.put(operand.name(), isLiteral ? List.of(constantType) : type);
      }
    }
    return operands;
  }

  /** A shape in which every modifier may have any value. */
  static Shape open(Candidate candidate, Set<String> implied) {
    return new Shape(
        operands(List.of(candidate), implied), List.copyOf(candidate.varied.keySet()), Map.of());
  }

  /** The shape of the first candidate, which also has the others as its variants. */
  static Shape of(List<Candidate> encodings, Set<String> implied, List<String> variants) {
    Map<String, List<String>> operands = operands(encodings, implied);
    Set<String> options = new LinkedHashSet<>(variants);
    Map<String, Long> pins = new LinkedHashMap<>();
    for (Candidate candidate : encodings) {
      addModifiers(candidate, operands, options, pins);
      if (candidate.isOnlyWave32) {
        options.add("wave32");
      }
      if (candidate.hasOneScalarSource) {
        options.add(Shape.ONE_SCALAR_SOURCE);
      }
    }
    return new Shape(operands, List.copyOf(options), pins);
  }

  /** Where all operands have a part in the same way, the part's name stands for them. */
  private static void addModifiers(
      Candidate candidate,
      Map<String, List<String>> operands,
      Set<String> options,
      Map<String, Long> pins) {
    TextFormat format = candidate.format;
    BitSet base = candidate.base().bits();
    Shape plain = new Shape(operands, List.of(), Map.of());
    List<Field> fields =
        format.modifiers().stream()
            .filter(field -> candidate.varied.containsKey(field.name()))
            .toList();
    for (Field field : fields) {
      boolean isFree = candidate.freeModifiers.contains(field.name());
      long value = FieldBits.get(base, field.bits());
      boolean isAlike =
          !field.part().isEmpty()
              && fields.stream()
                  .filter(other -> other.part().equals(field.part()))
                  .allMatch(
                      other ->
                          candidate.freeModifiers.contains(other.name()) == isFree
                              && (isFree || FieldBits.get(base, other.bits()) == value));
      String name = isAlike ? field.part() : field.name();
      if (isFree && !format.has(plain, field)) {
        options.add(name);
      } else if (!isFree
          && (format.has(plain, field)
              || value != FieldBits.get(format.defaults(), field.bits()))) {
        pins.put(name, value);
      }
    }
  }
}
