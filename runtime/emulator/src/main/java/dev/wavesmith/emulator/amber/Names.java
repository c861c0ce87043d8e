package dev.wavesmith.emulator.amber;

import java.util.LinkedHashMap;
import java.util.Map;

/** The declarations of one kind, by name. */
final class Names<T> {
  private final String kind;
  private final Map<String, T> declared = new LinkedHashMap<>();

  Names(String kind) {
    this.kind = kind;
  }

  /** Takes the name that a declaration introduces. */
  String fresh(Tokens tokens) {
    String name = tokens.word("a name for the " + kind);
    if (has(name)) {
      throw new ScriptFailure("there is already a " + kind + " named '" + name + "'");
    }
    return name;
  }

  void declare(String name, T value) {
    declared.put(name, value);
  }

  boolean has(String name) {
    return declared.containsKey(name);
  }

  /** Takes a name, and gives what it stands for. */
  T use(Tokens tokens) {
    return get(tokens.word("the name of a " + kind));
  }

  T get(String name) {
    T value = declared.get(name);
    if (value == null) {
      throw new ScriptFailure("there is no " + kind + " named '" + name + "'");
    }
    return value;
  }

  Map<String, T> all() {
    return Map.copyOf(declared);
  }
}
