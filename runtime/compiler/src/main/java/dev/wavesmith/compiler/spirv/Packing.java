package dev.wavesmith.compiler.spirv;

/** Regroups the bits of scalars into scalars of another width. The first is the lowest. */
final class Packing extends ReaderPart {
  Packing(Context context) {
    super(context);
  }

  /** OpBitcast, and the instructions that do the same. */
  void bitcast() {
    Type type = types.result();
    Type source = operandType(0);
    if (type.kind == Type.Kind.POINTER && !hasBits(type)) {
      throw in.unsupported("a cast of a logical pointer");
    }
    requireTypes(
        hasBits(type)
            && hasBits(source)
            && type.scalars * type.width == source.scalars * source.width);
    int first = operand(0, source);
    if (type.width == source.width) {
      values.defineResult(type, first);
      return;
    }
    for (int i = 0; i < type.scalars; i++) {
      if (type.width > source.width) {
        values.push(join(first + i * type.width / source.width, type.width));
      } else {
        int pieces = source.width / type.width;
        values.push(piece(values.at(first + i / pieces), type.width, i % pieces));
      }
    }
    values.defineResult(type);
  }

  private static boolean hasBits(Type type) {
    return type.isAddress() || type.isNumbered || (type.isScalarOrVector() && type.letter != 'b');
  }

  /** One value of a width, from the equally wide scalars that start at a position. */
  int join(int first, int width) {
    int pieceWidth = b.nir().width(values.at(first));
    int pieces = width / pieceWidth;
    if (pieces == 1) {
      return values.at(first);
    }
    if (width == 64) {
      return b.pack64(join(first, 32), join(first + pieces / 2, 32));
    }
    if (pieceWidth == 16) {
      return b.pack32(values.at(first), values.at(first + 1));
    }
    int joined = b.u2u(width, values.at(first));
    for (int i = 1; i < pieces; i++) {
      joined = b.ior(joined, b.ishl(b.u2u(width, values.at(first + i)), b.int32(8 * i)));
    }
    return joined;
  }

  int piece(int whole, int width, int index) {
    int wholeWidth = b.nir().width(whole);
    if (wholeWidth == width) {
      return whole;
    }
    if (wholeWidth == 64) {
      int perDword = 32 / width;
      return piece(b.dword(whole, index / perDword), width, index % perDword);
    }
    if (index == 0) {
      return b.u2u(width, whole);
    }
    return width == 16 ? b.highHalf(whole) : b.u2u(width, b.ushr(whole, b.int32(8 * index)));
  }
}
