package dev.wavesmith.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What a shader's preprocessor starts with.
 *
 * @param folders where an include is looked for, after the folder of the file that has it
 * @param macros their text, by name
 */
record Preprocessing(List<Path> folders, Map<String, String> macros) {
  static final Preprocessing NONE = new Preprocessing(List.of(), Map.of());
}
