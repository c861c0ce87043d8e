package dev.wavesmith.compiler.spirv;

import dev.wavesmith.generated.nir.NirBuilder;
import org.jspecify.annotations.Nullable;

/** The state that all parts of the reader share. Its storage is kept between modules. */
final class Context {
  final NirBuilder b;
  final Instruction in = new Instruction();
  final Decorations decorations = new Decorations(in);
  final Values values;
  final Types types;
  final Layout layout;
  final Waterfall waterfall;
  final FloatModes floatModes;

  /** Null unless lines are wanted. */
  @Nullable DebugLines lines;

  Context(NirBuilder b) {
    this.b = b;
    values = new Values(in, b);
    types = new Types(in, decorations, values);
    layout = new Layout(in, values);
    waterfall = new Waterfall(b);
    floatModes = new FloatModes(b, values);
  }

  /** Call it once the module is open. */
  void reset() {
    decorations.reset();
    values.reset();
    types.reset();
    waterfall.reset();
    floatModes.reset();
  }
}
