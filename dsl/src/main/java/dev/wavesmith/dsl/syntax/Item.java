package dev.wavesmith.dsl.syntax;

import dev.wavesmith.dsl.diagnostic.Span;
import dev.wavesmith.dsl.syntax.Expr.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A definition as written, after each {@code each} has been expanded. */
public sealed interface Item {
  /** The item's name, or for one that has none, the first name in it. */
  Name name();

  /** A named number. */
  record Constant(Name name, Expr value) implements Item {}

  /** A {@code param}, {@code feature} or {@code class}. */
  record Declared(String kind, Name name) implements Item {}

  /** A named family of widths. */
  record Widths(Name name, List<Expr> members) implements Item {}

  /** An enumeration; its members count from 0. */
  record Enumeration(Name name, List<Name> members) implements Item {}

  /** Anything with parameters; {@code kind} is its keyword. Only an {@code llvm} has text. */
  record Callable(
      String kind,
      Name name,
      String doc,
      List<Generic> generics,
      List<Parameter> parameters,
      List<Parameter> results,
      List<Name> traits,
      List<Expr.Text> text,
      @Nullable Expr where,
      @Nullable List<Statement> body,
      List<Clause> clauses)
      implements Item {}

  /** A statement for the audit, such as {@code ensures}. */
  record Clause(String keyword, Expr value) {}

  /** A width that may be any of some. */
  record Generic(Name name, List<Expr> choices) {}

  /** A parameter or result; {@code qualifier} is empty if there is none. */
  record Parameter(Name name, String qualifier, Expr type, @Nullable Expr fallback) {}

  /** A rule of any kind; {@code kind} is its keyword. */
  record Rule(
      String kind,
      Name name,
      String doc,
      List<Generic> generics,
      Expr pattern,
      List<Statement> body,
      @Nullable Expr condition,
      List<Name> assumptions,
      List<Clause> clauses)
      implements Item {}

  /** Groups of rules, the most preferred first. */
  record Preference(Name name, List<List<Name>> ranks) implements Item {}

  /** Says which operation an operand modifier performs. */
  record Modifier(Name name, Name operation) implements Item {}

  /** SPIR-V numbers. */
  record Spirv(Name name, List<SpirvRow> rows) implements Item {}

  /** A SPIR-V number, and what it stands for. */
  record SpirvRow(Name name, int number, @Nullable Name target) {}

  /** A record of bit fields in memory. */
  record Descriptor(Name name, int bits, List<DescriptorRow> rows) implements Item {}

  /** A field, counted from the descriptor's first bit. */
  record DescriptorRow(Name name, Range bits, @Nullable Expr fallback) {}

  /** Bits {@code high} down to {@code low}. */
  record Range(Span span, int high, int low) {
    public int count() {
      return high - low + 1;
    }

    public boolean overlaps(Range other) {
      return low <= other.high && other.low <= high;
    }
  }

  /** An instruction format, with its own size or a parent. */
  record Format(
      Name name, int bits, @Nullable Name parent, List<Name> classes, List<FormatRow> rows)
      implements Item {}

  /** A row of a format. */
  sealed interface FormatRow {}

  /** Bits that identify the format. */
  record Fixed(Range bits, long value) implements FormatRow {}

  /** A field; {@code name} is an operand, or an operand and a part such as {@code a.neg}. */
  record Field(Name name, Range bits, @Nullable Name kind, long fallback) implements FormatRow {}

  /** Bits of other rows under a name of their own, the lowest first; {@code ~n} is inverted. */
  record View(Name name, List<Integer> bits, @Nullable Name kind) implements FormatRow {}

  /** An operand with no field: it is a fixed register, or the same as another operand. */
  record Implied(Name operand, Name sameAs) implements FormatRow {}

  /** The format also encodes the instructions of another, at an offset in its opcodes. */
  record Includes(Name format, int offset) implements FormatRow {}

  /** Opcode numbers in the format {@code name}. */
  record Opcodes(Name name, List<OpcodeRow> rows) implements Item {}

  /** Instructions whose meanings the emulator takes for some mnemonics, or for their modifiers. */
  record Meanings(Name name, List<OpcodeRow> rows) implements Item {}

  /** An opcode number, and fields that are fixed for it. */
  record OpcodeRow(Name instruction, Name spelling, Expr number, List<Row> fixed) {
    /** A row that leaves its number to the mnemonic has the spelling in its place. */
    public boolean hasNumber() {
      return !number.equals(spelling);
    }
  }

  /** How the instructions of the format {@code name} are written. */
  record Syntax(Name name, String suffix, List<Expr.Text> template, List<Name> onRequest)
      implements Item {}

  /** The ways to write the value of a field. */
  record Notation(Name name, List<NotationRow> rows) implements Item {}

  /** One of them; {@code value} gives the bits that the text does not. */
  record NotationRow(@Nullable Long value, List<Expr.Text> template) {}

  /** An operand's size in dwords, as a formula over fields. */
  record Extent(Name name, Expr value) implements Item {}

  /** Further formats that the mnemonics of one format can ask for. */
  record Variant(Name name, Name of, List<Includes> formats) implements Item {}

  /** Mnemonics of one shape in the format {@code name}. */
  record Mnemonics(Name name, List<MnemonicRow> rows) implements Item {}

  /** What the rows of a {@code mnemonics} item share. */
  record MnemonicHead(Name format, List<TypedOperand> operands, List<Option> options) {}

  /** An operand, and the words of its type. */
  record TypedOperand(Name name, List<Name> type) {}

  /** Something that a shape asks for, or with a value, a field that it pins. */
  record Option(Name name, @Nullable Long value) {}

  /** A mnemonic and its opcode number. */
  record MnemonicRow(MnemonicHead head, Name name, int opcode) {}

  /** Inherited mnemonics that go; all of them if none is named. */
  record DroppedMnemonics(Name name, List<Name> names) implements Item {}

  /** An {@code operand} kind, a {@code counter} or a {@code table}. */
  record Table(String kind, Name name, List<Row> rows) implements Item {}

  /** A row of a table. */
  record Row(Expr key, Expr value) {}

  /** A sequence of instructions that must not run, and what to put before its last one. */
  record Hazard(
      Name name,
      List<Event.Variable> variables,
      @Nullable Expr condition,
      List<Event.Stage> steps,
      Expr.Call fix)
      implements Item {}

  /** A name for events that several hazards mention. */
  record Group(Name name, List<Event> events) implements Item {}

  /** What a generation or processor changes. */
  record Generation(Name name, boolean isProcessor, @Nullable Name parent, List<Item> items)
      implements Item {}

  /** One name of an {@code adds} or {@code drops}. */
  record Change(Name name, boolean adds) implements Item {}

  /** Operations, functions or roles that the pipeline calls. */
  record RequiredName(Name name) implements Item {}

  /**
   * A table or descriptor that the pipeline reads.
   *
   * @param isOpen whether it may have rows beyond {@code keys}
   * @param source what names those rows: a descriptor, "class", or null for anything
   * @param feature only processors with it need the rows
   */
  record RequiredRows(
      String kind,
      Name name,
      List<Name> keys,
      boolean isOpen,
      @Nullable Name source,
      @Nullable Name feature)
      implements Item {}
}
