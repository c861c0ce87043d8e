package dev.wavesmith.generator.audit.claim;

import dev.wavesmith.dsl.model.Meaning;
import dev.wavesmith.dsl.model.Signature;
import dev.wavesmith.dsl.model.Term;
import java.util.List;
import java.util.Map;

/**
 * All that one instance of a definition claims.
 *
 * @param condition holds where the instance applies
 * @param meanings those that the obligations were made from
 */
public record Claim(
    Term condition, List<Obligation> obligations, Map<Signature, Meaning> meanings) {}
