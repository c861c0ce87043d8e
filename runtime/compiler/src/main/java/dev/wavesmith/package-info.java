/**
 * Wavesmith's whole API. A {@link dev.wavesmith.ShaderCompiler} makes a {@link
 * dev.wavesmith.CodeObject}, whose {@link dev.wavesmith.KernelInfo} says how to launch it.
 *
 * <p>No parameter or result is null unless it is marked so.
 */
package dev.wavesmith;
