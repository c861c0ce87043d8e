package dev.wavesmith.core.machine;

import dev.wavesmith.core.meaning.Bits;
import java.util.Map;

/** The bit fields of a descriptor, which is little-endian in memory. */
public record Layout(String name, int bytes, Map<String, Field> fields) {
  /** A field, and the value that it has unless another is given. */
  public record Field(int low, int width, long fallback) {}

  /** A descriptor whose fields have their default values. */
  public byte[] create() {
    byte[] descriptor = new byte[bytes];
    fields.forEach(
        (fieldName, field) -> {
          if (field.fallback() != 0) {
            set(descriptor, fieldName, field.fallback());
          }
        });
    return descriptor;
  }

  /** Sets a field; a value that does not fit is an {@link IllegalArgumentException}. */
  public void set(byte[] descriptor, String fieldName, long value) {
    Field field = field(fieldName);
    if ((value & ~Bits.ones(field.width())) != 0) {
      throw new IllegalArgumentException(value + " does not fit in " + name + "." + fieldName);
    }
    for (int i = 0; i < field.width(); i++) {
      int at = field.low() + i;
      descriptor[at >> 3] =
          (byte) ((descriptor[at >> 3] & ~(1 << (at & 7))) | (int) (value >>> i & 1) << (at & 7));
    }
  }

  public long get(byte[] descriptor, String fieldName) {
    Field field = field(fieldName);
    long value = 0;
    for (int i = 0; i < field.width(); i++) {
      int at = field.low() + i;
      value |= (long) (descriptor[at >> 3] >> (at & 7) & 1) << i;
    }
    return value;
  }

  public boolean has(String fieldName) {
    return fields.containsKey(fieldName);
  }

  public Field field(String fieldName) {
    Field field = fields.get(fieldName);
    if (field == null) {
      throw new IllegalStateException(
          "the descriptor '" + name + "' has no field '" + fieldName + "'");
    }
    return field;
  }
}
