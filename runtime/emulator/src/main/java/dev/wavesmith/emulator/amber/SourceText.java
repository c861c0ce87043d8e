package dev.wavesmith.emulator.amber;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.CompileException;

/** The text of a source file. */
public final class SourceText {
  private SourceText() {}

  /** Reads UTF-8, without the byte-order mark that some editors put first. */
  public static String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\0') >= 0) {
      throw new CompileException("not UTF-8 text: it has NUL bytes, as UTF-16 does");
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }
}
