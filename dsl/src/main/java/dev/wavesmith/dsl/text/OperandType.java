package dev.wavesmith.dsl.text;

import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The type of an operand in a shape, such as {@code vgpr f16x2}.
 *
 * @param element how it reads a constant, and whether it is a float
 * @param count of elements
 * @param extent what gives its size in their place; empty if nothing does
 */
record OperandType(String element, int count, String extent, List<String> words) {
  /** An operand of one bit for each lane. */
  static final String MASK = "mask";

  static final List<String> QUALIFIERS =
      List.of(
          "sgpr",
          "vgpr",
          "agpr",
          "no_sgpr",
          "no_constant",
          "no_literal",
          "whole",
          "half",
          "unaligned",
          "any",
          "splat",
          "or_off",
          "list",
          "list_and_run");

  private static final Pattern SIZED =
      Pattern.compile("(b[1-9]\\d{1,3}|f16|bf16|f32|f64)(?:x([1-9]\\d?))?");

  static boolean isQualifier(String word) {
    return QUALIFIERS.contains(word);
  }

  static boolean isKnown(String word, Collection<String> extents) {
    return isQualifier(word)
        || word.equals(MASK)
        || extents.contains(word)
        || SIZED.matcher(word).matches();
  }

  static OperandType of(List<String> words) {
    String element = "b32";
    int count = 1;
    String extent = "";
    for (String word : words) {
      Matcher sized = SIZED.matcher(word);
      if (sized.matches()) {
        element = sized.group(1);
        count = sized.group(2) == null ? 1 : Integer.parseInt(sized.group(2));
      } else if (!isQualifier(word)) {
        extent = word;
      }
    }
    return new OperandType(element, count, extent, words);
  }

  boolean is(String qualifier) {
    return words.contains(qualifier);
  }

  private int elementBits() {
    return Integer.parseInt(element.substring(element.startsWith("bf") ? 2 : 1));
  }

  int dwords() {
    return (elementBits() * count + 31) / 32;
  }

  boolean isFloat() {
    return element.contains("f");
  }

  boolean is16Bits() {
    return elementBits() == 16 && count == 1 && extent.isEmpty();
  }

  /** One of the few ways in which the assembler writes constants. */
  String constants() {
    if (elementBits() == 16 && count > 1) {
      return is("splat") ? "f16_splat" : isFloat() ? element + "x2" : "b32";
    }
    return elementBits() == 16 || elementBits() == 64 ? element : "b32";
  }
}
