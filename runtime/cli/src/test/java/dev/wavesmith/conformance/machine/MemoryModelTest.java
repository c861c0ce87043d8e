package dev.wavesmith.conformance.machine;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.wavesmith.ShaderCompiler;
import dev.wavesmith.cli.ShadercTranslator;
import dev.wavesmith.conformance.Devices;
import dev.wavesmith.core.machine.Hardware;
import dev.wavesmith.emulator.amber.ShaderTranslator.Language;
import dev.wavesmith.emulator.amber.ShaderTranslator.Source;
import dev.wavesmith.emulator.isa.InstructionSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds the cache bits, cache instructions and waits of atomics and fences against llc's. Ours must
 * have the instructions of LLVM's for the same or a wider scope, with all its bits and waits.
 */
@Tag("conformance")
class MemoryModelTest {
  private static final List<String> SCOPES = List.of("Subgroup", "Workgroup", "Device");
  private static final List<String> LLVM_SCOPES = List.of("wavefront", "workgroup", "agent");
  private static final Map<String, String> ORDERINGS =
      Map.of(
          "Relaxed",
          "monotonic",
          "Acquire",
          "acquire",
          "Release",
          "release",
          "AcquireRelease",
          "acq_rel");
  private static final Pattern CACHE_BIT =
      Pattern.compile("\\b(glc|slc|dlc|sc0|sc1|nt|SCOPE_\\w+)\\b");
  private static final List<String> CACHE_SCOPES = List.of("SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS");
  private static final Pattern COUNT = Pattern.compile("([a-z]+cnt)(\\(0\\)|_| null, 0x0$| 0x0$)");

  private enum Operation {
    FENCE("memoryBarrier(ORDER)", "fence ORDER"),
    LOAD("sum += atomicLoad(X, ORDER)", "%v = load atomic i32, X ORDER, align 4"),
    STORE("atomicStore(X, i, ORDER)", "store atomic i32 1, X ORDER, align 4"),
    COHERENT_LOAD("sum += X_coherent", "%v = load atomic i32, X ORDER, align 4"),
    COHERENT_STORE("X_coherent = i", "store atomic i32 1, X ORDER, align 4"),
    UPDATE("sum += atomicAdd(X, 1, ORDER)", "%v = atomicrmw add X, i32 1 ORDER"),
    UNREAD_UPDATE("atomicAdd(X, 1, ORDER)", "%u = atomicrmw add X, i32 1 ORDER"),
    SWAP_IF(
        "sum += atomicCompSwap(X, i, 1, ORDER, 0, gl_SemanticsRelaxed)",
        "%w = cmpxchg X, i32 0, i32 1 ORDER monotonic\n%v = extractvalue {i32, i1} %w, 0");

    final String glsl;
    final String llvm;

    Operation(String glsl, String llvm) {
      this.glsl = glsl;
      this.llvm = llvm;
    }

    boolean takes(String ordering) {
      return switch (this) {
        case FENCE -> !ordering.equals("Relaxed");
        case LOAD -> !ordering.contains("Release");
        case STORE -> !ordering.contains("Acquire");
        case COHERENT_LOAD, COHERENT_STORE -> ordering.equals("Relaxed");
        default -> true;
      };
    }
  }

  private enum Space {
    BUFFER("bound.x", "Buffer"),
    ADDRESS("pointer.x", "Buffer"),
    SHARED("local", "Shared");

    final String place;
    final String storage;

    Space(String place, String storage) {
      this.place = place;
      this.storage = storage;
    }
  }

  private record Case(Operation operation, String ordering, int scope, Space space) {
    boolean willDoFor(Case other) {
      return (operation == other.operation
              || (operation == Operation.UPDATE && other.operation == Operation.UNREAD_UPDATE))
          && ordering.equals(other.ordering)
          && space == other.space
          && scope >= other.scope;
    }

    @Override
    public String toString() {
      return operation + " " + ordering + " " + SCOPES.get(scope) + " " + space;
    }
  }

  /** An access or a cache instruction with its bits, and the counters that are empty before it. */
  private record Action(Set<String> waits, String name, Set<String> bits) {
    @Override
    public String toString() {
      return waits + " " + name + " " + bits;
    }
  }

  @TempDir Path folder;

  private static List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (Operation operation : Operation.values()) {
      for (String ordering : new TreeSet<>(ORDERINGS.keySet())) {
        for (Space space : Space.values()) {
          for (int scope = 0; operation.takes(ordering) && scope < SCOPES.size(); scope++) {
            if (space != Space.SHARED || !operation.glsl.contains("coherent")) {
              cases.add(new Case(operation, ordering, scope, space));
            }
          }
        }
      }
    }
    return cases;
  }

  @TestFactory
  Stream<DynamicTest> eachSequenceIsAsStrongAsLlvms() {
    List<Case> cases = cases();
    List<byte[]> modules = cases.stream().map(MemoryModelTest::spirv).toList();
    return Devices.targets().stream()
        .map(one -> DynamicTest.dynamicTest(Devices.id(one), () -> check(one, cases, modules)));
  }

  private void check(ShaderCompiler compiler, List<Case> cases, List<byte[]> modules)
      throws IOException {
    Hardware hardware = InstructionSet.of(compiler.target(), compiler.waveSize()).hardware();
    Llvm llvm = new Llvm(folder, hardware);
    Set<String> counters =
        hardware.counters().stream().map(Hardware.Counter::name).collect(Collectors.toSet());
    List<String> ours = ourCode(llvm, compiler, modules);
    List<String> theirs = llvmCode(llvm, cases);
    List<String> weaker = new ArrayList<>();
    for (int i = 0; i < cases.size(); i++) {
      List<Action> own = actions(ours.get(i), counters);
      Case row = cases.get(i);
      if (IntStream.range(0, cases.size())
          .filter(other -> cases.get(other).willDoFor(row))
          .noneMatch(other -> covers(own, actions(theirs.get(other), counters)))) {
        weaker.add(cases.get(i) + ": " + own + ", not " + actions(theirs.get(i), counters));
      }
    }
    assertWithMessage("%s", String.join("\n", weaker)).that(weaker.size()).isEqualTo(0);
  }

  private static boolean covers(List<Action> ours, List<Action> theirs) {
    return ours.size() == theirs.size()
        && IntStream.range(0, ours.size())
            .allMatch(
                i ->
                    ours.get(i).name().equals(theirs.get(i).name())
                        && ours.get(i).bits().containsAll(theirs.get(i).bits())
                        && ours.get(i).waits().containsAll(theirs.get(i).waits()));
  }

  /** In a loop, where the compiler must assume that anything is in flight and so drops no wait. */
  private static byte[] spirv(Case row) {
    String storage = row.ordering().equals("Relaxed") ? "None" : row.space().storage;
    String order =
        "gl_Scope%s, gl_StorageSemantics%s, gl_Semantics%s"
            .formatted(SCOPES.get(row.scope()), storage, row.ordering());
    String text =
        """
        #version 450
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_EXT_buffer_reference : require
        layout(local_size_x = 256) in;
        layout(buffer_reference) buffer Word { uint x; coherent uint x_coherent; };
        layout(push_constant) uniform Constants { Word pointer; };
        layout(binding = 0) buffer Bound { uint x; coherent uint x_coherent; } bound;
        shared uint local;
        void main() {
          uint sum = 0;
          for (uint i = 0; i < gl_WorkGroupID.x; i++) { %s; }
          bound.x = sum + local;
        }
        """
            .formatted(
                row.operation().glsl.replace("X", row.space().place).replace("ORDER", order));
    return new ShadercTranslator(false)
        .toSpirv(new Source(Language.GLSL, row.toString(), text, "main", "spv1.6", Map.of()));
  }

  /** LLVM's text for the loop of each module. */
  private List<String> ourCode(Llvm llvm, ShaderCompiler compiler, List<byte[]> modules)
      throws IOException {
    List<String> command =
        new ArrayList<>(List.of("llvm-objdump-22", "-d", "--symbolize-operands"));
    for (int i = 0; i < modules.size(); i++) {
      Files.write(folder.resolve(i + ".co"), compiler.compile(modules.get(i)).elf());
      command.add(i + ".co");
    }
    Pattern loop = Pattern.compile("(?s)<(L\\d+)>:(.*?)s_c?branch\\w* \\1\\b");
    return Stream.of(llvm.run(command.toArray(String[]::new)).split("file format", -1))
        .skip(1)
        .map(
            text ->
                loop.matcher(text).results().map(found -> found.group(2)).findFirst().orElse(""))
        .toList();
  }

  /** Without optimisation, LLVM keeps each wait of its memory model. */
  private List<String> llvmCode(Llvm llvm, List<Case> cases) throws IOException {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < cases.size(); i++) {
      text.append(function(cases.get(i), i));
    }
    text.append(
        """
        attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
        !0 = !{!"amdgpu-synchronize-as", !"local"}
        """);
    Files.writeString(folder.resolve("in.ll"), text);
    String code =
        llvm.run(
            "llc-22",
            "-O0",
            "-mtriple=amdgcn-amd-amdhsa",
            "-mcpu=" + llvm.hardware().processor(),
            "-mattr=+wavefrontsize" + llvm.hardware().waveSize(),
            "-amdgpu-atomic-optimizer-strategy=None",
            "in.ll",
            "-o",
            "-");
    return Pattern.compile("(?s); from here(.*?); to here")
        .matcher(code)
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  /**
   * LLVM's atomics order all address spaces, and SPIR-V's only those that they name. An atomic on
   * shared memory is therefore held against fences for that space around a relaxed one.
   */
  private static String function(Case row, int number) {
    String scope = "syncscope(\"" + LLVM_SCOPES.get(row.scope()) + "\") ";
    boolean isShared = row.space() == Space.SHARED;
    String pointer = "ptr addrspace(" + (isShared ? 3 : 1) + ") %p";
    String body = row.operation().llvm.replace("X", pointer);
    if (!isShared) {
      body = body.replace("ORDER", scope + ORDERINGS.get(row.ordering()));
    } else {
      String fence = "fence " + scope + "%s, !mmra !0\n";
      body =
          (row.ordering().contains("Release") ? fence.formatted("release") : "")
              + (row.operation() == Operation.FENCE
                  ? ""
                  : body.replace("ORDER", scope + "monotonic"))
              + (row.ordering().contains("Acquire") ? "\n" + fence.formatted("acquire") : "");
    }
    return """
        define amdgpu_kernel void @k%d(%s) #0 {
        call void asm sideeffect "; from here", "v,~{memory}"(%s)
        %s
        call void asm sideeffect "; to here", "v,~{memory}"(i32 %s)
        ret void
        }
        """
        .formatted(number, pointer, pointer, body, body.contains("%v") ? "%v" : "0");
  }

  private static List<Action> actions(String code, Set<String> counters) {
    List<Action> actions = new ArrayList<>();
    Set<String> waits = new TreeSet<>();
    for (String whole : code.lines().toList()) {
      String line = whole.replaceFirst("(//|;).*", "").strip();
      String mnemonic = Llvm.mnemonic(line);
      if (mnemonic.startsWith("s_wait")) {
        COUNT.matcher(line).results().map(found -> found.group(1)).forEach(waits::add);
        waits.retainAll(counters);
      } else if (mnemonic.matches("(buffer|global|ds)_.*")) {
        String name = mnemonic.matches(".*(inv|wb).*") ? mnemonic : "access";
        actions.add(new Action(waits, name, bits(line)));
        waits = new TreeSet<>();
      }
    }
    actions.add(new Action(waits, "end", Set.of()));
    return actions;
  }

  /** A scope in an instruction also stands for the narrower ones. */
  private static Set<String> bits(String line) {
    Set<String> bits = new TreeSet<>();
    for (String bit : CACHE_BIT.matcher(line).results().map(MatchResult::group).toList()) {
      bits.add(bit);
      bits.addAll(CACHE_SCOPES.subList(0, CACHE_SCOPES.indexOf(bit) + 1));
    }
    return bits;
  }
}
