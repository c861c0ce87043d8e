package dev.wavesmith.emulator.assembler;

/** Takes the comments out of one line after another. What stays keeps its column. */
final class Comments {
  private boolean isInBlock;

  /** Whether the last line ended inside a block comment. */
  boolean isInBlock() {
    return isInBlock;
  }

  String strip(String line) {
    if (!isInBlock && line.indexOf(';') < 0 && line.indexOf('/') < 0 && line.indexOf('#') < 0) {
      return line;
    }
    StringBuilder kept = new StringBuilder();
    boolean isInString = false;
    boolean isBlank = true;
    for (int at = 0; at < line.length(); at = kept.length()) {
      char c = line.charAt(at);
      if (!isInString && line.startsWith(isInBlock ? "*/" : "/*", at)) {
        isInBlock = !isInBlock;
        kept.append("  ");
      } else if (isInBlock) {
        kept.append(' ');
      } else if (!isInString && (c == ';' || line.startsWith("//", at) || (c == '#' && isBlank))) {
        break;
      } else {
        isInString ^= c == '"';
        isBlank &= c <= ' ';
        kept.append(c);
      }
    }
    return kept.toString();
  }
}
