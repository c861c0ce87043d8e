package dev.wavesmith.generator.machine;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterSpec;
import dev.wavesmith.generator.java.Methods;
import dev.wavesmith.generator.java.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * Numbers that differ between targets, for code that they share: opcodes, and the origins of rules
 * and roles. The code reads them from an array that each target fills.
 */
final class Links {
  static final ParameterSpec TABLE = Methods.parameter(ArrayTypeName.of(char.class), "link");

  private final Map<String, Integer> places = new LinkedHashMap<>();

  /** The expression for what a key stands for. */
  CodeBlock read(String key) {
    return CodeBlock.of(
        "$N[$L /* $L */]",
        TABLE,
        places.computeIfAbsent(key, unused -> places.size()),
        Names.comment(key));
  }

  /** The array of one target, once all code has been written. */
  CodeBlock table(ToIntFunction<String> numberOf) {
    StringBuilder packed = new StringBuilder();
    places.keySet().forEach(key -> packed.append(escape(numberOf.applyAsInt(key))));
    return CodeBlock.of("\"$L\".toCharArray()", packed);
  }

  /** Small numbers are octal, because javac would read a unicode escape of a quote as a quote. */
  private static String escape(int number) {
    return (number < 256 ? "\\%03o" : "\\u%04x").formatted(number);
  }
}
