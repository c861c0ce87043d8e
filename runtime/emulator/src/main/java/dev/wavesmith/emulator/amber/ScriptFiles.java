package dev.wavesmith.emulator.amber;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** The files that a script names: those beside it, and the virtual ones inside it. */
final class ScriptFiles {
  private final Path script;
  private final MemoryBudget budget;
  private final Names<String> virtual = new Names<>("virtual file");

  ScriptFiles(Path script, MemoryBudget budget) {
    this.budget = budget;
    this.script = script;
  }

  Names<String> virtual() {
    return virtual;
  }

  /** Reads a {@code VIRTUAL_FILE} block. */
  void declareVirtual(Tokens tokens) {
    String path = SourceText.normalPath(tokens.word("a path"));
    if (virtual.has(path)) {
      throw new ScriptFailure("there is already a virtual file named '" + path + "'");
    }
    virtual.declare(path, tokens.rawBlock("VIRTUAL_FILE"));
  }

  /** Takes a path, which is relative to the script, and reads the file. */
  byte[] read(Tokens tokens) {
    return read(tokens.word("a file name"));
  }

  byte[] read(String name) {
    // A device may have no end. Reading takes twice the bytes, for a moment.
    try (InputStream file = Files.newInputStream(script.resolveSibling(name))) {
      byte[] bytes = file.readNBytes(budget.left() / 2 + 1);
      budget.take(2.0 * bytes.length);
      return bytes;
    } catch (IOException | InvalidPathException e) {
      throw new ScriptFailure("cannot read the file '" + name + "'");
    }
  }
}
