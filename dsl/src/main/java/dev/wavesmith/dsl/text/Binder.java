package dev.wavesmith.dsl.text;

import dev.wavesmith.core.assembly.Style;
import dev.wavesmith.dsl.diagnostic.CheckFailure;
import dev.wavesmith.dsl.syntax.Item;
import dev.wavesmith.dsl.text.Template.Group;
import dev.wavesmith.dsl.text.Template.Hole;
import dev.wavesmith.dsl.text.Template.Part;
import dev.wavesmith.dsl.text.Template.Text;
import dev.wavesmith.dsl.text.TextFormat.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fits the template of a format to one shape. */
final class Binder {
  /**
   * Where some parts of a template stand.
   *
   * @param subject the field that a notation writes
   * @param defaults what an optional part is compared with
   * @param used collects the bits that the parts set
   */
  private record Context(List<Integer> subject, BitSet defaults, List<Integer> used) {
    Context inner() {
      return new Context(subject, defaults, new ArrayList<>());
    }
  }

  private static final Set<String> SEPARATORS = Set.of(",", ", ");

  private final TextFormat format;
  private final TextLanguage language;
  private final Shape shape;
  private final BitSet pinned = new BitSet();
  private final BitSet defaults;
  private boolean readsFields;

  Binder(TextFormat format, Shape shape) {
    this.format = format;
    this.shape = shape;
    language = format.language;
    defaults = format.defaults();
    for (Field field : format.fields().values()) {
      Long pin = shape.pins().getOrDefault(field.name(), shape.pins().get(field.part()));
      boolean isThere = field.part().isEmpty() || shape.operands().containsKey(field.owner());
      if (isThere && pin != null) {
        FieldBits.set(defaults, field.bits(), pin);
      }
      if (isThere && (pin != null || !format.has(shape, field))) {
        FieldBits.mark(pinned, field.bits());
      }
    }
  }

  /** For an instruction whose encoding has already fixed some bits. */
  Binder(TextFormat format, Shape shape, BitSet fixed, BitSet defaults) {
    this.format = format;
    this.shape = shape;
    this.defaults = defaults;
    language = format.language;
    pinned.or(fixed);
  }

  Spelling.Body bind(List<Part> template) {
    Context whole = new Context(List.of(), defaults, new ArrayList<>());
    List<Piece> pieces = pieces(template, whole);
    BitSet free = new BitSet();
    FieldBits.mark(free, whole.used());
    free.andNot(pinned);
    int scalarSources =
        shape.options().contains(Shape.ONE_SCALAR_SOURCE) ? 1 : language.setting("scalar_sources");
    return new Spelling.Body(
        format,
        pieces,
        free,
        defaults,
        format.layout.isVector() ? scalarSources : 0,
        shape.options().contains("wave32") ? 32 : shape.options().contains("wave64") ? 64 : 0);
  }

  /** A hole that vanishes takes a comma with it: the one before it, or else the one after. */
  private List<Piece> pieces(List<Part> parts, Context context) {
    List<Piece> pieces = new ArrayList<>();
    boolean owesSeparator = false;
    for (Part part : parts) {
      if (part instanceof Text text) {
        if (!(owesSeparator && SEPARATORS.contains(text.text()))) {
          pieces.add(Piece.text(text.text()));
        }
        owesSeparator = false;
      } else if (part instanceof Group group) {
        pieces.addAll(optional(group, context));
      } else {
        List<Piece> filling = hole((Hole) part, context);
        if (filling != null) {
          pieces.addAll(filling);
        } else if (!pieces.isEmpty() && SEPARATORS.contains(pieces.get(pieces.size() - 1).text())) {
          pieces.remove(pieces.size() - 1);
        } else {
          owesSeparator = true;
        }
      }
    }
    return pieces;
  }

  private List<Piece> optional(Group group, Context context) {
    Context inner = context.inner();
    List<Piece> parts = pieces(group.parts(), inner);
    List<Integer> bits = inner.used().stream().distinct().toList();
    BitSet usual = (BitSet) context.defaults().clone();
    BitSet ownDefaults = format.defaults();
    bits.stream()
        .filter(bit -> bit >= 0 && pinned.get(bit))
        .forEach(b -> usual.set(b, ownDefaults.get(b)));
    for (Piece operand : parts) {
      operand.parts().stream()
          .filter(property -> operand.style() == Style.OPERAND && property.text().equals("off"))
          .forEach(off -> FieldBits.set(usual, operand.bits(), off.value()));
    }
    long value = FieldBits.get(usual, bits);
    if (FieldBits.allIn(pinned, bits) && FieldBits.get(defaults, bits) == value) {
      return List.of();
    }
    context.used().addAll(bits);
    return List.of(new Piece(Style.OPTIONAL, "", bits, value, parts));
  }

  /** Null if the hole vanishes. */
  private @Nullable List<Piece> hole(Hole hole, Context context) {
    List<Integer> bits = bits(hole, context);
    String style = String.join(" ", hole.styles());
    if (!hole.name().isEmpty()) {
      readsFields = true;
      Field field = format.field(hole.name());
      if (field.isOperand()) {
        return operand(hole, field, context);
      } else if (!field.part().isEmpty()
          ? !shape.operands().containsKey(field.owner())
          : (style.equals("label") || format.isOnRequest(field.name()))
              && FieldBits.allIn(pinned, bits)
              && FieldBits.get(defaults, bits) == FieldBits.get(format.defaults(), bits)) {
        return null;
      }
    }
    context.used().addAll(bits);
    Item.Notation notation = language.notations.get(style);
    Map<String, Long> table = language.tables.get(style);
    if (!hole.word().isEmpty()) {
      return FieldBits.allIn(pinned, bits) && FieldBits.get(defaults, bits) != hole.value()
          ? List.of()
          : List.of(new Piece(Style.FLAG, " " + hole.word(), bits, hole.value(), List.of()));
    } else if (notation != null && bits.isEmpty() && notation.rows().size() == 1) {
      return pieces(language.template(notation.rows().get(0)), context);
    } else if (notation != null || table != null) {
      return List.of(choice(style, notation, bits, context));
    }
    Style number = style.isEmpty() ? Style.DECIMAL : Style.valueOf(style.toUpperCase(Locale.ROOT));
    return List.of(new Piece(number, "", bits, 0, List.of()));
  }

  private List<Integer> bits(Hole hole, Context context) {
    List<Integer> chosen = hole.bits();
    if (chosen == null) {
      return hole.name().isEmpty() ? List.of() : format.field(hole.name()).bits();
    } else if (context.subject().isEmpty()
        || chosen.stream().anyMatch(bit -> bit >= context.subject().size())) {
      throw new CheckFailure(
          hole.span(),
          "the field that this writes in " + format.name() + " lacks these bits",
          "count from the lowest bit of the field that the notation is used for");
    }
    return chosen.isEmpty()
        ? context.subject()
        : chosen.stream().map(context.subject()::get).toList();
  }

  private @Nullable List<Piece> operand(Hole hole, Field field, Context context) {
    List<String> words =
        format.hasType(field.name()) ? List.of() : shape.operands().get(field.name());
    if (words == null) {
      return hole.styles().contains("or_off") ? List.of(Piece.text("off")) : null;
    }
    OperandType type =
        OperandType.of(Stream.concat(words.stream(), hole.styles().stream()).toList());
    return List.of(new OperandBinder(format, field, type).bind(pinned, context.used()));
  }

  /** A choice that reads only its own bits is shared by all shapes. */
  private Piece choice(
      String name, Item.@Nullable Notation notation, List<Integer> bits, Context context) {
    List<Object> key =
        List.of(name, bits, FieldBits.get(context.defaults(), bits), FieldBits.get(pinned, bits));
    Piece known = language.choices.get(key);
    if (known != null) {
      return known;
    }
    boolean hadRead = readsFields;
    readsFields = false;
    List<Piece> cases = new ArrayList<>();
    if (notation == null) {
      language
          .tables
          .getOrDefault(name, Map.of())
          .forEach(
              (word, value) -> {
                if (value >>> bits.size() == 0) {
                  cases.add(new Piece(Style.CASE, "", bits, value, List.of(Piece.text(word))));
                }
              });
    } else {
      notation.rows().forEach(row -> cases.add(option(row, bits, context)));
    }
    Piece choice = new Piece(Style.CHOICE, name, bits, 0, cases);
    if (!readsFields) {
      language.choices.put(key, choice);
    }
    readsFields |= hadRead;
    return choice;
  }

  /** The row's number gives the bits that its text does not, and the defaults of the others. */
  private Piece option(Item.NotationRow row, List<Integer> bits, Context context) {
    Context own = new Context(bits, (BitSet) context.defaults().clone(), new ArrayList<>());
    Long value = row.value();
    if (value != null) {
      if (value >>> bits.size() != 0) {
        throw new CheckFailure(
            row.template().get(0).span(),
            "this row's number does not fit in a field of " + bits.size() + " bits",
            "check the number, and where " + format.name() + " uses the notation");
      }
      FieldBits.set(own.defaults(), bits, value);
    }
    List<Piece> parts = pieces(language.template(row), own);
    context.used().addAll(own.used());
    List<Integer> others = bits.stream().filter(bit -> !own.used().contains(bit)).toList();
    return new Piece(Style.CASE, "", others, FieldBits.get(own.defaults(), others), parts);
  }
}
