package dev.wavesmith.compiler.llvm;

import dev.wavesmith.compiler.opt.Divergence;
import dev.wavesmith.core.IntList;
import dev.wavesmith.core.llvm.LlvmEmitter;
import dev.wavesmith.core.llvm.LlvmTypes;
import dev.wavesmith.core.meaning.Bits;
import dev.wavesmith.core.nir.Nir;
import java.util.ArrayList;
import java.util.List;

/** The lines of one function, and the types of its values. */
final class Instructions implements LlvmEmitter {
  private record Value(String type, String name, boolean isConstant, long bits) {}

  private final Nir nir;
  private final Divergence divergence;
  private final List<CharSequence> lines = new ArrayList<>();
  private final List<Value> values = new ArrayList<>();

  /** By NIR value. */
  private final IntList handles = new IntList();

  Instructions(Nir nir, Divergence divergence) {
    this.nir = nir;
    this.divergence = divergence;
    handles.fill(nir.size(), NOTHING);
  }

  /** Adds a line, which may still grow. */
  void add(CharSequence line) {
    lines.add(line);
  }

  void appendTo(StringBuilder text) {
    lines.forEach(line -> text.append(line).append('\n'));
  }

  /** A value whose definition the caller writes. */
  int newValue(String type) {
    return handle(new Value(type, "%v" + values.size(), false, 0));
  }

  private int handle(Value value) {
    values.add(value);
    return values.size() - 1;
  }

  void define(int value, int handle) {
    handles.set(value, handle);
  }

  String name(int handle) {
    return values.get(handle).name();
  }

  /** The name of a NIR value in the type of its width. */
  String bitsOf(int value) {
    return name(as(LlvmTypes.ofBits(nir.width(value)), use(value)));
  }

  @Override
  public Nir nir() {
    return nir;
  }

  @Override
  public boolean isOnlyAsking() {
    return false;
  }

  @Override
  public boolean isUniform(int value) {
    return !divergence.isDivergent(value);
  }

  @Override
  public int use(int value) {
    if (nir.op(value) == Nir.UNDEF) {
      // NIR's undefined value is some value, which poison is not.
      String type = LlvmTypes.ofBits(nir.width(value));
      return emit(type, "freeze " + type + " poison");
    }
    return nir.isConstant(value) ? constant(nir.width(value), nir.bits(value)) : handles.get(value);
  }

  @Override
  public int constant(int width, long bits) {
    String name =
        width == 1
            ? Boolean.toString(bits != 0)
            : width > Long.SIZE ? "zeroinitializer" : Long.toString(Bits.signExtend(bits, width));
    return handle(new Value(LlvmTypes.ofBits(width), name, true, bits));
  }

  @Override
  public int as(String type, int handle) {
    Value value = values.get(handle);
    if (value.type().equals(type)) {
      return handle;
    }
    String cast = value.type() + " " + value.name() + " to " + type;
    return value.isConstant()
        ? handle(new Value(type, "bitcast (" + cast + ")", true, value.bits()))
        : emit(type, "bitcast " + cast);
  }

  @Override
  public int emit(String type, String text, int... operands) {
    int result = newValue(type);
    String[] parts = text.split("\n", -1);
    for (int i = 0; i < parts.length; i++) {
      StringBuilder line = new StringBuilder("  ");
      if (i == parts.length - 1 && !type.isEmpty()) {
        line.append(name(result)).append(" = ");
      }
      expand(parts[i], operands, name(result), line);
      add(line);
    }
    return type.isEmpty() ? NOTHING : result;
  }

  /** Temporaries are named after the result. */
  private void expand(String text, int[] operands, String result, StringBuilder line) {
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      boolean hasNumber = at + 1 < text.length() && Character.isDigit(text.charAt(at + 1));
      if (hasNumber && next == '%') {
        line.append(result).append('.');
      } else if (hasNumber && next == '{') {
        int end = text.indexOf('}', at);
        line.append(name(operands[Integer.parseInt(text, at + 1, end, 10)]));
        at = end;
      } else if (hasNumber && next == '[') {
        int colon = text.indexOf(':', at);
        int end = text.indexOf(']', at);
        String[] choices = text.substring(colon + 1, end).split("\\|", -1);
        long chosen = values.get(operands[Integer.parseInt(text, at + 1, colon, 10)]).bits();
        expand(choices[(int) Math.min(chosen, choices.length - 1L)], operands, result, line);
        at = end;
      } else {
        line.append(next);
      }
    }
  }
}
