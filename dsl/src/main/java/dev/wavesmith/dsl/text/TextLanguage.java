package dev.wavesmith.dsl.text;

import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** All that the text of a processor's instructions is made from, but for the mnemonics. */
public final class TextLanguage {
  /**
   * A format with all that it inherits.
   *
   * @param lineage its name, then those of its ancestors
   * @param isVector whether the limit on scalar sources holds for it
   */
  public record Layout(
      List<String> lineage, int bits, List<Item.FormatRow> rows, boolean isVector) {}

  final Map<String, Map<String, Long>> tables;
  final Map<String, Item.Notation> notations = new HashMap<>();
  final Map<String, Item.Extent> extents = new LinkedHashMap<>();
  final Map<List<Object>, Piece> choices = new HashMap<>();
  private final Map<String, Layout> layouts = new LinkedHashMap<>();
  private final Map<String, Item.Syntax> syntaxes = new LinkedHashMap<>();
  private final List<Item.Variant> variants = new ArrayList<>();
  private final Map<String, Long> settings = new LinkedHashMap<>();
  private final Map<String, Long> registers = new LinkedHashMap<>();
  private final Function<Name, OperandKind> kinds;
  private final Map<String, TextFormat> formats = new HashMap<>();
  private final Map<List<Object>, Spelling.Body> bodies = new HashMap<>();
  private final IdentityHashMap<Item.NotationRow, List<Template.Part>> templates =
      new IdentityHashMap<>();

  /** {@code parameters} are those that the text depends on. */
  public TextLanguage(
      List<Layout> layouts,
      List<Item> items,
      Map<String, Map<String, Long>> tables,
      Map<String, Long> parameters,
      Function<Name, OperandKind> kinds) {
    this.tables = tables;
    this.kinds = kinds;
    layouts.forEach(layout -> this.layouts.put(layout.lineage().get(0), layout));
    for (Item item : items) {
      if (item instanceof Item.Notation notation) {
        notations.put(item.name().text(), notation);
      } else if (item instanceof Item.Extent extent) {
        extents.put(item.name().text(), extent);
      } else if (item instanceof Item.Syntax syntax) {
        syntaxes.put(item.name().text(), syntax);
      } else if (item instanceof Item.Variant variant) {
        variants.add(variant);
      }
    }
    registers.putAll(table("registers"));
    registers.putAll(table("other_registers"));
    settings.putAll(parameters);
    settings.put("vector_source", -1L);
    settings.putAll(table("assembly"));
    settings.put("sink", registers.getOrDefault("null", -1L));
  }

  public Map<String, Long> table(String name) {
    return tables.getOrDefault(name, Map.of());
  }

  /** The table "assembly", and some params. */
  public Map<String, Long> settings() {
    return settings;
  }

  public int setting(String key) {
    return settings.getOrDefault(key, 0L).intValue();
  }

  /** The code of each named register. */
  public Map<String, Long> registers() {
    return registers;
  }

  /** With the built-in one for lane masks. */
  public List<String> extentNames() {
    return Stream.concat(Stream.of(OperandType.MASK), extents.keySet().stream()).toList();
  }

  /** The formats that have a template of their own, in the order of those rows. */
  public List<TextFormat> formatsWithSyntax() {
    return syntaxes.values().stream()
        .filter(syntax -> !syntax.template().isEmpty())
        .map(syntax -> syntax.name().text())
        .filter(layouts::containsKey)
        .map(this::format)
        .toList();
  }

  /** A format without a syntax of its own is written like its parent. */
  public TextFormat format(String name) {
    return formats.computeIfAbsent(
        name,
        unused -> {
          Layout layout = Objects.requireNonNull(layouts.get(name), name);
          return new TextFormat(
              this,
              layout,
              layout.lineage().stream()
                  .map(syntaxes::get)
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElse(null));
        });
  }

  TextFormat format(Name name) {
    if (!layouts.containsKey(name.text())) {
      throw Absence.of(name.span(), name.text(), "format", layouts.keySet());
    }
    return format(name.text());
  }

  /** The variants that the mnemonics of a format can ask for. */
  public List<Item.Variant> variants(TextFormat format) {
    return variants.stream().filter(v -> v.of().text().equals(format.name())).toList();
  }

  /** A mnemonic in its own format, and then in those of its variants. */
  public List<Spelling> spell(Mnemonic mnemonic) {
    TextFormat own = format(mnemonic.format());
    Shape shape = mnemonic.shape();
    List<Spelling> spellings = new ArrayList<>();
    spellings.add(new Spelling(mnemonic.name(), body(own, shape), mnemonic.opcode()));
    for (Item.Variant variant : variants(own)) {
      if (shape.options().contains(variant.name().text())) {
        formats(variant, shape)
            .forEach(
                (format, offset) ->
                    spellings.add(
                        new Spelling(
                            mnemonic.name(), body(format, shape), mnemonic.opcode() + offset)));
      }
    }
    return spellings;
  }

  /**
   * The formats of a variant that show all operands of a shape, each with what it adds to the
   * opcode. Of those that look alike, the first counts.
   */
  public Map<TextFormat, Integer> formats(Item.Variant variant, Shape shape) {
    Map<TextFormat, Integer> chosen = new LinkedHashMap<>();
    for (Item.Includes row : variant.formats()) {
      TextFormat format = format(row.format());
      if (shape.operands().keySet().stream().allMatch(format::shows)
          && chosen.keySet().stream()
              .noneMatch(
                  other -> other.looksLike(format) && other.suffix().equals(format.suffix()))) {
        chosen.put(format, row.offset());
      }
    }
    return chosen;
  }

  private Spelling.Body body(TextFormat format, Shape shape) {
    return bodies.computeIfAbsent(List.of(format, shape), key -> format.bind(shape));
  }

  OperandKind kind(Name name) {
    return kinds.apply(name);
  }

  List<Template.Part> template(Item.NotationRow row) {
    return templates.computeIfAbsent(
        row,
        unused -> row.template().stream().flatMap(text -> Template.parse(text).stream()).toList());
  }
}
