package dev.wavesmith.cli;

/** What the process returns. A batch returns the highest status of its files. */
final class ExitStatus {
  static final int DONE = 0;
  static final int BAD_INPUT = 1;
  static final int BAD_USAGE = 2;
  static final int INTERNAL_ERROR = 3;

  private ExitStatus() {}
}
