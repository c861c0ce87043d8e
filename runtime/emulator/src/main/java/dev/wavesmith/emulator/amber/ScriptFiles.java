package dev.wavesmith.emulator.amber;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** The files that a script names: those beside it, and the virtual ones inside it. */
final class ScriptFiles {
  private final Path script;
  private final Names<String> virtual = new Names<>("virtual file");

  ScriptFiles(Path script) {
    this.script = script;
  }

  Names<String> virtual() {
    return virtual;
  }

  /** Takes a path, which is relative to the script, and reads the file. */
  byte[] read(Tokens tokens) {
    String name = tokens.word("a file name");
    try {
      return Files.readAllBytes(script.resolveSibling(name));
    } catch (IOException | InvalidPathException e) {
      throw new ScriptFailure("cannot read the file '" + name + "'");
    }
  }
}
