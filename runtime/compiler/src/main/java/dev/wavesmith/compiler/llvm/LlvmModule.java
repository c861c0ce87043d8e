package dev.wavesmith.compiler.llvm;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.object.TargetId;
import dev.wavesmith.compiler.opt.Optimizer;
import dev.wavesmith.generated.machine.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The LLVM IR of one code object, as text. */
public final class LlvmModule {
  /** The runtime's services, for which LLVM would otherwise ask in hidden arguments. */
  private static final List<String> UNUSED_SERVICES =
      List.of(
          "hostcall-ptr",
          "heap-ptr",
          "multigrid-sync-arg",
          "default-queue",
          "completion-action",
          "queue-ptr");

  private final Target target;
  private final TargetId id;
  private final RuleProbe probe;
  private final StringBuilder functions = new StringBuilder();
  private final StringBuilder metadata = new StringBuilder();
  private int tables;
  private int rolledLoops;

  public LlvmModule(Target target, TargetId id) {
    this.target = target;
    this.id = id;
    probe = new RuleProbe(target);
  }

  /** Lowers the optimiser's body and adds it, and returns the scratch bytes of an invocation. */
  public long add(Shader shader, ArgumentLayout layout, Optimizer optimizer) {
    long scratchBytes = optimizer.lowerExcept(probe::hasRule, shader, layout);
    int tableBytes = shader.tables().limit();
    functions.append(
        "\n@%s = private addrspace(4) constant [%s x i8] c%s, align 16\n"
            .formatted(tables, tableBytes, Literals.quoted(shader.tables())));
    appendHead(shader, new KernelArguments(shader, layout));
    // The rules name these two.
    functions.append(
        """
        entry:
          %%scratch = alloca [%s x i8], align 16, addrspace(5)
          %%tables = ptrtoint ptr addrspace(4) @%s to i64
        """
            .formatted(scratchBytes, tables++));
    new FunctionBody(optimizer.body(), target, this::newRolledLoop).appendTo(functions);
    // The code finds the hidden arguments by their offsets. This use makes LLVM list them.
    functions.append(
        """
          %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
          call void @llvm.donothing() [ "ExplicitUse"(ptr addrspace(4) %hidden) ]
          ret void
        }
        """);
    return scratchBytes;
  }

  private void appendHead(Shader shader, KernelArguments arguments) {
    // The last workgroup of a kernel may be smaller.
    int fewest = shader.kernel() == null ? shader.invocations() : 1;
    functions.append(
        """
        define protected amdgpu_kernel void @%s(%s)
            #0 "amdgpu-flat-work-group-size"="%s,%s" "amdgpu-lds-size"="%s"\
        """
            .formatted(
                Literals.quoted(shader.name()),
                arguments.parameters(),
                fewest,
                shader.invocations(),
                shader.sharedBytes()));
    if (shader.hasFixedSize()) {
      functions.append(
          shader.workgroupSize().stream()
              .map(size -> "i32 " + size)
              .collect(Collectors.joining(", ", "\n    !reqd_work_group_size !{", "}")));
    }
    functions.append(arguments.attachments()).append(" {\n");
  }

  private int newRolledLoop() {
    metadata.append(
        "!%1$s = distinct !{!%1$s, !{!\"llvm.loop.unroll.disable\"}}\n".formatted(++rolledLoops));
    return rolledLoops;
  }

  private String features() {
    List<String> features = new ArrayList<>();
    features.add("+wavefrontsize" + target.hardware().waveSize());
    id.settings().forEach((name, isOn) -> features.add((isOn ? "+" : "-") + name));
    return String.join(",", features);
  }

  /** What {@code llc} needs beside the text, for the header of the code object. */
  List<String> targetOptions() {
    return List.of("-mcpu=" + id.processor(), "-mattr=" + features());
  }

  /** Signalling NaNs count as quiet ones, as in the native back end's code. */
  public String text() {
    return """
        target triple = "amdgcn-amd-amdhsa"
        %s
        attributes #0 = {
          convergent nounwind "target-cpu"="%s" "target-features"="%s" "amdgpu-ieee"="false"
          %s
        }

        !llvm.module.flags = !{!0}
        !0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
        %s\
        """
        .formatted(
            functions,
            id.processor(),
            features(),
            UNUSED_SERVICES.stream()
                .map(service -> "\"amdgpu-no-" + service + "\"")
                .collect(Collectors.joining(" ")),
            metadata);
  }
}
