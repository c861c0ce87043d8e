package dev.wavesmith.compiler.object;

import java.nio.ByteBuffer;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessageUnpacker;

/** The way in to the library that writes and reads a code object's metadata. */
public final class MessagePacks {
  static {
    // Otherwise it calls sun.misc.Unsafe, for which Java 24 and later print a warning.
    System.getProperties().putIfAbsent("msgpack.universal-buffer", "true");
  }

  private MessagePacks() {}

  public static MessageBufferPacker packer() {
    return MessagePack.newDefaultBufferPacker();
  }

  public static MessageUnpacker unpacker(ByteBuffer contents) {
    byte[] bytes = new byte[contents.remaining()];
    contents.get(contents.position(), bytes);
    return MessagePack.newDefaultUnpacker(bytes);
  }
}
