package dev.wavesmith.emulator.object;

import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.compiler.object.MessagePacks;
import dev.wavesmith.emulator.isa.DecodeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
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
    List<Argument> arguments) {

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
    for (int keys = in.unpackMapHeader(); keys > 0; keys--) {
      switch (in.unpackString()) {
        case ".name" -> name = in.unpackString();
        case ".symbol" -> symbol = in.unpackString();
        case ".wavefront_size" -> waveSize = in.unpackInt();
        case ".reqd_workgroup_size" -> workgroupSize = list(in, MessageUnpacker::unpackInt);
        case ".args" -> arguments = list(in, Metadata::argument);
        default -> in.skipValue();
      }
    }
    return new Metadata(name, symbol, waveSize, workgroupSize, arguments);
  }

  private static Argument argument(MessageUnpacker in) throws IOException {
    String name = "";
    String typeName = "";
    String valueKind = "";
    int offset = 0;
    int bytes = 0;
    for (int keys = in.unpackMapHeader(); keys > 0; keys--) {
      switch (in.unpackString()) {
        case ".name" -> name = in.unpackString();
        case ".type_name" -> typeName = in.unpackString();
        case ".value_kind" -> valueKind = in.unpackString();
        case ".offset" -> offset = in.unpackInt();
        case ".size" -> bytes = in.unpackInt();
        default -> in.skipValue();
      }
    }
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
