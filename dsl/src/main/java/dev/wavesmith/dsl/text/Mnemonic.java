package dev.wavesmith.dsl.text;

/** A row of a {@code mnemonics} item. */
public record Mnemonic(String name, String format, int opcode, Shape shape) {}
