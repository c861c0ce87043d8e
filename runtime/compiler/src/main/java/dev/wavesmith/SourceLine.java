package dev.wavesmith;

/** A line of a shader's source, counted from 1. The file's name is as the module gives it. */
public record SourceLine(String file, int line) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}
