package dev.wavesmith.dsl.text;

import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Diagnostics;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.model.Instruction;
import dev.wavesmith.dsl.model.Instruction.Encoding;
import dev.wavesmith.dsl.model.Signature.Parameter;
import dev.wavesmith.dsl.model.Signature.Place;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the mnemonics of a processor, and holds its instructions against them. */
public final class SpellingChecker {
  private final TextLanguage language;
  private final Diagnostics diagnostics;
  private final List<Mnemonic> mnemonics = new ArrayList<>();
  private final List<Spelling> spellings = new ArrayList<>();
  private final Map<String, List<Spelling>> byName = new HashMap<>();
  private final Set<String> broken = new HashSet<>();
  private final Map<List<Object>, Name> byBits = new HashMap<>();

  /** The languages so far, by the instructions that no mnemonic covers. */
  private final Map<List<List<Object>>, Assembly> assemblies = new HashMap<>();

  public SpellingChecker(
      TextLanguage language, List<Item.MnemonicRow> rows, Diagnostics diagnostics) {
    this.language = language;
    this.diagnostics = diagnostics;
    IdentityHashMap<Item.MnemonicHead, Shape> shapes = new IdentityHashMap<>();
    for (Item.MnemonicRow row : rows) {
      if (!diagnostics.attempt(() -> add(row, shapes.computeIfAbsent(row.head(), this::shape)))) {
        broken.add(row.name().text());
      }
    }
  }

  private Shape shape(Item.MnemonicHead head) {
    TextFormat format = language.format(head.format());
    List<TextFormat> all = new ArrayList<>(List.of(format));
    Set<String> known = new HashSet<>(List.of(Shape.ONE_SCALAR_SOURCE, "wave32", "wave64"));
    for (Item.Variant variant : language.variants(format)) {
      known.add(variant.name().text());
      variant.formats().forEach(row -> all.add(language.format(row.format())));
    }
    all.stream()
        .flatMap(own -> own.fields().values().stream())
        .forEach(field -> known.addAll(List.of(field.name(), field.part())));
    Map<String, List<String>> operands = new LinkedHashMap<>();
    for (Item.TypedOperand operand : head.operands()) {
      List<String> shown = format.operands().stream().map(TextFormat.Field::name).toList();
      require(
          operand.name(),
          shown.contains(operand.name().text()),
          "operand in the text of " + format.name(),
          shown);
      for (Name word : operand.type()) {
        require(
            word,
            OperandType.isKnown(word.text(), language.extentNames()),
            "operand type",
            List.copyOf(language.extentNames()));
      }
      operands.put(operand.name().text(), operand.type().stream().map(Name::text).toList());
    }
    List<String> options = new ArrayList<>();
    Map<String, Long> pins = new LinkedHashMap<>();
    for (Item.Option option : head.options()) {
      Name name = option.name();
      require(name, known.contains(name.text()), "variant or field", List.copyOf(known));
      Long value = option.value();
      TextFormat.Field field = format.fields().get(name.text());
      if (value == null) {
        options.add(name.text());
      } else {
        requireFit(value, field == null ? Integer.SIZE : field.bits().size(), name.span());
        pins.put(name.text(), value);
      }
    }
    return new Shape(operands, options, pins);
  }

  private static void require(Name name, boolean isKnown, String what, List<String> known) {
    if (!isKnown) {
      throw Absence.of(name.span(), name.text(), what, known);
    }
  }

  private static void requireFit(long value, int bits, Span span) {
    if (value >>> bits != 0) {
      throw new CheckFailure(
          span,
          value + " does not fit in a field of " + bits + " bits",
          "check the number and the field");
    }
  }

  private void add(Item.MnemonicRow row, Shape shape) {
    Name name = row.name();
    Mnemonic mnemonic = new Mnemonic(name.text(), row.head().format().text(), row.opcode(), shape);
    for (Spelling spelling : language.spell(mnemonic)) {
      TextFormat format = spelling.body().format();
      requireFit(spelling.opcode(), format.opcodeBits().size(), name.span());
      Name other =
          byBits.putIfAbsent(
              List.of(
                  format, FieldBits.ofWords(spelling.defaults()), spelling.body().onlyWaveSize()),
              name);
      if (other != null) {
        throw new CheckFailure(
            name.span(),
            "'%s' in %s has the same encoding as '%s' (%s)"
                .formatted(name.text(), format.name(), other.text(), other.span()),
            "check both opcode numbers, or drop the mnemonic that this generation lacks");
      }
      spellings.add(spelling);
      byName.computeIfAbsent(name.text(), unused -> new ArrayList<>()).add(spelling);
    }
    mnemonics.add(mnemonic);
  }

  /** The language of a target with these instructions. */
  public Assembly assembly(List<Instruction> instructions, Map<Integer, Double> inlineFloats) {
    List<Spelling> all = new ArrayList<>(spellings);
    List<List<Object>> uncovered = new ArrayList<>();
    for (Instruction instruction : instructions) {
      for (Encoding encoding : instruction.encodings()) {
        List<Spelling> named = byName.get(encoding.spelling());
        if (named == null && !broken.contains(encoding.spelling())) {
          diagnostics.attempt(() -> all.add(spell(instruction, encoding)));
          uncovered.add(
              List.of(
                  encoding.span(), encoding.format(), encoding.fixedBits(), shape(instruction)));
        } else if (named != null && named.stream().noneMatch(own -> agree(own, encoding))) {
          diagnostics.report(
              encoding.span(),
              "no encoding of the mnemonic '%s' has the bits and the suffix of this one in %s"
                  .formatted(encoding.spelling(), encoding.format()),
              "check the opcode number against the 'mnemonics' row, and the suffix in the format's 'syntax'");
        }
      }
    }
    return assemblies.computeIfAbsent(
        uncovered, unused -> new Assembly(language, inlineFloats, mnemonics, all));
  }

  private static boolean agree(Spelling spelling, Encoding encoding) {
    int[] mask = spelling.fixedMask();
    int[] bits = spelling.defaults();
    for (int i = 0; i < Math.min(mask.length, encoding.fixedMask().size()); i++) {
      if (((bits[i] ^ encoding.fixedBits().get(i)) & mask[i] & encoding.fixedMask().get(i)) != 0) {
        return false;
      }
    }
    return spelling.body().format().suffix().equals(encoding.suffix());
  }

  private static Shape shape(Instruction instruction) {
    Map<String, List<String>> operands = new LinkedHashMap<>();
    for (Parameter operand : instruction.operands()) {
      String sized = (operand.isFloat() ? "f" : "b") + Math.max(16, operand.width());
      if (operand.place() != Place.SCC && operand.place() != Place.EXEC) {
        operands.put(
            operand.name(),
            switch (operand.place()) {
              case MASK -> List.of("sgpr", OperandType.MASK);
              case SGPR -> List.of("sgpr", sized);
              case VGPR -> List.of("vgpr", sized);
              default -> List.of(sized);
            });
      }
    }
    return new Shape(operands, List.copyOf(instruction.classes()), Map.of());
  }

  /** An instruction whose spelling is no mnemonic has the text of just what it can encode. */
  private Spelling spell(Instruction instruction, Encoding encoding) {
    TextFormat format = language.format(encoding.format());
    Shape shape = shape(instruction);
    BitSet fixed = bits(encoding.fixedMask());
    BitSet defaults = format.defaults();
    defaults.andNot(fixed);
    defaults.or(bits(encoding.fixedBits()));
    for (Parameter operand : instruction.operands()) {
      Long usual = operand.fallback();
      if (usual != null && format.fields().containsKey(operand.name())) {
        FieldBits.set(defaults, format.field(operand.name()).bits(), usual);
      }
    }
    Spelling.Body body =
        new Binder(format, shape, fixed, defaults)
            .bind(format.partsOr(List.copyOf(shape.operands().keySet()), encoding.span()));
    BitSet covered = (BitSet) fixed.clone();
    covered.or(body.free());
    for (TextFormat.Field field : format.fields().values()) {
      boolean isHalf = field.part().equals("high") && language.setting("halves") == 0;
      if (!FieldBits.allIn(covered, field.bits()) && !isHalf) {
        throw new Absence(
            format.syntaxSpan(encoding.span()),
            "",
            "this text does not show the field '" + field.name() + "' of " + instruction.name(),
            "add {" + field.name() + "}, or give the instruction's format a syntax of its own");
      }
    }
    return new Spelling(encoding.spelling(), body, -1);
  }

  private static BitSet bits(List<Integer> words) {
    return FieldBits.ofWords(words.stream().mapToInt(Integer::intValue).toArray());
  }
}
