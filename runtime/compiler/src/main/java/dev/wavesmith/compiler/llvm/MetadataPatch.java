package dev.wavesmith.compiler.llvm;

import static org.msgpack.value.ValueFactory.newArray;
import static org.msgpack.value.ValueFactory.newInteger;
import static org.msgpack.value.ValueFactory.newMap;
import static org.msgpack.value.ValueFactory.newString;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.object.Elf;
import dev.wavesmith.compiler.object.MessagePacks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.value.Value;

/**
 * Puts a kernel's own hidden arguments and workgroup size into the metadata that LLVM wrote. LLVM
 * always lists all arguments that OpenCL has, of which a shader has only the first, and it is not
 * always told the true size.
 */
final class MetadataPatch {
  // Offsets in the ELF header, in a section's header, and in a note whose owner has 7 bytes.
  private static final int SECTIONS = 40;
  private static final int SECTION_COUNT = 60;
  private static final int TYPE = 4;
  private static final int OFFSET = 24;
  private static final int SIZE = 32;
  private static final int CONTENTS_SIZE = 4;
  private static final int CONTENTS = 20;

  private MetadataPatch() {}

  /** A relocatable object whose note has moved to its end, where it can have any size. */
  static byte[] apply(byte[] object, Map<String, ArgumentLayout> layouts) throws IOException {
    ByteBuffer old = ByteBuffer.wrap(object).order(ByteOrder.LITTLE_ENDIAN);
    int section = noteSection(old);
    int note = (int) old.getLong(section + OFFSET);
    Value metadata =
        MessagePacks.unpacker(old.slice(note + CONTENTS, old.getInt(note + CONTENTS_SIZE)))
            .unpackValue();
    MessageBufferPacker packer = MessagePacks.packer();
    packer.packValue(withList(metadata, "amdhsa.kernels", all -> kernels(all, layouts)));
    byte[] contents = packer.toByteArray();

    int start = Elf.alignUp(object.length, Integer.BYTES);
    int size = CONTENTS + Elf.alignUp(contents.length, Integer.BYTES);
    return ByteBuffer.wrap(Arrays.copyOf(object, start + size))
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(start, object, note, CONTENTS)
        .putInt(start + CONTENTS_SIZE, contents.length)
        .put(start + CONTENTS, contents)
        .putLong(section + OFFSET, start)
        .putLong(section + SIZE, size)
        .array();
  }

  private static int noteSection(ByteBuffer object) throws IOException {
    for (int i = 0; object.limit() >= Elf.HEADER_BYTES && i < object.getChar(SECTION_COUNT); i++) {
      int section = (int) object.getLong(SECTIONS) + i * Elf.SECTION_BYTES;
      if (object.getInt(section + TYPE) == Elf.NOTE_SECTION) {
        return section;
      }
    }
    throw new IOException("llc wrote no metadata");
  }

  private static List<Value> kernels(List<Value> all, Map<String, ArgumentLayout> layouts) {
    return all.stream()
        .map(
            kernel -> {
              String name = entry(kernel, ".name").asRawValue().asString();
              ArgumentLayout layout = Objects.requireNonNull(layouts.get(name));
              return withSize(
                  withList(kernel, ".args", listed -> arguments(listed, layout)), layout.shader());
            })
        .toList();
  }

  private static Value withSize(Value kernel, Shader shader) {
    Value limited = with(kernel, ".max_flat_workgroup_size", newInteger(shader.invocations()));
    if (!shader.hasFixedSize()) {
      return limited;
    }
    List<Value> sizes =
        shader.workgroupSize().stream().<Value>map(size -> newInteger(size)).toList();
    return with(limited, ".reqd_workgroup_size", newArray(sizes));
  }

  private static List<Value> arguments(List<Value> listed, ArgumentLayout layout) {
    List<Value> arguments = new ArrayList<>();
    for (Argument argument : layout.arguments()) {
      arguments.add(
          argument.offset() < layout.workgroupCountOffset(0)
              ? listed.get(arguments.size())
              : newMap(
                  newString(".offset"),
                  newInteger(argument.offset()),
                  newString(".size"),
                  newInteger(argument.bytes()),
                  newString(".value_kind"),
                  newString(argument.valueKind())));
    }
    return arguments;
  }

  private static Value entry(Value map, String key) {
    return Objects.requireNonNull(map.asMapValue().map().get(newString(key)), key);
  }

  private static Value withList(Value map, String key, UnaryOperator<List<Value>> change) {
    return with(map, key, newArray(change.apply(entry(map, key).asArrayValue().list())));
  }

  private static Value with(Value map, String key, Value value) {
    Map<Value, Value> changed = new LinkedHashMap<>(map.asMapValue().map());
    changed.put(newString(key), value);
    return newMap(changed);
  }
}
