package dev.wavesmith.dsl.diagnostic;

/** An error in the definitions, with its cause and a likely fix. */
public record Diagnostic(Span span, String message, String fix) {}
