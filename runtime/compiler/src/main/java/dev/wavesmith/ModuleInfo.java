package dev.wavesmith;

import dev.wavesmith.compiler.spirv.ModuleScanner;
import java.util.List;

/**
 * What a SPIR-V module lets its user choose.
 *
 * @param entryPoints of every stage, in the module's order
 * @param constants its specialization constants, in the module's order
 */
public record ModuleInfo(List<EntryPoint> entryPoints, List<Constant> constants) {
  /**
   * A name for {@link ShaderCompiler#withEntryPoint}.
   *
   * @param stage SPIR-V's name of the execution model, such as {@code GLCompute} or {@code Kernel}
   * @param isSupported whether entry points of that stage compile
   */
  public record EntryPoint(String name, String stage, boolean isSupported) {}

  /**
   * A constant for {@link ShaderCompiler#withSpecialization(int, String)}.
   *
   * @param name empty if the module gives none
   * @param type {@code bool}, or {@code u}, {@code i} or {@code f} and the width in bits
   * @param defaultBits its bits unless it is specialized
   */
  public record Constant(int id, String name, String type, long defaultBits) {}

  /** Copies the lists. */
  public ModuleInfo {
    entryPoints = List.copyOf(entryPoints);
    constants = List.copyOf(constants);
  }

  /** Reads a module's declarations, and none of its code. Throws {@link CompileException}. */
  public static ModuleInfo of(byte[] spirv) {
    return ModuleScanner.scan(spirv);
  }
}
