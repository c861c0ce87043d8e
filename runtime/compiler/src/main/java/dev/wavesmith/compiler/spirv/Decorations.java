package dev.wavesmith.compiler.spirv;

import dev.wavesmith.core.IntList;
import dev.wavesmith.generated.spirv.Decoration;
import dev.wavesmith.generated.spirv.Op;

/** The decorations of each id, as linked lists in flat arrays. */
final class Decorations {
  /** No such decoration; no next entry; the member number of an id's own decorations. */
  static final int NONE = -1;

  /** A kind of entry that no decoration is. */
  private static final int NAME = -2;

  private final Instruction in;
  private final IntList heads = new IntList();
  private final IntList nexts = new IntList();
  private final IntList members = new IntList();
  private final IntList kinds = new IntList();
  private final IntList arguments = new IntList();
  private boolean hasNonUniform;
  private boolean hasRoundingModes;
  private int allQualifiers;

  Decorations(Instruction in) {
    this.in = in;
  }

  void reset() {
    heads.fill(in.bound(), NONE);
    nexts.clear();
    members.clear();
    kinds.clear();
    arguments.clear();
    hasNonUniform = false;
    hasRoundingModes = false;
    allQualifiers = 0;
  }

  /** Reads the current instruction if it is an annotation. */
  boolean read() {
    switch (in.opcode()) {
      case Op.OpDecorate, Op.OpDecorateId, Op.OpDecorateString -> decorate(NONE, 2);
      case Op.OpMemberDecorate, Op.OpMemberDecorateString -> decorate(memberAt(2), 3);
      case Op.OpDecorationGroup -> in.define(in.id(1));
      case Op.OpGroupDecorate -> {
        for (int i = 2; i < in.length(); i++) {
          applyGroup(in.id(i), NONE);
        }
      }
      case Op.OpGroupMemberDecorate -> {
        for (int i = 2; i < in.length(); i += 2) {
          applyGroup(in.id(i), memberAt(i + 1));
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private int memberAt(int index) {
    in.require(in.word(index) >= 0, "the member number is out of range");
    return in.word(index);
  }

  private void decorate(int member, int index) {
    int kind = in.word(index);
    if (Decoration.value(kind) < 0) {
      throw in.unsupported("the decoration", Decoration.name(kind), kind);
    }
    int argument =
        kind == Decoration.LinkageAttributes
            ? in.offset()
            : isNumbered(kind) ? in.word(index + 1) : 0;
    in.require(argument >= 0, "the decoration's number is out of range");
    allQualifiers |= Qualifiers.ofDecoration(kind);
    hasRoundingModes |= kind == Decoration.FPRoundingMode;
    hasNonUniform |= kind == Decoration.NonUniform;
    add(in.id(1), member, kind, argument);
  }

  private static boolean isNumbered(int kind) {
    return switch (kind) {
      case Decoration.SpecId,
          Decoration.ArrayStride,
          Decoration.MatrixStride,
          Decoration.BuiltIn,
          Decoration.Binding,
          Decoration.DescriptorSet,
          Decoration.Offset,
          Decoration.Alignment,
          Decoration.FuncParamAttr,
          Decoration.FPFastMathMode,
          Decoration.FPRoundingMode ->
          true;
      default -> false;
    };
  }

  private void applyGroup(int target, int member) {
    in.require(in.isDefinedBy(in.id(1), Op.OpDecorationGroup), "it names no decoration group");
    for (int entry = first(in.id(1)); entry != NONE; entry = next(entry)) {
      // An entry takes memory, so it counts for more than a step.
      in.spend(16);
      add(target, member, kind(entry), argument(entry));
    }
  }

  private void add(int id, int member, int kind, int argument) {
    in.require(in.definitionOf(id) == 0, "it comes after the definition of its target");
    heads.set(id, nexts.add(heads.get(id)));
    members.add(member);
    kinds.add(kind);
    arguments.add(argument);
  }

  /** Whether anything in the module is NonUniform. */
  boolean hasNonUniform() {
    return hasNonUniform;
  }

  /** The {@link Qualifiers} that anything in the module has. */
  int allQualifiers() {
    return allQualifiers;
  }

  /** The rounding mode of the current instruction's result, or NONE. */
  int roundingMode() {
    // An instruction without a result has another id there, or a number.
    int id = hasRoundingModes ? in.wordOrZero(2) : 0;
    return id > 0 && id < in.bound() && in.definitionOf(id) == 0
        ? find(id, Decoration.FPRoundingMode)
        : NONE;
  }

  boolean has(int id, int kind) {
    return find(id, kind) != NONE;
  }

  /** Whether one of an id's decorations of a kind carries this number. */
  boolean has(int id, int kind, int argument) {
    for (int entry = first(id); entry != NONE; entry = next(entry)) {
      if (kind(entry) == kind && argument(entry) == argument) {
        return true;
      }
    }
    return false;
  }

  /** Keeps the current OpName. */
  void noteName() {
    if (in.definitionOf(in.id(1)) == 0) {
      add(in.id(1), NONE, NAME, in.offset());
    }
  }

  /** The one that was kept; otherwise empty. */
  String name(int id) {
    return string(id, NAME, 2);
  }

  /** The name by which other modules know an id; otherwise empty. */
  String linkName(int id) {
    return string(id, Decoration.LinkageAttributes, 3);
  }

  private String string(int id, int kind, int index) {
    int site = in.offset();
    int offset = find(id, kind);
    if (offset == NONE) {
      return "";
    }
    in.moveTo(offset);
    String text = in.string(index);
    in.moveTo(site);
    return text;
  }

  /** The number that a decoration of the id itself carries, or NONE. */
  int find(int id, int kind) {
    return find(id, NONE, kind);
  }

  /** The same for a member of a structure. */
  int find(int id, int member, int kind) {
    for (int entry = first(id); entry != NONE; entry = next(entry)) {
      if (kind(entry) == kind && member(entry) == member) {
        return argument(entry);
      }
    }
    return NONE;
  }

  /** The {@link Qualifiers} of a variable or a parameter. */
  int qualifiers(int id) {
    int qualifiers = 0;
    for (int entry = first(id); entry != NONE; entry = next(entry)) {
      qualifiers |= Qualifiers.ofDecoration(kind(entry));
    }
    return qualifiers;
  }

  int first(int id) {
    return heads.get(id);
  }

  int next(int entry) {
    in.spend(1);
    return nexts.get(entry);
  }

  int member(int entry) {
    return members.get(entry);
  }

  int kind(int entry) {
    return kinds.get(entry);
  }

  int argument(int entry) {
    return arguments.get(entry);
  }
}
