package dev.wavesmith.generator.java;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import dev.wavesmith.core.machine.OperandKind;
import dev.wavesmith.dsl.check.JavaNames;

/** The classes that generated code refers to, and the Java spelling of names from definitions. */
public final class Names {
  public static final String NIR_PACKAGE = "dev.wavesmith.generated.nir";
  public static final String SPIRV_PACKAGE = "dev.wavesmith.generated.spirv";
  public static final String MACHINE_PACKAGE = "dev.wavesmith.generated.machine";

  public static final ClassName BITS = core("meaning", "Bits");
  public static final ClassName FLOATS = core("meaning", "Floats");
  public static final ClassName NIR = core("nir", "Nir");
  public static final ClassName OP_TABLE = core("nir", "OpTable");
  public static final ClassName BUILDER = core("nir", "Builder");
  public static final ClassName REWRITER = core("nir", "Rewriter");
  public static final ClassName OPERAND = core("machine", "Operand");
  public static final ClassName OPERAND_KIND = core("machine", "OperandKind");
  public static final ClassName EMITTER = core("machine", "Emitter");
  public static final ClassName SELECTION = core("machine", "Selection");
  public static final ClassName SELECTOR = core("machine", "Selector");
  public static final ClassName ENCODER = core("machine", "Encoder");
  public static final ClassName HARDWARE = core("machine", "Hardware");

  public static final ClassName OPS = ClassName.get(NIR_PACKAGE, "Ops");
  public static final ClassName NIR_BUILDER = ClassName.get(NIR_PACKAGE, "NirBuilder");
  public static final ClassName FUNCTIONS = ClassName.get(NIR_PACKAGE, "Functions");
  public static final ClassName ROLES = ClassName.get(MACHINE_PACKAGE, "Roles");
  public static final ClassName PARAMETERS = ClassName.get(MACHINE_PACKAGE, "Parameters");
  public static final ClassName INSTRUCTION_CLASS =
      ClassName.get(MACHINE_PACKAGE, "InstructionClass");

  private Names() {}

  public static ClassName core(String part, String name) {
    return ClassName.get("dev.wavesmith.core." + part, name);
  }

  /** A class in the package of one target. */
  public static ClassName ofTarget(String targetId, String name) {
    return ClassName.get("dev.wavesmith.generated." + targetId, name);
  }

  /** The expression that makes the runtime's copy of an operand kind. */
  public static CodeBlock operandKind(OperandKind kind) {
    return CodeBlock.of(
        "new $T($L, $L, $L, $L, $L, $L, $L, $L)",
        OPERAND_KIND,
        kind.sgpr(),
        kind.shift(),
        kind.vgpr(),
        kind.inline(),
        kind.literal(),
        kind.off(),
        kind.half(),
        kind.list());
  }

  public static String constant(String name) {
    return JavaNames.constant(name);
  }

  /** The camel-case name of a public method or parameter. */
  public static String member(String name) {
    return JavaNames.member(name);
  }

  /**
   * A variable of the definitions. An input ends in an underscore, and a local in one and its
   * number, which keeps them apart from each other, from Java's words and from our own.
   */
  public static String variable(String name) {
    return name.contains("#") ? name.replace('#', '_') : name + "_";
  }

  /** Text from the definitions, made safe for a Java comment. */
  public static String comment(Object text) {
    return text.toString()
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace("\\", "&#92;")
        .replace("*/", "*&#47;")
        .replace("@", "&#64;")
        .replaceAll("\\R", " ");
  }
}
