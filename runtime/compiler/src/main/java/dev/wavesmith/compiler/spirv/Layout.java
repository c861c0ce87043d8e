package dev.wavesmith.compiler.spirv;

import dev.wavesmith.compiler.spirv.Type.MatrixLayout;
import dev.wavesmith.compiler.spirv.Type.Member;
import dev.wavesmith.core.IntList;

/** Lists the scalars of a type in order, each with its place in memory. */
final class Layout {
  private final Instruction in;
  private final Values values;
  private final IntList offsets = new IntList();
  private final IntList widths = new IntList();
  private final IntList qualifiers = new IntList();

  Layout(Instruction in, Values values) {
    this.in = in;
    this.values = values;
  }

  static int alignUp(int bytes, int alignment) {
    return (bytes + alignment - 1) & -alignment;
  }

  /** The distance between the elements of a type. */
  int stride(Type type, boolean explicit, MatrixLayout matrices) {
    if (!explicit) {
      return type.element.naturalBytes;
    }
    int stride = type.explicitStride(matrices);
    if (stride == 0) {
      throw in.invalid(
          "%" + type.id + (type.isArray() ? " needs an ArrayStride" : " needs a MatrixStride"));
    }
    return stride;
  }

  int offset(Member member, boolean explicit) {
    in.require(!explicit || member.offset() >= 0, "a member of a block needs an Offset");
    return explicit ? member.offset() : member.naturalOffset();
  }

  void listNatural(Type type) {
    list(type, false, MatrixLayout.NONE);
  }

  /** Replaces the list. */
  void list(Type type, boolean explicit, MatrixLayout matrices) {
    values.requireData(type);
    offsets.clear();
    widths.clear();
    qualifiers.clear();
    add(type, explicit, matrices, 0, 0);
  }

  private void add(Type type, boolean explicit, MatrixLayout matrices, int offset, int qualified) {
    in.spend(1);
    if (type.scalars == 0) {
      return;
    }
    if (type.kind == Type.Kind.STRUCT) {
      for (Member member : type.members) {
        int at = offset + offset(member, explicit);
        add(member.type(), explicit, member.matrices(), at, qualified | member.qualifiers());
      }
    } else if (type.hasElements()) {
      int stride = stride(type, explicit, matrices);
      for (int i = 0; i < type.length; i++) {
        add(type.element, explicit, matrices, offset + i * stride, qualified);
      }
    } else {
      // Only variable pointers, images and samplers have more than one.
      for (int i = 0; i < type.scalars; i++) {
        offsets.add(offset + i * type.alignment);
        widths.add(type.width);
        qualifiers.add(qualified);
      }
    }
  }

  int offset(int scalar) {
    return offsets.get(scalar);
  }

  int width(int scalar) {
    return widths.get(scalar);
  }

  int qualifiers(int scalar) {
    return qualifiers.get(scalar);
  }
}
