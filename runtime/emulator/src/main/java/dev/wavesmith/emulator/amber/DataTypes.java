package dev.wavesmith.emulator.amber;

import dev.wavesmith.UnsupportedFeatureException;
import dev.wavesmith.emulator.amber.Layout.Slot;
import dev.wavesmith.emulator.job.Scalar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The data types of a script, laid out by the rules of std430 or std140. */
final class DataTypes {
  private static final int STD140_ALIGNMENT = 16;
  private static final int MAX_STRUCTS = 256;
  private static final int FREE_SLOTS = 16;
  private static final int SLOT_BYTES = 32;
  private static final int NATURAL = -1;
  private static final Pattern ARRAY = Pattern.compile("([^\\[]+)\\[(\\d{0,9})]");
  private static final Pattern VECTOR = Pattern.compile("vec([234])<(\\w+)>");
  private static final Pattern MATRIX = Pattern.compile("mat([234])x([234])<(\\w+)>");
  private static final Pattern FORMAT =
      Pattern.compile(
          "((?:[RGBAD]\\d{1,2}){1,4})_(UNORM|SNORM|USCALED|SSCALED|UINT|SINT|UFLOAT|SFLOAT|SRGB)(?:_PACK(8|16|32))?");
  private static final Pattern DIGITS = Pattern.compile("\\d+");

  /** Given offsets may fit std430 alone, so the other layout is made only when it is used. */
  private record Struct(List<Member> members, int stride, Map<Boolean, Layout> layouts) {}

  private record Member(String type, int offset, int arrayStride, int matrixStride) {}

  private final Names<Struct> structs = new Names<>("struct");
  private final MemoryBudget budget;
  private int declared;

  DataTypes(MemoryBudget budget) {
    this.budget = budget;
  }

  /** Reads a {@code STRUCT} block. */
  void declareStruct(Tokens tokens) {
    String name = structs.fresh(tokens);
    int stride = tokens.accept("STRIDE") ? tokens.count("a stride") : NATURAL;
    List<Member> members = new ArrayList<>();
    while (tokens.nextInBlock("STRUCT")) {
      members.add(member(tokens));
    }
    if (members.isEmpty()) {
      throw new ScriptFailure("struct '" + name + "' has no members");
    }
    if (++declared > MAX_STRUCTS) {
      throw new UnsupportedFeatureException("more than " + MAX_STRUCTS + " structs");
    }
    Map<Boolean, Layout> layouts = new HashMap<>(Map.of(false, struct(members, stride, false)));
    structs.declare(name, new Struct(members, stride, layouts));
  }

  Layout layout(String type, boolean std140) {
    return layout(new Member(type, NATURAL, NATURAL, NATURAL), std140);
  }

  /** The texel of a format. The components of a packed format make one number. */
  static Layout texel(String format) {
    Matcher parts = FORMAT.matcher(format);
    if (!parts.matches()) {
      if (format.matches("[A-Z]+\\d\\w*_\\w+")) {
        throw new UnsupportedFeatureException("format " + format);
      }
      throw new ScriptFailure("there is no type or format named '" + format + "'");
    }
    boolean packed = parts.group(3) != null;
    String prefix =
        switch (packed ? "UINT" : parts.group(2)) {
          case "SFLOAT", "UFLOAT" -> "FLOAT";
          case "SNORM", "SSCALED", "SINT" -> "INT";
          default -> "UINT";
        };
    List<Slot> slots = new ArrayList<>();
    int size = 0;
    for (Matcher width = DIGITS.matcher(parts.group(packed ? 3 : 1)); width.find(); ) {
      String name = prefix + width.group();
      Scalar type =
          Stream.of(Scalar.values())
              .filter(scalar -> scalar.name().equals(name))
              .findAny()
              .orElseThrow(() -> new ScriptFailure("there is no format named '" + format + "'"));
      slots.add(new Slot(size, type));
      size += type.bytes();
    }
    return new Layout(slots, size, 1, format);
  }

  static Scalar scalar(String name) {
    return switch (name) {
      case "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16" ->
          Scalar.valueOf(name.toUpperCase(Locale.ROOT));
      case "float" -> Scalar.FLOAT32;
      case "double" -> Scalar.FLOAT64;
      default -> throw new ScriptFailure("there is no type named '" + name + "'");
    };
  }

  private Member member(Tokens tokens) {
    String type = tokens.word("a type");
    tokens.word("a name for the member");
    int offset = NATURAL;
    int arrayStride = NATURAL;
    int matrixStride = NATURAL;
    while (tokens.hasWord()) {
      switch (tokens.peek()) {
        case "OFFSET" -> offset = tokens.countAfter("OFFSET");
        case "ARRAY_STRIDE" -> arrayStride = tokens.countAfter("ARRAY_STRIDE");
        case "MATRIX_STRIDE" -> matrixStride = tokens.countAfter("MATRIX_STRIDE");
        default -> throw tokens.expected("OFFSET, ARRAY_STRIDE or MATRIX_STRIDE");
      }
    }
    if (arrayStride != NATURAL && !ARRAY.matcher(type).matches()) {
      throw new ScriptFailure("ARRAY_STRIDE needs an array");
    }
    if (matrixStride != NATURAL && !MATRIX.matcher(type).lookingAt()) {
      throw new ScriptFailure("MATRIX_STRIDE needs a matrix");
    }
    return new Member(type, offset, arrayStride, matrixStride);
  }

  private Layout layout(Member member, boolean std140) {
    Matcher array = ARRAY.matcher(member.type());
    if (array.matches()) {
      // Without a length, the buffer is the array and its elements are the array's.
      int length = array.group(2).isEmpty() ? 1 : Integer.parseInt(array.group(2));
      return array(element(array.group(1), member, std140), length, member.arrayStride(), std140);
    }
    return element(member.type(), member, std140);
  }

  private Layout element(String type, Member member, boolean std140) {
    if (structs.has(type)) {
      Struct struct = structs.get(type);
      return struct
          .layouts()
          .computeIfAbsent(std140, rule -> struct(struct.members(), struct.stride(), rule));
    }
    Matcher vector = VECTOR.matcher(type);
    if (vector.matches()) {
      return vector(scalar(vector.group(2)), Integer.parseInt(vector.group(1)));
    }
    Matcher matrix = MATRIX.matcher(type);
    if (matrix.matches()) {
      Layout column = vector(scalar(matrix.group(3)), Integer.parseInt(matrix.group(2)));
      return array(column, Integer.parseInt(matrix.group(1)), member.matrixStride(), std140);
    }
    return type.contains("_") ? texel(type) : vector(scalar(type), 1);
  }

  private static Layout vector(Scalar type, int length) {
    List<Slot> slots = new ArrayList<>();
    StringBuilder format = new StringBuilder();
    for (int i = 0; i < length; i++) {
      slots.add(new Slot(i * type.bytes(), type));
      format.append("RGBA".charAt(i)).append(8 * type.bytes());
    }
    format.append(type.isFloat() ? "_SFLOAT" : type.isSigned() ? "_SINT" : "_UINT");
    // Three components are padded to four, as no format is.
    return length == 3
        ? new Layout(slots, 3 * type.bytes(), 4 * type.bytes(), "")
        : new Layout(slots, length * type.bytes(), length * type.bytes(), format.toString());
  }

  private Layout array(Layout element, int length, int givenStride, boolean std140) {
    if (length == 0) {
      throw new ScriptFailure("an array needs at least one element");
    }
    int alignment = std140 ? Math.max(element.alignment(), STD140_ALIGNMENT) : element.alignment();
    int stride = checkedStride(givenStride, element.size(), alignment);
    List<Slot> slots = new ArrayList<>();
    for (int i = 0; i < length; i++) {
      element.placeAt((long) i * stride, slots);
    }
    charge(slots);
    return new Layout(slots, length * stride, alignment, "");
  }

  private Layout struct(List<Member> members, int givenStride, boolean std140) {
    List<Slot> slots = new ArrayList<>();
    int end = 0;
    int alignment = std140 ? STD140_ALIGNMENT : 1;
    for (Member member : members) {
      Layout layout = layout(member, std140);
      int offset =
          member.offset() == NATURAL ? Layout.roundUp(end, layout.alignment()) : member.offset();
      if (offset < end) {
        throw new ScriptFailure("OFFSET " + offset + " lies inside the member before it");
      }
      layout.placeAt(offset, slots);
      end = offset + layout.size();
      alignment = Math.max(alignment, layout.alignment());
    }
    charge(slots);
    int stride = checkedStride(givenStride, end, alignment);
    return new Layout(slots, stride, Math.min(alignment, Integer.lowestOneBit(stride)), "");
  }

  /** Small types are free, so that a buffer alone can have the whole budget. */
  private void charge(List<Slot> slots) {
    budget.take(slots.size() > FREE_SLOTS ? (double) SLOT_BYTES * slots.size() : 0);
  }

  private static int checkedStride(int given, int size, int alignment) {
    if (given == NATURAL) {
      return Layout.roundUp(size, alignment);
    }
    if (given > Layout.MAX_SIZE) {
      throw new UnsupportedFeatureException("a stride of more than " + Layout.MAX_SIZE + " bytes");
    }
    if (given < size) {
      throw new ScriptFailure(
          "a stride of " + given + " is less than the " + size + " bytes of an element");
    }
    return given;
  }
}
