package dev.wavesmith.emulator.object;

import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.compiler.object.MessagePacks;
import dev.wavesmith.emulator.isa.DecodeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessageUnpacker;

/**
 * What the metadata note says about one kernel.
 *
 * @param symbol the name of its kernel descriptor
 */
record Metadata(
    String name,
    String symbol,
    int waveSize,
    List<Integer> workgroupSize,
    List<Argument> arguments,
    Kernel.Limits limits) {

  private static final int AXES = 3;

  /** Reads one item. */
  private interface Reader<T> {
    T read(MessageUnpacker in) throws IOException;
  }

  /** Reads the note as a stream, so that a damaged count cannot make it allocate much. */
  static List<Metadata> read(ByteBuffer note) {
    try (MessageUnpacker in = MessagePacks.unpacker(note)) {
      List<Metadata> kernels = List.of();
      for (int keys = in.unpackMapHeader(); keys > 0; keys--) {
        if (in.unpackString().equals("amdhsa.kernels")) {
          kernels = list(in, Metadata::kernel);
        } else {
          in.skipValue();
        }
      }
      return kernels;
    } catch (IOException | MessagePackException e) {
      throw new DecodeException("the code object's metadata is damaged", e);
    }
  }

  private static Metadata kernel(MessageUnpacker in) throws IOException {
    String name = "";
    String symbol = "";
    int waveSize = 0;
    List<Integer> workgroupSize = List.of();
    List<Argument> arguments = List.of();
    int maxWorkgroupSize = Integer.MAX_VALUE;
    boolean needsWholeWorkgroups = false;
    Map<Integer, Integer> alignments = new HashMap<>();
    for (int keys = in.unpackMapHeader(); keys > 0; keys--) {
      switch (in.unpackString()) {
        case ".name" -> name = in.unpackString();
        case ".symbol" -> symbol = in.unpackString();
        case ".wavefront_size" -> waveSize = in.unpackInt();
        case ".reqd_workgroup_size" -> workgroupSize = list(in, MessageUnpacker::unpackInt);
        case ".args" -> arguments = list(in, item -> argument(item, alignments));
        case ".max_flat_workgroup_size" -> maxWorkgroupSize = in.unpackInt();
        case ".uniform_work_group_size" -> needsWholeWorkgroups = in.unpackInt() != 0;
        default -> in.skipValue();
      }
    }
    if (!workgroupSize.isEmpty()
        && (workgroupSize.size() != AXES || workgroupSize.stream().anyMatch(size -> size < 1))) {
      throw new DecodeException(
          "the kernel '%s' asks for workgroups of %s".formatted(name, workgroupSize));
    }
    return new Metadata(
        name,
        symbol,
        waveSize,
        workgroupSize,
        arguments,
        new Kernel.Limits(maxWorkgroupSize, needsWholeWorkgroups, alignments));
  }

  private static Argument argument(MessageUnpacker in, Map<Integer, Integer> alignments)
      throws IOException {
    String name = "";
    String typeName = "";
    String valueKind = "";
    int offset = 0;
    int bytes = 0;
    int alignment = 1;
    for (int keys = in.unpackMapHeader(); keys > 0; keys--) {
      switch (in.unpackString()) {
        case ".name" -> name = in.unpackString();
        case ".type_name" -> typeName = in.unpackString();
        case ".value_kind" -> valueKind = in.unpackString();
        case ".offset" -> offset = in.unpackInt();
        case ".pointee_align" -> alignment = in.unpackInt();
        case ".size" -> bytes = in.unpackInt();
        default -> in.skipValue();
      }
    }
    alignments.put(offset, alignment);
    return new Argument(name, typeName, valueKind, offset, bytes);
  }

  private static <T> List<T> list(MessageUnpacker in, Reader<T> reader) throws IOException {
    List<T> items = new ArrayList<>();
    for (int count = in.unpackArrayHeader(); count > 0; count--) {
      items.add(reader.read(in));
    }
    return List.copyOf(items);
  }
}
