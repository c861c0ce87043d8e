package dev.wavesmith.compiler.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;

/** Quotes text and data, so that no byte of them can mean anything to LLVM. */
final class Literals {
  private Literals() {}

  static String quoted(String text) {
    return quoted(ByteBuffer.wrap(text.getBytes(UTF_8)));
  }

  static String quoted(ByteBuffer bytes) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < bytes.limit(); i++) {
      byte next = bytes.get(i);
      if (next >= ' ' && next <= '~' && next != '"' && next != '\\') {
        quoted.append((char) next);
      } else {
        HexFormat.of().toHexDigits(quoted.append('\\'), next);
      }
    }
    return quoted.append('"').toString();
  }
}
