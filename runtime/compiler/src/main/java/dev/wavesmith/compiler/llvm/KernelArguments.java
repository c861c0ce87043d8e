package dev.wavesmith.compiler.llvm;

import dev.wavesmith.compiler.nir.KernelSignature;
import dev.wavesmith.compiler.nir.KernelSignature.Kind;
import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.Argument;
import dev.wavesmith.compiler.object.ArgumentLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Declares a kernel's parameters so that LLVM lays them out and describes them as the layout does.
 * The code reads them by their offsets. LLVM adds the hidden ones itself.
 */
final class KernelArguments {
  private static final int SEGMENT_ALIGNMENT = 16;

  private record Declared(Argument argument, Kind kind, int alignment) {}

  private final List<Declared> all = new ArrayList<>();

  KernelArguments(Shader shader, ArgumentLayout layout) {
    KernelSignature kernel = shader.kernel();
    for (Argument argument : layout.arguments()) {
      if (argument.offset() >= layout.workgroupCountOffset(0)) {
        break;
      } else if (kernel == null) {
        int alignment = Integer.lowestOneBit(argument.offset() | SEGMENT_ALIGNMENT);
        all.add(new Declared(argument, Kind.BY_VALUE, alignment));
      } else {
        KernelSignature.Parameter parameter = kernel.parameters().get(all.size());
        all.add(new Declared(argument, parameter.kind(), parameter.alignment()));
      }
    }
  }

  String parameters() {
    return all.stream().map(KernelArguments::type).collect(Collectors.joining(", "));
  }

  private static String type(Declared declared) {
    return switch (declared.kind()) {
      case BY_VALUE ->
          "ptr addrspace(4) byref([%s x i8]) align %s"
              .formatted(declared.argument().bytes(), declared.alignment());
      case GLOBAL_POINTER -> "ptr addrspace(1)";
      case LOCAL_POINTER -> "ptr addrspace(3) align " + declared.alignment();
      default -> "ptr addrspace(4)";
    };
  }

  /** The metadata from which LLVM takes names and kinds. */
  String attachments() {
    return list("kernel_arg_name", declared -> declared.argument().name())
        + list("kernel_arg_type", declared -> declared.argument().typeName())
        + list("kernel_arg_base_type", KernelArguments::baseType)
        + list("kernel_arg_access_qual", KernelArguments::access);
  }

  /** LLVM only asks whether it is an image at all. */
  private static String baseType(Declared declared) {
    return switch (declared.argument().valueKind()) {
      case Argument.IMAGE -> "image2d_t";
      case Argument.SAMPLER -> "sampler_t";
      default -> "";
    };
  }

  private static String access(Declared declared) {
    return switch (declared.kind()) {
      case READ_ONLY_IMAGE -> "read_only";
      case WRITE_ONLY_IMAGE -> "write_only";
      case READ_WRITE_IMAGE -> "read_write";
      default -> "none";
    };
  }

  private String list(String kind, Function<Declared, String> entry) {
    return all.stream()
        .map(declared -> "!" + Literals.quoted(entry.apply(declared)))
        .collect(Collectors.joining(", ", "\n    !" + kind + " !{", "}"));
  }
}
