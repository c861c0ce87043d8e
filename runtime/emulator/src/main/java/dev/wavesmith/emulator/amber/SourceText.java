package dev.wavesmith.emulator.amber;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wavesmith.CompileException;
import java.util.ArrayDeque;
import java.util.Deque;

/** The text and the name of a source file. */
public final class SourceText {
  private SourceText() {}

  /** The one spelling of a path: with forward slashes, and without steps that lead nowhere. */
  public static String normalPath(String path) {
    Deque<String> steps = new ArrayDeque<>();
    for (String step : path.replace('\\', '/').split("/", -1)) {
      if (step.equals("..") && !steps.isEmpty() && !steps.getLast().equals("..")) {
        steps.removeLast();
      } else if (!step.equals(".") && (!step.isEmpty() || steps.isEmpty())) {
        steps.add(step);
      }
    }
    return String.join("/", steps);
  }

  /** Reads UTF-8, without the byte-order mark that some editors put first. */
  public static String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8).replace("\r\n", "\n").replace('\r', '\n');
    if (text.indexOf('\0') >= 0) {
      throw new CompileException("not UTF-8 text: it has NUL bytes, as UTF-16 does");
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }
}
