package dev.wavesmith.dsl.diagnostic;

/**
 * A place in a definition file. Lines and columns count from 1.
 *
 * @param file relative to the folder of definitions, with forward slashes
 */
public record Span(String file, int line, int column, int length) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}
