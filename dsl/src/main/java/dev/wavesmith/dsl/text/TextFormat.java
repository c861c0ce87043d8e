package dev.wavesmith.dsl.text;

import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.dsl.diagnostic.Absence;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.syntax.Expr.Name;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.text.Template.Group;
import dev.wavesmith.dsl.text.Template.Hole;
import dev.wavesmith.dsl.text.Template.Part;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A format with its syntax. */
public final class TextFormat {
  /**
   * A field, a view, or an operand that has no bits.
   *
   * @param kind of a register or constant operand
   * @param implied the register that the operand is, or "literal"; otherwise empty
   */
  public record Field(String name, List<Integer> bits, @Nullable OperandKind kind, String implied) {
    public boolean isOperand() {
      return kind != null || !implied.isEmpty();
    }

    /** The operand that it is a part of, or its own name. */
    public String owner() {
      return name.contains(".") ? name.substring(0, name.indexOf('.')) : name;
    }

    /** What it says about its operand; empty if it is no part of one. */
    public String part() {
      return name.contains(".") ? name.substring(name.indexOf('.') + 1) : "";
    }
  }

  /** Implies an operand that is the instruction's literal. */
  public static final String LITERAL = "literal";

  static final List<String> NUMBER_STYLES =
      List.of("from_one", "hex", "label", "signed", "signed_hex");

  private static final String OPCODE = "op";
  private static final int MAX_NOTATION_DEPTH = 8;

  final TextLanguage language;
  final TextLanguage.Layout layout;
  final Extents extents;
  private final Item.@Nullable Syntax syntax;
  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final BitSet defaults = new BitSet();
  private final BitSet identifying = new BitSet();
  private final List<Part> parts = new ArrayList<>();
  private final Set<String> shown = new LinkedHashSet<>();

  /** The type words that the template gives some operands. */
  private final Map<String, List<String>> styles = new HashMap<>();

  /** The tables by which the template writes some fields. */
  private final Map<String, Map<String, Long>> valueNames = new HashMap<>();

  TextFormat(TextLanguage language, TextLanguage.Layout layout, Item.@Nullable Syntax syntax) {
    this.language = language;
    this.layout = layout;
    this.syntax = syntax;
    extents = new Extents(language.extents, this);
    layout.rows().forEach(this::addBits);
    List.copyOf(fields.values()).forEach(this::joinUpperBits);
    layout.rows().forEach(this::addView);
    layout.rows().forEach(this::addImplied);
    if (syntax != null) {
      syntax.template().forEach(text -> parts.addAll(Template.parse(text)));
      check(parts, 0);
    }
  }

  private void addBits(Item.FormatRow row) {
    if (row instanceof Item.Fixed fixed) {
      FieldBits.set(defaults, FieldBits.of(fixed.bits()), fixed.value());
      FieldBits.mark(identifying, FieldBits.of(fixed.bits()));
    } else if (row instanceof Item.Field field) {
      add(field.name(), FieldBits.of(field.bits()), field.kind());
      FieldBits.set(defaults, FieldBits.of(field.bits()), field.fallback());
    }
  }

  /** The part {@code upper} continues an immediate. */
  private void joinUpperBits(Field upper) {
    Field lower = fields.get(upper.owner());
    if (upper.part().equals("upper") && lower != null) {
      List<Integer> bits = new ArrayList<>(lower.bits());
      bits.addAll(upper.bits());
      fields.put(lower.name(), new Field(lower.name(), bits, lower.kind(), ""));
      fields.remove(upper.name());
    }
  }

  private void addView(Item.FormatRow row) {
    if (row instanceof Item.View view) {
      if (view.bits().stream().anyMatch(bit -> FieldBits.position(bit) >= layout.bits())) {
        throw new CheckFailure(
            view.name().span(), "this view reaches beyond " + name(), "correct its ranges");
      }
      add(view.name(), view.bits(), view.kind());
    }
  }

  private void add(Name name, List<Integer> bits, @Nullable Name kind) {
    fields.put(
        name.text(), new Field(name.text(), bits, kind == null ? null : language.kind(kind), ""));
  }

  private void addImplied(Item.FormatRow row) {
    if (row instanceof Item.Implied implied) {
      String name = implied.operand().text();
      Name same = implied.sameAs();
      Field other = fields.get(same.text());
      if (same.text().equals(LITERAL) || language.registers().containsKey(same.text())) {
        fields.put(name, new Field(name, List.of(), null, same.text()));
      } else if (other != null) {
        fields.put(name, new Field(name, other.bits(), other.kind(), other.implied()));
      } else {
        throw Absence.of(same.span(), same.text(), "field or register", fields.keySet());
      }
    }
  }

  private void check(List<Part> template, int depth) {
    for (Part part : template) {
      if (part instanceof Group group) {
        check(group.parts(), depth);
      } else if (part instanceof Hole hole) {
        Field field = hole.name().isEmpty() ? null : fields.get(hole.name());
        if (field != null) {
          shown.add(field.name());
        } else if (!hole.name().isEmpty()) {
          throw Absence.of(hole.span(), hole.name(), "field of " + name(), fields.keySet());
        }
        if (field != null && field.isOperand()) {
          checkOperand(hole);
        } else {
          checkNumber(hole, depth);
          Map<String, Long> names = language.tables.get(String.join(" ", hole.styles()));
          if (field != null && hole.bits() == null && names != null) {
            valueNames.put(field.name(), names);
          }
        }
      }
    }
  }

  private void checkOperand(Hole hole) {
    if (!hole.word().isEmpty()) {
      throw new CheckFailure(
          hole.span(), "a register cannot be a flag", "write {" + hole.name() + "}");
    }
    for (String word : hole.styles()) {
      if (!OperandType.isKnown(word, language.extents.keySet())) {
        throw Absence.of(hole.span(), word, "style of a register named", OperandType.QUALIFIERS);
      }
    }
    styles.put(hole.name(), hole.styles());
  }

  private void checkNumber(Hole hole, int depth) {
    String style = String.join(" ", hole.styles());
    Item.Notation notation = language.notations.get(style);
    if (notation != null) {
      if (depth == MAX_NOTATION_DEPTH) {
        throw new CheckFailure(hole.span(), "this notation needs itself", "break the circle");
      }
      notation.rows().forEach(row -> check(language.template(row), depth + 1));
    } else if (!style.isEmpty()
        && !NUMBER_STYLES.contains(style)
        && !language.tables.containsKey(style)) {
      List<String> known = new ArrayList<>(NUMBER_STYLES);
      known.addAll(language.notations.keySet());
      known.addAll(language.tables.keySet());
      throw Absence.of(hole.span(), style, "style or table", known);
    }
  }

  public String name() {
    return layout.lineage().get(0);
  }

  public int dwords() {
    return layout.bits() / Integer.SIZE;
  }

  public String suffix() {
    return syntax == null ? "" : syntax.suffix();
  }

  public Map<String, Field> fields() {
    return fields;
  }

  public List<Integer> opcodeBits() {
    Field opcode = fields.get(OPCODE);
    return opcode == null ? List.of() : opcode.bits();
  }

  /** A copy of the instruction that has every field at its default. */
  public BitSet defaults() {
    return (BitSet) defaults.clone();
  }

  /** Whether an instruction has the format's fixed bits. */
  public boolean identifies(BitSet instruction) {
    BitSet differing = defaults();
    differing.xor(instruction);
    return !differing.intersects(identifying);
  }

  /** Whether an opcode of an unrelated format is really the start of this, narrower one. */
  public boolean claims(BitSet instruction, TextFormat other) {
    BitSet inOpcode = new BitSet();
    FieldBits.mark(inOpcode, other.opcodeBits());
    BitSet onlyTheirs = other.identifying.get(0, Integer.SIZE);
    onlyTheirs.andNot(identifying);
    onlyTheirs.clear(0, Math.min(inOpcode.length(), Integer.SIZE));
    return inOpcode.intersects(identifying)
        && onlyTheirs.isEmpty()
        && !root().equals(other.root())
        && identifies(instruction);
  }

  private String root() {
    return layout.lineage().get(layout.lineage().size() - 1);
  }

  /** Whether a shape has a modifier that it does not pin. */
  public boolean has(Shape shape, Field field) {
    if (shape.options().contains(field.name()) || shape.options().contains(field.part())) {
      return true;
    }
    List<String> type = field.part().isEmpty() ? null : shape.operands().get(field.owner());
    return type == null
        ? !isOnRequest(field.name())
        : OperandBinder.hasPart(this, OperandType.of(type), field.part());
  }

  /** Whether an operand of 16 bits would be half of a register. */
  public boolean mayNameHalf(Field operand) {
    OperandKind kind = operand.kind();
    return language.setting("halves") != 0
        && !styles.getOrDefault(operand.name(), List.of()).contains("whole")
        && ((kind != null && kind.half() != 0) || fields.containsKey(operand.name() + ".high"));
  }

  /** Whether some extent reads its fields. */
  public boolean decidesSizes() {
    return language.extents.keySet().stream()
        .map(extents::tableIfAny)
        .anyMatch(
            table -> table != null && table.bits().stream().anyMatch(bit -> bit < layout.bits()));
  }

  /** Whether no fixed bit tells the two formats apart. */
  boolean looksLike(TextFormat other) {
    BitSet differing = defaults();
    differing.xor(other.defaults);
    differing.and(identifying);
    return dwords() == other.dwords() && !differing.intersects(other.identifying);
  }

  /** The operands that the text can show, in its order. */
  public List<Field> operands() {
    return shown.stream().map(this::field).filter(Field::isOperand).toList();
  }

  /** The other fields that the text can show. */
  public List<Field> modifiers() {
    return fields.values().stream()
        .filter(field -> !field.isOperand())
        .filter(
            field ->
                shown.contains(field.name())
                    || (shown.contains(field.owner())
                        && OperandBinder.PARTS.contains(field.part())))
        .toList();
  }

  /** Whether the template, and not a shape, gives the operand its type. */
  public boolean hasType(String operand) {
    return !styles.getOrDefault(operand, List.of()).stream().allMatch(OperandType::isQualifier);
  }

  /** False where a table writes the field, and has no name for the value. */
  public boolean canWrite(Field field, long value) {
    Map<String, Long> names = valueNames.get(field.name());
    return names == null || names.containsValue(value);
  }

  public boolean showsLabel() {
    return parts.stream()
        .anyMatch(part -> part instanceof Hole hole && hole.styles().contains("label"));
  }

  public boolean isList(String operand) {
    return styles.getOrDefault(operand, List.of()).stream().anyMatch(w -> w.startsWith("list"));
  }

  /** Whether only the shapes that name the field have it. */
  public boolean isOnRequest(String field) {
    return syntax != null && syntax.onRequest().stream().anyMatch(n -> n.text().equals(field));
  }

  /** The size that an extent gives in an instruction; -1 if it needs fields of another format. */
  public int extent(String name, BitSet instruction, int waveSize) {
    Piece table = extents.tableIfAny(name);
    if (table == null || table.bits().isEmpty()) {
      return table == null ? -1 : (int) table.value();
    }
    BitSet bits = (BitSet) instruction.clone();
    bits.set(Piece.WAVE64_BIT, waveSize == 64);
    return table.parts().get(0).text().charAt((int) FieldBits.get(bits, table.bits()));
  }

  /** The text of the mnemonics that have a shape. */
  public Spelling.Body bind(Shape shape) {
    return new Binder(this, shape).bind(parts);
  }

  Field field(String name) {
    return Objects.requireNonNull(fields.get(name), name);
  }

  boolean shows(String field) {
    return shown.contains(field);
  }

  /** Without a template, the text lists some operands. */
  List<Part> partsOr(List<String> operands, Span span) {
    if (syntax != null && !syntax.template().isEmpty()) {
      return parts;
    }
    List<Part> list = new ArrayList<>();
    for (String operand : operands) {
      if (fields.containsKey(operand)) {
        list.add(new Template.Text(list.isEmpty() ? "" : ", "));
        list.add(new Hole(span, operand, null, List.of(), "", 0));
      }
    }
    return list;
  }

  Span syntaxSpan(Span otherwise) {
    return syntax == null || syntax.template().isEmpty()
        ? otherwise
        : syntax.template().get(0).span();
  }
}
