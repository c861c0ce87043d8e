package dev.wavesmith.conformance.spirv;

/** The type of a scalar, a vector or a matrix. The letter is f, i or b. */
record Shape(char letter, int width, int rows, int columns) {
  static final Shape BOOL = scalar('b', 1);
  static final Shape WORD = integer(32);

  static Shape scalar(char letter, int width) {
    return new Shape(letter, width, 1, 1);
  }

  static Shape integer(int width) {
    return scalar('i', width);
  }

  static Shape real(int width) {
    return scalar('f', width);
  }

  Shape vector(int length) {
    return new Shape(letter, width, length, 1);
  }

  Shape matrix(int rowCount, int columnCount) {
    return new Shape(letter, width, rowCount, columnCount);
  }

  Shape component() {
    return scalar(letter, width);
  }

  /** They go column by column. */
  int scalars() {
    return rows * columns;
  }

  /** Its id in a {@link RowShader}, such as %f32x3x2 for two columns of three. */
  @Override
  public String toString() {
    return (letter == 'b' ? "%bool" : "%" + letter + width)
        + (rows > 1 ? "x" + rows : "")
        + (columns > 1 ? "x" + columns : "");
  }
}
