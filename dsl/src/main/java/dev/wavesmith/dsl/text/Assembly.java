package dev.wavesmith.dsl.text;

import java.util.List;
import java.util.Map;

/**
 * The assembly language of a processor. Targets that have the same one share this object.
 *
 * @param spellings of the mnemonics, and of each instruction whose spelling is none of them
 */
public record Assembly(
    TextLanguage language,
    Map<Integer, Double> inlineFloats,
    List<Mnemonic> mnemonics,
    List<Spelling> spellings) {}
