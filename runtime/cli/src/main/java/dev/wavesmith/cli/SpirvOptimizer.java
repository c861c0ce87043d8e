package dev.wavesmith.cli;

import dev.wavesmith.CompileException;
import dev.wavesmith.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.lwjgl.system.JNI;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Pointer;
import org.lwjgl.util.shaderc.Shaderc;
import org.lwjgl.util.shaderc.ShadercIncludeResolve;

/** The optimiser of SPIRV-Tools, through the C functions that shaderc's library has with it. */
final class SpirvOptimizer {
  /** {@code SPV_ENV_UNIVERSAL_1_6}, which takes every version and leaves a module's as it is. */
  private static final int ANY_ENVIRONMENT = 24;

  private SpirvOptimizer() {}

  /** Takes flags as {@code spirv-opt} does. */
  static byte[] run(byte[] spirv, List<String> flags) {
    long optimizer = JNI.invokeP(ANY_ENVIRONMENT, function("spvOptimizerCreate"));
    List<String> messages = new ArrayList<>();
    // No callback type is bound for messages. This one also has a string as its fourth argument.
    try (ShadercIncludeResolve listener =
        ShadercIncludeResolve.create(
            (level, file, position, message, unused) -> {
              messages.add(MemoryUtil.memUTF8(message).strip());
              return MemoryUtil.NULL;
            })) {
      JNI.invokePPV(optimizer, listener.address(), function("spvOptimizerSetMessageConsumer"));
      flags.forEach(flag -> register(optimizer, flag));
      return transform(optimizer, spirv, messages);
    } finally {
      JNI.invokePV(optimizer, function("spvOptimizerDestroy"));
    }
  }

  private static void register(long optimizer, String flag) {
    ByteBuffer text = MemoryUtil.memUTF8(flag);
    try {
      long register = function("spvOptimizerRegisterPassFromFlag");
      if (!JNI.invokePPZ(optimizer, MemoryUtil.memAddress(text), register)) {
        throw new CompileException("the optimiser does not take the flag " + flag);
      }
    } finally {
      MemoryUtil.memFree(text);
    }
  }

  private static byte[] transform(long optimizer, byte[] spirv, List<String> messages) {
    long options = JNI.invokeP(function("spvOptimizerOptionsCreate"));
    ByteBuffer words = MemoryUtil.memAlloc(spirv.length + 1).put(0, spirv);
    try (MemoryStack stack = MemoryStack.stackPush()) {
      long result = stack.npointer(MemoryUtil.NULL);
      int status =
          JNI.invokePPPPPI(
              optimizer,
              MemoryUtil.memAddress(words),
              (long) (spirv.length / Integer.BYTES),
              result,
              options,
              function("spvOptimizerRun"));
      if (status != 0) {
        throw new CompileException("the optimiser failed: " + String.join("; ", messages));
      }
      return take(MemoryUtil.memGetAddress(result));
    } finally {
      MemoryUtil.memFree(words);
      JNI.invokePV(options, function("spvOptimizerOptionsDestroy"));
    }
  }

  /** A {@code spv_binary} is the address of the words, and then their count. */
  private static byte[] take(long binary) {
    long words = MemoryUtil.memGetAddress(binary + Pointer.POINTER_SIZE);
    byte[] bytes = new byte[Math.toIntExact(Integer.BYTES * words)];
    MemoryUtil.memByteBuffer(MemoryUtil.memGetAddress(binary), bytes.length).get(bytes);
    JNI.invokePV(binary, function("spvBinaryDestroy"));
    return bytes;
  }

  private static long function(String name) {
    long address = Shaderc.getLibrary().getFunctionAddress(name);
    if (address == MemoryUtil.NULL) {
      throw new UnsupportedFeatureException("SHADER_OPTIMIZATION with this platform's shaderc");
    }
    return address;
  }
}
