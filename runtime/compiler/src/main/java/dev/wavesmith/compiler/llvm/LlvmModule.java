package dev.wavesmith.compiler.llvm;

import dev.wavesmith.compiler.nir.Shader;
import dev.wavesmith.compiler.object.ArgumentLayout;
import dev.wavesmith.compiler.object.TargetId;
import dev.wavesmith.compiler.opt.Optimizer;
import dev.wavesmith.core.nir.Nir;
import dev.wavesmith.generated.machine.Target;
import dev.wavesmith.generated.nir.Ops;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
  private final Map<String, ArgumentLayout> layouts = new LinkedHashMap<>();
  private int rolledLoops;

  public LlvmModule(Target target, TargetId id) {
    this.target = target;
    this.id = id;
    probe = new RuleProbe(target);
  }

  /** Lowers the optimiser's body and adds it, and returns the scratch bytes of an invocation. */
  public long add(Shader shader, ArgumentLayout layout, Optimizer optimizer) {
    long scratchBytes = optimizer.lowerExcept(probe::hasRule, shader, layout);
    layouts.put(shader.name(), layout);
    int number = layouts.size() - 1;
    int tableBytes = shader.tables().limit();
    functions.append(
        "\n@%s = private addrspace(4) constant [%s x i8] c%s, align 16\n"
            .formatted(number, tableBytes, Literals.quoted(shader.tables())));
    appendHead(shader, new KernelArguments(shader, layout), optimizer.body());
    // The rules name these two.
    functions.append(
        """
        entry:
          %%scratch = alloca [%s x i8], align 16, addrspace(5)
          %%tables = ptrtoint ptr addrspace(4) @%s to i64
        """
            .formatted(scratchBytes, number));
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

  private void appendHead(Shader shader, KernelArguments arguments, Nir body) {
    // In a workgroup of one, LLVM takes every value for uniform, even where all lanes are on.
    boolean hidesSize = shader.invocations() == 1 && body.contains(Ops.ENTER_WHOLE_WAVE);
    // The last workgroup of a kernel may be smaller.
    int fewest = shader.kernel() == null ? shader.invocations() : 1;
    functions.append(
        """
        define protected amdgpu_kernel void @%s(%s)
            #%s "amdgpu-flat-work-group-size"="%s,%s" "amdgpu-lds-size"="%s"\
        """
            .formatted(
                Literals.quoted(shader.name()),
                arguments.parameters(),
                layouts.size() - 1,
                fewest,
                hidesSize ? 2 : shader.invocations(),
                shader.sharedBytes()));
    if (shader.hasFixedSize() && !hidesSize) {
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
    // Where halves are registers of their own, LLVM overlooks hazards between the two.
    features.add("-real-true16");
    if (layouts.values().stream().anyMatch(layout -> layout.shader().kernel() == null)) {
      // A shader cannot count on the mode in which shared memory takes any alignment.
      features.add("-unaligned-access-mode");
    }
    id.settings().forEach((name, isOn) -> features.add((isOn ? "+" : "-") + name));
    return String.join(",", features);
  }

  /** What {@code llc} needs beside the text, for the header of the code object. */
  List<String> targetOptions() {
    return List.of("-mcpu=" + id.processor(), "-mattr=" + features());
  }

  /** By the name of their kernel. */
  Map<String, ArgumentLayout> layouts() {
    return layouts;
  }

  /** A module that stands alone. Its code object has all of OpenCL's hidden arguments. */
  public String text() {
    return text(false);
  }

  /** The same, with room for only the hidden arguments that {@link MetadataPatch} lists. */
  String textForTools() {
    return text(true);
  }

  private String text(boolean hasExactSize) {
    StringBuilder text = new StringBuilder("target triple = \"amdgcn-amd-amdhsa\"\n");
    text.append(functions).append('\n');
    int number = 0;
    for (ArgumentLayout layout : layouts.values()) {
      // Without the IEEE mode a signalling NaN is like any other, as in the native back end's code.
      text.append(
          """
          attributes #%s = {
            convergent nounwind "target-cpu"="%s" "target-features"="%s" "amdgpu-ieee"="false"
          """
              .formatted(number++, id.processor(), features()));
      UNUSED_SERVICES.forEach(service -> text.append("  \"amdgpu-no-" + service + "\"\n"));
      if (hasExactSize) {
        int hiddenBytes = layout.bytes() - layout.workgroupCountOffset(0);
        text.append("  \"amdgpu-implicitarg-num-bytes\"=\"" + hiddenBytes + "\"\n");
      }
      text.append("}\n");
    }
    text.append(
        """

        !llvm.module.flags = !{!0}
        !0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
        """);
    return text.append(metadata).toString();
  }
}
